	.text
	.globl	pump
pump:
	brasl	%r14, drain@PLT
	brasl	%r14, drain+8
	lgrl	%r1, tally
	larl	%r2, tally+4
	lgrl	%r3, hook@GOTENT
	cgije	%r1, 0, 1f
	jgl	2f
	bras	%r14, prime
1:	jne	spill
	jg	spill@PLT

prime:
	br	%r14

	.section .text.unlikely, "ax"
pump.cold:
	lghi	%r2, -1
2:	lghi	%r1, 0
	jg	1b

	.section .init.text, "ax"
pump_init:
1:	brasl	%r14, pump
	brct	%r2, 1b
	br	%r14
