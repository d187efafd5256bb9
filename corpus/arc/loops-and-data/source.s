	.type	pump, @function
pump:
	add	r3,pcl,@tally@pcl
	ld	r2,[pcl,@tally@pcl+4]
	mov	r12,pcl
	mov.f	lp_count,r0
	lpne	1f
	ld.ab	r1,[r3,4]
	add	r2,r2,r1
1:	mov	lp_count,8
	lp	2f
	asl	r2,r2
	xor	r2,r2,r0
2:	j_s	[blink]

	.data
tally:
	.word	1, 2
