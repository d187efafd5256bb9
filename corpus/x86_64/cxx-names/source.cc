#define KEEP __attribute__((noipa))

template <typename T, int N> struct Ring {
	static inline int pushes;
	T slot[N];

	KEEP void operator<<(T value) { slot[pushes++ & (N - 1)] = value; }
	KEEP T operator[](int i) const { return slot[i]; }
	KEEP bool operator>(const Ring &other) const { return slot[0] > other.slot[0]; }
};

template <typename F> KEEP int apply(F f, int n)
{
	while (n > 9)
		n = f(n, 3);
	return n;
}

int fill(Ring<long, 4> &ring, int n)
{
	ring << n;
	if (ring > ring)
		return ring[1];
	return apply([](int a, int b) KEEP { return a - b; }, n);
}
