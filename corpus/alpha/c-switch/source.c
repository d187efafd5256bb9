__attribute__((noipa)) double power(double base, long exponent)
{
	double result = 1;

	for (; exponent; exponent >>= 1, base *= base)
		if (exponent & 1)
			result *= base;
	return result;
}

double evaluate(unsigned long op, double a, double b)
{
	switch (op) {
	case 0: return a + b;
	case 1: return a - b;
	case 2: return b != 0 ? a / b : a;
	case 3: return b * power(a, 3);
	case 4: return b;
	}
	return a;
}
