moves:
	mov	$16, $0
	mov	10, $1
	clr	$2
	fmov	$f16, $f0
	fclr	$f1
	cmovlbs	$16, $17, $0
	bic	$16, 7, $16
	ldq	$1, -32768($29)
	ret

system:
	callsys
	rduniq
	call_pal 0x81
	trapb
	mb
	ret

padding:
	nop
	unop
	fnop
	br	1f
	.long	0x04000000	/* a reserved opcode */
	.zero	24
1:	ret
