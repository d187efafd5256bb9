	.syntax unified
	.arch armv7-a
	.fpu vfpv3
	.thumb
	.type	pump, %function
pump:
	cbz	r0, 2f
1:	subs	r0, #1
	bne.n	1b
	bhi.w	1b
	bl	drain
	blx	wide
	blx	r3
	itt	eq
	moveq	r0, #1
	bleq	drain
	it	mi
	bmi	2f
	b.w	drain
2:	it	ne
	bxne	lr
	it	cs
	popcs	{r4, r8, pc}
	pop	{r4, pc}

	.type	drain, %function
drain:
	tbb	[pc, r0]
0:	.byte	(1f - 0b) / 2, (2f - 0b) / 2
1:	tbh	[r1, r0, lsl #1]
2:	add	pc, r0
	mov	pc, r3
	ldr	pc, [sp], #4
	subs	pc, lr, #4
	mov	r8, r8
	nop.w
	b.n	1b

	.arm
	.type	wide, %function
wide:
	bx	lr
