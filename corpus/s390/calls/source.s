direct:
	brasl	%r14, leaf
	brasl	%r0, leaf	/* how a kernel enters its tracer */
	bras	%r14, leaf+4
	jg	leaf

indirect:
	basr	%r14, %r1
	balr	%r14, %r1
	bassm	%r14, %r1
	bas	%r14, 8(%r1)
	bal	%r14, 0(%r2,%r1)
	br	%r1

lookalikes:
	basr	%r1, %r0
	balr	%r13, %r0
	bctr	%r1, %r0
	bctgr	%r1, %r0
	svc	1
	br	%r14

leaf:
	lghi	%r2, 0
	br	%r14
