#include "runner/compare/pairs.h"

#include "runner/judge/align.h"

/* A run is rows whose addresses rise: a linked file, or one section of an object file. */
struct run {
	const struct record *first;
	size_t runs_after;
};

struct reading {
	const struct records *records;
	struct run *runs; /* for each record */
};

static bool is_stray(const struct record *record)
{
	return record->fault == FAULT_STRAY_ROW;
}

static struct reading reading_of(const struct records *records)
{
	struct run *runs = xcalloc(records->count, sizeof(*runs));
	const struct record *first = NULL, *last = NULL;

	for (size_t i = 0; i < records->count; i++) {
		const struct record *record = &records->items[i];

		if (!is_stray(record)) {
			first = last && record->address > last->address ? first : record;
			last = record;
		}
		runs[i].first = first;
	}
	for (size_t i = records->count; i > 1; i--)
		runs[i - 2].runs_after =
			runs[i - 1].runs_after + (runs[i - 2].first != runs[i - 1].first);
	return (struct reading){ records, runs };
}

/* Names count only while one side has runs to spare, because either may lack them. */
static bool are_one_row(const void *context, size_t old, size_t new)
{
	const struct reading *readings = context;
	const struct run *a = &readings[0].runs[old], *b = &readings[1].runs[new];
	const bool was_stray = is_stray(&readings[0].records->items[old]);

	if (was_stray != is_stray(&readings[1].records->items[new]))
		return false;
	return was_stray || a->runs_after == b->runs_after ||
	       (agree_if_both_say(a->first->section, b->first->section) &&
		agree_if_both_say(a->first->function, b->first->function));
}

/* LLVM prints "lock" and "incl (%rdi)" as two rows, where GNU prints one. */
static bool is_lone_prefix(const struct record *row, const struct record *next,
			   const struct record *whole, const struct records *others)
{
	const bool is_last =
		whole + 1 == others->items + others->count || whole[1].address <= whole->address;

	return row->kind == KIND_OTHER && !row->operands.length && !is_stray(next) &&
	       next->address == row->address + 1 && !slice_equal(row->mnemonic, whole->mnemonic) &&
	       (!is_last || slice_find(whole->mnemonic, " "));
}

struct pairs pair_records(const struct records *old, const struct records *new)
{
	const struct reading readings[] = { reading_of(old), reading_of(new) };
	const struct alignment alignment = align_by_address(
		ADDRESSES_OF(struct record, old->items, old->count),
		ADDRESSES_OF(struct record, new->items, new->count), are_one_row, readings);
	struct pairs pairs = { 0 };

	for (size_t i = 0; i < alignment.count; i++) {
		const struct index_pair at = alignment.items[i];
		const struct pair pair = { at.old == UNPAIRED ? NULL : &old->items[at.old],
					   .new = at.new == UNPAIRED ? NULL : &new->items[at.new] };
		struct pair *last = pairs.count ? &pairs.items[pairs.count - 1] : NULL;
		const bool may_join = last && last->old && last->new && !(pair.old && pair.new);

		if (may_join && pair.old && is_lone_prefix(last->old, pair.old, last->new, new))
			*last = (struct pair){ pair.old, last->new, true };
		else if (may_join && pair.new &&is_lone_prefix(last->new, pair.new, last->old, old))
			*last = (struct pair){ last->old, pair.new, true };
		else
			*LIST_ADD(&pairs) = pair;
	}
	free(alignment.items);
	free(readings[0].runs);
	free(readings[1].runs);
	return pairs;
}
