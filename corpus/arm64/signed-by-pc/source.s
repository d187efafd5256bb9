// FEAT_PAuth_LR is newer than binutils 2.40's assembler, so these are given as words.
	.macro	signed_at word, label
	.inst	\word | ((. - \label) >> 2) << 5
	.endm

pump:
	.inst	0xdac1a3fe		// paciasppc
	cbz	x0, 1f
	signed_at 0x5500001f, pump	// retaasppc
1:	signed_at 0xf380001f, pump	// autiasppc
	ret

drain:
	.inst	0xdac1a7fe		// pacibsppc
	cbz	x0, 1f
	signed_at 0x5520001f, drain	// retabsppc
1:	adr	x1, drain
	.inst	0xd65f0fe1		// retabsppcr x1
