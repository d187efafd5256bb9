	.type	at_zero, %function
at_zero:
	subs	w0, w0, #1
	b.ne	at_zero
	ret

	.globl	search, find
search:
find:
	cbz	x0, 3f
1:	ldp	x0, x2, [x0]
	tbz	x2, #0, 3f
	cbz	x2, at_zero
	bl	at_zero
	bl	2f		/* a call is never local */
2:	cmp	x2, x1
	b.eq	3f
	b.hi	1b
	b.vs	spin		/* the first row past the end */
3:	ret

spin:
	wfe
1:	b	1b
	b	search+4
