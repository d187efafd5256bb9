int tally;
void (*hook)(int);

__attribute__((noipa)) int drain(const int *v, int n)
{
	int sum = 0;

	for (int i = 0; i < n; i++)
		sum ^= v[i];
	return sum;
}

__attribute__((noipa)) int pick(int key, int x)
{
	switch (key) {
	case 0:
		return x + 3;
	case 1:
		return x << 2;
	case 2:
		return ~x;
	case 3:
		return x ^ 9;
	case 4:
		return tally;
	default:
		return x;
	}
}

void pump(const int *v, int n)
{
	if (drain(v, n))
		hook(n);
}
