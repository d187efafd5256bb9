#include "runner/compare/changes.h"

#include "core/base/clean.h"
#include "core/base/memory.h"
#include "core/render/cells.h"
#include "runner/os/text.h"

#include <search.h>

enum {
	QUOTE_LIMIT = 56, /* in bytes */
	QUOTE_LEAD = 20,  /* what a cut quote keeps before the difference */
};

static int by_section(const struct change *a, const struct change *b)
{
	return a->cause != b->cause ? (int)a->cause - (int)b->cause : (int)a->trend - (int)b->trend;
}

static int by_identity(const void *left, const void *right)
{
	const struct change_group *a = left, *b = right;
	int order = by_section(&a->change, &b->change);

	order = order ? order : strcmp(a->change.what, b->change.what);
	return order ? order : strcmp(a->backtrace, b->backtrace);
}

static int by_importance(const void *left, const void *right)
{
	const struct change_group *a = *(struct change_group *const *)left;
	const struct change_group *b = *(struct change_group *const *)right;

	if (by_section(&a->change, &b->change))
		return by_section(&a->change, &b->change);
	if (a->is_other_dialect != b->is_other_dialect)
		return a->is_other_dialect ? 1 : -1;
	if (a->change.is_minor != b->change.is_minor)
		return a->change.is_minor ? 1 : -1;
	if (a->rows != b->rows)
		return a->rows < b->rows ? 1 : -1;
	return by_identity(a, b);
}

static struct change_group *add_to_group(struct changes *changes, const struct change *change,
					 struct slice backtrace, const char *case_name)
{
	const struct change_group key = { *change, .backtrace = xslicedup(backtrace) };
	struct change_group *const *found = tfind(&key, &changes->index, by_identity);
	const size_t size = strlen(change->what) + 1;
	struct change_group *group = found ? *found : xcalloc(1, sizeof(*group) + size);

	if (found) {
		free(key.backtrace);
	} else {
		*group = key;
		group->change.what = memcpy(group + 1, change->what, size);
		must(tsearch(group, &changes->index, by_identity));
		*LIST_ADD(changes) = group; /* NOLINT(bugprone-sizeof-expression): of pointers */
	}
	group->rows++;
	changes->by_cause[change->cause]++;
	changes->by_trend[change->trend]++;
	changes->in_layout += change->cause == CAUSE_LAYOUT && change->trend == TREND_UNKNOWN;
	if (case_name)
		strvec_add_once(&group->cases, case_name);
	return group;
}

struct change_group *changes_add(struct changes *changes, const struct change *change,
				 const char *case_name)
{
	return add_to_group(changes, change, (struct slice){ 0 }, case_name);
}

static void add_cut(struct buffer *out, struct slice text, size_t from)
{
	text = slice_skip(text, slice_cut(text, from).length);
	buffer_printf(out, "%s%.*s%s", from ? "..." : "", SLICE_ARGS(slice_cut(text, QUOTE_LIMIT)),
		      text.length > QUOTE_LIMIT ? "..." : "");
}

/* Adds "'old' is now 'new'", cut down to where long texts differ. */
static void add_quotes(struct buffer *out, struct slice old, struct slice new)
{
	const bool differ = !slice_equal(old, new);
	size_t same = 0;

	while (differ && same < old.length && same < new.length &&
	       (old.text[same] == new.text[same]))
		same++;

	const size_t from = same > QUOTE_LIMIT - QUOTE_LEAD / 2 ? same - QUOTE_LEAD : 0;

	buffer_add_char(out, '\'');
	add_cut(out, old, from);
	if (differ) {
		buffer_add_string(out, "' is now '");
		add_cut(out, new, from);
	}
	buffer_add_char(out, '\'');
}

static void add_position(struct buffer *out, const struct record *record, struct slice function)
{
	cell_add_place(out,
		       &(struct place){ true, record->address, function, (int64_t)record->offset });
}

static void add_row(struct buffer *out, const struct record *record, enum quote quote, bool as_text)
{
	if (quote == QUOTE_FUNCTION) {
		add_position(out, record, record->function);
	} else if (quote == QUOTE_TEXT && record->text_row.quote.length) {
		text_add_brief(out, record->text_row.quote, SIZE_MAX);
	} else if (quote == QUOTE_SPACING) {
		buffer_add(out, record->text_row.text);
	} else if (quote == QUOTE_LINE) {
		buffer_add(out, record->text_row.line);
	} else if (as_text || (record->fault == FAULT_STRAY_ROW && record->text_row.text.length) ||
		   (quote == QUOTE_TEXT && record->text_row.text.length)) {
		text_add_brief(out, record->text_row.text, SIZE_MAX);
	} else {
		text_add_brief(out, record->mnemonic, SIZE_MAX);
		buffer_add_string(out, out->length && record->operands.length ? " " : "");
		text_add_brief(out, record->operands, SIZE_MAX);
	}
}

