/* xanno bisect: finds the commit that BAD's difference from GOOD comes from. */
#include "core/base/memory.h"
#include "runner/bisect/build.h"
#include "runner/bisect/symptom.h"
#include "runner/commands/subject_options.h"

#include <unistd.h>

enum {
	BUILD_TIME_LIMIT = 60 * 60,
	WRAPPER_CANNOT_RUN = 126, /* the exit statuses of env, timeout and the shell */
	WRAPPER_CANNOT_FIND = 127,
};

struct bisect_options {
	const char *repo;
	const char *build; /* or NULL */
	unsigned int build_seconds;
	const char *match; /* or NULL */
	bool exact;
	struct subject_options subject;
	struct corpus_options corpus;
};

/* A commit that was tried. */
struct step {
	char *commit;
	enum mark mark;
	struct buffer report; /* the difference, or why it was skipped */
};

struct search {
	struct tree tree;
	struct subject subject;
	struct build build;
	struct symptom symptom;
	struct jobs inputs; /* those that GOOD takes, not yet run */
	struct jobs good;   /* the same, as GOOD did them */
	struct buffer notes;
	ARRAY_OF(struct step) steps;
};

/* For a bad commit, the step's report gets the difference; for one to skip, the reason. */
static enum mark mark_of(struct search *search, struct jobs *jobs, struct buffer *report)
{
	const char *hidden = NULL, *hidden_in = NULL;
	bool is_bad = false;

	if (!search->symptom.inputs) /* BAD is tried first */
		symptom_learn(&search->symptom, jobs);
	for (size_t i = 0; i < jobs->count; i++) {
		struct job *job = &jobs->items[i];
		const char *why = NULL;
		const enum presence presence = symptom_find(&search->symptom, i, job, &why);

		if (presence == SYMPTOM_SHOWN) {
			is_bad = true;
			continue;
		}
		if (presence == SYMPTOM_HIDDEN && !hidden) {
			hidden = why;
			hidden_in = job->name;
		}
		job->state = JOB_NOT_RUN; /* which keeps it out of the report */
	}
	if (is_bad) {
		symptom_describe(&search->symptom, jobs, report);
		return MARK_BAD;
	}
	if (hidden)
		buffer_printf(report, "%s: %s\n", hidden_in, hidden);
	return hidden ? MARK_SKIP : MARK_GOOD;
}

static bool has_started(const struct job *job)
{
	const struct outcome *outcome = &job->outcome;

	return job->state != JOB_NOT_STARTED &&
	       !(outcome->ending == ENDING_EXITED &&
		 (outcome->code == WRAPPER_CANNOT_RUN || outcome->code == WRAPPER_CANNOT_FIND));
}

/* Runs the inputs through a commit. Returns false with the reason in the step's report. */
static bool run_commit(struct search *search, struct step *step, struct jobs *jobs,
		       unsigned int flags)
{
	char *why = build_commit(&search->build, &search->tree, step->commit);

	if (why) {
		buffer_printf(&step->report, "%s\n", why);
		free(why);
		return false;
	}
	for (size_t i = 0; i < search->inputs.count; i++)
		*LIST_ADD(jobs) = search->inputs.items[i];
	outputs_get(&search->subject, jobs, flags);

	const struct job *first = &jobs->items[0];

	if (!has_started(first))
		buffer_printf(&step->report, "builds, but %s %s\n",
			      search->subject.command.items[0], first->failure);
	return has_started(first);
}

static struct step *add_step(struct search *search, const char *commit)
{
	struct step *step = LIST_ADD(&search->steps);

	step->commit = xstrdup(commit);
	return step;
}

static const struct step *find_step(const struct search *search, const char *commit)
{
	for (size_t i = 0; i < search->steps.count; i++)
		if (strcmp(search->steps.items[i].commit, commit) == 0)
			return &search->steps.items[i];
	return NULL;
}

static struct step *try_commit(struct search *search, const char *commit)
{
	struct step *step = add_step(search, commit);
	struct jobs jobs = { 0 };

	step->mark = run_commit(search, step, &jobs, READ_UNTIL_HANG) ?
			     mark_of(search, &jobs, &step->report) :
			     MARK_SKIP;
	jobs_free(&jobs);
	if (isatty(STDERR_FILENO)) {
		char *title = tree_describe(&search->tree, commit);

		complain("%-4s %s", mark_name(step->mark), title);
		free(title);
	}
	return step;
}

static _Noreturn void die_of_end(const char *end, const struct step *step)
{
	const struct slice why = slice_head(buffer_slice(&step->report), step->report.length - 1);

	die("%s (%.12s) %.*s; check --build and --subject, or give another commit", end,
	    step->commit, SLICE_ARGS(why));
}

static void drop_what_good_fails(struct search *search)
{
	struct job *good = search->good.items;
	const size_t count = search->good.count;
	char *example = NULL;
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		if (good[i].state == JOB_DONE) {
			search->inputs.items[kept] = search->inputs.items[i];
			good[kept++] = good[i];
			continue;
		}
		if (!example)
			example = xasprintf("%s: %s", good[i].name, good[i].failure);
		job_free(&good[i]);
	}
	search->inputs.count = search->good.count = kept;
	if (!kept)
		die("GOOD answers for none of the selected cases; %s", example);
	if (example)
		buffer_printf(&search->notes,
			      "left out: %zu of %zu inputs, which GOOD refuses\n    %s\n",
			      count - kept, count, example);
	free(example);
}

