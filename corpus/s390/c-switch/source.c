long totals[4];

__attribute__((noipa)) long sum(const long *v, long n)
{
	long total = 0;

	while (n--)
		total += *v++;
	return total;
}

long query(int what, long n)
{
	switch (what) {
	case 'a': return totals[0];
	case 'b': return totals[1] = n;
	case 'c': return sum(totals, 4);
	case 'd': return -sum(totals, n);
	case 'e': return n << 3;
	}
	return -1;
}
