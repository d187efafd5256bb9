#include "runner/view/lookup.h"

#include "core/base/memory.h"
#include "core/model/short_name.h"
#include "core/model/wanted.h"
#include "runner/os/message.h"

#include <inttypes.h>

enum {
	NEAREST_SHOWN = 4,
	SIZES_SHOWN = 8,
	LONGEST_COMPARED = 256,
};

struct search {
	const char *text;
	struct wanted wanted;
	enum fit best;
	bool is_inside_row;
	const struct entry *unread; /* that has the name; or NULL */
	struct strvec sizes;	    /* of the functions that have the name and do not fit */
	struct near_name {
		char *name;
		size_t distance;
	} nearest[NEAREST_SHOWN + 1]; /* the last is only room for sorting */
};

struct lookup {
	struct search *searches;
	size_t count;
	struct buffer brief;
};

struct lookup *lookup_open(const struct strvec *texts)
{
	struct lookup *lookup = xcalloc(1, sizeof(*lookup));

	lookup->searches = xcalloc(texts->count, sizeof(*lookup->searches));
	lookup->count = texts->count;
	for (size_t i = 0; i < texts->count; i++)
		lookup->searches[i] = (struct search){ .text = texts->items[i],
						       .wanted = wanted_parse(texts->items[i]) };
	return lookup;
}

void lookup_close(struct lookup *lookup)
{
	for (size_t i = 0; i < lookup->count; i++) {
		strvec_free(&lookup->searches[i].sizes);
		for (size_t rank = 0; rank < NEAREST_SHOWN; rank++)
			free(lookup->searches[i].nearest[rank].name);
	}
	buffer_free(&lookup->brief);
	free(lookup->searches);
	free(lookup);
}

