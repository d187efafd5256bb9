pump:
1:	ldq	$1, 0($16)
	beq	$1, 2f
	bsr	$26, drain
	jsr	$26, ($27), drain
	fbne	$f10, 1b
	blbs	$0, 2f
	jmp	$31, ($1)
2:	ret

drain:
	unop
	br	pump
