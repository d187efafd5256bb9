#include "runner/report/unified.h"

#include "runner/os/child.h"
#include "runner/os/cleanup.h"
#include "runner/os/file.h"
#include "runner/os/message.h"

void unified_diff(struct buffer *out, const char *old_label, struct slice old_text,
		  const char *new_label, struct slice new_text)
{
	static const char *const environment[] = { "LC_ALL=C", NULL };
	const char *old_path = PATH_OF("%s/old", scratch_folder());
	struct strvec argv = { 0 };
	struct outcome outcome;

	file_replace(old_path, old_text);
	strvec_split(&argv, "diff --unified --text");
	strvec_addf(&argv, "--label=%s", old_label);
	strvec_addf(&argv, "--label=%s", new_label);
	strvec_add(&argv, old_path);
	strvec_add(&argv, "-");
	child_run(
		&(struct task){ .argv = argv.items, .environment = environment, .input = new_text },
		&outcome);
	if (outcome.ending != ENDING_EXITED || outcome.code > 1)
		die("diff %s; install diffutils", outcome_describe(&outcome));
	buffer_add(out, buffer_slice(&outcome.out));
	outcome_free(&outcome);
	strvec_free(&argv);
}
