hinted:
	endbr64
1:	jne,pt	2f
	je,pn	1b
	bnd jb	2f
	bnd call locked
	.byte	0x67			/* addr32: a call that the linker relaxed */
	call	locked
	.byte	0x2e			/* cs: how a kernel pads a patched call */
	call	locked
	.byte	0x66, 0x66, 0x48	/* the padding of a TLS call */
	call	locked
	notrack call *%rdx
	notrack jmp *%rax
	bnd jmp	locked
	bnd ret
2:	rep ret

locked:
	lock incl (%rdi)
	lock cmpxchg %esi, (%rdi)
	lock orb $1, state(%rip)
	xacquire lock btsl $0, (%rdi)
	rep stosq
	repne scasb
	pause
	mov	%fs:0x28, %rax
	ret

/* The uncontended path enters the instruction after its lock prefix. */
skip_lock:
	test	%esi, %esi
	je	1f
	lock
1:	decl	(%rdi)
	ret

	.data
state:	.long	0
