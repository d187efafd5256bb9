	.text
limit:	.long	0x90909090
pump:	mov	%gs:tally(%rip), %rax
	addl	$5, %gs:tally + 8(%rip)
	mov	%gs:limit(%rip), %ecx
	mov	%gs:0x28, %rdx
	call	*%gs:tally(%rip)
	ret

	.data
tally:	.skip	16
