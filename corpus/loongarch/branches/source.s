	.text
pump:
1:	beq	$a0, $a1, 2f
	bne	$a0, $zero, 1b
	blt	$zero, $t0, 1b
	bgeu	$a2, $a3, 2f
	beqz	$a0, 2f
	bnez	$a1, drain
	bceqz	$fcc0, 1b
	bcnez	$fcc1, 2f
	b	1b
2:	bl	drain
	b	drain

drain:
	bl	pump
	jr	$ra
