/* Defines a label whose name doubles with each level. */
	.macro	long_label levels, name
	.if	\levels
	long_label (\levels-1), \name\()_\name
	.else
\name:
	.endif
	.endm

"<tank::Ring<T, A> as tank::Fill<&[u8; 4]>>::fill":
1:	call	2f
	call	3f
	call	4f+2
	mov	6f(%rip), %eax
	jne	1b
	jmp	5f

"tank::drain::{closure#0}":
2:	ret

"<dyn Fn(u8, u8) -> u8 + Send>::call":
3:	ret

_ZN4tank14Ring$LT$u8$GT$5clear17h0123456789abcdefE:
4:	xor	%eax, %eax
	ret

	long_label 9, wrapper
5:	ret

	.data
"tank::level::{constant#1}::<(u8, u16)>":
6:	.long	0
