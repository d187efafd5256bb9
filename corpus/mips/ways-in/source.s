/* Each function reads a field of `normal`, unless its flag sends it another way to that row. */
	.macro	begin name
	.type	\name, %function
\name:
	.endm
	.macro	finish name
	.size	\name, . - \name
	.endm
	.macro	address reg, to
	lui	\reg, %hi(\to)
	addiu	\reg, \reg, %lo(\to)
	.endm
	.macro	if_zero to
	beqz	$a0, \to
	.endm
	.macro	run name, flag
	li	$a0, \flag
	jal	\name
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
	address	$s0, normal
	if_zero	1f
	address	$s0, normal
1:	lw	$v0, 8($s0)
	jr	$ra
	finish	both_agree

/* The other way leads through another function. */
	begin	from_stranger
	address	$s0, normal
	if_zero	1f
	b	stranger
.Lback:
1:	lw	$v0, 8($s0)
	jr	$ra
	finish	from_stranger

	begin	stranger
	address	$s0, fallback
	b	.Lback
	finish	stranger

/* It goes to a label that a variable points at. */
	begin	through_data
	address	$s0, normal
	if_zero	1f
	address	$s0, fallback
	address	$v1, pointer
	lw	$v1, 0($v1)
	jr	$v1
.Llabel:
1:	lw	$v0, 8($s0)
	jr	$ra
	finish	through_data

/* Its target is computed in a way that cannot be followed. */
	begin	computed
	address	$s0, normal
	if_zero	1f
	address	$s0, fallback
	address	$v1, .Lhidden
	not	$v1
	not	$v1
	jr	$v1
.Lhidden:
1:	lw	$v0, 8($s0)
	jr	$ra
	finish	computed

/* It calls a function that returns, whatever its name. */
	begin	after_call
	address	$s0, normal
	if_zero	1f
	address	$s0, fallback
	move	$s1, $ra
	run	abort, 0
	move	$ra, $s1
1:	lw	$v0, 8($s0)
	jr	$ra
	finish	after_call

	begin	abort
	jr	$ra
	finish	abort

/* It calls a function whose code cannot return, so it is no way to the row. */
	begin	after_exit
	address	$s0, normal
	if_zero	1f
	address	$s0, fallback
	run	quit, 0
1:	lw	$v0, 8($s0)
	jr	$ra
	finish	after_exit

	begin	quit
1:	li	$v0, 4001
	li	$a0, 0
	syscall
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
