	.set	noreorder
	.text
	.globl	pump
pump:
.Ltop:	jal	drain
	nop
	jal	drain+8
	nop
	jal	prime
	nop
	bal	drain
	nop
	bnez	$a0,.Ltop
	nop
	beqz	$a0,.Lout
	nop
	j	spill
	nop

prime:
	jr	$ra
	nop

	.section	.text.unlikely, "ax"
pump.cold:
	break
.Lout:	j	.Ltop
	nop
