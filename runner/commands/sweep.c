/* xanno sweep: puts every branch encoding through an objdump, and verifies the listing. */
#include "arch/registry.h"
#include "core/base/memory.h"
#include "runner/commands/subject_options.h"
#include "runner/input/arch_names.h"
#include "runner/judge/sweep_run.h"
#include "runner/os/file.h"

struct sweep_options {
	struct strvec arches; /* none for all that this objdump has */
	const char *objdump;  /* or NULL */
	const char *keep;     /* or NULL */
	bool list;
	struct subject_options subject;
};

struct sweeper {
	const struct sweep_options *options;
	const char *folder;
	struct subject subject;
	struct verdict verdict;
	bool troubled;
};

static bool was_disassembled(const char *program, const struct sweep_listing *listing)
{
	struct error error = { 0 };

	if (outcome_succeeded(&listing->outcome) && listing->outcome.out.length)
		return true;
	objdump_explain(program, &listing->outcome, &error);
	complain_about(listing->name, &error);
	return false;
}

/* `score` is as sweep_shortfall() takes it. */
static bool is_whole(const struct sweep_listing *listing, const struct score *score)
{
	char *shortfall = sweep_shortfall(listing, score);

	if (!shortfall)
		return true;
	complain("%s: %s", listing->name, shortfall);
	free(shortfall);
	return false;
}

static bool print_counts(const struct sweep_listing *listing, const struct score *score)
{
	struct buffer counts = { 0 };

	score_print(score, &counts);
	printf("%s: %s", listing->name, buffer_string(&counts));
	fflush(stdout);
	buffer_free(&counts);
	return is_whole(listing, score);
}

static bool verify_listings(struct sweeper *sweeper, const struct sweep_listings *listings)
{
	for (size_t i = 0; i < listings->count; i++)
		if (!was_disassembled(listings->objdump.program, &listings->items[i]))
			return false;

	struct strvec paths = { 0 };
	struct jobs jobs = { 0 };
	bool fine = true;

	for (size_t i = 0; i < listings->count; i++) {
		const struct sweep_listing *listing = &listings->items[i];

		strvec_addf(&paths, "%s/%s.objdump", sweeper->folder, listing->name);
		file_replace(paths.items[i], buffer_slice(&listing->outcome.out));
		*LIST_ADD(&jobs) =
			(struct job){ .file = { paths.items[i], .machine = listing->machine },
				      .name = sweeper->options->keep ? paths.items[i] :
								       listing->name,
				      .object = listing->object,
				      .is_excerpt = true,
				      .verdict = &sweeper->verdict,
				      .observe = sweep_note_record,
				      .context = &listings->items[i] };
	}
	subject_read(&sweeper->subject, &jobs, 0);
	for (size_t i = 0; i < jobs.count; i++)
		fine &= !job_complain(&jobs.items[i]) &&
			(sweeper->subject.ops->is_scored ?
				 is_whole(&listings->items[i], NULL) :
				 print_counts(&listings->items[i], &jobs.items[i].score));
	jobs_free(&jobs);
	strvec_free(&paths);
	return fine;
}

static void sweep_arch(struct sweeper *sweeper, const struct arch *arch)
{
	struct sweep_listings listings;
	struct strvec flags = { 0 };

	terms_add_judges_flags(&sweeper->subject.terms, &flags);

	char *reason = sweep_disassemble(&listings, arch, sweeper->options->objdump, &flags,
					 sweeper->folder, sweeper->subject.parallel);

	if (!reason) {
		sweeper->troubled |= !verify_listings(sweeper, &listings);
	} else if (!sweeper->options->arches.count) {
		say("%s: skipped: %s\n", arch->name, reason);
	} else {
		complain("%s: %s", arch->name, reason);
		sweeper->troubled = true;
	}
	free(reason);
	strvec_free(&flags);
	sweep_listings_free(&listings);
}

static bool is_selected(const struct strvec *names, const struct arch *arch)
{
	bool selected = !names->count;

	for (size_t i = 0; i < names->count; i++)
		selected |= machine_named(names->items[i]).arch == arch;
	return selected;
}

static enum status list_flavours(const struct strvec *names)
{
	for (const struct arch *const *arch = arch_registry; *arch; arch++)
		for (size_t i = 0; is_selected(names, *arch) && i < (*arch)->bytes->flavour_count;
		     i++)
			printf("%s %s\n", (*arch)->name, (*arch)->bytes->flavours[i].name);
	return STATUS_OK;
}

static enum status sweep_selected(const struct sweep_options *options)
{
	const char *keep = options->keep;

	if (keep && !*keep)
		usage_error("--keep needs a folder's name");

	struct sweeper sweeper = { options, keep ? keep : scratch_folder(),
				   .subject = subject_of(&options->subject) };
	struct buffer counts = { 0 };

	sweeper.subject.keep = keep ? PATH_OF("%s/%s", keep, sweeper.subject.ops->kind) : NULL;
	sweeper.subject.only_view = "";
	subject_start(&sweeper.subject);
	for (const struct arch *const *arch = arch_registry; *arch; arch++)
		if (is_selected(&options->arches, *arch))
			sweep_arch(&sweeper, *arch);
	if (sweeper.verdict.total.functions) {
		buffer_add_string(&counts, "in all: ");
		score_print(&sweeper.verdict.total, &counts);
	} else if (!sweeper.troubled) {
		die("%s reads none of the architectures; name another with --objdump",
		    options->objdump ? options->objdump : DEFAULT_OBJDUMP);
	}

	const enum status status =
		subject_report(&sweeper.subject, &sweeper.verdict, &counts, sweeper.troubled);

	buffer_free(&counts);
	verdict_free(&sweeper.verdict);
	subject_free(&sweeper.subject);
	return status;
}

static enum status run(int argc, char **argv)
{
	struct sweep_options options = { 0 };
	const struct opt table[] = {
		{ "arch", 0, "ARCH", "sweep only this architecture (repeatable)",
		  .list = &options.arches },
		{ "objdump", 0, "PROG", "disassemble with PROG, GNU's or LLVM's (default: objdump)",
		  .string = &options.objdump },
		{ "keep", 0, "DIR",
		  "leave the ELF files and their listings in DIR, and perf's files in DIR/perf",
		  .string = &options.keep },
		{ "list", 0, NULL, "list each architecture's flavours, and run nothing",
		  .flag = &options.list },
		SUBJECT_OPTIONS(&options.subject),
		JOBS_OPTION(&options.subject.jobs),
		{ 0 },
	};

	parse_options(&sweep_command, argc, argv, table);

	const enum status status =
		options.list ? list_flavours(&options.arches) : sweep_selected(&options);

	strvec_free(&options.arches);
	return status;
}

const struct command sweep_command = {
	.name = "sweep",
	.operands = "",
	.summary = "verify every branch encoding, as an objdump prints it",
	.details =
		"Writes each architecture's branch encodings, their neighbours and a probe of the\n"
		"other opcodes to an ELF file, disassembles that, and verifies the listing.\n"
		"Without --arch, it skips the architectures that this objdump lacks.\n"
		"It judges the rows of a perf or a json:CMD too, and prints a scorecard.\n",
	.main = run,
};
