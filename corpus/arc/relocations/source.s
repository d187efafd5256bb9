	.global	pump
	.type	pump, @function
pump:
	bl	drain
	bl	drain+8
	bl	@drain@plt
	jl	drain+4
	add	r0,pcl,@tally@pcl
	ld	r1,[pcl,@limit@gotpc]
	breq	r0,0,1f
	beq	2f
1:	b	spill

	.section .text.unlikely, "ax"
pump.cold:
	nop
2:	j_s	[blink]
