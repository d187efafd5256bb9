/* Defines a label whose name doubles with each level. */
	.macro	long_label levels, name
	.if	\levels
	long_label (\levels-1), \name\()_\name
	.else
\name:
	.endif
	.endm

"<tank::Ring<T, A> as tank::Fill<&[u8; 4]>>::fill":
1:	bsr	$26, 2f
	bne	$16, 1b
	fbeq	$f0, 3f
	bsr	$23, 3f
	jmp	$31, ($1), 2f
	jsr	$26, ($27), 3f
	br	4f

"tank::drain::{closure#0}":
2:	ret

"<dyn Fn(u8, u8) -> u8 + Send>::call":
3:	ret

	long_label 7, wrapper
4:	ret
