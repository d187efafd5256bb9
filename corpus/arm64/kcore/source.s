	.set	_raw_spin_lock_irqsave, valve_open + 0x9d4a40
	.set	_raw_spin_unlock_irqrestore, valve_open + 0x9d4b80
	.set	valve_notify, valve_open - 0x7200fc0
	.set	valve_limit, valve_open + 0x8000

valve_open:
	stp	x19, x30, [sp, #-16]!
	mov	x19, x0
	bl	_raw_spin_lock_irqsave
	ldr	w1, valve_limit
	tbnz	w1, #31, 1f
	adrp	x2, valve_open
	bl	valve_notify
1:	mov	x1, x0
	mov	x0, x19
	ldp	x19, x30, [sp], #16
	b	_raw_spin_unlock_irqrestore

valve_wait:
1:	ldar	w1, [x0]
	cbz	w1, 1b
	b	valve_open+4
