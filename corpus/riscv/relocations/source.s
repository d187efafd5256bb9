	.text
	.globl	pump
pump:
	call	drain
.Lagain:	call	drain+8
	lla	a0,tally+4
	lw	a1,tally
	.option	pic
	la	a2,limit
	beqz	a1,.Lout
	blt	a0,a1,.Lagain
	bnez	a2,.Lcold
	jal	drain
	j	.Lagain
.Lout:	tail	spill

	.section	.text.unlikely, "ax"
pump.cold:
	ebreak
.Lcold:	li	a1,0
	j	.Lagain
