/*
 * xanno batch: annotates many jobs in one process, because an emulator takes longer to start than a
 * listing takes to annotate. On stdin a NUL ends each argument, and an empty argument each job.
 * Only `xanno hosts` runs it, from the same source, so it is internal and may change.
 */
#include "runner/commands/commands.h"
#include "runner/os/child_batch.h"
#include "runner/os/file.h"
#include "runner/view/annotate.h"

#include <errno.h>
#include <unistd.h>

static enum status run(int argc, char **argv)
{
	struct buffer input = { 0 };
	struct strvec job = { 0 };

	parse_options(&batch_command, argc, argv, &(struct opt){ 0 });
	if (!fd_read_all(STDIN_FILENO, &input))
		die("stdin: %s", strerror(errno));

	const char *const start = buffer_string(&input);

	for (const char *arg = start; arg < start + input.length; arg += strlen(arg) + 1) {
		if (*arg) {
			strvec_add(&job, arg);
		} else if (job.count) {
			batch_end_task(annotate_to_stdout(&job));
			strvec_free(&job);
		}
	}
	strvec_free(&job);
	buffer_free(&input);
	return STATUS_OK;
}

const struct command batch_command = {
	.name = "batch",
	.operands = "",
	.main = run,
};
