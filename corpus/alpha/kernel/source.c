long pages_free;

__attribute__((noipa)) void reclaim(long wanted)
{
	pages_free += wanted;
}

long take_pages(long count)
{
	if (pages_free < count)
		reclaim(count);
	return __atomic_sub_fetch(&pages_free, count, __ATOMIC_RELAXED);
}
