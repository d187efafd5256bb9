extern int retries;
int try_send(int fd);
int give_up(int fd);

int send_patiently(int fd)
{
	for (int i = 0; i < retries; i++)
		if (try_send(fd) >= 0)
			return 0;
	return give_up(fd);
}
