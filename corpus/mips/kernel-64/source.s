	.set	noreorder
	.text
pump:	beqz	$4, 2f
	nop
1:	bal	drain
	daddiu	$4, $4, -1
	bnez	$4, 1b
	nop
2:	j	drain
	nop
drain:	jr	$31
	nop
