	.globl	sift, weigh
	.type	sift, @function
	.type	weigh, @function

# Eleven jumps land on "out", so that its count has two digits, and one on "again".
sift:
	xor	%eax, %eax
.Lagain:
	cvtsi2sd %edi, %xmm0
	prefetcht0 (%rsi)
	call	weigh
	.irp	value, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89
	cmp	$\value, %eax
	je	.Lout
	.endr
	mov	%eax, %edi
	js	.Lout
	test	%edi, %edi
	jne	.Lagain
	or	$-1, %eax
.Lout:
	ret
	.size	sift, . - sift

weigh:
	cvttsd2si %xmm0, %eax
	ret
	.size	weigh, . - weigh
