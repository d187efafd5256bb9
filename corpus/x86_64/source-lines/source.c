static inline int weigh(int c)
{
	return c * 31 + (c >> 3);
}

/*
0000000000401000 <decoy>:
*/
int checksum(const unsigned char *p, int n)
{
	int sum = 0;

add:	sum += weigh(*p++);
	if (--n > 0)
		goto add;
	switch (sum) {
	case
	10:	return -1;
	}
	return sum;
}
