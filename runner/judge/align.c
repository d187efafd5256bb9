#include "runner/judge/align.h"

enum {
	MOST_EDITS = 512 /* the search takes the square of this in time and memory */
};

static void add_pair(struct alignment *alignment, size_t old, size_t new)
{
	*LIST_ADD(alignment) = (struct index_pair){ old, new };
}

struct indexed_row {
	uint64_t address;
	size_t index;
};

/* One of the two lists of a merge. */
struct side {
	struct addresses rows;
	size_t next;
	size_t resume;		    /* its row of the next pair */
	struct indexed_row *sorted; /* made when it is first searched */
};

static uint64_t address_at(const struct side *side, size_t index)
{
	const char *item = (const char *)side->rows.items + index * side->rows.item_size;

	return *(const uint64_t *)(const void *)(item + side->rows.offset);
}

static int by_address_and_index(const void *left, const void *right)
{
	const struct indexed_row *a = left, *b = right;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	return (a->index > b->index) - (a->index < b->index);
}

/* Where in `sorted` the rows with this address start, leaving out those before `next`. */
static size_t search(struct side *side, uint64_t address)
{
	const struct indexed_row wanted = { address, side->next };
	size_t first = 0;

	if (!side->sorted) {
		side->sorted = xcalloc(side->rows.count, sizeof(*side->sorted));
		for (size_t i = 0; i < side->rows.count; i++)
			side->sorted[i] = (struct indexed_row){ address_at(side, i), i };
		qsort(side->sorted, side->rows.count, sizeof(*side->sorted), by_address_and_index);
	}
	COUNT_LEADING(first, side->rows.count, at,
		      by_address_and_index(&side->sorted[at], &wanted) < 0);
	return first;
}

static size_t rows_left(const struct side *side)
{
	return side->rows.count - side->next;
}

/*
 * Sets `resume` to the next pair, or to the ends. The longer list's spare rows are unpaired
 * whatever is chosen, so the best pair is the one that gives up the fewest of the shorter list's.
 */
static void find_next_pair(struct side *old, struct side *new, rows_fit *fit, const void *context)
{
	struct side *longer = rows_left(old) > rows_left(new) ? old : new;
	struct side *shorter = longer == old ? new : old;
	const size_t last_spare = longer->next + rows_left(longer) - rows_left(shorter);
	size_t least = rows_left(shorter);

	old->resume = old->rows.count;
	new->resume = new->rows.count;
	for (size_t skipped = 0; skipped < least; skipped++) {
		const size_t row = shorter->next + skipped;
		const uint64_t address = address_at(shorter, row);

		for (size_t i = search(longer, address);
		     i < longer->rows.count && longer->sorted[i].address == address &&
		     longer->sorted[i].index < last_spare + least;
		     i++) {
			const size_t other = longer->sorted[i].index;

			if (!(longer == old ? fit(context, other, row) : fit(context, row, other)))
				continue;
			least = other > last_spare + skipped ? other - last_spare : skipped;
			shorter->resume = row;
			longer->resume = other;
			break;
		}
	}
}

struct alignment align_by_address(struct addresses old_rows, struct addresses new_rows,
				  rows_fit *fit, const void *context)
{
	struct side old = { .rows = old_rows }, new = { .rows = new_rows };
	struct alignment alignment = { 0 };

	while (rows_left(&old) || rows_left(&new)) {
		if (rows_left(&old) && rows_left(&new) &&
		    address_at(&old, old.next) == address_at(&new, new.next) &&
		    fit(context, old.next, new.next)) {
			add_pair(&alignment, old.next++, new.next++);
			continue;
		}
		find_next_pair(&old, &new, fit, context);
		while (old.next < old.resume || new.next < new.resume)
			if (new.next == new.resume ||
			    (old.next < old.resume &&
			     address_at(&old, old.next) <= address_at(&new, new.next)))
				add_pair(&alignment, old.next++, UNPAIRED);
			else
				add_pair(&alignment, UNPAIRED, new.next++);
	}
	free(old.sorted);
	free(new.sorted);
	return alignment;
}

