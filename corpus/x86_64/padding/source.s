padded:
	.irp	size, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
	.nops	\size
	.endr
	xchg	%eax, %r8d		/* opcode 0x90 too, but it swaps */
	ret

holes:
	jmp	1f
	.byte	0x06			/* push %es, which long mode lacks */
	int3
	.zero	24
1:	ret
