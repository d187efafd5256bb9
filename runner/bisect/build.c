#include "runner/bisect/build.h"

#include "core/base/memory.h"
#include "runner/os/child.h"
#include "runner/os/text.h"

static struct outcome run_build(const struct build *build, const struct tree *tree,
				const char *commit)
{
	/* Under `make bisect`, the caller's variables and job slots are not this build's. */
	static const char *const environment[] = { "MAKEFLAGS", "MFLAGS", "MAKELEVEL", NULL };
	char *doing = xasprintf("building %.12s", commit);
	struct strvec argv = { 0 };
	struct outcome outcome;

	strvec_split(&argv, "sh -c");
	strvec_add(&argv, build->command);
	children_run(&(struct task){ .argv = argv.items,
				     .folder = tree->folder,
				     .environment = environment,
				     .seconds = build->seconds },
		     &outcome, 1, 1, doing);
	strvec_free(&argv);
	free(doing);
	return outcome;
}

/* A compiler's first line is often only "In function", so prefer the one with the error. */
static char *explain_build(struct outcome outcome)
{
	for (struct slice rest = buffer_slice(&outcome.err); rest.length;) {
		const struct slice line = take_line(&rest);

		if (outcome.ending == ENDING_EXITED && slice_find(line, "error:"))
			return xasprintf("does not build: %.*s", SLICE_ARGS(line));
	}

	char *how = outcome_describe(&outcome);
	char *why = xasprintf("does not build: the command %s", how);

	free(how);
	return why;
}

char *build_commit(struct build *build, const struct tree *tree, const char *commit)
{
	tree_check_out(tree, commit);
	/* A build that makes no subject must not pass for the one before it. */
	tree_forget_programs(tree, build->subject);

	struct outcome outcome = run_build(build, tree, commit);

	/* What another commit's build left behind may be all that is wrong. */
	if (outcome.ending == ENDING_EXITED && outcome.code && build->has_run) {
		outcome_free(&outcome);
		tree_clean(tree);
		outcome = run_build(build, tree, commit);
	}

	char *why = outcome_succeeded(&outcome) ? NULL : explain_build(outcome);

	outcome_free(&outcome);
	build->has_run = true;
	return why;
}
