#include "runner/view/entry.h"

#include "core/base/memory.h"

void entry_copy(struct entry *to, const struct entry *from, size_t event_count)
{
	*to = *from;
	to->name = NULL;
	if (from->totals)
		to->totals = xbytesdup(from->totals, event_count * sizeof(*from->totals));
	if (!from->function)
		return;
	function_copy(to->function = xmalloc(sizeof(*to->function)), from->function);
	if (from->heat)
		heat_copy(to->heat = xmalloc(sizeof(*to->heat)), from->heat, from->function->count);
}

void entries_add(struct entries *entries, struct entry *entry)
{
	*LIST_ADD(entries) = entry; /* NOLINT(bugprone-sizeof-expression) */
}

struct entry *entries_add_new(struct entries *entries)
{
	struct entry *entry = xcalloc(1, sizeof(*entry));

	entries_add(entries, entry);
	return entry;
}

struct entry *entries_add_copy(struct entries *entries, const struct entry *entry,
			       size_t event_count)
{
	struct entry *copy = entries_add_new(entries);

	entry_copy(copy, entry, event_count);
	return copy;
}

void entries_cut(struct entries *entries, size_t count)
{
	while (entries->count > count) {
		struct entry *entry = entries->items[--entries->count];

		if (entry->function)
			function_free(entry->function);
		if (entry->heat)
			heat_clear(entry->heat);
		free(entry->function);
		free(entry->heat);
		free(entry->totals);
		free(entry->name);
		free(entry);
	}
}

void entries_free(struct entries *entries)
{
	entries_cut(entries, 0);
	free(entries->items);
	*entries = (struct entries){ 0 };
}

static int compare_entries(const void *left, const void *right, void *context)
{
	const struct entry *a = *(struct entry *const *)left;
	const struct entry *b = *(struct entry *const *)right;
	const struct ranking *by = context;
	int order = !a->totals - !b->totals;

	if (a->totals && b->totals)
		order = counts_compare(a->totals + by->first_event, b->totals + by->first_event,
				       by->event_count - by->first_event, by->percent_type);
	if (!order)
		order = compare_numbers(a->file_number, b->file_number);
	if (!order)
		order = compare_numbers(a->order, b->order);
	return order ? order : compare_numbers(a->bounds.start, b->bounds.start);
}

void entries_sort(struct entries *entries, struct ranking ranking)
{
	if (entries->count)
		qsort_r(entries->items, entries->count, sizeof(struct entry *), compare_entries,
			&ranking);
}
