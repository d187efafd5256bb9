	.text
	.globl	pump
pump:
	bl	drain
	bl	drain+8
	adrp	x0, tally
	ldr	w1, [x0, :lo12:tally]
	adr	x2, tally+4
	ldr	x3, limit
	cbz	w1, 1f
	tbnz	w1, #5, 2f
	bl	prime
1:	b.ne	spill
	b	spill

prime:
	ret

	.section .text.unlikely, "ax"
pump.cold:
	brk	#0x800
2:	mov	w1, wzr
	b	1b

	.section .init.text, "ax"
pump_init:
1:	bl	pump
	cbnz	w0, 1b
	ret
