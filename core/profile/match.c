#include "core/profile/matcher.h"

struct matcher *matcher_open(const struct profile *profile, const struct match_options *options)
{
	struct matcher *matcher = xcalloc(1, sizeof(*matcher));

	matcher->profile = profile;
	matcher->options = *options;
	if (profile->is_recorded && (options->same_build || options->image->is_live))
		matcher_place_offsets(matcher);
	else
		matcher_index(matcher);
	return matcher;
}

/* glibc jumps over a lock prefix while it has one thread, so a sample there is no surprise. */
static bool is_inside_instruction(const struct function *function, uint64_t address)
{
	const struct row *row = &function->rows[function_row_at(function, address)];

	return address != row->address && row_covers(row, address) &&
	       !(row->has_prefix && row->labelled);
}

static void collect_owned(struct matcher *matcher, const struct candidate *candidate)
{
	matcher->owned.count = 0;
	for (uint32_t site = candidate->first_site; site;
	     site = matcher->placements[site].next_owned)
		*LIST_ADD(&matcher->owned) = matcher->placements[site].place;
}

static void finish_match(struct matcher *matcher, const struct candidate *candidate,
			 struct match *match)
{
	/* Without a build id, this may be the only sign of another build. */
	for (size_t i = 0;
	     matcher->placements && !matcher->options.same_build && i < matcher->owned.count; i++) {
		const struct placed_site *place = &matcher->owned.items[i];
		struct placement *placement = &matcher->placements[place->site];

		if (!placement->trouble &&
		    is_inside_instruction(candidate->function, place->address))
			placement->trouble = TROUBLE_INSIDE_ROW;
	}
	heat_fill(&matcher->heat, matcher->profile, candidate->function, matcher->owned.items,
		  matcher->owned.count);
	*match = (struct match){ candidate->function, &matcher->heat, candidate->order };
}

bool matcher_offer(struct matcher *matcher, const struct function *function, struct match *match)
{
	struct candidate candidate = {
		.function = function,
		.is_named = function->name.length != 0,
		.is_relocatable = function->is_relocatable,
		.section = function->is_relocatable ? function->section_index : 0,
		.origin = function->origin,
		.start = function->start,
		.end = function->end,
	};

	if (matcher->is_placed) {
		candidate.order = ++matcher->offered;
		matcher_collect_placed(matcher, &candidate);
	} else if (matcher_consider(matcher, &candidate)) {
		collect_owned(matcher, &candidate);
	} else {
		return false;
	}
	finish_match(matcher, &candidate, match);
	return true;
}

bool matcher_release(struct matcher *matcher, struct match *match)
{
	const struct candidate *candidate = matcher_settle_next(matcher);

	if (candidate) {
		collect_owned(matcher, candidate);
		finish_match(matcher, candidate, match);
	}
	return candidate != NULL;
}

bool matcher_may_have_placed(const struct matcher *matcher)
{
	for (uint32_t site = 1; matcher->placements && site <= matcher->profile->sites.count;
	     site++)
		if (matcher->placements[site].owner || matcher->placements[site].is_in_stub)
			return true;
	return matcher->is_placed ? matcher->by_address.count != 0 : matcher->options.is_partial;
}

void matcher_close(struct matcher *matcher)
{
	if (!matcher)
		return;
	for (size_t i = 0; i < matcher->held.count; i++) {
		if (matcher->held.items[i].function)
			function_free(matcher->held.items[i].function);
		free(matcher->held.items[i].function);
	}
	free(matcher->held.items);
	free(matcher->placements);
	free(matcher->dsos);
	free(matcher->by_address.items);
	free(matcher->owned.items);
	free(matcher->outside_code.items);
	table_free(&matcher->groups);
	table_free(&matcher->stems);
	table_free(&matcher->shifts);
	table_free(&matcher->alike);
	table_free(&matcher->starts);
	free(matcher->nearby.items);
	free(matcher->entries.items);
	buffer_free(&matcher->key);
	buffer_free(&matcher->object);
	heat_clear(&matcher->heat);
	free(matcher);
}
