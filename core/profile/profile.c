#include "core/profile/profile.h"

void profile_start(struct profile *profile)
{
	*profile = (struct profile){
		.event_names = { .item_size = 1 },
		.dsos = { .item_size = sizeof(struct dso) },
		.symbols = { .item_size = 1 },
		.sites = { .item_size = sizeof(struct site) },
		.blocks = { .item_size = sizeof(struct block) },
	};
}

void profile_free(struct profile *profile)
{
	table_free(&profile->event_names);
	table_free(&profile->dsos);
	table_free(&profile->symbols);
	table_free(&profile->sites);
	table_free(&profile->blocks);
	arena_free(&profile->text);
}

uint32_t profile_add_dso(struct profile *profile, const struct dso *dso)
{
	const uint64_t numbers[] = { dso->kind, dso->address, dso->shares_path, dso->was_deleted,
				     dso->path.length };
	const uint32_t count = profile->dsos.count;
	struct buffer key = { 0 };

	buffer_add(&key, NUMBERS_KEY(numbers));
	buffer_add(&key, dso->path);
	buffer_add(&key, dso->build_id);

	const uint32_t number = table_add(&profile->dsos, buffer_slice(&key));
	struct dso *kept = table_item(&profile->dsos, number);

	if (number > count) {
		*kept = *dso;
		kept->name = arena_copy(&profile->text, dso->name);
		kept->path = arena_copy(&profile->text, dso->path);
		kept->build_id = arena_copy(&profile->text, dso->build_id);
		kept->anchor = arena_copy(&profile->text, dso->anchor);
	}
	buffer_free(&key);
	return number;
}

bool profile_find_event(struct profile *profile, struct slice name, uint8_t *event,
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

static bool check_room(const struct table *table, struct error *error)
{
	return table->count <= SITE_LIMIT ||
	       error_set(error, 0,
			 "more distinct places than the limit of %d; "
			 "keep a part with perf script --dsos or --time",
			 SITE_LIMIT);
}

/* Processes that run one file share its sites, wherever each has it mapped. */
static uint32_t find_site(struct profile *profile, const struct site *site, uint8_t event,
			  bool is_branch)
{
	const unsigned int flags = site->has_address + 2U * site->has_offset +
				   4U * site->has_file_offset + 8U * site->in_chain +
				   16U * is_branch + 32U * site->is_inlined;
	const bool is_by_file = site->has_file_offset && !site->symbol;
	const uint64_t key[] = { (uint64_t)site->dso << 32 | flags << 8 | event, site->file_offset,
				 site->symbol, site->address, site->offset };
	const uint32_t count = profile->sites.count;
	const uint32_t number =
		table_add(&profile->sites, slice_head(NUMBERS_KEY(key),
						      is_by_file ? 2 * sizeof(*key) : sizeof(key)));

	if (number <= count)
		return number;

	struct site *kept = table_item(&profile->sites, number);

	*kept = *site;
	kept->event = event;
	kept->is_branch = is_branch;
	if (site->dso) {
		struct dso *dso = table_item(&profile->dsos, site->dso);

		kept->previous_in_dso = dso->last_site;
		dso->last_site = number;
	}
	return number;
}

static bool count_at(struct profile *profile, uint32_t number, uint64_t period, struct error *error)
{
	struct site *site = table_item(&profile->sites, number);
	struct count *total = &profile->events[site->event].total;

	if (period > UINT64_MAX - total->period)
		return error_set(error, 0,
				 "the periods add up to more than 64 bits hold; "
				 "leave them out with perf script -F -period");
	count_add(&site->count, (struct count){ 1, period });
	count_add(total, (struct count){ 1, period });
	return check_room(&profile->sites, error);
}

bool profile_add_sample(struct profile *profile, const struct site *site, uint64_t period,
			struct error *error)
{
	return profile->has_branches[site->event] ||
	       count_at(profile, find_site(profile, site, site->event, false), period, error);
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

bool profile_add_branches(struct profile *profile, uint8_t event,
			  const struct taken_branch *branches, size_t count, bool has_every_kind,
			  struct error *error)
{
	/* As in perf, the newest branch tells whether this stack was timed. */
	const bool is_timed = has_every_kind && branches[0].cycles;
	uint32_t start = 0;

	if (!profile->has_branches[event])
		profile->events[event].total = (struct count){ 0 };
	profile->has_branches[event] = true;
	while (count--) {
		const struct taken_branch *branch = &branches[count];
		const uint32_t end = find_site(profile, &branch->from, event, true);

		if (!count_at(profile, end, 1, error) ||
		    (is_timed && branch->cycles &&
		     !add_block(profile, start, end, branch->cycles, error)))
			return false;
		start = find_site(profile, &branch->to, event, true);
		if (!count_at(profile, start, 1, error))
			return false;
	}
	return true;
}

void profile_move_events(struct profile *profile, const uint8_t *places)
{
	const struct profile before = *profile;

	for (size_t event = 0; event < profile->event_count; event++) {
		profile->events[places[event]] = before.events[event];
		profile->has_branches[places[event]] = before.has_branches[event];
	}
	for (uint32_t number = 1; number <= profile->sites.count; number++) {
		struct site *site = table_item(&profile->sites, number);

		site->event = places[site->event];
	}
}

uint32_t profile_next_site(const struct profile *profile, uint32_t dso, uint32_t site)
{
	do
		site = site ? profile_site(profile, site)->previous_in_dso :
			      profile_dso(profile, dso)->last_site;
	while (site && !profile_counts(profile, profile_site(profile, site)));
	return site;
}
