#include "runner/subject/perf/join.h"

#include "core/base/memory.h"
#include "runner/judge/align.h"
#include "runner/os/text.h"
#include "runner/subject/perf/output.h"

#include <inttypes.h>

enum {
	LONGEST_ROW = 250 /* perf cuts an instruction at 255 bytes */
};

/* A line that perf should print. */
struct expected_line {
	size_t row;
	struct slice text;
	bool is_source;
	bool may_be_nop;
	uint64_t address; /* of a row */
	uint32_t number;  /* of a source line, where that is known */
	const struct printed_line *got;
	const struct printed_line *extra; /* a line above it that is expected nowhere */
};

struct expected_lines {
	struct expected_line *items;
	size_t count;
	size_t capacity;
};

struct joining {
	struct perf_function *function;
	const struct function *listing;
	struct free_text_row *rows;
	struct arena *arena;
};

/* objdump prints the lines that lead up to a row's own, so the last has the row's number. */
static struct expected_lines expect_listing(const struct function *function)
{
	struct expected_lines expected = { 0 };

	for (size_t row = 0; row < function->count; row++) {
		const struct position position = function_position(function, row);

		if (!row_has_words(function, row))
			continue;
		for (struct slice rest = function_text(function, position.source); rest.length;) {
			const struct slice line = slice_trim(take_line(&rest));

			if (line.length)
				*LIST_ADD(&expected) = (struct expected_line){
					row, line, true, .number = rest.length ? 0 : position.line
				};
		}
		*LIST_ADD(&expected) = (struct expected_line){
			row, row_words(function, row), .address = function->rows[row].address,
			.may_be_nop = function->rows[row].kind == KIND_NOP
		};
	}
	return expected;
}

static bool is_same_text(struct slice shown, struct slice want)
{
	return equal_but_for_blanks(shown, want) ||
	       (shown.length >= LONGEST_ROW && take_but_for_blanks(&want, shown));
}

static bool fits(const struct expected_line *want, const struct printed_line *line,
		 enum perf_view view)
{
	const struct text_row shown = text_row_parse(line->text);
	struct slice words = view == VIEW_STDIO ? line->text : text_row_instruction(&shown);
	struct slice wanted = want->text;

	if (want->is_source)
		return is_same_text(line->source, want->text);
	if (view == VIEW_STDIO && (!line->is_row || line->address == want->address))
		return line->is_row;
	return (want->may_be_nop && slice_is(words, "nop")) ||
	       slice_equal(slice_take_word(&words), slice_take_word(&wanted));
}

struct view_lines {
	const struct expected_lines *expected;
	const struct printed_lines *printed;
	enum perf_view view;
};

static bool lines_fit(const void *context, size_t expected, size_t printed)
{
	const struct view_lines *lines = context;

	return fits(&lines->expected->items[expected], &lines->printed->items[printed],
		    lines->view);
}

/* Sets `got` and `extra`. A surplus line after the last that is expected goes to that one. */
static void align(struct expected_lines *expected, const struct printed_lines *lines,
		  enum perf_view view)
{
	const struct alignment alignment =
		align_by_text(expected->count, lines->count, lines_fit,
			      &(struct view_lines){ expected, lines, view });

	for (size_t i = 0; i < expected->count; i++)
		expected->items[i].got = expected->items[i].extra = NULL;
	for (size_t i = 0, next = 0; expected->count && i < alignment.count; i++) {
		const struct index_pair at = alignment.items[i];

		if (at.old == UNPAIRED)
			expected->items[next - (next == expected->count)].extra =
				&lines->items[at.new];
		else if (at.new != UNPAIRED)
			expected->items[at.old].got = &lines->items[at.new];
		next += at.old != UNPAIRED;
	}
	free(alignment.items);
}

/* Of a row's faults, the one that is first in enum fault counts. */
PRINTF_LIKE(6, 7)
static void note_fault(const struct joining *joining, size_t index, enum fault fault,
		       enum perf_view view, const struct printed_line *line, const char *format,
		       ...)
{
	struct free_text_row *row = &joining->rows[index];
	va_list arguments;

	if (row->fault && row->fault <= fault)
		return;
	va_start(arguments, format);

	char *right = xvasprintf(format, arguments);
	char *quote = xasprintf("%.*s (%s)",
				SLICE_ARGS(line ? slice_trim(line->whole) : slice_of("nothing")),
				view_specs[view].options);

	va_end(arguments);
	row->fault = fault;
	row->quote = arena_copy(joining->arena, slice_of(quote));
	row->right = arena_copy(joining->arena, slice_of(right));
	free(quote);
	free(right);
}

