flags:
1:	.irp	cc, eq, ne, cs, cc, mi, pl, vs, vc
	b.\cc	2f
	.endr
	.irp	cc, hi, ls, ge, lt, gt, le
	b.\cc	1b
	.endr
	b.al	2f		/* both of these always branch */
	b.nv	2f
	bc.ne	1b
	bc.al	1b
	b	1b
2:	ret

/* These are spelled like branches, or trap, but none is a call or a jump. */
lookalikes:
	bic	x0, x1, x2
	bfi	x0, x1, #4, #8
	bsl	v0.16b, v1.16b, v2.16b
	tbl	v0.16b, {v1.16b}, v2.16b
	brka	p0.b, p1/z, p2.b
	csel	x0, x1, x2, eq
	brk	#0x800
	svc	#0
	eret
