int tally;

__attribute__((noinline)) long find(const int *v, long n, int key)
{
	for (long i = 0; i < n; i++) {
		if (v[i] == key)
			return i;
	}
	return -1;
}

long count(const int *v, long n, int (*next)(void))
{
	int key = next();

	if (key < 0)
		return find(v, n, tally);
	return find(v, n, key) + 1;
}
