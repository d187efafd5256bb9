static __attribute__((noinline)) int step(int x)
{
	return x * 3;
}

int Lookup(int x)
{
	return x < 0 ? 0 : step(x);
}
