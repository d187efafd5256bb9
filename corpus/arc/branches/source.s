	.type	pump, @function
pump:
	nop_s
1:	b	2f
	b_s	1b
	beq.d	1b
	add2	r0,r1,r2
	blt	2f
	blo_s	1b
	bllt	drain
	bl.d	drain
	bic	r0,r0,r1
	bl_s	drain
	brne_s	r2,0,1b
	brlo.d	r1,r2,2f
	bset	r0,r0,3
	breq	r0,0x12345,1b
	bbit1	r2,13,2f
	dbnz	r0,1b
	bne	drain
2:	j_s	[blink]

	.align	4
	.type	drain, @function
drain:
	nop
	j_s.d	[blink]
	mov_s	r0,0
