/* Sweeps with regen's objdump, since the corpus has few of the branches that it can print. */
#include "core/base/memory.h"
#include "runner/corpus/update/regen.h"
#include "runner/judge/sweep_run.h"
#include "runner/judge/verify.h"
#include "runner/os/cleanup.h"
#include "runner/os/file.h"

static void judge_flavour(struct regen *regen, struct sweep_listing *listing, struct score *score)
{
	const char *path = PATH_OF("%s/%s" LISTING_SUFFIX, scratch_folder(), listing->name);
	const struct record_sink sink = { listing->name, .verdict = &regen->swept, .score = score,
					  .observe = sweep_note_record, .context = listing };

	file_replace(path, buffer_slice(&listing->outcome.out));
	if (!verify_listing(&sink, &(struct listing_request){ path, .machine = listing->machine },
			    NULL, NULL))
		give_up();
}

/* Returns why the flavour was not swept, or NULL. Free it. */
static char *sweep_flavour(struct regen *regen, struct sweep_listing *listing)
{
	struct score score = { 0 };

	if (!outcome_succeeded(&listing->outcome)) {
		char *what = outcome_describe(&listing->outcome);
		char *reason = xasprintf("objdump %s", what);

		free(what);
		return reason;
	}

	char *shortfall = sweep_shortfall(listing, NULL);

	if (shortfall)
		return shortfall;
	judge_flavour(regen, listing, &score);
	return sweep_shortfall(listing, &score);
}

static void sweep_arch(struct regen *regen, const struct capture *capture, unsigned int parallel)
{
	const struct arch *arch = capture->machine.arch;
	struct sweep_listings listings;
	char *refusal = sweep_disassemble(&listings, arch, capture->objdump.program, NULL,
					  scratch_folder(), parallel);

	if (refusal)
		strvec_addf(&regen->unswept, "%s: %s", arch->name, refusal);
	for (size_t i = 0; !refusal && i < listings.count; i++) {
		char *reason = sweep_flavour(regen, &listings.items[i]);

		if (reason)
			strvec_addf(&regen->unswept, "%s: %s", listings.items[i].name, reason);
		free(reason);
	}
	free(refusal);
	sweep_listings_free(&listings);
}

bool regen_sweep(struct regen *regen, unsigned int parallel)
{
	const struct arch *last = NULL;

	for (size_t i = 0; i < regen->captures.count; i++) {
		const struct capture *capture = &regen->captures.items[i];

		if (capture->machine.arch != last && capture_is_unrecorded(capture)) {
			sweep_arch(regen, capture, parallel);
			last = capture->machine.arch;
		}
	}
	return !regen->swept.total.wrong;
}
