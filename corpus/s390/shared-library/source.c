extern long quota;
long measure(const char *path);

int over_quota(const char *path)
{
	return quota && measure(path) > quota;
}
