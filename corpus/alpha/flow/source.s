	.type	at_zero, @function
at_zero:
	subq	$16, 1, $16
	bne	$16, at_zero
	ret

	.globl	search, find
search:
find:
	beq	$16, 3f
1:	ldq	$16, 0($16)
	blbs	$16, 3f
	blt	$16, at_zero
	bsr	$26, at_zero
	bsr	$1, 2f		/* a call is never local */
2:	subq	$16, $17, $2
	beq	$2, 3f
	bgt	$2, 1b
	blbc	$2, spin	/* the first row past the end */
3:	ret

spin:
	mb
1:	br	1b
	br	search+4
