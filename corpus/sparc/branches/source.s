	.text
pump:
1:	be	2f
	nop
	bne,a	1b
	nop
	bl,pn	%xcc, 2f
	nop
	bgu,a,pt	%icc, 1b
	nop
	brz,pn	%o0, 2f
	nop
	brgez,a	%l1, 1b
	nop
	fbue,a	%fcc1, 1b
	nop
	fbl	2f
	nop
	ba,a	1b
2:	ba,pt	%xcc, drain
	nop
	bn	1b
	bn,a	1b
	.word	0x00c80004 ! a reserved condition

drain:
	retl
	nop
