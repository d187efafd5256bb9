// FEAT_CMPBR is newer than binutils 2.40's assembler, so these are given as words.
	.macro	compare word, rows_ahead
	.inst	\word | ((\rows_ahead) & 0x1ff) << 5
	.endm

hot:
	compare	0x74020001, 8		// cbgt w1, w2
	compare	0xf4220001, -1		// cbge x1, x2
	compare	0x74420001, 6		// cbhi w1, w2
	compare	0x74620001, -3		// cbhs w1, w2
	compare	0x74c28001, 4		// cbbeq w1, w2
	compare	0x74e2c001, -5		// cbhne w1, w2
	compare	0xf5220001, 2		// cblt x1, #4
	compare	0x75620001, 2		// cblo w1, #4
	ret

spill:
	ret
