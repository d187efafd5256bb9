/* Defines a label whose name doubles with each level. */
	.macro	long_label levels, name
	.if	\levels
	long_label (\levels-1), \name\()_\name
	.else
\name:
	.endif
	.endm

"<tank::Ring<T, A> as tank::Fill<&[u8; 4]>>::fill":
1:	brasl	%r14, 2f
	cgijh	%r2, 3, 1b
	crj	%r2, %r3, 9, 3f
	larl	%r3, 2f
	je	3f
	lgrl	%r2, 5f
	jg	4f

"tank::drain::{closure#0}":
2:	br	%r14

"<dyn Fn(u8, u8) -> u8 + Send>::call":
3:	br	%r14

	long_label 7, wrapper
4:	br	%r14

	.data
	.balign	8
"tank::level::{constant#1}::<(u8, u16)>":
5:	.quad	0
