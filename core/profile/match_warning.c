/* Counts the samples that no function took, by their likely cause. */
#include "core/profile/matcher.h"

#include <inttypes.h>

/* An example stands between the two. */
static const struct {
	const char *what;
	const char *advice;
} troubles[TROUBLE_COUNT] = {
	[TROUBLE_OTHER_FILE] = { "match nothing: they are in other files", "" },
	[TROUBLE_NOT_LISTED] = { "match nothing: their functions are not in the listing",
				 "; is it whole, and of the same build?" },
	[TROUBLE_NO_SYMBOL] = { "match nothing: they have no symbol, nor an address of the listing",
				"; add -F +sym,+symoff, or annotate the ELF file with the perf.data" },
	[TROUBLE_NO_FILE] = { "match nothing: they have no symbol, nor an address of the listing",
			      "; give the file that ran as --image" },
	[TROUBLE_NO_OFFSET] = { "match nothing: they have no offset, and their address does not tell",
				"; run perf script with -F +symoff,+dso" },
	[TROUBLE_NO_ADDRESS] = { "match nothing: perf printed no place for them", "" },
	[TROUBLE_OUTSIDE] = { "match nothing: they lie outside their function's rows",
			      "; is the listing whole, and of the same build?" },
	[TROUBLE_NO_CODE] = { "match nothing: they lie outside the code of their file", "" },
	[TROUBLE_SEVERAL_FILES] = { "match nothing: several files have their function",
				    "; choose one with --dso" },
	[TROUBLE_SEVERAL_FUNCTIONS] = { "match nothing: several functions have their name",
					"; use the build that ran, with mangled names on both sides" },
	[TROUBLE_MOVED] = { "were placed by name alone: their function ran at another address",
			    "; is this the build that ran?" },
	[TROUBLE_INSIDE_ROW] = { "fall in the middle of an instruction",
				 "; is this the build that ran?" },
	[TROUBLE_ANY_FILE] = { "were placed by an offset that may be in another file",
			       "; run perf script with -F +dso" },
	[TROUBLE_INLINED] = { "were placed by an offset: perf printed no file and no symbol",
			      "; run perf script with -G" },
	[TROUBLE_CHAIN] = { "stand at a call chain's first frame, which under PEBS is not their address",
			    "; run perf script with -G" },
	[TROUBLE_TWINS] = { "went to the first of two functions that they fit",
			    "; annotate the ELF file with the perf.data to tell them apart" },
};

static enum trouble trouble_of(const struct matcher *matcher, uint32_t number)
{
	const struct site *site = profile_site(matcher->profile, number);
	const struct placement *placement = &matcher->placements[number];

	if (placement->is_in_stub)
		return TROUBLE_NONE;
	if (placement->owner || placement->trouble)
		return placement->trouble;
	if (!matcher->dsos[site->dso].ever_fitted)
		return TROUBLE_OTHER_FILE;
	if (!site->symbol && !site->has_address)
		return TROUBLE_NO_ADDRESS;
	/* The rest may well be in the functions that were not asked for. */
	if (matcher->options.is_partial)
		return TROUBLE_NONE;
	if (!site->symbol)
		return matcher->profile->is_recorded ? TROUBLE_NO_FILE : TROUBLE_NO_SYMBOL;
	return site->has_offset ? TROUBLE_NOT_LISTED : TROUBLE_NO_OFFSET;
}

static bool some_file_fitted(const struct matcher *matcher)
{
	for (uint32_t dso = 1; dso <= matcher->profile->dsos.count; dso++)
		if (matcher->dsos[dso].ever_fitted)
			return true;
	return false;
}

static struct slice shortened(struct slice name)
{
	return slice_cut(name, 200);
}

static void add_example(struct buffer *out, const struct profile *profile, const struct site *site,
			enum trouble trouble)
{
	const struct slice dso = shortened(profile_dso(profile, site->dso)->name);
	const struct slice symbol = shortened(table_key(&profile->symbols, site->symbol));

	if (trouble == TROUBLE_NO_ADDRESS || trouble == TROUBLE_CHAIN)
		return;
	if (trouble == TROUBLE_OTHER_FILE) {
		buffer_printf(out, ", such as %.*s", SLICE_ARGS(dso));
		return;
	}
	if (symbol.length)
		buffer_printf(out, ", such as %.*s", SLICE_ARGS(symbol));
	else
		buffer_printf(out, ", such as 0x%" PRIx64, site->address);
	if (site->has_offset)
		buffer_printf(out, "+0x%" PRIx64, site->offset);
	if (dso.length)
		buffer_printf(out, " in %.*s", SLICE_ARGS(dso));
}

struct tally {
	uint64_t hits;
	const struct site *hottest;
};

static void tally_add(struct tally *tally, const struct site *site)
{
	tally->hits += site->count.hits;
	if (!tally->hottest || site->count.hits > tally->hottest->count.hits)
		tally->hottest = site;
}

static bool has_trouble(const struct matcher *matcher, uint32_t number, enum trouble trouble)
{
	const struct site *site = profile_site(matcher->profile, number);

	if (!matcher->placements)
		return !matcher->dsos[site->dso].ever_fitted;
	if (trouble == TROUBLE_CHAIN)
		return site->in_chain && matcher->placements[number].owner;
	return trouble_of(matcher, number) == trouble;
}

static struct tally tally_of(const struct matcher *matcher, enum trouble trouble)
{
	const struct profile *profile = matcher->profile;
	struct tally tally = { 0 };

	for (size_t i = 0; trouble == TROUBLE_NO_CODE && i < matcher->outside_code.count; i++)
		tally_add(&tally, profile_site(profile, matcher->outside_code.items[i]));
	if (!matcher->placements &&
	    (trouble != TROUBLE_OTHER_FILE || matcher->options.is_one_of_many))
		return tally;
	for (uint32_t number = 1; number <= profile->sites.count; number++)
		if (profile_counts(profile, profile_site(profile, number)) &&
		    has_trouble(matcher, number, trouble))
			tally_add(&tally, profile_site(profile, number));
	return tally;
}

static bool describe(const struct matcher *matcher, enum trouble trouble, struct error *warning)
{
	const struct profile *profile = matcher->profile;
	const struct tally tally = tally_of(matcher, trouble);
	struct buffer example = { 0 };
	uint64_t all = 0;

	if (!tally.hottest)
		return false;
	for (size_t event = 0; event < profile->event_count; event++)
		all += profile->events[event].total.hits;
	add_example(&example, profile, tally.hottest, trouble);
	if (trouble == TROUBLE_OTHER_FILE && !some_file_fitted(matcher))
		buffer_add_string(&example,
				  "; if one is this file by another name, give it as --dso");
	*warning = (struct error){ 0 };
	error_set(warning, 0, "warning: %" PRIu64 " of %" PRIu64 " samples %s%s%s", tally.hits, all,
		  troubles[trouble].what, buffer_string(&example), troubles[trouble].advice);
	buffer_free(&example);
	return true;
}

bool matcher_warning(const struct matcher *matcher, unsigned int *cursor, struct error *warning)
{
	while (*cursor + 1 < TROUBLE_COUNT) {
		++*cursor;
		if (describe(matcher, (enum trouble)(*cursor), warning))
			return true;
	}
	return false;
}
