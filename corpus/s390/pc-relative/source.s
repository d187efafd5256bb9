account:
	brcl	0, account
	larl	%r1, tally
	lrl	%r2, tally+4
	lgrl	%r2, tally
	lgfrl	%r2, tally+4
	llghrl	%r2, flags
	strl	%r2, tally+4
	stgrl	%r2, tally
	sthrl	%r2, flags
	cgrl	%r2, tally
	clrl	%r2, tally
	pfdrl	1, tally
	exrl	%r4, 1f
	br	%r14
1:	mvc	0(1,%r2), 0(%r3)
	.balign	8

holes:
	j	1f
	.long	0x00010203
	.zero	24
1:	br	%r14

	.data
	.balign	8
tally:	.quad	0
flags:	.short	0
