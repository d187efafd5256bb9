extern int tally;
void drain(int);

int pump(void)
{
	drain(tally);
	return tally;
}