/* A line that starts inside the row has none of its samples. */
static void judge_percent(const struct joining *joining, size_t row, bool is_inside,
			  const struct printed_line *line, enum perf_view view)
{
	const uint32_t right = is_inside ? 0 : perf_function_percent(joining->function, row);

	if (!percent_is_right(line->percent, right))
		note_fault(joining, row, FAULT_PERCENT, view, line,
			   "%" PRIu32 ".%02" PRIu32 " percent", right / 100, right % 100);
}

static void judge_source(const struct joining *joining, const struct expected_line *want,
			 enum perf_view view)
{
	const struct printed_line *line = want->got;

	if (!line || !fits(want, line, view))
		note_fault(joining, want->row, line ? FAULT_WRONG_SOURCE : FAULT_LOST_SOURCE, view,
			   line, "%.*s", SLICE_ARGS(want->text));
	else if (want->number && line->has_number && line->number != want->number)
		note_fault(joining, want->row, FAULT_LINE_NUMBER, view, line, "%" PRIu32 " %.*s",
			   want->number, SLICE_ARGS(want->text));
}

/* --stdio shows objdump's words as they are, in each row that --stdio2 shows. */
static void judge_stdio_row(const struct joining *joining, const struct expected_line *want)
{
	const struct row *raw = &joining->listing->rows[want->row];
	const uint64_t address = raw->address;
	const struct printed_line *line = want->got;
	struct text_row *shown = &joining->rows[want->row].text_row;
	struct slice words = line ? line->text : (struct slice){ 0 }, rest = words;

	/* On powerpc, perf asks objdump for the bytes too. */
	if (!is_same_text(words, want->text) &&
	    take_but_for_blanks(&rest, function_text(joining->listing, raw->bytes)))
		words = rest;
	if (line && line->address != address)
		note_fault(joining, want->row, FAULT_ROW_ADDRESS, VIEW_STDIO, line,
			   "%" PRIx64 ": %.*s", address, SLICE_ARGS(want->text));
	else if (line ? !is_same_text(words, want->text) : shown->text.length > 0)
		note_fault(joining, want->row, FAULT_ROW_WORDS, VIEW_STDIO, line,
			   "%" PRIx64 ": %.*s", address, SLICE_ARGS(want->text));
	if (line)
		shown->other_line = line->whole;
}

static struct text_row text_row_of(const struct printed_line *line)
{
	struct text_row shown = text_row_parse(line->text);

	shown.line = line->whole;
	shown.is_cut = text_row_instruction(&shown).length >= LONGEST_ROW;
	return shown;
}

/* Returns whether any row was shown. */
static bool join_view(const struct joining *joining, struct expected_lines *expected,
		      const struct printed_lines *lines, enum perf_view view)
{
	bool has_row = false;

	align(expected, lines, view);
	for (const struct expected_line *want = expected->items;
	     want < expected->items + expected->count; want++) {
		if (want->extra)
			note_fault(joining, want->row, FAULT_WRONG_SOURCE, view, want->extra,
				   NO_SUCH_LINE);
		if (want->is_source)
			judge_source(joining, want, view);
		else if (view == VIEW_STDIO)
			judge_stdio_row(joining, want);
		else if (want->got)
			joining->rows[want->row].text_row = text_row_of(want->got);
		if (!want->is_source && want->got) {
			judge_percent(joining, want->row, false, want->got, view);
			has_row = true;
		}
	}
	return has_row;
}

/* LLVM shows "lock" and "incl (%rax)" as two rows, where the listing may have one. */
static void add_part(struct text_row *row, const struct text_row *part, struct arena *arena)
{
	const struct slice words = text_row_instruction(part);
	char *text =
		xasprintf("%.*s%.*s %.*s", (int)(words.text - part->text.text), part->text.text,
			  SLICE_ARGS(text_row_instruction(row)), SLICE_ARGS(words));

	row->text = arena_copy(arena, slice_of(text));
	row->arrow = part->arrow;
	free(text);
}

/* capstone shows them as one row, where the listing may have two. */
static void share_with_prefixes(const struct joining *joining)
{
	for (size_t row = 1; row < joining->listing->count; row++) {
		struct text_row *prefix = &joining->rows[row - 1].text_row;
		struct text_row *shown = &joining->rows[row].text_row;

		if (!shown->text.length && row_is_prefix(joining->listing, row - 1)) {
			*shown = *prefix;
			shown->has_label = false;
			prefix->is_joined = true;
		}
	}
}

