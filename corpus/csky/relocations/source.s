	.globl	pump
	.type	pump, @function
pump:
	bsr	drain
	bsr	drain+8
	bez	r0, 1f
	bt	2f
1:	br	spill

	.section .text.unlikely, "ax"
pump.cold:
	bkpt
2:	rts
