	.set	noreorder
	.text
	.globl	pump
	.type	pump, @function
pump:
1:	beqz16	$4, 2f
	nop
	bnez16	$5, 1b
	nop
	b16	2f
	nop
	jr16	$25
	nop
2:	jr16	$31
	move	$2, $4
