pump:
1:	ldr	w0, tally
	cbz	w0, 2f
	mov	w1, #48
	adrp	x2, tally
	bl	drain
	blr	x3
	tbnz	w0, #4, 1b
	b.cs	2f
	br	x16
2:	ret

drain:
	nop
	b	pump

	.data
tally:	.quad	0
