long fetch(long key);

long bucket_of(long key, long buckets)
{
	return buckets ? fetch(key) % buckets : 0;
}
