	.text
leaf:
	retl
	nop

pump:
	save	%sp, -176, %sp
	call	leaf
	sethi	%hi(tally), %g1
	or	%g1, %lo(tally), %g1
	call	drain
	nop
	call	%g1
	nop
	jmpl	%g1 + 8, %l0
	nop
	jmp	%g1 + %o0
	nop
	return	%i7 + 8
	nop
	ret
	restore

drain:
	jmp	%o7 + 12
	ta	0x6d

	.data
tally:	.word	0
