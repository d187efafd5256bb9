tests:
	br	$29, 1f		/* saves the PC, but the opcode makes it a jump */
1:	beq	$16, 2f
	bne	$17, 2f
	blt	$18, 2f
	ble	$19, 2f
	bgt	$20, 1b
	bge	$21, 1b
	blbc	$15, 1b
	blbs	$0, 2f
	beq	$31, 2f
	bne	$1, other
	br	1b
2:	ret

other:
	br	tests+4
