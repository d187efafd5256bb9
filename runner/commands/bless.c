/* xanno bless: writes goldens from today's output, or a baseline from today's faults. */
#include "core/base/memory.h"
#include "runner/commands/subject_options.h"
#include "runner/compare/corpus_run.h"
#include "runner/os/file.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

/* Returns "created" or "updated", or NULL if the file holds this text already. */
static const char *write_if_new(const char *path, const struct buffer *text)
{
	const bool exists = file_exists(path);

	if (file_has_text(path, buffer_slice(text)))
		return NULL;
	file_replace(path, buffer_slice(text));
	return exists ? "updated" : "created";
}

/* Returns whether a golden's output is refused, after printing why. */
static bool is_refused(const struct corpus_run *run, const struct golden *golden,
		       const struct job *job)
{
	const char *label = corpus_relative(&run->corpus, golden->path);
	struct buffer findings = { 0 };
	char *why = golden_objection(run, golden, &findings);

	if (!why && (job->failure || !job->outcome.out.length))
		why = xasprintf("annotate %s", job->failure ? job->failure : "printed nothing");
	if (!why)
		return false;
	say("refused %s: %s\n%s", label, why, buffer_string(&findings));
	buffer_free(&findings);
	free(why);
	return true;
}

static void remove_orphan(const struct corpus *corpus, char *path, struct buffer *log)
{
	if (remove(path) != 0)
		die("%s: cannot remove: %s", path, strerror(errno));
	buffer_printf(log, "removed %s\n", corpus_relative(corpus, path));
	/* Its case's folder, and its architecture's, go too if that left them empty. */
	do
		*strrchr(path, '/') = '\0';
	while (strchr(corpus_relative(corpus, path), '/') && rmdir(path) == 0);
}

static enum status bless_goldens(const struct corpus_run *run, bool prune)
{
	const struct corpus *corpus = &run->corpus;
	struct strvec orphans = { 0 };
	struct buffer log = { 0 };
	size_t written = 0, refused = 0;

	for (size_t i = 0; i < run->goldens.count; i++)
		refused += is_refused(run, &run->goldens.items[i], &run->outputs.items[i]);
	/* A fault that shows in one golden may hide in those whose listings have no bytes. */
	if (refused) {
		printf("0 written, %zu unchanged, %zu refused\n", run->goldens.count - refused,
		       refused);
		return STATUS_DIFFERENT;
	}
	for (size_t i = 0; i < run->goldens.count; i++) {
		const char *path = run->goldens.items[i].path;
		const char *verb = write_if_new(path, &run->outputs.items[i].outcome.out);

		if (verb)
			buffer_printf(&log, "%s %s\n", verb, corpus_relative(corpus, path));
		written += verb != NULL;
	}
	goldens_find_orphans(&run->goldens, corpus, &orphans);
	for (size_t i = 0; i < orphans.count; i++) {
		if (prune)
			remove_orphan(corpus, orphans.items[i], &log);
		else
			buffer_printf(&log, "orphan %s: kept; --prune removes it\n",
				      corpus_relative(corpus, orphans.items[i]));
	}
	/* Nothing is printed until all is written, since a closed pipe ends the program. */
	print_clean(stdout, buffer_slice(&log));
	buffer_free(&log);
	printf("%zu written, %zu unchanged", written, run->goldens.count - written);
	if (prune && orphans.count)
		printf(", %zu removed", orphans.count);
	putchar('\n');
	strvec_free(&orphans);
	return STATUS_OK;
}

/* Returns how many faults of the selected listings are gone, and carries the others over. */
static size_t carry_over(struct corpus_run *run)
{
	size_t gone = 0;

	for (size_t l = 0; l < run->old.count; l++) {
		const struct known_listing *old = &run->old.items[l];
		struct known_listing *kept = corpus_selects_listing(&run->corpus, old->name) ?
						     NULL :
						     baseline_add(&run->now, old->name);

		if (kept)
			kept->old_format = old->old_format;
		for (size_t i = 0; i < old->count; i++)
			if (kept)
				known_add_line(kept, slice_of(old->items[i].line));
			else
				gone += !old->items[i].is_matched;
	}
	return gone;
}

/* Whether no listing was judged, and the old baseline has none of the selected to let go of. */
static bool has_nothing_to_write(const struct corpus_run *run)
{
	for (size_t i = 0; i < run->old.count; i++)
		if (corpus_selects_listing(&run->corpus, run->old.items[i].name))
			return false;
	return !run->now.count;
}

static enum status bless_baseline(struct corpus_run *run)
{
	const char *kind = run->subject.ops->kind;

	if (has_nothing_to_write(run))
		die("nothing was tested: %s %s supports none of the selected cases", kind,
		    run->subject.version);

	const uint64_t added =
		run->fresh.total.wrong + run->excused.total.wrong + run->uncovered.total.wrong;
	const size_t gone = carry_over(run);
	struct buffer text = { 0 };

	baseline_format(&run->now, kind, run->subject.version,
			run->subject.ops->has_own_baselines ? kind : "subject", &text);

	const char *verb = write_if_new(run->baseline_path, &text);

	text.length = 0;
	scorecard_print_table(&run->all, kind, run->subject.version, &text);
	print_clean(stdout, buffer_slice(&text));
	if (verb)
		say("%s %s: %" PRIu64 " fault%s added, %zu removed\n", verb, run->baseline_label,
		    added, plural(added), gone);
	else
		say("unchanged %s\n", run->baseline_label);
	buffer_free(&text);
	return STATUS_OK;
}

static enum status bless(int argc, char **argv)
{
	struct corpus_run run = { 0 };
	bool prune = false;
	const struct opt table[] = {
		{ "prune", 0, NULL, "also remove the selected goldens that nothing calls for",
		  .flag = &prune },
		CORPUS_OPTIONS(&run.corpus_options),
		SUBJECT_OPTIONS(&run.subject_options),
		BASELINE_OPTION(&run.subject_options),
		KEEP_OPTION(&run.subject_options),
		JOBS_OPTION(&run.subject_options.jobs),
		{ 0 },
	};

	run.corpus_options.patterns = parse_options(&bless_command, argc, argv, table).items;
	run.corpus_options.allow_empty = prune;
	corpus_run_start(&run, CORPUS_TO_WRITE);

	const enum status status =
		run.baseline_path ? bless_baseline(&run) : bless_goldens(&run, prune);

	corpus_run_free(&run);
	return status;
}

const struct command bless_command = {
	.name = "bless",
	.operands = "[PATTERN...]",
	.max_operands = SIZE_MAX,
	.summary = "write goldens from today's output",
	.details =
		"Writes the selected goldens that are missing or differ, and names them. Read\n"
		"the change before you commit it. If the judge refuses any output, nothing is\n"
		"written.\n"
		"A PATTERN is an ARCH, or a glob on ARCH/CASE or ARCH/CASE/LISTING.\n"
		"With --perf or --baseline, it writes the subject's faults as a baseline instead.\n",
	.main = bless,
};
