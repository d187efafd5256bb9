/* Decides which function each site is of, by the names that perf printed. */
#include "core/profile/matcher.h"
#include "core/profile/names.h"

static struct stem *stem_of(const struct matcher *matcher, const struct entry_point *entry)
{
	return table_item(&matcher->stems, entry->stem);
}

static struct group *first_on_page(const struct matcher *matcher, uint64_t address)
{
	return matcher_group(matcher, matcher->pages[address % PAGE_BYTES].first);
}

static uint32_t first_in(const struct table *lists, struct slice key)
{
	const uint32_t number = table_find(lists, key);

	return number ? *(const uint32_t *)table_item(lists, number) : 0;
}

/* The groups with the entry's name and place in a page; an inlined one has another name. */
static struct group *next_alike(const struct matcher *matcher, const struct entry_point *entry,
				const struct group *group)
{
	const uint64_t key[] = { entry->stem, entry->address % PAGE_BYTES };

	if (group)
		return matcher_group(matcher, matcher->has_inlined_group ? group->next_on_page :
									   group->next_alike);
	return matcher->has_inlined_group ?
		       first_on_page(matcher, entry->address) :
		       matcher_group(matcher, first_in(&matcher->alike, NUMBERS_KEY(key)));
}

static bool names_agree(const struct matcher *matcher, const struct entry_point *entry,
			const struct group *group)
{
	if (entry->stem != group->stem)
		return group->is_inlined &&
		       slice_equal(name_in_source(entry->name), name_in_source(group->name));
	/* Mangled names tell overloads and clones apart. */
	return !matcher->has_mangled_entry || !name_is_mangled(group->name) ||
	       slice_equal(slice_before(entry->name, "@"), slice_before(group->name, "@"));
}

static bool has_name_of_group(const struct matcher *matcher, const struct group *group)
{
	for (size_t i = 0; i < matcher->entries.count; i++)
		if (names_agree(matcher, &matcher->entries.items[i], group))
			return true;
	return false;
}

static void take_site(struct matcher *matcher, struct candidate *candidate, uint32_t number,
		      uint64_t address, enum trouble trouble)
{
	const uint32_t dso = profile_site(matcher->profile, number)->dso;
	struct placement *placement = &matcher->placements[number];

	if (placement->owner)
		return;
	if (address - candidate->start >= candidate->end - candidate->start) {
		placement->trouble = TROUBLE_OUTSIDE;
		return;
	}
	placement->owner = candidate->order;
	placement->place = (struct placed_site){ candidate->section, address, number };
	placement->trouble = trouble;
	placement->next_owned = candidate->first_site;
	candidate->first_site = number;
	candidate->has_several_dsos |= dso && candidate->dso && dso != candidate->dso;
	if (dso)
		candidate->dso = dso;
}

/* `start` is where the group's symbol stands in the listing. */
static void take_group(struct matcher *matcher, struct candidate *candidate, struct group *group,
		       uint64_t start, enum trouble trouble)
{
	group->owner = candidate->order;
	for (uint32_t site = group->first_site; site;
	     site = matcher->placements[site].next_in_group)
		take_site(matcher, candidate, site,
			  start + profile_site(matcher->profile, site)->offset, trouble);
}

static void set_trouble(struct matcher *matcher, const struct group *group, enum trouble trouble)
{
	for (uint32_t site = group->first_site; site;
	     site = matcher->placements[site].next_in_group)
		if (trouble != TROUBLE_TWINS || matcher->placements[site].owner)
			matcher->placements[site].trouble = trouble;
}

/* In a call chain, perf 6.1 prints an offset in the file, which says nothing of where that ran. */
static bool has_run_time_start(const struct matcher *matcher, const struct group *group)
{
	return group->dso && !group->start_is_linked &&
	       !profile_site(matcher->profile, group->first_site)->in_chain;
}

/* In a file that ran where it was linked, a namesake some whole pages away is another function. */
static bool is_twin_in_place(const struct matcher *matcher, const struct group *group)
{
	const struct dso_state *dso = &matcher->dsos[group->dso];

	return dso->ran_in_place && !dso->is_shifted && has_run_time_start(matcher, group);
}

