#include "runner/compare/align.h"

#include "core/base/memory.h"

/* Rows whose addresses rise: a linked file, or one section of an object file. */
struct rising_run {
	const struct record *next;
	const struct record *end;
};

struct rising_runs {
	struct rising_run *items;
	size_t count;
	size_t capacity;
};

static struct rising_runs find_runs(const struct records *records)
{
	struct rising_runs runs = { 0 };

	for (size_t i = 0; i < records->count; i++) {
		const struct record *record = &records->items[i];

		if (!i || record->address <= record[-1].address)
			LIST_ADD(&runs)->next = record;
		runs.items[runs.count - 1].end = record + 1;
	}
	return runs;
}

static bool has_more(const struct rising_run *run)
{
	return run->end - run->next > 1;
}

/* LLVM prints "lock" and "incl (%rdi)" as two rows, where GNU prints one. */
static bool is_lone_prefix(const struct rising_run *run, const struct rising_run *other)
{
	const struct record *row = run->next;

	if (row->kind != KIND_OTHER || row->operands.length || !has_more(run) ||
	    row[1].address != row->address + 1 || slice_equal(row->mnemonic, other->next->mnemonic))
		return false;
	if (has_more(other))
		return row[1].address < other->next[1].address;
	return slice_find(other->next->mnemonic, " ") != NULL;
}

static bool skip_prefixes(struct rising_run *run, const struct rising_run *other)
{
	const struct record *first = run->next;

	while (is_lone_prefix(run, other))
		run->next++;
	return run->next != first;
}

static void merge(struct pairs *pairs, struct rising_run old, struct rising_run new)
{
	while (old.next != old.end || new.next != new.end) {
		const bool old_first =
			new.next == new.end ||
			(old.next != old.end && old.next->address < new.next->address);
		struct pair *pair = LIST_ADD(pairs);

		if (old_first) {
			pair->old = old.next++;
		} else if (old.next == old.end || new.next->address < old.next->address) {
			pair->new = new.next++;
		} else {
			pair->split = skip_prefixes(&old, &new) || skip_prefixes(&new, &old);
			pair->old = old.next++;
			pair->new = new.next++;
		}
	}
}

static bool start_alike(const struct rising_run *a, const struct rising_run *b)
{
	return agree_if_both_say(a->next->section, b->next->section) &&
	       agree_if_both_say(a->next->function, b->next->function);
}

struct pairs align_records(const struct records *old, const struct records *new)
{
	const struct rising_run none = { 0 };
	const struct rising_runs olds = find_runs(old);
	const struct rising_runs news = find_runs(new);
	struct pairs pairs = { 0 };

	/* Names count only while one side has runs to spare, because either may lack them. */
	for (size_t o = 0, n = 0; o < olds.count || n < news.count;) {
		const size_t old_left = olds.count - o;
		const size_t new_left = news.count - n;

		if (old_left == new_left ||
		    (old_left && new_left && start_alike(&olds.items[o], &news.items[n])))
			merge(&pairs, olds.items[o++], news.items[n++]);
		else if (old_left > new_left)
			merge(&pairs, olds.items[o++], none);
		else
			merge(&pairs, none, news.items[n++]);
	}
	free(olds.items);
	free(news.items);
	return pairs;
}
