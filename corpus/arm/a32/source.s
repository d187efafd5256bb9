	.syntax unified
	.arch armv7-a
	.fpu vfpv3
	.type	pump, %function
pump:
	push	{r4, lr}
1:	subs	r0, r0, #1
	bls	2f
	blls	drain
	bllt	drain+4
	blt	1b
	bl	drain
	blx	narrow
	blxne	r3
	bics	r0, r0, r1
	beq	drain
2:	popcs	{r4, pc}
	pop	{pc}

	.type	drain, %function
drain:
	bxeq	lr
	mov	pc, lr
	ldmdb	fp, {r4, fp, sp, pc}
	ldr	pc, [sp], #8
	bx	r3
	movne	pc, r3
	addls	pc, pc, r0, lsl #2
	ldrls	pc, [pc, r0, lsl #2]
	ldr	pc, [sp]
	ldm	r0, {r1, pc}
	movs	pc, lr
	ldm	sp!, {r0, pc}^
	svc	#0
	mov	r0, r0
	nop

	.thumb
	.type	narrow, %function
narrow:
	bx	lr
	nop
