	.text
	.globl	pump
pump:
	call	drain
	call	drain+8
	mov	tally(%rip), %eax
	cmpl	$7, tally+4(%rip)	/* an immediate follows the field */
	js	1f
	je	2f
	call	*hook@GOTPCREL(%rip)
	mov	$tally, %edi
	call	prime
1:	jne	spill
	jmp	spill

prime:
	ret

	.section .text.unlikely, "ax"
pump.cold:
	ud2
2:	xor	%eax, %eax
	jmp	1b

	.section .init.text, "ax"
pump_init:
1:	call	pump
	loop	1b
	ret
