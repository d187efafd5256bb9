	.syntax unified
	.type	pump, %function
pump:
	.inst	0xe1a0f09e
	.inst	0xf3310002
	.inst	0xffffffff
	.thumb
	.inst.w	0xf8fe0001
	.inst.w	0xed1f6f8d
	.inst.w	0xf3a08000
	bx	lr
	nop
