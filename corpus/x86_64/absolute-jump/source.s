# APX is newer than binutils 2.40's assembler, so these are given as bytes.
	.macro	jump_absolute target
	.byte	0xd5, 0x00, 0xa1
	.quad	\target
	.endm

pump:
	test	%edi, %edi
	je	1f
	jump_absolute drain
1:	jump_absolute 1b
	jump_absolute 0xffffffff81000000

drain:
	ret
	.byte	0xff, 0xd8	# a far call through a register, which is undefined
	.byte	0xc0
	ret
