/* Each function reads a field of `normal`, unless its flag sends it another way to that row. */
	.macro	begin name
	.type	\name, %function
\name:
	.endm
	.macro	finish name
	.size	\name, . - \name
	.endm
	.macro	address reg, to
	larl	\reg, \to
	.endm
	.macro	if_zero to
	ltgr	%r2, %r2
	je	\to
	.endm
	.macro	run name, flag
	lghi	%r2, \flag
	brasl	%r14, \name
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
	address	%r7, normal
	if_zero	1f
	address	%r7, normal
1:	lg	%r3, 8(%r7)
	br	%r14
	finish	both_agree

/* The other way leads through another function. */
	begin	from_stranger
	address	%r7, normal
	if_zero	1f
	j	stranger
.Lback:
1:	lg	%r3, 8(%r7)
	br	%r14
	finish	from_stranger

	begin	stranger
	address	%r7, fallback
	j	.Lback
	finish	stranger

/* It goes to a label that a variable points at. */
	begin	through_data
	address	%r7, normal
	if_zero	1f
	address	%r7, fallback
	address	%r1, pointer
	lg	%r1, 0(%r1)
	br	%r1
.Llabel:
1:	lg	%r3, 8(%r7)
	br	%r14
	finish	through_data

/* Its target is computed in a way that cannot be followed. */
	begin	computed
	address	%r7, normal
	if_zero	1f
	address	%r7, fallback
	address	%r1, .Lhidden
	lcgr	%r1, %r1
	lcgr	%r1, %r1
	br	%r1
.Lhidden:
1:	lg	%r3, 8(%r7)
	br	%r14
	finish	computed

/* It calls a function that returns, whatever its name. */
	begin	after_call
	address	%r7, normal
	if_zero	1f
	address	%r7, fallback
	lgr	%r8, %r14
	run	abort, 0
	lgr	%r14, %r8
1:	lg	%r3, 8(%r7)
	br	%r14
	finish	after_call

	begin	abort
	br	%r14
	finish	abort

/* It calls a function whose code cannot return, so it is no way to the row. */
	begin	after_exit
	address	%r7, normal
	if_zero	1f
	address	%r7, fallback
	run	quit, 0
1:	lg	%r3, 8(%r7)
	br	%r14
	finish	after_exit

	begin	quit
1:	lghi	%r2, 0
	svc	1
	j	1b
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
