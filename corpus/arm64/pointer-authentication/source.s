signed_calls:
	paciasp
	blraa	x1, x2
	blrab	x3, sp
	blraaz	x4
	blrabz	x5
	cbz	x0, 1f
	retaa
1:	autiasp
	ret

signed_jumps:
	bti	jc
	braa	x16, x17
	brab	x16, sp
	braaz	x6
	brabz	x7
	ldraa	x0, [x1, #8]
	xpaclri
	retab
	eretaa
