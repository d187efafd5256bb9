	.type	length, @function
length:
	xor	%eax, %eax
	jmp	.L3
.L2:
	inc	%rax
.L3:
	cmpb	$0, (%rdi,%rax)
	jne	.L2
	ret
	.size	length, . - length

	.type	is_empty, @function
is_empty:
	call	length
	test	%rax, %rax
	sete	%al
	ret
	.size	is_empty, . - is_empty
