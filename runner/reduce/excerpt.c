#include "runner/reduce/excerpt.h"

#include "arch/registry.h"
#include "core/base/clean.h"
#include "core/base/memory.h"
#include "core/read/dialect/dialect.h"
#include "runner/os/progress.h"
#include "runner/os/text.h"

/* The last line of each rank so far, as a piece's `parent`. */
struct ancestry {
	size_t file, section, heading, row;
};

static void parse(struct dialects *dialects, struct line *line, struct slice text,
		  const struct arch *arch, struct buffer *cleaned)
{
	if (!clean_is_plain(text)) {
		cleaned->length = 0;
		clean_add(cleaned, text);
		text = buffer_slice(cleaned);
	}
	dialects_read(dialects, line, text, arch, &(struct error){ 0 });
}

/* Returns the line's parent. `self` is what the lines under this one will have as their parent. */
static size_t descend(struct ancestry *last, enum line_type type, size_t self)
{
	const struct ancestry before = *last;

	switch (type) {
	case LINE_FILE:
		*last = (struct ancestry){ self, self, self, self };
		return 0;
	case LINE_SECTION:
		last->section = last->heading = last->row = self;
		return before.file;
	case LINE_HEADING:
	case LINE_BARE_HEADING:
	case LINE_TITLE:
		last->heading = last->row = self;
		return before.section;
	case LINE_ROW:
		last->row = self;
		return before.heading;
	case LINE_RELOCATION:
		return before.row;
	default:
		return before.heading;
	}
}

void excerpt_open(struct excerpt *excerpt, struct slice text, const struct arch *arch)
{
	struct machine machine = { .arch = arch };
	struct ancestry last = { 0 };
	struct buffer cleaned = { 0 };
	struct dialects dialects = { 0 };
	bool is_mixed = false;

	*excerpt = (struct excerpt){ .arch = arch };
	for (uint64_t number = 1; text.length; number++) {
		const struct slice whole = take_raw_line(&text);
		const size_t count = excerpt->pieces.count;
		struct line line = { 0 };

		parse(&dialects, &line, without_line_end(whole), machine.arch, &cleaned);
		if (line.type == LINE_FILE && !arch &&
		    (machine = arch_machine_of_format(arch_registry, (struct machine){ 0 },
						      line.format))
			    .arch) {
			is_mixed |= excerpt->arch && excerpt->arch != machine.arch;
			excerpt->arch = is_mixed ? NULL : machine.arch;
		}
		if (line.type == LINE_ROW && !line.text.length && !line.is_dump && count &&
		    excerpt->pieces.items[count - 1].is_row)
			excerpt->pieces.items[count - 1].text.length += whole.length;
		else
			*LIST_ADD(&excerpt->pieces) = (struct piece){
				.text = whole,
				.line = number,
				.parent = descend(&last, line.type, count + 1),
				.is_row = line.type == LINE_ROW,
			};
	}
	buffer_free(&cleaned);
	dialects_free(&dialects);
	excerpt->kept = xcalloc(excerpt->pieces.count, sizeof(*excerpt->kept));
	for (; excerpt->kept_count < excerpt->pieces.count; excerpt->kept_count++)
		excerpt->kept[excerpt->kept_count] = excerpt->kept_count;
}

void excerpt_free(struct excerpt *excerpt)
{
	free(excerpt->pieces.items);
	free(excerpt->kept);
}

/* Writes a piece after the ancestors that it needs. Those before `*next` are written already. */
static void write_piece(const struct excerpt *excerpt, size_t index, size_t *next,
			struct buffer *out)
{
	while (*next <= index) {
		size_t oldest = index;

		while (excerpt->pieces.items[oldest].parent > *next)
			oldest = excerpt->pieces.items[oldest].parent - 1;
		buffer_add(out, excerpt->pieces.items[oldest].text);
		*next = oldest + 1;
	}
}

/* Writes the kept pieces but those from `first` to `end`. Returns whether a row is among them. */
static bool write_without(const struct excerpt *excerpt, size_t first, size_t end,
			  struct buffer *out)
{
	bool has_row = false;
	size_t next = 0;

	out->length = 0;
	for (size_t i = 0; i < excerpt->kept_count; i++) {
		if (i >= first && i < end)
			continue;
		write_piece(excerpt, excerpt->kept[i], &next, out);
		has_row |= excerpt->pieces.items[excerpt->kept[i]].is_row;
	}
	return has_row;
}

void excerpt_write(const struct excerpt *excerpt, struct buffer *out)
{
	write_without(excerpt, 0, 0, out);
}

struct shrinking {
	struct excerpt *excerpt;
	excerpt_test *test;
	void *context;
	bool needs_row;
	struct buffer text;
	struct progress progress;
	size_t tries;
};

static bool try_without(struct shrinking *shrinking, size_t first, size_t end)
{
	struct excerpt *excerpt = shrinking->excerpt;

	progress_show(&shrinking->progress, shrinking->tries++);
	if (!write_without(excerpt, first, end, &shrinking->text) && shrinking->needs_row)
		return false;
	if (!shrinking->text.length ||
	    !shrinking->test(shrinking->context, buffer_slice(&shrinking->text)))
		return false;
	memmove(excerpt->kept + first, excerpt->kept + end,
		(excerpt->kept_count - end) * sizeof(*excerpt->kept));
	excerpt->kept_count -= end - first;
	return true;
}

/* Returns whether any run of `size` pieces could go. */
static bool try_runs(struct shrinking *shrinking, size_t size)
{
	const struct excerpt *excerpt = shrinking->excerpt;
	const size_t before = excerpt->kept_count;

	/* From the end, so that of many like rows the first is the one that stays. */
	for (size_t end = before; end;) {
		const size_t first = end > size ? end - size : 0;

		try_without(shrinking, first, end);
		end = first;
	}
	return excerpt->kept_count < before;
}

/* Most faults lie in one function, and trying that alone saves the slowest tries. */
static void try_around(struct shrinking *shrinking, uint64_t line)
{
	struct excerpt *excerpt = shrinking->excerpt;
	const struct piece *pieces = excerpt->pieces.items;
	size_t at = 0;

	while (at + 1 < excerpt->pieces.count && pieces[at + 1].line <= line)
		at++;

	const size_t parent = pieces[at].parent;
	struct excerpt part = *excerpt;
	size_t end = at + 1;

	while (end < excerpt->pieces.count && (!pieces[end].is_row || pieces[end].parent == parent))
		end++;
	part.kept += parent;
	part.kept_count = end - parent;
	excerpt_write(&part, &shrinking->text);
	if (shrinking->test(shrinking->context, buffer_slice(&shrinking->text))) {
		memmove(excerpt->kept, part.kept, part.kept_count * sizeof(*part.kept));
		excerpt->kept_count = part.kept_count;
	}
}

void excerpt_shrink(struct excerpt *excerpt, uint64_t hint, excerpt_test *test, void *context)
{
	struct shrinking shrinking = { .excerpt = excerpt,
				       .test = test,
				       .context = context,
				       .progress = progress_start("reducing, try", 0) };

	shrinking.needs_row = write_without(excerpt, 0, 0, &shrinking.text);
	if (hint)
		try_around(&shrinking, hint);
	for (size_t size = (excerpt->kept_count + 1) / 2; size > 1;) {
		try_runs(&shrinking, size);
		size = ((size < excerpt->kept_count ? size : excerpt->kept_count) + 1) / 2;
	}
	while (try_runs(&shrinking, 1))
		;
	progress_end(&shrinking.progress);
	buffer_free(&shrinking.text);
}
