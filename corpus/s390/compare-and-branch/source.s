relative:
1:	crje	%r2, %r3, 2f
	cgrjne	%r2, %r3, 2f
	cijl	%r2, -1, 2f
	cgijnl	%r2, 127, 2f
	clrjh	%r2, %r3, 1b
	clgrjnh	%r2, %r3, 1b
	clijh	%r2, 255, 1b
	clgije	%r2, 0, based
	crj	%r2, %r3, 9, 2f		/* masks without a name stay as operands */
	clgij	%r2, 10, 3, 1b
	cgrj	%r2, %r3, 14, 2f	/* low, equal or high: always */
	cij	%r2, 5, 0, 2f		/* never */
2:	br	%r14

based:
	crbe	%r2, %r3, 0(%r1)
	cgibh	%r2, 7, 16(%r1)
	clgrb	%r2, %r3, 5, 0(%r1)
	cgite	%r2, 0			/* a trap, not a branch */

counting:
1:	brct	%r1, 1b
	brctg	%r1, 1b
	brcth	%r1, 1b
	brxh	%r2, %r4, 2f
	brxle	%r2, %r4, 1b
	brxhg	%r2, %r4, 2f
	brxlg	%r2, %r4, 1b
	bctr	%r1, %r5
	bct	%r1, 0(%r5)
	bxle	%r2, %r4, 0(%r5)
	bxhg	%r2, %r4, 0(%r5)
2:	br	%r14
