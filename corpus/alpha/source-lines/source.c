static inline unsigned long drop_lowest(unsigned long bits)
{
	return bits & (bits - 1);
}

/*
decoy.c:99
*/
long count_bits(unsigned long bits)
{
	long count = 0;

a0:	if (!bits)
		return count;
	bits = drop_lowest(bits);
	count += 3;
	goto a0;
}
