	.text
pump:
	jirl	$ra, $t0, 0
	jirl	$t1, $t3, 8
	jirl	$zero, $t0, 0
	jirl	$zero, $ra, 4
	nop
	andi	$a0, $a0, 0
	pcalau12i	$a0, 1
	syscall	0
	.word	0xfc000000
	jirl	$zero, $ra, 0
