int faults;

__attribute__((cold, noipa)) void fault(int op)
{
	faults += op;
}

__attribute__((noipa)) long halve(long value)
{
	return value / 2;
}

long step(unsigned op, long a, long b)
{
	switch (op) {
	case 0: return a + b;
	case 1: return a - b;
	case 2: return a * b;
	case 3: return halve(a);
	case 4: return halve(b) + 1;
	case 5: return a < b ? a : b;
	}
	fault(op);
	return 0;
}
