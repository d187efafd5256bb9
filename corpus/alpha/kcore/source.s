	_raw_spin_lock_irqsave = valve_open + 0x1d4a40
	_raw_spin_unlock_irqrestore = valve_open + 0x1d4b80

valve_open:
	lda	$30, -16($30)
	stq	$26, 0($30)
	bsr	$26, _raw_spin_lock_irqsave+8
	ldq	$27, 16($16)
	beq	$27, 1f
	jsr	$26, ($27), valve_wait	/* kallsyms knows the hint, which is still no target */
1:	ldq	$26, 0($30)
	lda	$30, 16($30)
	br	_raw_spin_unlock_irqrestore

valve_wait:
1:	ldl	$1, 0($16)
	blbc	$1, 1b
	bsr	$26, valve_open
	ret
