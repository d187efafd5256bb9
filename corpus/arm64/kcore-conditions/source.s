valve_clamp:
1:	cmp	x0, x1
	b.cs	2f
	add	x0, x0, #1
	bl	valve_read
	cmp	w0, #3
	b.cc	1b
	b.ne	2f
	mov	x0, #-16
2:	ret

valve_read:
	ldr	w0, [x0]
	ret
