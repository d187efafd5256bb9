	.type	pump, @function
pump:
1:	brlt	r0,r1,2f
	bbit0.d	r0,1,1b
	sub_s	r0,r0,1
	bl	drain
2:	j	[blink]

	.align	4
	.type	drain, @function
drain:
	j.f	[ilink1]
