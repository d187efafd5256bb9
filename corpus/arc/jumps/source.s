	.type	pump, @function
pump:
	jl	[r12]
	jl_s.d	[r3]
	nop_s
	jlne	[r2]
	jl	drain
	jleq	drain
	jli_s	3
	jne	1f
	j	32
	j_s	[r2]
	jhi	[r2]
	bi	[r0]
1:	jeq_s	[blink]
	jle	[blink]
	leave_s	{r13-r14,blink}
	leave_s	{r13-r14,blink,pcl}

	.align	4
	.type	drain, @function
drain:
	trap_s	0
	rtie