static void take_sure_groups(struct matcher *matcher, struct candidate *candidate,
			     const struct entry_point *entry)
{
	for (const struct group *group = NULL; (group = next_alike(matcher, entry, group));)
		if (group->start == entry->address && has_run_time_start(matcher, group) &&
		    matcher->dsos[group->dso].fits && names_agree(matcher, entry, group))
			matcher->dsos[group->dso].ran_in_place = true;
	for (struct group *group = NULL; (group = next_alike(matcher, entry, group));) {
		const uint64_t shift[] = { group->dso, group->start - entry->address };
		const bool is_shifted = group->start != entry->address;

		if (!matcher->dsos[group->dso].fits ||
		    (is_shifted && (group->start_is_linked || is_twin_in_place(matcher, group))) ||
		    group->owner == candidate->order || !names_agree(matcher, entry, group))
			continue;
		candidate->is_sure = matcher->has_sure_match = true;
		matcher->dsos[group->dso].has_sure_match = true;
		matcher->dsos[group->dso].is_shifted |= is_shifted;
		if (group->owner) {
			set_trouble(matcher, group, TROUBLE_TWINS);
		} else {
			uint64_t *known = table_item(
				&matcher->shifts, table_add(&matcher->shifts, NUMBERS_KEY(shift)));

			*known = shift[1];
			take_group(matcher, candidate, group, entry->address, TROUBLE_NONE);
		}
	}
}

/* In a call chain perf 6.1 prints offsets in files, and without a dso does not say in which. */
static bool may_be_in_any_file(const struct site *site)
{
	const uint64_t usual_load_address = 0x400000;

	return site->in_chain && !site->dso && site->address < usual_load_address;
}

/*
 * Whether a site whose address is in the function is the function's. One with a name and an offset
 * needs no address, unless the code has no name.
 */
static bool goes_by_address(const struct matcher *matcher, const struct candidate *candidate,
			    uint32_t site)
{
	const struct group *group = matcher_group(matcher, matcher->placements[site].group);

	return !group || !candidate->is_named ||
	       (!group->has_offsets && has_name_of_group(matcher, group));
}

static void take_by_address(struct matcher *matcher, struct candidate *candidate)
{
	const struct placed_site *found = NULL;

	for (size_t count = matcher_sites_in(matcher, candidate, &found); count--; found++) {
		const struct site *site = profile_site(matcher->profile, found->site);
		const bool is_doubtful =
			may_be_in_any_file(site) && (!site->symbol || !candidate->is_named);

		if (matcher->dsos[site->dso].fits &&
		    goes_by_address(matcher, candidate, found->site))
			take_site(matcher, candidate, found->site, found->address,
				  is_doubtful ? TROUBLE_ANY_FILE : TROUBLE_NONE);
	}
}

/* Without offsets, the place within a page gives the row, if only one row has that place. */
static void take_by_page(struct matcher *matcher, struct candidate *candidate, struct group *group)
{
	const uint64_t size = candidate->end - candidate->start;

	for (uint32_t *link = &group->first_site; *link;) {
		struct placement *placement = &matcher->placements[*link];
		const uint64_t address = profile_site(matcher->profile, *link)->address;
		const uint64_t offset = (address - candidate->start) % PAGE_BYTES;

		if (offset < size && offset + PAGE_BYTES >= size)
			take_site(matcher, candidate, *link, candidate->start + offset,
				  TROUBLE_NONE);
		if (placement->owner)
			*link = placement->next_in_group;
		else
			link = &placement->next_in_group;
	}
}

/* Where both names spell out their parameters, those must agree too. */
static bool are_other_overloads(struct slice a, struct slice b)
{
	const struct slice rest_a = slice_between(slice_end(name_stem(a)), slice_end(a));
	const struct slice rest_b = slice_between(slice_end(name_stem(b)), slice_end(b));
	const size_t common = rest_a.length < rest_b.length ? rest_a.length : rest_b.length;

	return slice_starts_with(rest_a, "(") && slice_starts_with(rest_b, "(") &&
	       !slice_equal(slice_head(rest_a, common), slice_head(rest_b, common));
}

/* Whether the group, which has the entry's stem, could be the function's by name alone. */
static bool may_own_by_name(const struct matcher *matcher, const struct candidate *candidate,
			    const struct group *group, const struct entry_point *entry)
{
	return matcher->dsos[group->dso].fits && group->has_offsets && !group->owner &&
	       !(group->has_start && candidate->is_sure) && names_agree(matcher, entry, group) &&
	       !are_other_overloads(group->name, entry->name);
}

