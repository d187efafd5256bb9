	.set	noreorder
	.text
	.globl	pump
	.type	pump, @function
pump:
1:	beq	$a0,$a1,2f
	addiu	$v0,$zero,0x1010
	bnel	$a2,$a3,1b
	nop
	bgezl	$a0,2f
	nop
	bc1t	$fcc1,1b
	nop
	b	2f
	nop
	j	1b
	nop
	bltzal	$zero,2f
	nop
2:	bal	drain
	nop
	bgezal	$a0,drain
	nop
	jal	drain
	nop
	jalr	$t9
	nop
	jr	$t9
	ssnop

drain:
	jr.hb	$ra
	nop
	jalr	$zero,$ra
	nop
	jr	$ra
	nop
