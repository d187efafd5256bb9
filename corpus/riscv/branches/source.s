	.option	norelax
	.text
pump:
1:	beq	a0,a1,2f
	bltu	a2,a3,1b
	bgtz	t0,2f
	blez	a4,1b
	beqz	a5,2f
	bnez	t1,drain
	j	1b
	jal	drain
	jal	t0,drain
2:	jalr	a5
	jalr	t0,8(a0)
	jr	t0
	jr	4(ra)
	bset	a0,a0,a1
	nop
	c.addi	zero,1
	ret

	.option	norvc
drain:
	nop
	ecall
	j	pump
	jr	a0
	ret
