calls:
	bl	leaf
	bl	leaf+4
	blr	x1
	blr	x30
	ret

jumps:
	br	x16
	br	x30
	b	leaf

leaf:
	nop
	ret	x9
