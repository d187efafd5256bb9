/* Each function reads a field of `normal`, unless its flag sends it another way to that row. */
	.macro	begin name
	.type	\name, %function
\name:
	.endm
	.macro	finish name
	.size	\name, . - \name
	.endm
	.macro	address reg, to
	ldah	\reg, \to($29) !gprelhigh
	lda	\reg, \to(\reg) !gprellow
	.endm
	.macro	if_zero to
	beq	$16, \to
	.endm
	.macro	run name, flag
	lda	$16, \flag
	bsr	$26, \name
	.endm

	.text
	.globl	_start
	begin	_start
	br	$27, 1f
1:	ldgp	$29, 0($27)
	.irp	name, both_agree, from_stranger, through_data, computed, after_call
	run	\name, 0
	run	\name, 1
	.endr
	run	after_exit, 0
	run	after_exit, 1
	finish	_start

/* The other way has the same pointer, so the field has its name. */
	begin	both_agree
	address	$9, normal
	if_zero	1f
	address	$9, normal
1:	ldq	$2, 8($9)
	ret
	finish	both_agree

/* The other way leads through another function. */
	begin	from_stranger
	address	$9, normal
	if_zero	1f
	br	stranger
.Lback:
1:	ldq	$2, 8($9)
	ret
	finish	from_stranger

	begin	stranger
	address	$9, fallback
	br	.Lback
	finish	stranger

/* It goes to a label that a variable points at. */
	begin	through_data
	address	$9, normal
	if_zero	1f
	address	$9, fallback
	address	$1, pointer
	ldq	$1, 0($1)
	jmp	($1)
.Llabel:
1:	ldq	$2, 8($9)
	ret
	finish	through_data

/* Its target is computed in a way that cannot be followed. */
	begin	computed
	address	$9, normal
	if_zero	1f
	address	$9, fallback
	address	$1, .Lhidden
	not	$1, $1
	not	$1, $1
	jmp	($1)
.Lhidden:
1:	ldq	$2, 8($9)
	ret
	finish	computed

/* It calls a function that returns, whatever its name. */
	begin	after_call
	address	$9, normal
	if_zero	1f
	address	$9, fallback
	mov	$26, $10
	run	abort, 0
	mov	$10, $26
1:	ldq	$2, 8($9)
	ret
	finish	after_call

	begin	abort
	ret
	finish	abort

/* It calls a function whose code cannot return, so it is no way to the row. */
	begin	after_exit
	address	$9, normal
	if_zero	1f
	address	$9, fallback
	run	quit, 0
1:	ldq	$2, 8($9)
	ret
	finish	after_exit

	begin	quit
1:	lda	$0, 1
	clr	$16
	callsys
	br	1b
	finish	quit

	.data
	.balign	8
pointer:
	.quad	.Llabel
	.balign	8
	.irp	name, normal, fallback
	.type	\name, %object
\name:	.zero	16
	.size	\name, 16
	.endr
