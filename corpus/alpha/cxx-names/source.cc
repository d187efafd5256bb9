#define KEEP __attribute__((noipa))

template <typename T, unsigned Width> struct Bits {
	T word;

	KEEP T operator>>(unsigned by) const { return word >> by; }
	KEEP bool operator<(const Bits &other) const { return word < other.word; }
};

long highest(const Bits<long, 64> *bits, long n)
{
	auto join = [](long a, long b) KEEP { return a | b; };

	while (n && bits[n] < bits[0])
		n--;
	return join(bits[n] >> 8, 1);
}
