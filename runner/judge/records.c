#include "runner/judge/records.h"

#include "core/base/input.h"
#include "core/base/memory.h"
#include "core/judge/text_format.h"
#include "runner/judge/json_record.h"
#include "runner/os/text.h"

#include <inttypes.h>

void record_keep(struct record *record, struct arena *arena)
{
	struct slice *const texts[] = {
		&record->object,	 &record->section,	  &record->function,
		&record->mnemonic,	 &record->operands,	  &record->target.symbol,
		&record->ref.symbol,	 &record->text_row.text,  &record->bytes,
		&record->words,		 &record->name,		  &record->detail,
		&record->file,		 &record->text_row.title, &record->slot,
		&record->callee,	 &record->string,	  &record->acts_as,
		&record->targets,	 &record->text_row.line,  &record->text_row.other_line,
		&record->text_row.quote, &record->text_row.above
	};

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		*texts[i] = arena_copy(arena, *texts[i]);
}

void record_add_kind(struct buffer *out, const struct record *record)
{
	buffer_printf(out, "%s%s%s", record->conditional ? "conditional " : "",
		      record->indirect ? "indirect " : "",
		      record->is_call_or_jump ? "call or jump" : kind_name(record->kind));
}

void record_add_title(struct buffer *out, const struct record *record, size_t limit)
{
	if (record->function.length)
		text_add_brief(out, record->function, limit);
	else
		buffer_printf(out, "0x%" PRIx64, record->start);
}

void record_add_text(struct buffer *out, const struct record *record, size_t limit)
{
	const size_t start = out->length;

	if (record->text_row.quote.length) {
		text_add_brief(out, record->text_row.quote, limit);
		return;
	}
	if (record->text_row.has_label)
		buffer_printf(out, "%" PRIx64 ": ", record->text_row.label);
	text_add_brief(out,
		       record->text_row.text.length ? record->text_row.text : slice_of("(nothing)"),
		       limit - (out->length - start));
}

void records_add_copy(struct records *records, const struct record *record)
{
	struct record *kept = record->view ? LIST_ADD(&records->of_views) : LIST_ADD(records);

	*kept = *record;
	record_keep(kept, &records->text);
}

void records_free(struct records *records)
{
	free(records->items);
	free(records->relocations.items);
	free(records->of_views.items);
	arena_free(&records->text);
	*records = (struct records){ 0 };
}

/* "*ABS*" alone stands for no symbol, as in a hint to the linker, and objdumps vary in those. */
void records_add_relocations(struct records *records, const struct function *function)
{
	for (size_t i = 0; i < function->relocations.count; i++) {
		const struct row_relocation *found = &function->relocations.items[i];
		const struct slice symbol = function_text(function, found->symbol);

		if (found->addend || (symbol.length && !slice_is(symbol, "*ABS*")))
			*LIST_ADD(&records->relocations) = (struct raw_relocation){
				function->input_line + function->rows[found->row].input_line,
				arena_copy(&records->text, function_text(function, found->type)),
				arena_copy(&records->text, symbol), found->addend
			};
	}
}

size_t records_relocations(const struct records *records, const struct record *record,
			   const struct raw_relocation **first)
{
	const struct raw_relocation *all = records->relocations.items;
	size_t start = 0, end = 0;

	COUNT_LEADING(start, records->relocations.count, at,
		      all[at].input_line < record->input_line);
	COUNT_LEADING(end, records->relocations.count, at,
		      all[at].input_line <= record->input_line);
	*first = start < end ? all + start : NULL;
	return end - start;
}

struct slice keep_lines(struct arena *arena, struct slice text, struct error *error)
{
	struct input input = { .stream = stream_of_slice(&text) };
	struct buffer lines = { 0 };

	for (struct slice line; input_next(&input, &line, error); buffer_add_char(&lines, '\n'))
		buffer_add(&lines, line);

	const struct slice kept = arena_copy(arena, buffer_slice(&lines));

	buffer_free(&lines);
	input_free(&input);
	return kept;
}

bool records_borrow_json(struct records *records, struct slice json, struct error *error)
{
	for (uint64_t line = 1; json.length; line++) {
		if (!json_record_parse(LIST_ADD(records), take_line(&json), &records->text)) {
			records->count--;
			return error_set(error, line,
					 "this is not a record of xanno's JSON format");
		}
	}
	return true;
}

