/* Each function reads a field of `normal`, unless its flag sends it another way to that row. */
	.macro	begin name
	.type	\name, %function
\name:
	.endm
	.macro	finish name
	.size	\name, . - \name
	.endm
	.macro	address reg, to
	mov	$\to, \reg
	.endm
	.macro	if_zero to
	test	%edi, %edi
	jz	\to
	.endm
	.macro	run name, flag
	mov	$\flag, %edi
	call	\name
	.endm

	.text
	.globl	_start
	begin	_start
	.irp	name, both_agree, from_stranger, through_data, computed, after_call
	run	\name, 0
	run	\name, 1
	.endr
	run	after_exit, 0
	run	after_exit, 1
	finish	_start

/* The other way has the same pointer, so the field has its name. */
	begin	both_agree
	address	%ebx, normal
	if_zero	1f
	address	%ebx, normal
1:	mov	8(%ebx), %eax
	ret
	finish	both_agree

/* The other way leads through another function. */
	begin	from_stranger
	address	%ebx, normal
	if_zero	1f
	jmp	stranger
.Lback:
1:	mov	8(%ebx), %eax
	ret
	finish	from_stranger

	begin	stranger
	address	%ebx, fallback
	jmp	.Lback
	finish	stranger

/* It goes to a label that a variable points at. */
	begin	through_data
	address	%ebx, normal
	if_zero	1f
	address	%ebx, fallback
	address	%ecx, pointer
	mov	(%ecx), %ecx
	jmp	*%ecx
.Llabel:
1:	mov	8(%ebx), %eax
	ret
	finish	through_data

/* Its target is computed in a way that cannot be followed. */
	begin	computed
	address	%ebx, normal
	if_zero	1f
	address	%ebx, fallback
	address	%ecx, .Lhidden
	not	%ecx
	not	%ecx
	jmp	*%ecx
.Lhidden:
1:	mov	8(%ebx), %eax
	ret
	finish	computed

/* It calls a function that returns, whatever its name. */
	begin	after_call
	address	%ebx, normal
	if_zero	1f
	address	%ebx, fallback
	run	abort, 0
1:	mov	8(%ebx), %eax
	ret
	finish	after_call

	begin	abort
	ret
	finish	abort

/* It calls a function whose code cannot return, so it is no way to the row. */
	begin	after_exit
	address	%ebx, normal
	if_zero	1f
	address	%ebx, fallback
	run	quit, 0
1:	mov	8(%ebx), %eax
	ret
	finish	after_exit

	begin	quit
1:	mov	$1, %eax
	xor	%ebx, %ebx
	int	$0x80
	jmp	1b
	finish	quit

	.data
	.balign	8
pointer:
	.long	.Llabel
	.balign	8
	.irp	name, normal, fallback
	.type	\name, %object
\name:	.zero	16
	.size	\name, 16
	.endr
