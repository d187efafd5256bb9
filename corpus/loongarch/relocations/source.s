	.text
	.globl	pump
pump:
.Lagain:	bl	drain
	bl	%plt(drain)
	la.local	$a0, tally
	beqz	$a0, spill
	bne	$a0, $a1, .Lagain
	b	spill
