	.type	at_zero, @function
at_zero:
	dec	%edi
	jne	at_zero
	ret

	.globl	search, find
search:
find:
	test	%rdi, %rdi
	je	3f
1:	cmp	(%rdi), %esi
	je	3f
	js	at_zero
	call	at_zero
	call	spin+2
	call	2f			/* a call is never local */
2:	mov	8(%rdi), %rdi
	jb	3f
	ja	1b
	jo	spin			/* the first byte past the end */
3:	ret

spin:
	pause
1:	jmp	1b
	jmp	1b
	jmp	search+3
