	.set	noreorder
	.text
	.globl	pump
	.type	pump, @function
pump:
1:	jals	drain
	nop
	jalrs	$t9
	nop
	bgezals	$a0,drain
	nop
	beqzc	$a0,1b
	jrc	$t9

	.type	drain, @function
drain:
	jraddiusp	32
