	.type	pump, @function
pump:
	bez	r1, 3f
1:	addi	r0, 1
	bloop	r1, 1b, 2f
	addi	r2, 2
2:	addi	r3, 3
3:	rts