/* Such a record has objdump's words, which are not the subject's. */
static void add_failures(struct buffer *out, const struct record *old, const struct record *new)
{
	if (fault_is_of_function(old->fault) && old != new)
		buffer_printf(out, "the old one %.*s%s", SLICE_ARGS(old->detail),
			      fault_is_of_function(new->fault) ? "; " : "");
	if (fault_is_of_function(new->fault))
		buffer_printf(out, "%s%.*s", old != new ? "the new one " : "",
			      SLICE_ARGS(new->detail));
}

void example_add(struct buffer *out, const char *case_name, const struct record *first,
		 const struct record *second, enum quote quote)
{
	struct buffer old = { 0 }, new = { 0 }, position = { 0 };

	/* What is left of a split row would read as a lost prefix, so quote the whole one. */
	if (quote == QUOTE_WHOLE)
		first = second = first->address < second->address ? first : second;

	const bool text_tells = first->text_row.text.length && second->text_row.text.length &&
				!equal_but_for_blanks(first->text_row.text, second->text_row.text);

	if (case_name)
		buffer_printf(out, "%s ", case_name);
	add_position(&position, first,
		     quote == QUOTE_FUNCTION ? (struct slice){ 0 } : first->function);
	add_cut(out, buffer_slice(&position), 0);
	buffer_add_string(out, ": ");
	add_row(&old, first, quote, text_tells);
	add_row(&new, second, quote, text_tells);
	if (fault_is_of_function(first->fault) || fault_is_of_function(second->fault))
		add_failures(out, first, second);
	else
		add_quotes(out, buffer_slice(&old), buffer_slice(&new));
	buffer_free(&old);
	buffer_free(&new);
	buffer_free(&position);
}

static void changed_row_free(struct changed_row *row)
{
	free(row->before);
	free(row->after);
	free(row->mnemonic);
}

/* Whether to keep the row. In a full group, a repeated mnemonic gives way to a new one. */
static bool make_room(struct change_group *group, const struct changed_row *row, size_t limit)
{
	struct changed_row *const kept = group->kept.items;
	bool is_new_mnemonic = true;
	size_t repeat = 0;

	for (size_t i = 0; i < group->kept.count; i++) {
		if (equal_but_for_blanks(slice_of(kept[i].before), slice_of(row->before)) &&
		    equal_but_for_blanks(slice_of(kept[i].after), slice_of(row->after)))
			return false;
		is_new_mnemonic &= strcmp(kept[i].mnemonic, row->mnemonic) != 0;
	}
	if (group->kept.count < limit)
		return true;
	for (size_t i = 0; is_new_mnemonic && i < limit; i++)
		for (size_t j = 0; j < i; j++)
			repeat = strcmp(kept[i].mnemonic, kept[j].mnemonic) == 0 ? i : repeat;
	if (!repeat)
		return false;
	changed_row_free(&kept[repeat]);
	memmove(kept + repeat, kept + repeat + 1, (--group->kept.count - repeat) * sizeof(*kept));
	return true;
}

/* Takes over the row. */
static void keep_row(struct change_group *group, struct changed_row row, size_t limit)
{
	if (limit == SIZE_MAX || make_room(group, &row, limit))
		*LIST_ADD(&group->kept) = row;
	else
		changed_row_free(&row);
}

static char *printed_row(const struct record *record, enum quote quote)
{
	struct buffer text = { 0 };

	if (record && record->text_row.line.length && quote != QUOTE_FUNCTION)
		add_row(&text, record, QUOTE_LINE, true);
	else if (record && (record->fields == FIELDS_OF_JSON || quote == QUOTE_FUNCTION))
		add_row(&text, record, quote, false);

	return xbuffer_detach(&text);
}

