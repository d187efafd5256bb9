	.text
	nop
step:	incl	tally(%rip)
	lea	1f(%rip), %rax
	ret

	.section .init.text, "ax"
start:	jmp	step

	.section .rodata
limit:	.long	7
	.size	limit, 4
1:	.long	9

	.bss
	.skip	8
tally:	.skip	4
	.size	tally, 4
