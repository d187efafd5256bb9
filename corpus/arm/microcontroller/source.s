	.syntax unified
	.arch armv8.1-m.main
	.arch_extension mve
	.thumb
	.type	pump, %function
pump:
	wls	lr, r0, 2f
1:	adds	r1, #1
	le	lr, 1b
2:	dlstp.8	lr, r2
3:	adds	r1, #2
	letp	lr, 3b
	blxns	r3
	it	ne
	bxnsne	lr
	le	2b
