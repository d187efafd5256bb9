/* Each function reads a field of `normal`, unless its flag sends it another way to that row. */
	.macro	begin name
	.type	\name, %function
\name:
	.endm
	.macro	finish name
	.size	\name, . - \name
	.endm
	.macro	address reg, to
	lis	\reg, \to@ha
	addi	\reg, \reg, \to@l
	.endm
	.macro	if_zero to
	cmpwi	3, 0
	beq	\to
	.endm
	.macro	run name, flag
	li	3, \flag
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
	address	28, normal
	if_zero	1f
	address	28, normal
1:	lwz	4, 8(28)
	blr
	finish	both_agree

/* The other way leads through another function. */
	begin	from_stranger
	address	28, normal
	if_zero	1f
	b	stranger
.Lback:
1:	lwz	4, 8(28)
	blr
	finish	from_stranger

	begin	stranger
	address	28, fallback
	b	.Lback
	finish	stranger

/* It goes to a label that a variable points at. */
	begin	through_data
	address	28, normal
	if_zero	1f
	address	28, fallback
	address	9, pointer
	lwz	9, 0(9)
	mtctr	9
	bctr
.Llabel:
1:	lwz	4, 8(28)
	blr
	finish	through_data

/* Its target is computed in a way that cannot be followed. */
	begin	computed
	address	28, normal
	if_zero	1f
	address	28, fallback
	address	9, .Lhidden
	not	9, 9
	not	9, 9
	mtctr	9
	bctr
.Lhidden:
1:	lwz	4, 8(28)
	blr
	finish	computed

/* It calls a function that returns, whatever its name. */
	begin	after_call
	address	28, normal
	if_zero	1f
	address	28, fallback
	mflr	27
	run	abort, 0
	mtlr	27
1:	lwz	4, 8(28)
	blr
	finish	after_call

	begin	abort
	blr
	finish	abort

/* It calls a function whose code cannot return, so it is no way to the row. */
	begin	after_exit
	address	28, normal
	if_zero	1f
	address	28, fallback
	run	quit, 0
1:	lwz	4, 8(28)
	blr
	finish	after_exit

	begin	quit
1:	li	0, 1
	li	3, 0
	sc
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
