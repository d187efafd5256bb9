	.syntax unified
	.arch armv7-a
	.fpu vfpv3
	.type	pump, %function
pump:
	ldr	r0, limit
	vldr	d0, limit
	ldr	r1, =0x12345678
	ldr	r2, [r1, #4000]
	add	r2, pc, #48
	ldr	pc, hook
	.ltorg

	.thumb
	.type	drain, %function
drain:
	ldr	r0, limit
	adr	r1, limit
	ldr.w	r2, pump
	ldrd	r2, r3, limit
	bx	lr
	.align	2
limit:
	.word	100
hook:
	.word	drain