static bool is_unclaimed(const struct matcher *matcher, const struct candidate *candidate,
			 const struct group *group)
{
	return candidate->is_named && matcher->dsos[group->dso].fits && !group->owner &&
	       !group->namesakes;
}

/* Whether the group starts where the function does, under a name that the listing lacks. */
static bool may_be_alias(const struct matcher *matcher, const struct candidate *candidate,
			 const struct group *group)
{
	const uint64_t shift[] = { group->dso, group->start - candidate->origin };

	if (candidate->is_sure || !is_unclaimed(matcher, candidate, group))
		return false;
	if (group->is_inlined)
		return !shift[1];
	if (may_be_in_any_file(profile_site(matcher->profile, group->first_site)))
		return false;
	if (!shift[1])
		return group->start_is_linked || !matcher->dsos[group->dso].is_shifted;
	return group->dso && !group->start_is_linked &&
	       table_find(&matcher->shifts, NUMBERS_KEY(shift));
}

/*
 * Counts the function as a namesake in a list of open groups, and takes their sites that have no
 * offset. Groups leave the list once they are settled, so that many namesakes take linear time.
 * Returns whether the function must wait for others.
 */
static bool offer_by_name(struct matcher *matcher, struct candidate *candidate,
			  const struct entry_point *entry, uint32_t *link)
{
	bool must_wait = false;

	for (struct group *group; (group = matcher_group(matcher, *link));) {
		if (!group->has_offsets && !candidate->is_relocatable &&
		    names_agree(matcher, entry, group))
			take_by_page(matcher, candidate, group);
		if (may_own_by_name(matcher, candidate, group, entry) &&
		    group->last_namesake != candidate->order) {
			group->last_namesake = candidate->order;
			must_wait |= ++group->namesakes == 1;
		}
		if (group->owner || group->namesakes > 1)
			*link = group->next_open;
		else
			link = &group->next_open;
	}
	return must_wait;
}

/* Sets `nearby` by the shorter way: through the groups at its place in a page, or the shifts. */
static void list_nearby(struct matcher *matcher, const struct candidate *candidate)
{
	const uint64_t origin = candidate->origin;

	matcher->nearby.count = 0;
	if (candidate->is_sure || candidate->is_relocatable)
		return;
	if (matcher->pages[origin % PAGE_BYTES].count <= matcher->shifts.count) {
		for (uint32_t number = matcher->pages[origin % PAGE_BYTES].first; number;
		     number = matcher_group(matcher, number)->next_on_page)
			*LIST_ADD(&matcher->nearby) = number;
		return;
	}
	for (uint32_t i = 0; i <= matcher->shifts.count; i++) {
		const uint64_t start[] = {
			origin + (i ? *(const uint64_t *)table_item(&matcher->shifts, i) : 0)
		};

		for (uint32_t number = first_in(&matcher->starts, NUMBERS_KEY(start)); number;
		     number = matcher_group(matcher, number)->next_at_start)
			*LIST_ADD(&matcher->nearby) = number;
	}
}

/* Demanglers differ, so a C++ name also waits until some function shows where its file ran. */
static bool has_possible_alias(struct matcher *matcher, const struct candidate *candidate)
{
	list_nearby(matcher, candidate);
	for (size_t i = 0; i < matcher->nearby.count; i++)
		if (may_be_alias(matcher, candidate,
				 matcher_group(matcher, matcher->nearby.items[i])))
			return true;
	if (matcher->has_sure_match || !matcher->has_scoped_group)
		return false;
	for (const struct group *group = first_on_page(matcher, candidate->origin); group;
	     group = matcher_group(matcher, group->next_on_page))
		if (!group->start_is_linked && is_unclaimed(matcher, candidate, group) &&
		    slice_find(group->name, "::"))
			return true;
	return false;
}

/* Whether the groups that the function may own by name are of several functions. */
static bool has_rival_groups(const struct matcher *matcher, const struct candidate *candidate,
			     const struct entry_point *entry)
{
	const struct group *seen = NULL;

	for (const struct group *group = matcher_group(matcher, stem_of(matcher, entry)->first);
	     group; group = matcher_group(matcher, group->next_with_stem)) {
		if (!group->has_start || !may_own_by_name(matcher, candidate, group, entry))
			continue;
		if (seen && seen->dso == group->dso && (seen->start - group->start) % PAGE_BYTES)
			return true;
		seen = group;
	}
	return false;
}

