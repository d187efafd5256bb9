short_masks:
1:	.irp	mask, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	brc	\mask, 2f
	.endr
2:	br	%r14

long_masks:
	lghi	%r2, 0
1:	.irp	mask, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	brcl	\mask, 1b
	.endr
