	.type	pump, @function
pump:
	lrw	r1, tally
	lrw	r20, 0x12345678
	grs	r2, drain
	jsri	drain
	jmpi	drain
	.literals

	.type	drain, @function
drain:
	rts

	.data
tally:
	.long	1
