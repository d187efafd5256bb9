flags:
1:	.irp	cc, o, no, b, ae, e, ne, be, a
	j\cc	2f
	.endr
	.irp	cc, s, ns, p, np, l, ge, le, g
	j\cc	1b
	.endr
	{disp32} jne 2f
	{disp32} jmp 1b
2:	ret

counters:
1:	jrcxz	2f
	jecxz	2f
	loop	1b
	loope	1b
	loopne	1b
	addr32 loop 1b
	xbegin	2f
	xabort	$0xff
	xend
2:	ret	$8

/* These are spelled like branches, or trap, but none is a call or a jump. */
lookalikes:
	bsr	%edi, %eax
	cmovne	%esi, %eax
	setne	%al
	syscall
	int3
	ud2
	hlt
	sysretq
	iretq
