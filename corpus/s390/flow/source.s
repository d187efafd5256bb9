	.type	at_zero, @function
at_zero:
	ahi	%r2, -1
	jne	at_zero
	br	%r14

	.globl	search, find
search:
find:
	cgije	%r2, 0, 3f
1:	ltg	%r2, 0(%r2)
	je	3f
	jl	at_zero
	brasl	%r14, at_zero
	bras	%r13, 2f	/* a call is never local */
2:	cgrje	%r2, %r3, 3f
	jh	1b
	jo	spin		/* the first byte past the end */
3:	br	%r14

spin:
	jne	.+2		/* a compiler's trap: its own offset field is no instruction */
1:	j	1b
	jg	search+6
