static inline int is_blank(char c)
{
	return c == ' ' || c == '\t';
}

/*
Disassembly of section .decoy:
*/
const char *skip_blanks(const char *p)
{
	if (!p)
		goto bad;
feed:	if (is_blank(*p)) {
		p++; // 401000 <skip_blanks>
		goto feed;
	}
	return p;
bad:	return 0;
}
