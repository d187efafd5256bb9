	.arch	i386
	.type	pump, @function
pump:
	.nops	2
	.nops	3
	.nops	4
	.nops	6
	.nops	7
	mov	%esi, %esi
	{disp32} lea 0(%edi), %edi
	lea	1(%esi), %esi
	lea	(%esi), %edi
	lea	(%esi,%esi), %esi
	mov	%esi, %edi
	ret