static size_t least(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* How many bytes must be added, dropped or changed; or any number above `most`. */
static size_t edit_distance(struct slice a, struct slice b, size_t most)
{
	size_t costs[LONGEST_COMPARED + 1];

	if (b.length > LONGEST_COMPARED || a.length > b.length + most || b.length > a.length + most)
		return most + 1;
	for (size_t j = 0; j <= b.length; j++)
		costs[j] = j;
	for (size_t i = 0; i < a.length; i++) {
		size_t diagonal = costs[0]++;
		size_t lowest = costs[0];

		for (size_t j = 0; j < b.length; j++) {
			const size_t above = costs[j + 1];

			costs[j + 1] = least(diagonal + (a.text[i] != b.text[j]),
					     least(above, costs[j]) + 1);
			diagonal = above;
			lowest = least(lowest, costs[j + 1]);
		}
		if (lowest > most)
			return lowest;
	}
	return costs[b.length];
}

/* "n::pump", "main.pump", "pump.isra.0" and "pump<...>" all have the part "pump". */
static bool has_part(struct slice name, struct slice part)
{
	for (size_t at = 0; at + part.length <= name.length; at++) {
		const size_t end = at + part.length;

		if ((!at || strchr(":.", name.text[at - 1])) &&
		    (end == name.length || strchr(".< ", name.text[end])) &&
		    slice_equal(slice_skip(slice_head(name, end), at), part))
			return true;
	}
	return false;
}

/* First come the names that have the wanted one as a part, then the misspelt, then the longer. */
static void consider_name(struct lookup *lookup, struct search *search, struct slice name)
{
	const struct slice wanted = search->wanted.name;
	const size_t most = wanted.length < 6 ? 1 + wanted.length / 4 : 3;
	struct near_name *nearest = search->nearest;
	size_t rank = 0;

	lookup->brief.length = 0;
	name_add_short(&lookup->brief,
		       slice_ends_with(name, "@plt") ? name : symbol_without_version(name));
	name = buffer_slice(&lookup->brief);

	size_t distance = edit_distance(name, wanted, most);

	if (!name.length ||
	    (distance > most && !memmem(name.text, name.length, wanted.text, wanted.length)))
		return;
	if (has_part(name, wanted))
		distance = 0;
	else if (distance > most)
		distance = name.length - wanted.length;
	for (; rank < NEAREST_SHOWN && nearest[rank].name && nearest[rank].distance <= distance;
	     rank++)
		if (slice_is(name, nearest[rank].name))
			return;
	memmove(nearest + rank + 1, nearest + rank, (NEAREST_SHOWN - rank) * sizeof(*nearest));
	nearest[rank] = (struct near_name){ xslicedup(name), distance };
	free(nearest[NEAREST_SHOWN].name);
}

static void add_named(struct parts *parts, const struct image *image, const struct wanted *wanted)
{
	for (size_t i = 0; i < image->symbols.count; i++) {
		const struct symbol *symbol = &image->symbols.items[i];
		const uint32_t section = wanted_names_symbol(wanted, symbol) ?
						 image_code_section_of(image, symbol) :
						 0;

		if (section)
			*LIST_ADD(parts) = image_function_at(image, section, symbol->address);
	}
}

/* In an object file, each section may have the address. */
static void add_addressed(struct parts *parts, const struct image *image, uint64_t address)
{
	for (uint32_t section = 1; section <= image->sections.count; section++)
		if (image_section(image, section)->is_code &&
		    image_bytes(image, section, address, 1))
			*LIST_ADD(parts) = image_function_at(image, section, address);
}

bool lookup_in_image(struct lookup *lookup, const struct image *image, struct parts *parts)
{
	const struct symbols *symbols = &image->symbols;
	bool needs_all = false;

	for (struct search *search = lookup->searches; search < lookup->searches + lookup->count;
	     search++) {
		const struct wanted *wanted = &search->wanted;
		const size_t before = parts->count;

		add_named(parts, image, wanted);
		if (parts->count == before && wanted->has_address)
			add_addressed(parts, image, wanted->address);
		if (parts->count > before || wanted->has_address)
			continue;
		needs_all |= wanted_may_be_made_up(wanted);
		for (size_t i = 0; i < symbols->count; i++)
			if (image_code_section_of(image, &symbols->items[i]))
				consider_name(lookup, search, symbol_shown(&symbols->items[i]));
	}
	if (needs_all)
		parts->count = 0;
	return needs_all || parts->count;
}

static void mark_row(struct search *search, struct function *function, uint64_t address)
{
	struct row *row = &function->rows[function_row_at(function, address)];

	row->marked = true;
	search->is_inside_row |= row->address != address;
}

bool lookup_in_function(struct lookup *lookup, struct function *function, const struct image *image)
{
	const struct symbol_span symbols = image_symbols(image, function->section_index);
	bool is_wanted = false;

	for (struct search *search = lookup->searches; search < lookup->searches + lookup->count;
	     search++) {
		uint64_t start = 0;
		const enum fit fit = wanted_fit(&search->wanted, function, symbols, &start);

		if (fit == FIT_ROW)
			mark_row(search, function, start + search->wanted.offset);
		else if (fit == FIT_NONE && search->best == FIT_NONE)
			consider_name(lookup, search, function_name(function));
		else if (fit != FIT_NONE && search->sizes.count < SIZES_SHOWN)
			strvec_addf(&search->sizes, "0x%" PRIx64, function->end - start);
		search->best = fit > search->best ? fit : search->best;
		is_wanted |= fit >= FIT_FUNCTION;
	}
	return is_wanted;
}

void lookup_in_unread(struct lookup *lookup, const struct entry *entry)
{
	for (size_t i = 0; entry->dso.length && i < lookup->count; i++)
		if (slice_is(lookup->searches[i].wanted.name, entry->name))
			lookup->searches[i].unread = entry;
}

static void describe_miss(struct buffer *out, const struct search *search)
{
	const struct wanted *wanted = &search->wanted;

	if (search->unread) {
		buffer_printf(out, "'%s' is in %.*s, and cannot be shown: %s", search->unread->name,
			      SLICE_ARGS(search->unread->dso), search->unread->reason);
	} else if (search->best != FIT_NONE) {
		buffer_printf(out, "no function named '%.*s' has ", SLICE_ARGS(wanted->name));
		if (search->best == FIT_OTHER_SIZE)
			buffer_printf(out, "the size 0x%" PRIx64, wanted->size);
		else
			buffer_printf(out, "a row at +0x%" PRIx64, wanted->offset);
		for (size_t i = 0; i < search->sizes.count; i++)
			buffer_printf(out, "%s%s", i ? ", " : ": here its size is ",
				      search->sizes.items[i]);
		buffer_add_string(out, "; is this the build that ran?");
	} else if (wanted->has_address) {
		buffer_printf(out,
			      "no function has the address 0x%" PRIx64
			      "; for code that was moved when it was loaded, give NAME+0xOFFSET",
			      wanted->address);
	} else {
		buffer_printf(out, "no function is named '%.*s'", SLICE_ARGS(wanted->name));
		for (size_t rank = 0; rank < NEAREST_SHOWN && search->nearest[rank].name; rank++)
			buffer_printf(out, "%s'%s'",
				      rank ? ", " : "; the nearest: ", search->nearest[rank].name);
	}
}

bool lookup_report(const struct lookup *lookup, const char *file_name)
{
	struct buffer miss = { 0 };

	for (const struct search *search = lookup->searches;
	     !miss.length && search < lookup->searches + lookup->count; search++) {
		if (search->best < FIT_FUNCTION)
			describe_miss(&miss, search);
		else if (search->is_inside_row)
			complain("%s: warning: no instruction starts at %s, and the one that holds "
				 "it is marked",
				 file_name, search->text);
	}

	const bool is_found = !miss.length;

	if (!is_found)
		complain("%s: %s", file_name, buffer_string(&miss));
	buffer_free(&miss);
	return is_found;
}