/*
 * The text aligner is Ukkonen's search for the edit distance. A diagonal holds the pairs of
 * indexes that have one difference. For each number of edits, the search keeps the path that gets
 * furthest along each diagonal.
 */
struct path {
	struct index_pair start; /* after its last edit */
	size_t length;		 /* of the rows that fit from there */
	size_t before;		 /* the index of the path that it goes on from */
	bool exists;
};

struct text_search {
	struct index_pair counts;
	rows_fit *fit;
	const void *context;
	ARRAY_OF(struct path) paths; /* with N edits there are 2N+1, from index N*N on */
};

static struct index_pair path_end(const struct path *path)
{
	return (struct index_pair){ path->start.old + path->length,
				    path->start.new + path->length };
}

static void try_edit(const struct text_search *search, struct path *best, size_t before,
		     bool takes_old, bool takes_new)
{
	struct index_pair at = path_end(&search->paths.items[before]);

	at.old += takes_old;
	at.new += takes_new;
	if (search->paths.items[before].exists && at.old <= search->counts.old &&
	    at.new <= search->counts.new && (!best->exists || at.old > best->start.old))
		*best = (struct path){ at, .before = before, .exists = true };
}

/* Adds the next path, and returns whether it reaches the end of both lists. */
static bool add_path(struct text_search *search, size_t edits, size_t diagonal)
{
	const size_t same = search->paths.count - 2 * edits; /* this diagonal, an edit earlier */
	struct path path = { .exists = !edits };

	if (diagonal && diagonal < 2 * edits)
		try_edit(search, &path, same, true, true);
	if (diagonal + 1 < 2 * edits)
		try_edit(search, &path, same + 1, true, false);
	if (diagonal > 1)
		try_edit(search, &path, same - 1, false, true);

	struct index_pair at = path.start;

	while (path.exists && at.old < search->counts.old && at.new < search->counts.new &&
	       search->fit(search->context, at.old, at.new))
		at = (struct index_pair){ at.old + 1, at.new + 1 };
	path.length = at.old - path.start.old;
	*LIST_ADD(&search->paths) = path;
	return path.exists && at.old == search->counts.old && at.new == search->counts.new;
}

/* This recurses once for each edit. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void add_pairs_of(struct alignment *alignment, const struct path *paths, size_t index)
{
	const struct path *path = &paths[index];

	if (index) {
		const struct index_pair edit = path_end(&paths[path->before]);

		add_pairs_of(alignment, paths, path->before);
		add_pair(alignment, edit.old < path->start.old ? edit.old : UNPAIRED,
			 edit.new < path->start.new ? edit.new : UNPAIRED);
	}
	for (size_t i = 0; i < path->length; i++)
		add_pair(alignment, path->start.old + i, path->start.new + i);
}

/* Where lists are too unlike to search, the longer one gives up the first rows that do not fit. */
static void pair_in_order(struct alignment *alignment, const struct text_search *search)
{
	for (size_t old = 0, new = 0; old < search->counts.old || new < search->counts.new;) {
		const size_t old_left = search->counts.old - old;
		const size_t new_left = search->counts.new - new;
		const bool fits = old_left && new_left && search->fit(search->context, old, new);

		add_pair(alignment, fits || old_left >= new_left ? old++ : UNPAIRED,
			 fits || new_left >= old_left ? new ++ : UNPAIRED);
	}
}

struct alignment align_by_text(size_t old_count, size_t new_count, rows_fit *fit,
			       const void *context)
{
	struct text_search search = { { old_count, new_count }, fit, .context = context };
	struct alignment alignment = { 0 };
	bool is_found = false;

	for (size_t edits = 0; !is_found && edits <= MOST_EDITS; edits++)
		for (size_t diagonal = 0; !is_found && diagonal <= 2 * edits; diagonal++)
			is_found = add_path(&search, edits, diagonal);
	if (is_found)
		add_pairs_of(&alignment, search.paths.items, search.paths.count - 1);
	else
		pair_in_order(&alignment, &search);
	free(search.paths.items);
	return alignment;
}
