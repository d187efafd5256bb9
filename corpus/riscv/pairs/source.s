	.option	norelax
	.text
pump:
1:	call	drain
	call	t0,drain
	lla	a0,tally+8
	ld	a1,tally
	sw	a1,tally,a2
	auipc	a3,0
	ld	a4,8(a5)
	jalr	16(a3)
	lui	a5,0x401
	jalr	a5
	jump	1b,t1
	tail	drain

drain:
	call	pump
	ret

	.data
	.globl	tally
	.type	tally, @object
tally:	.quad	0, 0
