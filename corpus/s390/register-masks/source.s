returns:
	.irp	mask, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	bcr	\mask, %r14
	.endr

registers:
	bcr	8, %r1
	br	%r1
	bcr	14, %r0		/* these two only serialize */
	bcr	15, %r0
	bcr	0, %r0

addresses:
	.irp	mask, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	bc	\mask, 8(%r2,%r1)
	.endr

slots:
	.irp	mask, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	bic	\mask, 16(%r1)
	.endr