/* Takes a line of --stdio, whose address tells its row, and the same line of --stdio2, if any. */
static void join_by_address(const struct joining *joining, const struct printed_line *plain,
			    const struct printed_line *stdio2)
{
	const size_t index = function_row_at(joining->listing, plain->address);
	const struct row *raw = &joining->listing->rows[index];
	const bool is_inside = plain->address != raw->address;
	struct text_row *row = &joining->rows[index].text_row;

	/* The listing leaves out runs of zeros, and another reading of data is as good. */
	if (!row_covers(raw, plain->address) || !kind_is_code(raw->kind))
		return;
	judge_percent(joining, index, is_inside, plain, VIEW_STDIO);
	if (!stdio2)
		return;

	const struct text_row shown = text_row_of(stdio2);

	judge_percent(joining, index, is_inside, stdio2, VIEW_STDIO2);
	if (!is_inside) {
		*row = shown;
		row->other_line = plain->whole;
	} else if (row->text.length) {
		add_part(row, &shown, joining->arena);
	} else {
		note_fault(joining, index, FAULT_ROW_ADDRESS, VIEW_STDIO, plain, "%" PRIx64 ":",
			   raw->address);
		*row = shown;
	}
}

/* perf's own disassembler cuts and spells the rows, so only --stdio tells which there are. */
static bool join_own_rows(const struct joining *joining, const struct printed_lines *lines)
{
	const struct printed_lines *plain = &lines[VIEW_STDIO];
	struct perf_function *function = joining->function;
	struct expected_lines expected = { 0 };

	for (size_t i = 0; i < plain->count; i++)
		*LIST_ADD(&expected) = (struct expected_line){ .text = plain->items[i].text,
							       .is_source = !plain->items[i].is_row,
							       .may_be_nop = true };
	align(&expected, &lines[VIEW_STDIO2], VIEW_STDIO2);
	for (size_t i = 0; i < plain->count; i++) {
		const struct printed_line *stdio2 = expected.items[i].got;

		if (!plain->items[i].is_row)
			continue;
		join_by_address(joining, &plain->items[i], stdio2);
		if (stdio2)
			*LIST_ADD(&function->library_rows) = stdio2->whole;
	}
	share_with_prefixes(joining);
	free(expected.items);
	return function->library_rows.count > 0;
}

static bool join_objdumps_rows(const struct joining *joining, const struct printed_lines *lines)
{
	struct expected_lines expected = expect_listing(joining->listing);
	const bool has_rows = join_view(joining, &expected, &lines[VIEW_STDIO2], VIEW_STDIO2) &&
			      join_view(joining, &expected, &lines[VIEW_STDIO], VIEW_STDIO);

	free(expected.items);
	return has_rows;
}

static void keep_lines_above(const struct joining *joining)
{
	const struct perf_function *function = joining->function;
	const char *next[MAIN_VIEWS] = { 0 };
	struct buffer above = { 0 };

	for (size_t row = 0; row < joining->listing->count; row++, above.length = 0) {
		struct text_row *shown = &joining->rows[row].text_row;

		for (enum perf_view view = 0; view < MAIN_VIEWS; view++) {
			const struct slice line =
				view == VIEW_STDIO ? shown->other_line : shown->line;

			if (line.length && !next[view]) {
				buffer_add(&above, function->headings[view]);
				next[view] = function->printed[view].text;
			}
			if (line.length && line.text >= next[view]) {
				buffer_add(&above, slice_between(next[view], line.text));
				next[view] = slice_end(line) +
					     (slice_end(line) < slice_end(function->printed[view]));
			}
		}
		shown->above = arena_copy(joining->arena, buffer_slice(&above));
	}
	buffer_free(&above);
}

bool join_rows(struct perf_function *function, struct arena *arena)
{
	const struct joining joining = { function, &function->annotation.function,
					 function->annotation.rows, arena };
	struct printed_lines lines[MAIN_VIEWS];

	for (enum perf_view view = 0; view < MAIN_VIEWS; view++)
		lines[view] = output_lines(function->printed[view], view);

	const bool has_rows = function->annotation.input.is_bytes_only ?
				      join_own_rows(&joining, lines) :
				      join_objdumps_rows(&joining, lines);

	keep_lines_above(&joining);
	for (enum perf_view view = 0; view < MAIN_VIEWS; view++)
		free(lines[view].items);
	return has_rows;
}