/*
 * A namesake at another address is of another build or another file, such as the loader's _start.
 * Where no file names say which, the samples that did fit show that the build is the same.
 */
static bool is_of_another_file(const struct matcher *matcher, const struct group *group)
{
	const bool is_named = matcher->object.length || matcher->options.dso.length;

	return group->has_start && matcher->has_sure_match &&
	       !(group->dso && (is_named || matcher->dsos[group->dso].has_sure_match));
}

static void settle_by_name(struct matcher *matcher, struct candidate *candidate,
			   const struct entry_point *entry)
{
	const bool has_addresses = !candidate->is_relocatable;
	const bool has_rivals = has_rival_groups(matcher, candidate, entry);

	for (struct group *group = matcher_group(matcher, stem_of(matcher, entry)->first); group;
	     group = matcher_group(matcher, group->next_with_stem)) {
		if (!may_own_by_name(matcher, candidate, group, entry) ||
		    is_of_another_file(matcher, group))
			continue;
		if (has_rivals || group->namesakes > 1)
			set_trouble(matcher, group, TROUBLE_SEVERAL_FUNCTIONS);
		else
			take_group(matcher, candidate, group, entry->address,
				   has_addresses && group->has_start ? TROUBLE_MOVED :
								       TROUBLE_NONE);
	}
}

static void drop_if_ambiguous(struct matcher *matcher, struct candidate *candidate)
{
	for (; candidate->has_several_dsos && candidate->first_site;
	     candidate->first_site = matcher->placements[candidate->first_site].next_owned)
		matcher->placements[candidate->first_site].trouble = TROUBLE_SEVERAL_FILES;
}

static void hold(struct matcher *matcher, const struct candidate *candidate)
{
	struct held_function *held = LIST_ADD(&matcher->held);

	held->candidate = *candidate;
	if (candidate->function) {
		held->candidate.function = held->function = xcalloc(1, sizeof(*held->function));
		function_copy(held->function, candidate->function);
	}
}

static void turn_to(struct matcher *matcher, const struct candidate *candidate)
{
	if (candidate->function)
		matcher_fit_dsos(matcher, function_object(candidate->function));
	matcher_list_entries(matcher, candidate);
}

bool matcher_consider(struct matcher *matcher, struct candidate *candidate)
{
	const bool has_addresses = !candidate->is_relocatable;
	bool must_wait = false;

	candidate->order = ++matcher->offered;
	turn_to(matcher, candidate);
	for (size_t i = 0; has_addresses && i < matcher->entries.count; i++)
		take_sure_groups(matcher, candidate, &matcher->entries.items[i]);
	if (has_addresses)
		take_by_address(matcher, candidate);
	for (size_t i = 0; i < matcher->entries.count; i++) {
		const struct entry_point *entry = &matcher->entries.items[i];

		if (!entry->stem)
			continue;

		uint32_t *lists = stem_of(matcher, entry)->first_open;

		must_wait |= offer_by_name(matcher, candidate, entry, &lists[false]);
		if (!candidate->is_sure)
			must_wait |= offer_by_name(matcher, candidate, entry, &lists[true]);
	}
	if (must_wait || (has_addresses && has_possible_alias(matcher, candidate))) {
		hold(matcher, candidate);
		return false;
	}
	drop_if_ambiguous(matcher, candidate);
	return true;
}

const struct candidate *matcher_settle_next(struct matcher *matcher)
{
	if (matcher->released == matcher->held.count)
		return NULL;

	struct candidate *candidate = &matcher->held.items[matcher->released++].candidate;

	turn_to(matcher, candidate);
	for (size_t i = 0; i < matcher->entries.count; i++)
		if (matcher->entries.items[i].stem)
			settle_by_name(matcher, candidate, &matcher->entries.items[i]);
	list_nearby(matcher, candidate);
	for (size_t i = 0; i < matcher->nearby.count; i++) {
		struct group *group = matcher_group(matcher, matcher->nearby.items[i]);

		if (may_be_alias(matcher, candidate, group))
			take_group(matcher, candidate, group, candidate->origin,
				   group->is_inlined ? TROUBLE_INLINED : TROUBLE_NONE);
	}
	drop_if_ambiguous(matcher, candidate);
	return candidate;
}
