	.text
step:	dec	%edi
	jne	step
	ret
.ifdef FIRST
	.globl	pump
pump:	call	step
	jmp	drain
.else
	.globl	drain
drain:	incl	tally(%rip)
	jmp	step
.endif
