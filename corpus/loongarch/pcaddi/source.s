	.text
pump:	pcaddi	$a0, 3
	pcaddi	$a1, -1
	jr	$ra
drain:	jr	$ra
