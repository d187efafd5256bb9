account:
	adr	x0, tally
	adr	x1, 1f
	adrp	x2, tally
	add	x2, x2, :lo12:tally
	ldr	w3, tally
	ldrsw	x4, tally+4
	ldr	q0, table
	prfm	pldl1keep, table
	ldr	x5, =0x14000001d65f03c0	/* these words would decode as ret and b */
1:	ret
	.ltorg

holes:
	b	1f
	.inst	0xffffffff
	udf	#7
	.short	0x1234
	.byte	0x56, 0x78
	.zero	24
1:	nop
	ret

	.data
	.balign	16
table:	.zero	16
tally:	.quad	0
