#include "core/profile/jit_map.h"

/* The site itself has the name of the first function that was there. */
struct jit_site {
	uint64_t address;
	struct site *site;
	uint32_t second_name;
	bool has_more;
};

static int compare_sites(const void *left, const void *right)
{
	const struct jit_site *a = left, *b = right;

	return compare_numbers(a->address, b->address);
}

static bool take_hex_word(struct slice *line, uint64_t *value)
{
	struct slice word = slice_take_word(line);

	slice_take(&word, "0x");
	return word_is_hex(word, value);
}

static void add_name(struct jit_site *place, uint32_t name, uint64_t start)
{
	struct site *site = place->site;

	if (!site->symbol) {
		site->symbol = name;
		site->offset = place->address - start;
		site->has_offset = true;
	} else if (name != site->symbol && name != place->second_name) {
		place->has_more = place->second_name != 0;
		place->second_name = place->has_more ? place->second_name : name;
	}
}

/* "7f2c41003a40 1a0 JS:*churn /srv/pump.js:3". Any other line is skipped. */
static void read_line(struct profile *profile, struct slice line, struct jit_site *places,
		      size_t count)
{
	uint64_t start = 0, size = 0;
	size_t next = 0;

	if (!take_hex_word(&line, &start) || !take_hex_word(&line, &size) || !line.length)
		return;
	COUNT_LEADING(next, count, at, places[at].address < start);
	for (; next < count && places[next].address - start < size; next++)
		add_name(&places[next], table_add(&profile->symbols, slice_trim(line)), start);
}

static void join_names(struct profile *profile, const struct jit_site *place)
{
	char *name = xasprintf("%.*s or %.*s%s",
			       SLICE_ARGS(table_key(&profile->symbols, place->site->symbol)),
			       SLICE_ARGS(table_key(&profile->symbols, place->second_name)),
			       place->has_more ? " or others" : "");

	place->site->symbol = table_add(&profile->symbols, slice_of(name));
	free(name);
}

void jit_map_name_sites(struct profile *profile, uint32_t dso, struct stream map)
{
	ARRAY_OF(struct jit_site) places = { 0 };
	struct input input = { .stream = map };

	for (uint32_t number = 0; (number = profile_next_site(profile, dso, number));) {
		struct site *site = table_item(&profile->sites, number);

		*LIST_ADD(&places) = (struct jit_site){ site->address, .site = site };
	}
	if (places.count)
		qsort(places.items, places.count, sizeof(*places.items), compare_sites);
	for (struct slice line; input_next(&input, &line, &(struct error){ 0 });)
		read_line(profile, slice_trim_end(line), places.items, places.count);
	for (size_t i = 0; i < places.count; i++)
		if (places.items[i].second_name)
			join_names(profile, &places.items[i]);
	input_free(&input);
	free(places.items);
}
