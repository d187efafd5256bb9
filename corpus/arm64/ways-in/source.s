/* Each function reads a field of `normal`, unless its flag sends it another way to that row. */
	.macro	begin name
	.type	\name, %function
\name:
	.endm
	.macro	finish name
	.size	\name, . - \name
	.endm
	.macro	address reg, to
	adrp	\reg, \to
	add	\reg, \reg, :lo12:\to
	.endm
	.macro	if_zero to
	cbz	x0, \to
	.endm
	.macro	run name, flag
	mov	x0, #\flag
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
	address	x19, normal
	if_zero	1f
	address	x19, normal
1:	ldr	x2, [x19, #8]
	ret
	finish	both_agree

/* The other way leads through another function. */
	begin	from_stranger
	address	x19, normal
	if_zero	1f
	b	stranger
.Lback:
1:	ldr	x2, [x19, #8]
	ret
	finish	from_stranger

	begin	stranger
	address	x19, fallback
	b	.Lback
	finish	stranger

/* It goes to a label that a variable points at. */
	begin	through_data
	address	x19, normal
	if_zero	1f
	address	x19, fallback
	address	x1, pointer
	ldr	x1, [x1]
	br	x1
.Llabel:
1:	ldr	x2, [x19, #8]
	ret
	finish	through_data

/* Its target is computed in a way that cannot be followed. */
	begin	computed
	address	x19, normal
	if_zero	1f
	address	x19, fallback
	address	x1, .Lhidden
	mvn	x1, x1
	mvn	x1, x1
	br	x1
.Lhidden:
1:	ldr	x2, [x19, #8]
	ret
	finish	computed

/* It calls a function that returns, whatever its name. */
	begin	after_call
	address	x19, normal
	if_zero	1f
	address	x19, fallback
	mov	x20, x30
	run	abort, 0
	mov	x30, x20
1:	ldr	x2, [x19, #8]
	ret
	finish	after_call

	begin	abort
	ret
	finish	abort

/* It calls a function whose code cannot return, so it is no way to the row. */
	begin	after_exit
	address	x19, normal
	if_zero	1f
	address	x19, fallback
	run	quit, 0
1:	ldr	x2, [x19, #8]
	ret
	finish	after_exit

	begin	quit
1:	mov	x8, #93
	mov	x0, #0
	svc	0
	b	1b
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
