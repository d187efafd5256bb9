	.type	pump, @function
pump:
	jsr	r2
	jsr	r26
	jmp	r1
	jmp32	r20
	jmp	r15
	jmp32	r15
	pop	r4
	pop32	r4, r15, r28
	mov	r1, r2
	trap	0
	rte
