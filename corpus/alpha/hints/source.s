dispatch:
1:	jsr	$26, ($27), leaf
	jsr	$26, ($27), 1b
	jsr	$26, ($27)
	jsr	$23, ($27), leaf
	jsr_coroutine $26, ($27), 0
	jsr_coroutine $26, ($26), 0x123
	jmp	$31, ($1)
	jmp	$31, ($1), 2f
	jmp	$31, ($27), leaf
	jmp	$1, ($26), 2f
2:	ret

leaf:
	ret	$31, ($26), 0
	ret	$1, ($9), 1
