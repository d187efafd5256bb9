/*
 * Shows that the tests would notice a wrong table. It deletes each entry of each mnemonic table in
 * turn, in a copy in memory, and lists the entries whose loss neither the corpus nor the sweep
 * would notice.
 */
#include "arch/registry.h"
#include "core/base/memory.h"
#include "core/render/json.h"
#include "core/render/text.h"
#include "runner/commands/commands.h"
#include "runner/corpus/corpus.h"
#include "runner/input/arch_names.h"
#include "runner/judge/sweep_run.h"
#include "runner/judge/verify.h"
#include "runner/os/cleanup.h"
#include "runner/os/file.h"

/* A listing, and what the whole table makes of it. */
struct test_listing {
	struct buffer listing;
	struct machine machine;
	bool has_golden; /* then a change of its text is noticed, and not only a disagreement */
	bool has_json_golden;
	struct buffer text;
	uint64_t disagreements;
};

struct test_listings {
	struct test_listing *items;
	size_t count;
	size_t capacity;
};

struct tally {
	size_t entries;
	size_t by_corpus;
	size_t by_sweep;
};

/* Returns the number of disagreements, and adds the text of a listing that has a golden. */
static uint64_t replay(const struct test_listing *test, const struct arch *arch,
		       struct buffer *text)
{
	const struct arch *const registry[] = { arch, NULL };
	struct listing_options options = { .registry = registry, .machine = test->machine };

	options.machine.arch = arch;

	struct slice rest = buffer_slice(&test->listing);
	struct listing *listing = listing_open(stream_of_slice(&rest), &options);
	struct output output = { 0 };
	struct score score = { 0 };
	struct error error = { 0 };

	for (const struct function *function; (function = listing_next(listing, &error));) {
		verify_function(&(struct record_sink){ .score = &score }, function,
				&(struct image){ 0 });
		if (test->has_golden)
			text_write(&output, function);
		if (test->has_json_golden)
			json_write(&output, function, NULL);
	}
	listing_close(listing);
	*text = output.buffer;
	return score.wrong + error_is_set(&error);
}

/* The first listing that tells this table from the real one, or NULL. */
static const struct test_listing *first_to_notice(const struct test_listings *test_listings,
						  const struct arch *mutant)
{
	for (size_t i = 0; i < test_listings->count; i++) {
		const struct test_listing *test = &test_listings->items[i];
		struct buffer text;
		const bool noticed = replay(test, mutant, &text) > test->disagreements ||
				     !slice_equal(buffer_slice(&text), buffer_slice(&test->text));

		buffer_free(&text);
		if (noticed)
			return test;
	}
	return NULL;
}

/* Only a view of the whole listing, so that no entry is credited to a golden that lacks it. */
static bool has_json_view(const struct corpus_case *corpus_case, const char *listing)
{
	for (size_t i = 0; i < corpus_case->views.count; i++) {
		const struct case_view *view = &corpus_case->views.items[i];

		if (strcmp(view->listing, listing) == 0 && view->flags.count == 1 &&
		    strvec_contains(&view->flags, "--format=json"))
			return true;
	}
	return false;
}

static void add_case(struct test_listings *test_listings, const struct corpus_case *corpus_case)
{
	for (size_t i = 0; i < corpus_case->listings.count; i++) {
		const char *path = corpus_case->listings.items[i].path;
		struct test_listing *test = LIST_ADD(test_listings);

		test->machine = machine_named(corpus_case->arch);
		test->has_golden = true;
		test->has_json_golden =
			has_json_view(corpus_case, corpus_case->listings.items[i].name);
		xfile_read(path, &test->listing);
	}
}

static void add_sweep(struct test_listings *test_listings, const struct arch *arch,
		      const char *program, unsigned int parallel)
{
	struct sweep_listings listings;
	char *reason =
		sweep_disassemble(&listings, arch, program, NULL, scratch_folder(), parallel);

	if (reason)
		say("%s: no sweep: %s\n", arch->name, reason);
	for (size_t i = 0; !reason && i < listings.count; i++) {
		struct test_listing *test = LIST_ADD(test_listings);

		test->machine = listings.items[i].machine;
		buffer_add(&test->listing, buffer_slice(&listings.items[i].outcome.out));
	}
	free(reason);
	sweep_listings_free(&listings);
}

