/* The ways to find a profile's sites: by name, by the place within a page, and by address. */
#include "core/profile/matcher.h"

#include "core/profile/names.h"

#include <stdlib.h>

static bool is_linked(const struct matcher *matcher, const struct site *site)
{
	return site->has_file_offset && matcher->options.image->has_load_bias;
}

/* Where a site would be in the listing, if its program ran where it was linked to. */
static uint64_t matcher_address(const struct matcher *matcher, const struct site *site)
{
	/* A position-independent file's bias is a few pages, and any other's is where it loads. */
	const uint64_t least_load_address = 0x10000;
	const struct image *image = matcher->options.image;
	const uint64_t bias = image->has_load_bias ? image->load_bias : 0;

	if (is_linked(matcher, site))
		return site->file_offset + bias;
	if (site->in_chain && (bias < least_load_address || site->address < bias) &&
	    (site->is_inlined ||
	     slice_starts_with(profile_dso(matcher->profile, site->dso)->name, "/")))
		return site->address + bias;
	return site->address;
}

static struct slice key_of(struct matcher *matcher, struct slice name)
{
	char *plain = matcher->options.demangle && name_is_mangled(name) ?
			      matcher->options.demangle(name) :
			      NULL;

	name_set_key(&matcher->key, plain ? slice_of(plain) : name);
	free(plain);
	return buffer_slice(&matcher->key);
}

static void add_entry(struct matcher *matcher, struct slice name, uint64_t address)
{
	*LIST_ADD(&matcher->entries) =
		(struct entry_point){ name, table_find(&matcher->stems, key_of(matcher, name)),
				      address };
	matcher->has_mangled_entry |= name_is_mangled(name);
}

static void list_symbols(struct matcher *matcher, const struct candidate *candidate)
{
	const struct symbol_span symbols =
		image_symbols(matcher->options.image, candidate->section);

	for (const struct symbol *symbol = candidate->symbol;
	     symbol && symbol < symbols.items + symbols.count && symbol->outer == candidate->symbol;
	     symbol++) {
		if (symbol->name.length)
			add_entry(matcher, symbol->name, symbol->address);
		if (!slice_equal(symbol_shown(symbol), symbol->name))
			add_entry(matcher, symbol_shown(symbol), symbol->address);
	}
}

void matcher_list_entries(struct matcher *matcher, const struct candidate *candidate)
{
	const struct function *function = candidate->function;

	matcher->entries.count = 0;
	matcher->has_mangled_entry = false;
	if (!matcher->groups.count)
		return;
	if (!function) {
		list_symbols(matcher, candidate);
		return;
	}
	if (function->name.length)
		add_entry(matcher, function_name(function), function->origin);
	for (size_t i = 0; i < function->aliases.count; i++)
		add_entry(matcher, function_alias(function, i),
			  function->origin + function->aliases.items[i].offset);
}

/* Puts the group at the head of the list for this key, and returns the one that was there. */
static uint32_t push(struct table *lists, struct slice key, uint32_t number)
{
	uint32_t *first = table_item(lists, table_add(lists, key));
	const uint32_t next = *first;

	*first = number;
	return next;
}

static void link_group(struct matcher *matcher, struct group *group, uint32_t number)
{
	group->stem = table_add(&matcher->stems, key_of(matcher, group->name));

	struct stem *stem = table_item(&matcher->stems, group->stem);

	group->next_with_stem = stem->first;
	stem->first = number;
	if (!group->has_start)
		return;

	const uint64_t alike[] = { group->stem, group->start % PAGE_BYTES };
	const uint64_t start[] = { group->start };

	group->next_alike = push(&matcher->alike, NUMBERS_KEY(alike), number);
	group->next_at_start = push(&matcher->starts, NUMBERS_KEY(start), number);
	group->next_on_page = matcher->pages[group->start % PAGE_BYTES].first;
	matcher->pages[group->start % PAGE_BYTES].first = number;
	matcher->pages[group->start % PAGE_BYTES].count++;
	matcher->has_scoped_group |= slice_find(group->name, "::") != NULL;
	matcher->has_inlined_group |= group->is_inlined;
}

static void add_to_group(struct matcher *matcher, const struct site *site, uint32_t site_number)
{
	const bool has_start = site->has_address && site->has_offset;
	const struct group fresh = {
		.dso = site->dso,
		.name = table_key(&matcher->profile->symbols, site->symbol),
		.is_inlined = site->is_inlined,
		.has_offsets = site->has_offset,
		.has_start = has_start,
		.start_is_linked = has_start && is_linked(matcher, site),
		.start = has_start ? matcher_address(matcher, site) - site->offset : 0,
	};
	const uint64_t key[] = { site->dso, site->symbol, fresh.start,
				 (uint64_t)fresh.has_offsets + has_start + fresh.start_is_linked,
				 site->is_inlined };
	const uint32_t number = table_add(&matcher->groups, NUMBERS_KEY(key));
	struct group *group = table_item(&matcher->groups, number);

	if (!group->first_site) {
		*group = fresh;
		link_group(matcher, group, number);
	}
	matcher->placements[site_number].group = number;
	matcher->placements[site_number].next_in_group = group->first_site;
	group->first_site = site_number;
}

