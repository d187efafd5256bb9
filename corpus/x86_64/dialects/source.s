pump:
1:	mov	tally(%rip), %eax
	test	%eax, %eax
	je	2f
	movabs	$0x1122334455667788, %rdx
	call	drain
	call	*hooks+8(%rip)
	lock decl tally(%rip)
	jne	1b
	jmp	*0x10(%rdi)
2:	ret

drain:
	nopl	(%rax)
	jmp	pump

	.data
tally:	.quad	0
hooks:	.quad	0, drain
