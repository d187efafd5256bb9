#include "core/profile/profile.h"

#include "core/profile/names.h"

void profile_start(struct profile *profile)
{
	*profile = (struct profile){
		.event_names = { .item_size = 1 },
		.dsos = { .item_size = sizeof(struct dso) },
		.symbols = { .item_size = 1 },
		.sites = { .item_size = sizeof(struct site) },
		.blocks = { .item_size = sizeof(struct block) },
		.build_ids = { .item_size = sizeof(struct slice) },
	};
}

void profile_free(struct profile *profile)
{
	table_free(&profile->event_names);
	table_free(&profile->dsos);
	table_free(&profile->symbols);
	table_free(&profile->sites);
	table_free(&profile->blocks);
	table_free(&profile->build_ids);
	arena_free(&profile->build_id_text);
}

static bool find_event(struct profile *profile, struct slice name, uint8_t *event,
		       struct error *error)
{
	const uint32_t number = table_add(&profile->event_names, name);

	if (number > EVENT_LIMIT)
		return error_set(error, 0,
				 "more events than the limit of %d; record fewer at a time",
				 EVENT_LIMIT);
	*event = (uint8_t)(number - 1);
	profile->events[*event].name = table_key(&profile->event_names, number);
	profile->event_count = profile->event_names.count;
	return true;
}

static uint32_t add_name(struct table *table, struct slice name)
{
	return name.length ? table_add(table, name) : 0;
}

/* The mappings before `index` move down by one, over the one that stood there. */
static void put_first(struct dso *dso, size_t index, struct mapping mapping)
{
	memmove(dso->mappings + 1, dso->mappings, index * sizeof(mapping));
	dso->mappings[0] = mapping;
}

static void find_file_offset(struct profile *profile, struct site *site)
{
	if (!site->dso || !site->has_address)
		return;

	struct dso *dso = table_item(&profile->dsos, site->dso);

	for (size_t i = 0; i < dso->mapping_count; i++) {
		const struct mapping mapping = dso->mappings[i];

		if (site->address - mapping.start < mapping.size) {
			site->has_file_offset = true;
			site->file_offset = site->address - mapping.start + mapping.file_offset;
			put_first(dso, i, mapping);
			return;
		}
	}
}

static bool check_room(const struct table *table, struct error *error)
{
	return table->count <= SITE_LIMIT ||
	       error_set(error, 0,
			 "more distinct places than the limit of %d; "
			 "keep a part with perf script --dsos or --time",
			 SITE_LIMIT);
}

/* Returns the site's number, or 0 with `error` set. */
static uint32_t count_at(struct profile *profile, const struct location *location, uint8_t event,
			 bool is_branch, uint64_t period, struct error *error)
{
	struct site site = {
		.dso = add_name(&profile->dsos, dso_path(location->dso)),
		.symbol = add_name(&profile->symbols, location->symbol),
		.address = location->address,
		.offset = location->offset,
		.has_address = location->has_address,
		.has_offset = location->has_offset,
		.in_chain = location->in_chain,
		.is_inlined = location->is_inlined,
		.is_branch = is_branch,
		.event = event,
	};

	find_file_offset(profile, &site);

	const unsigned int flags = site.has_address + 2U * site.has_offset +
				   4U * site.has_file_offset + 8U * site.in_chain +
				   16U * is_branch + 32U * site.is_inlined;
	const uint64_t key[] = { (uint64_t)site.dso << 32 | site.symbol, site.address, site.offset,
				 site.file_offset, flags << 8 | event };
	const uint32_t number = table_add(&profile->sites, NUMBERS_KEY(key));

	if (!check_room(&profile->dsos, error) || !check_room(&profile->symbols, error) ||
	    !check_room(&profile->sites, error))
		return 0;

	struct site *kept = table_item(&profile->sites, number);
	struct count *total = &profile->events[event].total;

	if (period > UINT64_MAX - total->period) {
		error_set(error, 0,
			  "the periods add up to more than 64 bits hold; "
			  "leave them out with perf script -F -period");
		return 0;
	}
	if (!kept->count.hits)
		*kept = site;
	count_add(&kept->count, (struct count){ 1, period });
	count_add(total, (struct count){ 1, period });
	return number;
}

