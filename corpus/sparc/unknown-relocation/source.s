	.text
pump:	brz	%o0, 1f
	 sethi	%hi(tally), %g1
	ld	[%g1 + %lo(tally) + 4], %o0
1:	retl
	 nop
