	.text
pump:	incl	tally + 4(%rip)
	lea	tally + 8(%rip), %rdx
	lea	1f(%rip), %rax
	ret

	.data
tally:	.skip	8
	.size	tally, 8
	.skip	8
1:	.long	9