bool profile_add_sample(struct profile *profile, struct slice event, uint64_t period,
			const struct location *location, struct error *error)
{
	uint8_t index = 0;

	return find_event(profile, event, &index, error) &&
	       (profile->has_branches[index] ||
		count_at(profile, location, index, false, period, error));
}

static bool add_block(struct profile *profile, uint32_t start, uint32_t end, uint32_t cycles,
		      struct error *error)
{
	const uint32_t key[] = { start, end };
	const uint32_t number = table_add(&profile->blocks, NUMBERS_KEY(key));

	if (!check_room(&profile->blocks, error))
		return false;

	struct block *block = table_item(&profile->blocks, number);
	struct site *last = table_item(&profile->sites, end);

	if (!block->runs) {
		*block = (struct block){ start, last->first_block, .least_cycles = cycles };
		last->first_block = number;
	}
	block->runs++;
	block->cycles += cycles;
	if (cycles < block->least_cycles)
		block->least_cycles = cycles;
	if (cycles > block->most_cycles)
		block->most_cycles = cycles;
	return true;
}

bool profile_add_branches(struct profile *profile, struct slice event,
			  const struct branch_stack *stack, struct error *error)
{
	/* As in perf, the newest branch tells whether this stack was timed. */
	const bool is_timed = stack->items[0].cycles != 0;
	uint32_t start = 0;
	uint8_t index = 0;

	if (!find_event(profile, event, &index, error))
		return false;
	if (!profile->has_branches[index])
		profile->events[index].total = (struct count){ 0 };
	profile->has_branches[index] = true;
	for (size_t i = stack->count; i--;) {
		const struct branch *branch = &stack->items[i];
		const uint32_t end = count_at(profile, &branch->from, index, true, 1, error);

		if (!end || (is_timed && branch->cycles &&
			     !add_block(profile, start, end, branch->cycles, error)))
			return false;
		start = count_at(profile, &branch->to, index, true, 1, error);
		if (!start)
			return false;
	}
	return true;
}

bool profile_add_build_id(struct profile *profile, struct slice path, struct slice hex,
			  struct error *error)
{
	for (size_t i = 0; i < hex.length; i++)
		if (hex_value(hex.text[i]) < 0)
			return true;
	if (hex.length <= 2)
		return true;

	const uint32_t number = table_add(&profile->build_ids, dso_path(path));

	if (!check_room(&profile->build_ids, error))
		return false;

	struct slice *kept = table_item(&profile->build_ids, number);

	if (!kept->length)
		*kept = arena_copy(&profile->build_id_text, hex);
	return true;
}

struct slice profile_build_id(const struct profile *profile, uint32_t dso, struct slice *path)
{
	const struct table *ids = &profile->build_ids;
	const struct slice name = table_key(&profile->dsos, dso);
	uint32_t number = table_find(ids, name);

	/* A module is "[xfs]" in samples, and has its path among the build ids. */
	for (uint32_t i = 1; !number && slice_starts_with(name, "[") && i <= ids->count; i++)
		if (slice_find(table_key(ids, i), ".ko") && dso_fit(table_key(ids, i), name))
			number = i;
	*path = number ? table_key(ids, number) : name;
	return number ? *(const struct slice *)table_item(ids, number) : (struct slice){ 0 };
}

bool profile_add_mapping(struct profile *profile, const struct mapping_line *mapping,
			 struct error *error)
{
	if (!profile_add_build_id(profile, mapping->dso, mapping->build_id, error))
		return false;
	/* For the kernel and its modules, perf prints no offset in a file. */
	if ((!slice_starts_with(mapping->dso, "/") && !slice_starts_with(mapping->dso, "[vdso")) ||
	    slice_ends_with(mapping->dso, ".ko") || slice_find(mapping->dso, ".ko."))
		return true;

	const uint32_t number = table_add(&profile->dsos, dso_path(mapping->dso));

	if (!check_room(&profile->dsos, error))
		return false;

	struct dso *dso = table_item(&profile->dsos, number);

	dso->mapping_count += dso->mapping_count < MAPPINGS_KEPT;
	put_first(dso, dso->mapping_count - 1,
		  (struct mapping){ mapping->start, mapping->size, mapping->file_offset });
	return true;
}
