extern int log_level;
void log_line(const char *text);
void *grab(unsigned long size);

void *grab_logged(unsigned long size)
{
	if (log_level > 1)
		log_line("grab");
	return grab(size);
}
