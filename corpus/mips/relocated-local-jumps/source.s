	.set	noreorder
	.text
drain:	jr	$31
	nop
pump:	j	2f
	nop
1:	addiu	$4, $4, -1
2:	beqz	$4, 3f
	nop
	j	1b
	nop
3:	j	drain
	nop
