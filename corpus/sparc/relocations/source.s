	.text
	.globl	pump
pump:
1:	call	drain
	sethi	%hi(limit), %g1
	call	drain+8
	nop
	call	__tls_get_addr, %tgd_call(tally)
	nop
	brnz	%o0, 1b
	nop
	bne,pn	%icc, 2f
	nop
	ba,a	spill

	.section	.text.unlikely, "ax"
pump.cold:
	ta	5
2:	ba,a	1b
