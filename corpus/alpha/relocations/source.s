	.text
	.globl	pump
pump:
	ldgp	$29, 0($27)
	bsr	$26, drain
	bsr	$26, drain+8
	ldq	$27, refill($29)	!literal!1
	jsr	$26, ($27), refill	!lituse_jsr!1
	ldah	$1, tally($29)		!gprelhigh
	ldl	$1, tally($1)		!gprellow
	beq	$1, 1f
	blt	$1, 2f
	bsr	$26, prime
1:	bne	$0, spill
	br	spill

prime:
	ret

	.section .text.unlikely, "ax"
pump.cold:
	bugchk
2:	clr	$0
	br	1b

	.section .init.text, "ax"
pump_init:
1:	bsr	$26, pump
	bne	$0, 1b
	ret
