	.abiversion	2
	.text
pump:
1:	cmpdi	7,3,0
	beq+	7,2f
	bne-	1b
	bdnz	1b
	bdzt	4*7+2,2f
	bc	20,0,2f
	bcl	20,31,3f
3:	mflr	30
	bl	drain
	bnel	7,drain
	bcl	20,31,drain
	bla	0x100
	ba	-16
	blt	drain
2:	bctrl
	beqctrl	1
	blrl
	bgectr+
	btar
	bctr
	beqlr-	7
	bdnzlr
	nop
	ori	2,2,0
	blr

drain:
	pld	3,tally@pcrel
	pla	4,tally+8@pcrel
	sc
	blr

	.data
	.globl	tally
	.type	tally, @object
tally:	.quad	0, 0
