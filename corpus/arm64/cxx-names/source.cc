#define KEEP __attribute__((noipa))

template <typename A, typename B> struct Pair {
	A first;
	B second;

	KEEP int operator/(int by) const { return second / by; }
	KEEP const A *operator->() const { return &first; }
};

struct Leaf {
	int weight;
};

template <typename F> KEEP int unless_negative(int n, F f)
{
	return n < 0 ? 0 : f(n, 'x');
}

int share(const Pair<Pair<Leaf, char>, int> &pair, int n)
{
	if (n & 4)
		return pair->first.weight + 1;
	if (n)
		return pair / n;
	return unless_negative(n, [](int a, char b) KEEP { return a + b; });
}
