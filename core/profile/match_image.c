/* Places the samples in an image, before any of it is disassembled. */
#include "core/profile/matcher.h"

#include "core/model/bounds.h"
#include "core/profile/code_map.h"
#include "core/profile/names.h"

static void place_dso(struct matcher *matcher, uint32_t dso)
{
	const struct profile *profile = matcher->profile;
	struct code_map map;

	code_map_open(&map, matcher->options.image, profile_dso(profile, dso));
	for (uint32_t number = 0; (number = profile_next_site(profile, dso, number));) {
		struct placed_site place = { .site = number };

		if (code_map_find(&map, profile_site(profile, number), &place))
			*LIST_ADD(&matcher->by_address) = place;
		else
			*LIST_ADD(&matcher->outside_code) = number;
	}
	code_map_close(&map);
	if (matcher->dsos)
		matcher->dsos[dso].ever_fitted = true;
}

void matcher_place_offsets(struct matcher *matcher)
{
	const struct profile *profile = matcher->profile;
	const struct match_options *options = &matcher->options;

	if (!options->is_one_of_many)
		matcher->dsos = xcalloc((size_t)profile->dsos.count + 1, sizeof(*matcher->dsos));
	if (!options->image->is_live)
		place_dso(matcher, options->same_build);
	for (uint32_t dso = 1; options->image->is_live && dso <= profile->dsos.count; dso++)
		if ((!options->dso.length ||
		     dso_fit(options->dso, profile_dso(profile, dso)->name)) &&
		    live_image_holds(options->image, profile, dso))
			place_dso(matcher, dso);
	matcher_sort_addresses(matcher);
	matcher->is_placed = true;
}

static void consider_section(struct matcher *matcher, uint32_t index)
{
	const struct image *image = matcher->options.image;
	const struct section *section = image_section(image, index);

	for (uint64_t address = section->address; address - section->address < section->size;) {
		const struct bounds bounds = image_function_at(image, index, address);
		const struct symbol *symbol =
			symbols_covering(image_symbols(image, index), address);
		struct candidate candidate = {
			.symbol = symbol && !symbol->is_marker ? symbol->outer : NULL,
			.is_relocatable = image->is_relocatable,
			.section = image->is_relocatable ? index : 0,
			.start = address,
			.end = bounds.end,
		};

		candidate.origin = candidate.symbol ? candidate.symbol->address : address;
		candidate.is_named = candidate.symbol && candidate.symbol->name.length;
		matcher_consider(matcher, &candidate);
		address = bounds.end;
	}
}

/* Returns whether a stub's samples are left, which only objdump's name for it can place. */
static bool place_by_names(struct matcher *matcher, struct slice object)
{
	const struct image *image = matcher->options.image;
	bool has_stubs = false;

	matcher_fit_dsos(matcher, object);
	for (uint32_t index = 1; index <= image->sections.count; index++)
		if (image_section(image, index)->is_code)
			consider_section(matcher, index);
	while (matcher_settle_next(matcher))
		continue;
	matcher->by_address.count = 0;
	for (uint32_t site = 1; site <= matcher->profile->sites.count; site++) {
		const struct placement *placement = &matcher->placements[site];
		const struct group *group = matcher_group(matcher, placement->group);

		if (placement->owner && placement->trouble != TROUBLE_SEVERAL_FILES)
			*LIST_ADD(&matcher->by_address) = placement->place;
		else if (group && matcher->dsos[group->dso].fits)
			has_stubs |= slice_ends_with(group->name, "@plt");
	}
	matcher_sort_addresses(matcher);
	matcher->is_placed = true;
	return has_stubs;
}

static bool holds_stubs(const struct section *section)
{
	return slice_find(section->name, "plt");
}

static void visit_functions(const struct matcher *matcher, hot_range_visitor *visit, void *context)
{
	const struct image *image = matcher->options.image;
	const struct placed_site *place = matcher->by_address.items;

	for (size_t left = matcher->by_address.count; left;) {
		const struct placed_site first = *place;
		const uint32_t section =
			first.section ? first.section : image_section_at(image, first.address);
		const struct bounds bounds =
			section ? image_function_at(image, section, first.address) :
				  (struct bounds){ 0 };
		struct count totals[EVENT_LIMIT];

		memset(totals, 0, matcher->profile->event_count * sizeof(*totals));
		do {
			const struct site *site = profile_site(matcher->profile, place++->site);

			count_add(&totals[site->event], site->count);
		} while (--left && place->section == first.section &&
			 bounds_contain(bounds, place->address));
		if (section)
			visit(context,
			      &(struct hot_range){ section, bounds.start, bounds.end, totals,
						   holds_stubs(image_section(image, section)) });
	}
}

void matcher_place(struct matcher *matcher, struct slice object, hot_range_visitor *visit,
		   void *context)
{
	const struct image *image = matcher->options.image;
	const bool has_stubs = !matcher->is_placed && place_by_names(matcher, object);

	visit_functions(matcher, visit, context);
	for (uint32_t index = 1; has_stubs && index <= image->sections.count; index++) {
		const struct section *section = image_section(image, index);

		if (section->is_code && holds_stubs(section))
			visit(context, &(struct hot_range){ index, section->address,
							    section->address + section->size,
							    .has_stubs = true });
	}
}

/* "free@plt+0x4" is the stub's if any address that it has fits the stub's place in a page. */
static void add_stub_sites(struct matcher *matcher, const struct candidate *candidate,
			   const struct group *group)
{
	for (uint32_t number = group->first_site; number;
	     number = matcher->placements[number].next_in_group) {
		const struct site *site = profile_site(matcher->profile, number);
		const uint64_t on_page = (site->address - candidate->start) % PAGE_BYTES;
		const uint64_t offset = site->has_offset ? site->offset : on_page;

		if (matcher->placements[number].owner ||
		    offset >= candidate->end - candidate->start ||
		    (site->has_address && offset != on_page))
			continue;
		matcher->placements[number].is_in_stub = true;
		*LIST_ADD(&matcher->owned) =
			(struct placed_site){ 0, candidate->start + offset, number };
	}
}

void matcher_collect_placed(struct matcher *matcher, const struct candidate *candidate)
{
	const struct placed_site *first = NULL;

	matcher->owned.count = 0;
	for (size_t count = matcher_sites_in(matcher, candidate, &first); count--;)
		*LIST_ADD(&matcher->owned) = *first++;
	if (!matcher->groups.count || !slice_ends_with(function_name(candidate->function), "@plt"))
		return;
	matcher_list_entries(matcher, candidate);

	const uint32_t number = matcher->entries.items[0].stem;
	const struct stem *stem = number ? table_item(&matcher->stems, number) : NULL;

	for (const struct group *group = matcher_group(matcher, stem ? stem->first : 0); group;
	     group = matcher_group(matcher, group->next_with_stem))
		if (matcher->dsos[group->dso].fits)
			add_stub_sites(matcher, candidate, group);
}
