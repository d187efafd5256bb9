static inline unsigned long next(unsigned long n)
{
	return n & 1 ? 3 * n + 1 : n / 2;
}

/*
			2: R_390_PC32DBL	decoy+0x2
*/
int collatz(unsigned long n)
{
	int steps = 0;

abc:	if (n <= 1)
		return steps;
	n = next(n);
	steps++;
	goto abc;
}
