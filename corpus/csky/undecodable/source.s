	.globl	pump
	.type	pump, @function
pump:
	bt	1f
	.short	0x1443
	.short	0xc8cb, 0xa11e
1:	rts
