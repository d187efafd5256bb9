hot:
	cbz	x0, 2f
1:	ldr	x5, [x7, #72]
	mov	w1, #48
	movk	x1, #0xdead, lsl #16
	cbnz	w1, 1b
	tbz	w2, #13, 1b
	tbnz	x3, #63, 2f
	cbz	wzr, 2f
	tbnz	w4, #0, spill
	cbnz	x30, spill+4
	stp	x29, x30, [sp, #-16]!
	fmov	d0, #1.5
2:	ret

spill:
	mov	x0, #-1
	ret
