pump:
1:	lgrl	%r1, tally
	cgije	%r1, 0, 2f
	brasl	%r14, drain
	basr	%r14, %r1
	brct	%r2, 1b
	jnhe	2f
	ber	%r14
	br	%r1
2:	br	%r14

drain:
	brcl	0, drain
	j	pump

	.data
	.balign	8
tally:	.quad	0
