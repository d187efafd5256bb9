	.syntax unified
	.arch armv7-a
	.fpu vfpv3
	.globl	pump
	.type	pump, %function
pump:
	bl	drain
	bleq	drain+8
	bne	1f
	ldr	r0, =tally
	b	spill
	.ltorg

	.thumb
	.type	narrow, %function
narrow:
	cbz	r0, 2f
	bl	drain
	blx	drain+4
2:	b.w	pump

	.section .text.unlikely, "ax"
	.arm
pump.cold:
	udf	#0
1:	bx	lr