/* A copy of the descriptor without the entry at `gone`. Its table goes into `entries`. */
static struct arch without_entry(const struct arch *arch, size_t gone, struct mnemonic *entries)
{
	struct arch mutant = *arch;

	mutant.mnemonics = entries;
	mutant.mnemonic_count = 0;
	for (size_t i = 0; i < arch->mnemonic_count; i++)
		if (i != gone)
			entries[mutant.mnemonic_count++] = arch->mnemonics[i];
	return mutant;
}

static void mutate_entries(struct tally *tally, const struct arch *arch,
			   const struct test_listings *test_listings)
{
	struct mnemonic *entries = xcalloc(arch->mnemonic_count, sizeof(*entries));
	struct arch mutant = without_entry(arch, SIZE_MAX, entries);

	/* The control: were a whole copy noticed, every deletion would seem to be. */
	if (first_to_notice(test_listings, &mutant))
		die("%s reads differently through a copy of its table", arch->name);
	for (size_t i = 0; i < arch->mnemonic_count; i++) {
		mutant = without_entry(arch, i, entries);

		const struct test_listing *test = first_to_notice(test_listings, &mutant);

		tally->entries++;
		if (!test)
			printf("%s: nothing notices the loss of entry %zu, %s (%s)\n", arch->name,
			       i + 1, arch->mnemonics[i].spellings,
			       kind_name(arch->mnemonics[i].kind));
		else if (test->has_golden)
			tally->by_corpus++;
		else
			tally->by_sweep++;
	}
	free(entries);
}

struct mutate_options {
	const char *arch;
	struct strvec objdumps;
	struct corpus_options corpus;
	unsigned int jobs;
};

static void mutate_arch(struct tally *tally, const struct arch *arch, const struct corpus *corpus,
			const struct mutate_options *options)
{
	struct test_listings test_listings = { 0 };
	struct strvec programs = { 0 };

	for (size_t i = 0; i < corpus->cases.count; i++)
		if (machine_named(corpus->cases.items[i].arch).arch == arch)
			add_case(&test_listings, &corpus->cases.items[i]);
	strvec_add(&programs, DEFAULT_OBJDUMP);
	strvec_add_all(&programs, &options->objdumps);
	for (size_t i = 0; i < programs.count; i++)
		add_sweep(&test_listings, arch, programs.items[i], options->jobs);
	for (size_t i = 0; i < test_listings.count; i++) {
		struct test_listing *test = &test_listings.items[i];

		test->disagreements = replay(test, arch, &test->text);
	}
	mutate_entries(tally, arch, &test_listings);
	for (size_t i = 0; i < test_listings.count; i++) {
		buffer_free(&test_listings.items[i].listing);
		buffer_free(&test_listings.items[i].text);
	}
	free(test_listings.items);
	strvec_free(&programs);
}

static enum status run(const struct mutate_options *options)
{
	const struct arch *only = options->arch ? machine_named(options->arch).arch : NULL;
	struct tally tally = { 0 };
	struct corpus corpus;

	corpus_load(&corpus, &options->corpus, CORPUS_TO_READ);
	for (const struct arch *const *arch = arch_registry; *arch; arch++)
		if (!only || only == *arch)
			mutate_arch(&tally, *arch, &corpus, options);
	corpus_free(&corpus);

	const size_t unnoticed = tally.entries - tally.by_corpus - tally.by_sweep;

	printf("%zu entries deleted: %zu noticed by the corpus, %zu more by the sweep, %zu by nothing\n",
	       tally.entries, tally.by_corpus, tally.by_sweep, unnoticed);
	return unnoticed ? STATUS_DIFFERENT : STATUS_OK;
}

int main(int argc, char **argv)
{
	static const struct command command = { "mutate", "[PATTERN...]",
						.max_operands = SIZE_MAX };
	struct mutate_options options = { 0 };
	const struct opt table[] = {
		{ "arch", 0, "ARCH", "mutate only this architecture's table",
		  .string = &options.arch },
		{ "objdump", 0, "PROG", "sweep with PROG as well as with objdump (repeatable)",
		  .list = &options.objdumps },
		CORPUS_OPTIONS(&options.corpus),
		JOBS_OPTION(&options.jobs),
		{ 0 },
	};

	options.corpus.patterns = parse_options(&command, argc, argv, table).items;

	const enum status status = run(&options);

	strvec_free(&options.objdumps);
	return (int)status;
}
