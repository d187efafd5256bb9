caller:
	lda	$30, -16($30)
	stq	$26, 0($30)
	bsr	$26, leaf
	bsr	$26, leaf+8
	bsr	$23, divide
	bsr	$31, leaf
	ldq	$26, 0($30)
	lda	$30, 16($30)
	ret

leaf:
	ldgp	$29, 0($27)
	ret

divide:
	ret	$31, ($23), 1
