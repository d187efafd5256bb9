/* stopwatch OUTPUT COMMAND...: runs the command, and prints its microseconds and its peak KiB. */
#include <fcntl.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static int64_t microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int main(int argc, char **argv)
{
	const int output = argc > 2 ? open(argv[1], O_WRONLY | O_CREAT | O_TRUNC, 0666) : -1;
	posix_spawn_file_actions_t actions;
	struct rusage usage;
	pid_t child = 0;
	int status = 0;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);

	const int64_t start = microseconds();

	if (output < 0 || posix_spawnp(&child, argv[2], &actions, NULL, argv + 2, environ) != 0 ||
	    wait4(child, &status, 0, &usage) != child || status != 0) {
		fputs("stopwatch: the command failed\n", stderr);
		return 1;
	}
	printf("%" PRId64 " %ld\n", microseconds() - start, usage.ru_maxrss);
	posix_spawn_file_actions_destroy(&actions);
	return 0;
}
