	.type	pump, @function
pump:
	push	r4, r15
1:	cmpnei	r0, 0
	bt16	2f
	bf32	1b
	bez	r1, 2f
	bnez	r20, 1b
	bhz	r1, 2f
	bhsz	r1, 2f
	blz	r1, drain
	blsz	r1, 1b
	bnezad	r2, 1b
	bseti	r0, 3
	addc	r1, r2
	bsr	drain
	bsr	drain+2
	br16	1b
2:	pop	r4, r15

	.type	drain, @function
drain:
	nop
	br32	pump
