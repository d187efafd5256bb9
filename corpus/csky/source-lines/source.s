	.text
	.globl	skip_blanks
	.type	skip_blanks, @function
skip_blanks:
	bez	r0, bad
feed:	ld.b	r1, (r0, 0)
	cmpnei	r1, 32
	bt	1f
add:	addi	r0, 1
	br	feed
bad:	movi	r0, 0
1:	rts
	.size	skip_blanks, . - skip_blanks
