#include "runner/compare/two_builds.h"

#include "core/base/memory.h"
#include "runner/compare/normalize.h"
#include "runner/os/stdin.h"
#include "runner/os/text.h"
#include "runner/report/unified.h"
#include "runner/view/catalog_index.h"

struct side {
	const char *path;
	const struct arch *arch;
	struct normalized normalized;
	size_t *labels; /* for each row, its label's number; NULL while labels are all alike */
	size_t next;	/* the first line that has not been numbered */
};

static void read_side(struct side *side, struct listing_request request, const char *name)
{
	struct catalog catalog = { .name = path_label(request.path) };

	catalog_add(&catalog, &request);

	const struct entries found = catalog_find(&catalog, name);

	if (!found.count)
		give_up();
	if (found.count > 1)
		die("%s: %zu functions are named '%s'; give its parameters or version, or compare the object files",
		    catalog.name, found.count, name);

	const struct entry *entry = found.items[0];

	*side = (struct side){ catalog.name, .arch = entry->function->machine.arch };
	normalize_function(&side->normalized, entry->function,
			   listing_file_image(entry->file->listing));
	free(found.items);
	catalog_free(&catalog);
}

static void add_label(struct buffer *out, const struct side *side, size_t row)
{
	buffer_add_char(out, 'L');
	if (side->labels)
		buffer_add_decimal(out, side->labels[row], 0);
}

static void add_lines(struct buffer *out, const struct side *side)
{
	for (size_t i = 0; i < side->normalized.lines.count; i++) {
		const struct normalized_line *line = &side->normalized.lines.items[i];
		const size_t *target = line->targets.items;

		if (!line->text)
			add_label(out, side, line->row);
		buffer_add_char(out, line->text ? '\t' : ':');
		for (const char *at = line->text; at && *at; at++)
			if (*at == LABEL_MARK)
				add_label(out, side, *target++);
			else
				buffer_add_char(out, *at);
		buffer_add_char(out, '\n');
	}
}

static void diff_builds(struct buffer *out, const struct side *old, const struct side *new)
{
	struct buffer old_text = { 0 }, new_text = { 0 };

	add_lines(&old_text, old);
	add_lines(&new_text, new);
	out->length = 0;
	unified_diff(out, old->path, buffer_slice(&old_text), new->path, buffer_slice(&new_text));
	buffer_free(&old_text);
	buffer_free(&new_text);
}

/* Moves past a line, and returns whether it is a label, which then gets the number. */
static bool number_line(struct side *side, size_t number)
{
	const struct normalized_line *line = &side->normalized.lines.items[side->next++];

	if (!line->text)
		side->labels[line->row] = number;
	return !line->text;
}

/* Labels that the diff pairs get one number, so that only a jump to another place is a change. */
static void number_labels(struct side *old, struct side *new, struct slice diff)
{
	size_t number = 1;
	bool in_hunks = false;

	old->labels = xcalloc(old->normalized.row_count, sizeof(size_t));
	new->labels = xcalloc(new->normalized.row_count, sizeof(size_t));
	for (bool is_last = false; !is_last;) {
		is_last = !diff.length;

		struct slice line = take_line(&diff);
		uint64_t shared_until = is_last ? old->normalized.lines.count + 1 : 0;

		if (slice_take(&line, "@@ -"))
			in_hunks = slice_take_decimal(&line, &shared_until);
		else if (in_hunks && slice_starts_with(line, " "))
			shared_until = old->next + 2;
		else if (in_hunks && line.length)
			number += number_line(line.text[0] == '-' ? old : new, number);
		while (old->next + 1 < shared_until) {
			number_line(old, number);
			number += number_line(new, number);
		}
	}
}

struct builds_comparison compare_builds(struct listing_request old_request,
					struct listing_request new_request, const char *name)
{
	struct builds_comparison comparison = { 0 };
	struct side old, new;

	read_side(&old, old_request, name);
	read_side(&new, new_request, name);
	if (old.arch != new.arch)
		die("%s and %s are of different architectures", old.path, new.path);
	diff_builds(&comparison.diff, &old, &new);
	number_labels(&old, &new, buffer_slice(&comparison.diff));
	diff_builds(&comparison.diff, &old, &new);
	comparison.row_count = new.normalized.row_count;
	comparison.nameless_count = new.normalized.nameless_count;
	comparison.unread_count = old.normalized.unread_count > new.normalized.unread_count ?
					  old.normalized.unread_count :
					  new.normalized.unread_count;
	normalized_free(&old.normalized);
	normalized_free(&new.normalized);
	free(old.labels);
	free(new.labels);
	return comparison;
}
