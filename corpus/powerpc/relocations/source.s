	.text
	.globl	pump
pump:
	bl	drain
	bl	drain+8
	bl	drain+32768@plt
	bl	__tls_get_addr(tally@tlsgd)
1:	lis	9,limit@ha
	bdnz	1b
	beq	7,spill
	bne	2f
	b	spill

	.section	.text.unlikely, "ax"
pump.cold:
	trap
2:	b	1b