bool records_add_json(struct records *records, struct slice json, struct error *error)
{
	return records_borrow_json(records, keep_lines(&records->text, json, error), error) &&
	       !error_is_set(error);
}

struct text_style style_of_view(const struct view *view)
{
	if (!view)
		return (struct text_style){ 0 };
	return (struct text_style){
		.raw = view->text.raw,
		.full_addresses = view->text.full_addresses,
		.jump_counts = view->text.jump_counts,
		.labels_all = view->text.labels == LABELS_ALL,
		.labels_calls = view->text.labels == LABELS_CALLS,
		.has_profile = view->samples_path != NULL,
		.has_gutter = view->margins.arrows,
		.has_source = view->margins.source,
		.has_positions = view->margins.line_numbers || view->margins.inlines,
		.has_gaps = view->hot,
		.short_names = view->short_names,
	};
}

/* Each function is a title, with a profile its columns' titles, its rows and an empty line. */
static struct text_rows read_rows(struct slice text, const struct text_style *style, bool goes_on)
{
	struct text_rows rows = { 0 };

	for (; text.length; goes_on = false) {
		struct slice title = goes_on ? (struct slice){ 0 } : take_line(&text);
		struct text_row row;
		uint64_t gap = 0;

		if (!title.length && !goes_on)
			continue;
		if (style->has_profile && !goes_on)
			take_line(&text);
		for (struct slice line; (line = take_line(&text)).length;) {
			if (!text_row_parse_view(line, style, &row)) {
				gap += row.gap;
				continue;
			}
			row.gap = gap;
			gap = 0;
			row.line = line;
			row.title = title;
			title.length = 0;
			rows.items =
				array_reserve(rows.items, &rows.capacity, rows.count, sizeof(row));
			rows.items[rows.count++] = row;
		}
		if (title.length)
			*LIST_ADD(&rows) = (struct text_row){ .title = title };
		else if (gap)
			rows.items[rows.count - 1].gap_after = gap;
	}
	return rows;
}

struct text_rows text_rows_parse(struct slice text, struct arena *arena, struct error *error)
{
	return read_rows(keep_lines(arena, text, error), &(struct text_style){ 0 }, false);
}

bool records_start_function(const struct records *records, size_t index)
{
	const struct record *record = &records->items[index];

	return !index || !slice_equal(record->function, record[-1].function) ||
	       record->address <= record[-1].address ||
	       record->address - record->offset != record[-1].address - record[-1].offset;
}

struct text_and_records {
	const struct text_rows *rows;
	const struct records *records;
};

static bool shows_record(const void *context, size_t row_index, size_t index)
{
	const struct text_and_records *lists = context;
	const struct text_row *row = &lists->rows->items[row_index];
	const struct record *record = &lists->records->items[index];
	struct slice words = text_row_instruction(row);

	return (!row->title.length || records_start_function(lists->records, index)) &&
	       ((record->kind == KIND_NOP && slice_starts_with(words, "nop")) ||
		take_words(&words, record->mnemonic));
}

struct alignment text_rows_align(const struct text_rows *rows, const struct records *records)
{
	return align_by_text(rows->count, records->count, shows_record,
			     &(struct text_and_records){ rows, records });
}

static void add_stray_text(struct records *records, const struct text_row *row)
{
	struct slice words = text_row_instruction(row);

	*LIST_ADD(records) = (struct record){ .mnemonic = slice_take_word(&words),
					      .text_row = *row,
					      .fields = FIELD_TEXT };
}

void records_borrow_text(struct records *records, struct slice text, bool goes_on)
{
	const struct text_style style = style_of_view(records->view);
	const struct text_rows rows = read_rows(text, &style, goes_on);
	const struct alignment alignment = text_rows_align(&rows, records);

	for (size_t i = 0; i < records->count; i++)
		records->items[i].fields |= FIELD_TEXT;
	for (size_t i = 0; i < alignment.count; i++) {
		const struct index_pair at = alignment.items[i];

		if (at.new == UNPAIRED)
			add_stray_text(records, &rows.items[at.old]);
		else if (at.old != UNPAIRED)
			records->items[at.new].text_row = rows.items[at.old];
	}
	free(alignment.items);
	free(rows.items);
}

bool records_add_text(struct records *records, struct slice text, struct error *error)
{
	records_borrow_text(records, keep_lines(&records->text, text, error), false);
	return !error_is_set(error);
}
