	.globl	pump
	.type	pump, @function
pump:
	call	drain
	call	drain+8
	call	drain@PLT
	call	*hook@GOT(%ebx)
	lea	table(%esi), %esi
	js	1f
	jne	2f
1:	jmp	spill

	.section .text.unlikely, "ax"
pump.cold:
	ud2
2:	ret