void changes_add_pair(struct changes *changes, const struct change *change, const char *case_name,
		      const struct record *old, const struct record *new, enum quote quote)
{
	if (!old && !new)
		return;

	const struct record *first = old ? old : new, *second = new ? new : old;
	const struct record *blamed = change->trend == TREND_FIXED ? first : second;
	const bool is_failure = change->cause == CAUSE_FAILURE && blamed->fields & FIELD_FREE_TEXT;
	struct change_group *group =
		add_to_group(changes, change,
			     is_failure ? blamed->text_row.quote : (struct slice){ 0 }, case_name);
	char *mnemonic = xslicedup(second->mnemonic);

	group->counts_functions = is_failure || fault_is_of_column(blamed->fault);
	if (*mnemonic && change->cause != CAUSE_FAILURE)
		strvec_add_once(&group->mnemonics, mnemonic);
	if (!group->example.length || (group->is_other_dialect && !second->is_other_dialect)) {
		group->example.length = 0;
		group->is_other_dialect = second->is_other_dialect;
		group->view = second->view;
		example_add(&group->example, case_name, first, second, quote);
		group->line = second->input_line;
	}
	if (changes->examples)
		keep_row(group,
			 (struct changed_row){ printed_row(old, quote), printed_row(new, quote),
					       xstrdup(mnemonic), first->input_line },
			 changes->examples);
	free(mnemonic);
}

static void add_lines(struct changes *changes, const char *what, const char *case_name,
		      struct slice old, struct slice new, uint64_t line)
{
	const struct change change = { CAUSE_LAYOUT, TREND_UNKNOWN, what, false };
	struct change_group *group = changes_add(changes, &change, case_name);
	struct buffer quotes = { 0 };

	if (changes->examples)
		keep_row(group,
			 (struct changed_row){ xslicedup(old), xslicedup(new), xstrdup(""), line },
			 changes->examples);
	if (group->example.length)
		return;
	if (case_name)
		buffer_printf(&group->example, "%s: ", case_name);
	add_quotes(&quotes, old, new);
	clean_add_name(&group->example, buffer_slice(&quotes));
	buffer_free(&quotes);
}

struct lines {
	struct slice *items;
	size_t count;
	size_t capacity;
};

static bool are_same_line(const void *context, size_t old, size_t new)
{
	const struct lines *texts = context;

	return slice_equal(texts[0].items[old], texts[1].items[new]);
}

void changes_add_texts(struct changes *changes, const char *what, const char *case_name,
		       struct slice old, struct slice new)
{
	const struct slice none = { 0 };
	struct lines texts[2] = { { 0 } };
	bool is_noted = slice_equal(old, new);

	while (old.length)
		*LIST_ADD(&texts[0]) = take_line(&old);
	while (new.length)
		*LIST_ADD(&texts[1]) = take_line(&new);

	const struct alignment alignment =
		align_by_text(texts[0].count, texts[1].count, are_same_line, texts);

	for (size_t i = 0, line = 1; i < alignment.count; i++) {
		const struct index_pair at = alignment.items[i];

		if (at.old == UNPAIRED || at.new == UNPAIRED ||
		    !are_same_line(texts, at.old, at.new)) {
			add_lines(changes, what, case_name,
				  at.old == UNPAIRED ? none : texts[0].items[at.old],
				  at.new == UNPAIRED ? none : texts[1].items[at.new], line);
			is_noted = true;
		}
		line += at.old != UNPAIRED;
	}
	if (!is_noted)
		add_lines(changes, "the last newline", case_name, none, none, texts[0].count + 1);
	free(alignment.items);
	free(texts[0].items);
	free(texts[1].items);
}

static void free_group(void *item)
{
	struct change_group *group = item;

	for (size_t i = 0; i < group->kept.count; i++)
		changed_row_free(&group->kept.items[i]);
	free(group->kept.items);
	free(group->backtrace);
	strvec_free(&group->cases);
	strvec_free(&group->mnemonics);
	buffer_free(&group->example);
	free(group);
}

void changes_free(struct changes *changes)
{
	tdestroy(changes->index, free_group);
	free(changes->items);
	strvec_free(&changes->moved);
	strvec_free(&changes->skipped);
	*changes = (struct changes){ 0 };
}

uint64_t changes_of_meaning(const struct changes *changes)
{
	return changes->by_cause[CAUSE_CODE] + changes->by_cause[CAUSE_KIND] +
	       changes->by_cause[CAUSE_TARGET];
}

void changes_sort(struct changes *changes)
{
	if (changes->count)
		qsort(changes->items, changes->count, sizeof(struct change_group *), by_importance);
}
