typedef int lanes __attribute__((vector_size(16)));

void scale(lanes *v, unsigned long n, lanes by)
{
	for (unsigned long i = 0; i < n; i++)
		v[i] = v[i] * by + (lanes){ 1, 2, 3, 5 };
}

long clamp(long value, long low, long high)
{
	return value < low ? low : value > high ? high : value;
}

unsigned long run(const unsigned char *code, unsigned long a, unsigned long b)
{
	static const void *const ops[] = { &&count, &&mask, &&stop };

	goto *ops[*code++];
count:	a = __builtin_popcountl(a);
	goto *ops[*code++];
mask:	a &= ~b;
	goto *ops[*code++];
stop:	return a;
}
