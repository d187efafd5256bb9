account:
	mov	tally(%rip), %eax
	mov	%eax, tally+4(%rip)
	movl	$0x401000, tally(%rip)
	cmpb	$0, enabled(%rip)
	lea	scan(%rip), %rsi
	lea	1f(%rip), %rdi
	imul	$12, tally(%rip), %ecx
	push	tally(%rip)
	mov	tally, %edx		/* absolute, so objdump gives no name */
	movabs	$0x1122334455667788, %rax
1:	ret

scan:
1:	vpcmpeqb needle(%rip), %ymm0, %ymm1
	vpmovmskb %ymm1, %eax
	or	%eax, %edx
	je	1b
	vaddps	needle(%rip){1to16}, %zmm1, %zmm2{%k1}{z}
	ret

	.data
tally:	.quad	0
enabled: .byte	0
	.balign	32
needle:	.fill	32, 1, '\n'
