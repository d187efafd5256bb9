/* Defines a label whose name doubles with each level. */
	.macro	long_label levels, name
	.if	\levels
	long_label (\levels-1), \name\()_\name
	.else
\name:
	.endif
	.endm

"<tank::Ring<T, A> as tank::Fill<&[u8; 4]>>::fill":
1:	bl	2f
	tbz	w0, #3, 1b
	cbnz	x1, 3f
	b.eq	2f
	adr	x2, 3f
	ldr	w0, 5f
	b	4f

"tank::drain::{closure#0}":
2:	ret

"<dyn Fn(u8, u8) -> u8 + Send>::call":
3:	ret

	long_label 7, wrapper
4:	ret

	.data
"tank::level::{constant#1}::<(u8, u16)>":
5:	.long	0