static int compare_addressed(const void *left, const void *right)
{
	const struct placed_site *a = left;
	const struct placed_site *b = right;

	if (a->section != b->section)
		return compare_numbers(a->section, b->section);
	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	return (a->site > b->site) - (a->site < b->site);
}

void matcher_sort_addresses(struct matcher *matcher)
{
	if (matcher->by_address.count)
		qsort(matcher->by_address.items, matcher->by_address.count,
		      sizeof(*matcher->by_address.items), compare_addressed);
}

size_t matcher_sites_in(const struct matcher *matcher, const struct candidate *candidate,
			const struct placed_site **first)
{
	const struct placed_site *sites = matcher->by_address.items;
	const uint32_t section = candidate->section;
	size_t start = 0, end = 0;

	COUNT_LEADING(start, matcher->by_address.count, at,
		      sites[at].section != section ? sites[at].section < section :
						     sites[at].address < candidate->start);
	for (end = start;
	     end < matcher->by_address.count && sites[end].section == section &&
	     sites[end].address - candidate->start < candidate->end - candidate->start;)
		end++;
	*first = end > start ? &sites[start] : NULL;
	return end - start;
}

void matcher_index(struct matcher *matcher)
{
	const struct profile *profile = matcher->profile;
	const size_t count = (size_t)profile->sites.count + 1;

	matcher->groups.item_size = sizeof(struct group);
	matcher->stems.item_size = sizeof(struct stem);
	matcher->shifts.item_size = sizeof(uint64_t);
	matcher->alike.item_size = matcher->starts.item_size = sizeof(uint32_t);
	matcher->placements = xcalloc(count, sizeof(*matcher->placements));
	matcher->dsos = xcalloc((size_t)profile->dsos.count + 1, sizeof(*matcher->dsos));
	matcher->dsos[0].fits = matcher->dsos[0].ever_fitted = true;
	for (uint32_t number = 1; number < count; number++) {
		const struct site *site = profile_site(profile, number);
		const uint32_t own = matcher->options.same_build;

		if (!profile_counts(profile, site) || (own && site->dso && site->dso != own))
			continue;
		/* In the very build that ran, an address in the file needs no name. */
		if (site->symbol && !(own && is_linked(matcher, site)))
			add_to_group(matcher, site, number);
		if (site->has_address)
			*LIST_ADD(&matcher->by_address) =
				(struct placed_site){ 0, matcher_address(matcher, site), number };
	}
	matcher_sort_addresses(matcher);
}

static size_t fit_of(const struct matcher *matcher, struct slice object, uint32_t number)
{
	const struct match_options *options = &matcher->options;
	const struct slice dso = profile_dso(matcher->profile, number)->name;

	if (options->same_build)
		return number == options->same_build;
	if (options->dso.length)
		return dso_fit(options->dso, dso);
	/* An object file may have been linked into anything. */
	if (!object.length || slice_ends_with(object, ".o"))
		return 1;
	return dso_fit_either(object, options->real_path, dso);
}

static void open_fitting_groups(struct matcher *matcher)
{
	for (uint32_t number = 1; number <= matcher->stems.count; number++) {
		struct stem *stem = table_item(&matcher->stems, number);

		stem->first_open[false] = stem->first_open[true] = 0;
	}
	for (uint32_t number = 1; number <= matcher->groups.count; number++) {
		struct group *group = table_item(&matcher->groups, number);
		struct stem *stem = table_item(&matcher->stems, group->stem);

		if (matcher->dsos[group->dso].fits) {
			group->next_open = stem->first_open[group->has_start];
			stem->first_open[group->has_start] = number;
		}
	}
}

void matcher_fit_dsos(struct matcher *matcher, struct slice object)
{
	const uint32_t count = matcher->profile->dsos.count;
	bool has_changed = !matcher->has_object;
	size_t best = 1;

	if (matcher->has_object && slice_equal(object, buffer_slice(&matcher->object)))
		return;
	matcher->has_object = true;
	buffer_set(&matcher->object, object);
	for (uint32_t dso = 1; dso <= count; dso++) {
		const size_t fit = fit_of(matcher, object, dso);

		best = fit > best ? fit : best;
	}
	for (uint32_t dso = 1; dso <= count; dso++) {
		const bool fits = fit_of(matcher, object, dso) == best;

		has_changed |= fits != matcher->dsos[dso].fits;
		matcher->dsos[dso].fits = fits;
		matcher->dsos[dso].ever_fitted |= fits;
	}
	if (has_changed)
		open_fitting_groups(matcher);
}
