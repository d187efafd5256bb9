/* Each function reads a field of `normal`, unless its flag sends it another way to that row. */
	.macro	begin name
	.type	\name, %function
\name:
	.endm
	.macro	finish name
	.size	\name, . - \name
	.endm
	.macro	address reg, to
	movw	\reg, #:lower16:\to
	movt	\reg, #:upper16:\to
	.endm
	.macro	if_zero to
	cmp	r0, #0
	beq	\to
	.endm
	.macro	run name, flag
	mov	r0, #\flag
	bl	\name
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
	address	r4, normal
	if_zero	1f
	address	r4, normal
1:	ldr	r2, [r4, #8]
	bx	lr
	finish	both_agree

/* The other way leads through another function. */
	begin	from_stranger
	address	r4, normal
	if_zero	1f
	b	stranger
.Lback:
1:	ldr	r2, [r4, #8]
	bx	lr
	finish	from_stranger

	begin	stranger
	address	r4, fallback
	b	.Lback
	finish	stranger

/* It goes to a label that a variable points at. */
	begin	through_data
	address	r4, normal
	if_zero	1f
	address	r4, fallback
	address	r1, pointer
	ldr	r1, [r1]
	bx	r1
.Llabel:
1:	ldr	r2, [r4, #8]
	bx	lr
	finish	through_data

/* Its target is computed in a way that cannot be followed. */
	begin	computed
	address	r4, normal
	if_zero	1f
	address	r4, fallback
	address	r1, .Lhidden
	mvn	r1, r1
	mvn	r1, r1
	bx	r1
.Lhidden:
1:	ldr	r2, [r4, #8]
	bx	lr
	finish	computed

/* It calls a function that returns, whatever its name. */
	begin	after_call
	address	r4, normal
	if_zero	1f
	address	r4, fallback
	mov	r5, lr
	run	abort, 0
	mov	lr, r5
1:	ldr	r2, [r4, #8]
	bx	lr
	finish	after_call

	begin	abort
	bx	lr
	finish	abort

/* It calls a function whose code cannot return, so it is no way to the row. */
	begin	after_exit
	address	r4, normal
	if_zero	1f
	address	r4, fallback
	run	quit, 0
1:	ldr	r2, [r4, #8]
	bx	lr
	finish	after_exit

	begin	quit
1:	mov	r7, #1
	mov	r0, #0
	svc	0
	b	1b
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
