	.set	noreorder
	.text
	.globl	pump
	.type	pump, @function
pump:
.Ltop:	beqc	$a0,$a1,.Lout
	lapc	$v0,tally
	bltuc	$a2,$a3,.Ltop
	ldpc	$v1,tally+8
	bnezc	$a0,.Lout
	lwpc	$v0,.Ltop
	bovc	$a1,$a0,.Ltop
	nop
	bc1eqz	$f2,.Lout
	nop
	beqzalc	$a0,drain
	nop
	balc	drain
.Lout:	jalrc	$t9
	jialc	$t9,8
	jic	$t9,16
	bc	.Ltop

drain:
	jrc	$t9
	jrc	$ra
	jr	$ra
	nop

	.data
	.globl	tally
	.type	tally, @object
tally:	.quad	0, 0