static void try_ends(struct search *search)
{
	struct step *step = add_step(search, search->tree.good);

	if (!run_commit(search, step, &search->good, 0))
		die_of_end("GOOD", step);
	drop_what_good_fails(search);
	step = try_commit(search, search->tree.bad);
	if (step->mark == MARK_SKIP)
		die_of_end("BAD", step);
	if (step->mark == MARK_GOOD && search->symptom.restyled)
		die("between GOOD and BAD, %s", restyled_hint(search->symptom.restyled));
	if (step->mark == MARK_GOOD && search->symptom.match)
		die("no difference between GOOD and BAD matches; loosen --match, or leave it out");
	if (step->mark == MARK_GOOD)
		die("GOOD and BAD give equal output for the selected cases, so there is nothing to find");
}

static void narrow(struct search *search)
{
	char *commit = tree_start_bisecting(&search->tree);

	while (!find_step(search, commit)) {
		char *next = tree_mark(&search->tree, commit, try_commit(search, commit)->mark);

		free(commit);
		commit = next;
	}
	free(commit);
}

static void add_title(struct buffer *out, const struct search *search, const char *lead,
		      const char *commit)
{
	char *title = tree_describe(&search->tree, commit);

	buffer_printf(out, "%s%s\n", lead, title);
	free(title);
}

static enum status report(struct search *search)
{
	struct buffer *out = &search->notes;
	struct strvec suspects = { 0 };

	for (size_t i = 0; i < search->steps.count; i++) {
		const struct step *step = &search->steps.items[i];

		if (step->mark == MARK_SKIP) {
			add_title(out, search, "skipped: ", step->commit);
			buffer_printf(out, "    %.*s", SLICE_ARGS(buffer_slice(&step->report)));
		}
	}
	tree_list_suspects(&search->tree, &suspects);

	const bool is_certain = suspects.count == 1;

	if (!is_certain)
		buffer_add_string(out,
				  "Skipped commits hide the first bad commit. It is one of:\n");
	for (size_t i = suspects.count; i--;)
		add_title(out, search, is_certain ? "first bad commit: " : "    ",
			  suspects.items[i]);
	buffer_add_char(out, '\n');
	buffer_add(out, buffer_slice(&find_step(search, suspects.items[0])->report));
	print_clean(stdout, buffer_slice(out));
	strvec_free(&suspects);
	return is_certain ? STATUS_OK : STATUS_DIFFERENT;
}

static void search_free(struct search *search)
{
	for (size_t i = 0; i < search->steps.count; i++) {
		free(search->steps.items[i].commit);
		buffer_free(&search->steps.items[i].report);
	}
	free(search->steps.items);
	symptom_free(&search->symptom);
	jobs_free(&search->inputs);
	jobs_free(&search->good);
	buffer_free(&search->notes);
	free(search->build.command);
	subject_free(&search->subject);
	tree_free(&search->tree);
}

static void choose_subject(struct search *search, struct bisect_options options)
{
	struct subject *subject = &search->subject;

	if (!options.subject.name && !options.subject.perf)
		options.subject.name = "xanno:build/xanno";
	*subject = subject_of(&options.subject);
	if (!subject->command.count)
		usage_error("self is the same at every commit; name what --build makes");
	subject->may_be_broken = true;
	if (!subject->seconds)
		subject->seconds = subject->ops->bisect_seconds;
	search->build.command = options.build ? xstrdup(options.build) :
						xasprintf("make -j%u %s", subject->parallel,
							  subject->ops->make_arguments);
	search->build.seconds = options.build_seconds;
	search->build.subject = &subject->command;
}

static enum status run(int argc, char **argv)
{
	struct bisect_options options = { .repo = "." };
	const struct opt table[] = {
		{ "repo", 0, "DIR", "the git repository (default: the one here)",
		  .string = &options.repo },
		{ "build", 0, "COMMAND", "the shell command that builds a commit (default: make)",
		  .string = &options.build },
		{ "build-timeout", 0, "SECONDS", "the time limit for each build (default: 3600)",
		  .number = &options.build_seconds, .most = LONGEST_TIME_LIMIT,
		  .fallback = BUILD_TIME_LIMIT },
		{ "match", 0, "REGEX", "count only a difference that has such a line",
		  .string = &options.match },
		EXACT_OPTION(&options.exact),
		SUBJECT_OPTIONS_AS(&options.subject, "what was built (default: xanno:build/xanno)"),
		CORPUS_OPTIONS(&options.corpus),
		JOBS_OPTION(&options.subject.jobs),
		{ 0 },
	};
	char *const *operands = parse_options(&bisect_command, argc, argv, table).items;
	struct search search = { .symptom = { match_compile(options.match), options.exact,
					      .good = &search.good } };
	struct goldens goldens;
	struct corpus corpus;

	choose_subject(&search, options);
	options.corpus.patterns = operands + 2;
	corpus_load(&corpus, &options.corpus, CORPUS_TO_READ);
	corpus_apply_terms(&corpus, &search.subject.terms);
	goldens_list(&goldens, &corpus);
	search.inputs = jobs_of_goldens(&goldens, search.subject.ops->has_views);
	tree_open(&search.tree, options.repo, operands[0], operands[1]);
	search.subject.folder = search.tree.folder;
	try_ends(&search);
	narrow(&search);

	const enum status status = report(&search);

	search_free(&search);
	goldens_free(&goldens);
	corpus_free(&corpus);
	return status;
}

const struct command bisect_command = {
	.name = "bisect",
	.operands = "GOOD BAD [PATTERN...]",
	.min_operands = 2,
	.max_operands = SIZE_MAX,
	.summary = "find the commit that changed the output",
	.details =
		"Drives git bisect in a scratch clone, and names the first commit whose output\n"
		"for your corpus differs from GOOD's as BAD's does, be that a crash or a hang.\n"
		"--build and the subject run at the top of that clone. A commit is skipped if it\n"
		"does not build, or if another fault stands where BAD's would show.\n"
		"The exit status is 1 if skipped commits leave more than one suspect.\n",
	.main = run,
};
