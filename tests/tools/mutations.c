#include "tests/tools/mutations.h"

#include "core/base/memory.h"

#include <inttypes.h>

static bool replace(struct edit *edit, struct slice part, const char *text)
{
	edit->part = part;
	buffer_add_string(&edit->text, text);
	return part.text != NULL;
}

static struct slice find_part(struct slice text, const char *part)
{
	return (struct slice){ slice_find(text, part), strlen(part) };
}

/* What follows `before` in the text, or an empty slice. */
static struct slice after(struct slice text, const char *before)
{
	const char *found = slice_find(text, before);

	return found ? slice_between(found + strlen(before), slice_end(text)) : (struct slice){ 0 };
}

/* Adds to the number that the text starts with. */
static bool add_to(struct edit *edit, struct slice text, bool is_hex, uint64_t more)
{
	struct slice rest = text;
	uint64_t number = 0;

	if (!(is_hex ? slice_take_hex : slice_take_decimal)(&rest, &number))
		return false;
	edit->part = slice_between(text.text, rest.text);
	buffer_printf(&edit->text, is_hex ? "%" PRIx64 : "%" PRIu64, number + more);
	return true;
}

static bool rename_at(struct edit *edit, struct slice text)
{
	return text.length && replace(edit, slice_head(text, 0), "x");
}

static const struct place *place_of(const struct site *site)
{
	return record_place(site->record);
}

static bool drop_last_row(const struct site *site, struct edit *edit)
{
	return site->is_last && replace(edit, site->line, "");
}

static bool drop_inner_row(const struct site *site, struct edit *edit)
{
	return !site->is_last && replace(edit, site->line, "");
}

static bool repeat_row(const struct site *site, struct edit *edit)
{
	buffer_add(&edit->text, site->line);
	return replace(edit, slice_head(site->line, 0), "");
}

/* Rows that differ only in the profile's columns are the same to the judge. */
static bool swap_rows(const struct site *site, struct edit *edit)
{
	const struct record *record = site->record;

	if (site->is_last ||
	    (record->text_row.text.length &&
	     slice_equal(record->text_row.text, record[1].text_row.text)) ||
	    slice_end(site->line) != site->next_line.text)
		return false;
	buffer_add(&edit->text, site->next_line);
	buffer_add(&edit->text, site->line);
	return replace(edit, slice_between(site->line.text, slice_end(site->next_line)), "");
}

/* The word that ends last before `end`, in the row's line. */
static struct slice word_before(const struct site *site, const char *end)
{
	struct slice text = slice_trim_end(slice_between(site->line.text, end));
	const char *blank = slice_find_last(text, ' ');

	return blank ? slice_between(blank + 1, slice_end(text)) : text;
}

static struct slice label_of(const struct site *site)
{
	const char *colon = slice_find(site->line, ":");

	return site->record->text_row.has_label ? word_before(site, colon + 1) :
						  (struct slice){ 0 };
}

static bool move_label(const struct site *site, struct edit *edit)
{
	return add_to(edit, label_of(site), true, 1);
}

static bool drop_label(const struct site *site, struct edit *edit)
{
	return replace(edit, label_of(site), "");
}

static bool invent_label(const struct site *site, struct edit *edit)
{
	buffer_printf(&edit->text, "%" PRIx64 ": ", site->record->offset);
	return !site->record->text_row.has_label &&
	       replace(edit, slice_head(site->record->text_row.text, 0), "");
}

static bool change_count(const struct site *site, struct edit *edit)
{
	return site->record->text_row.count &&
	       site->record->jump_sources == site->record->text_row.count &&
	       add_to(edit, word_before(site, label_of(site).text), false, 1);
}

static bool turn_arrow(const struct site *site, struct edit *edit)
{
	const struct text_row *shown = &site->record->text_row;

	return shown->arrow && replace(edit, slice_head(shown->text, strlen("→")),
				       shown->arrow == ARROW_UP ? "↓" : "↑");
}

static bool move_local_target(const struct site *site, struct edit *edit)
{
	struct slice text = text_row_instruction(&site->record->text_row);
	size_t start = text.length;

	while (start && hex_value(text.text[start - 1]) >= 0)
		start--;
	return site->record->local && add_to(edit, slice_skip(text, start), true, 1);
}

static bool move_shown_number(const struct site *site, struct edit *edit)
{
	return add_to(edit, after(site->record->text_row.text, "0x"), true, 4);
}

static bool move_shown_address(const struct site *site, struct edit *edit)
{
	char *address = xasprintf("0x%" PRIx64, place_of(site)->address);
	const char *found = slice_find(site->record->text_row.text, address);

	free(address);
	return found && place_of(site)->has_address &&
	       add_to(edit, slice_between(found + 2, slice_end(site->line)), true, 4);
}

static bool change_shown_name(const struct site *site, struct edit *edit)
{
	char *name = xslicedup(place_of(site)->symbol);
	const struct slice rest = *name && !site->record->local ?
					  after(site->record->text_row.text, name) :
					  (struct slice){ 0 };

	free(name);
	return replace(edit, slice_head(rest, 0), "x");
}

static bool drop_shown_operand(const struct site *site, struct edit *edit)
{
	const struct slice text = site->record->text_row.text;
	const char *comma = slice_find(text, ",");

	return comma && replace(edit, slice_between(comma, slice_end(text)), "");
}

static bool change_title(const struct site *site, struct edit *edit)
{
	return rename_at(edit, site->record->text_row.title);
}

static bool move_address(const struct site *site, struct edit *edit)
{
	return add_to(edit, after(site->line, "\"address\":\"0x"), true, 1);
}

static bool move_offset(const struct site *site, struct edit *edit)
{
	return add_to(edit, after(site->line, "\"offset\":"), false, 1);
}

static bool move_target(const struct site *site, struct edit *edit)
{
	return add_to(edit, after(site->line, "\"target\":\"0x"), true, 1);
}

static bool move_ref(const struct site *site, struct edit *edit)
{
	return add_to(edit, after(site->line, "\"ref\":\"0x"), true, 4);
}

static bool change_symbol(const struct site *site, struct edit *edit)
{
	return rename_at(edit, after(site->line, "symbol\":\""));
}

static bool move_symbol_offset(const struct site *site, struct edit *edit)
{
	return add_to(edit, after(site->line, "_offset\":"), false, 1);
}

static bool change_function(const struct site *site, struct edit *edit)
{
	return rename_at(edit, after(site->line, "\"function\":\""));
}

static bool change_jump_sources(const struct site *site, struct edit *edit)
{
	return add_to(edit, after(site->line, "\"jump_sources\":"), false, 1);
}

static bool drop_local(const struct site *site, struct edit *edit)
{
	return replace(edit, find_part(site->line, ",\"local\":true"), "");
}

static bool call_invalid(const struct site *site, struct edit *edit)
{
	const struct slice kind = after(site->line, "\"kind\":\"");

	return kind_is_branch(site->record->kind) &&
	       replace(edit, slice_head(kind, strlen(kind_name(site->record->kind))), "invalid");
}

static bool change_operands(const struct site *site, struct edit *edit)
{
	return rename_at(edit, after(site->line, "\"operands\":\""));
}

static bool change_line(const struct site *site, struct edit *edit)
{
	return add_to(edit, after(site->line, "\"line\":"), false, 1);
}

static bool change_note(const struct site *site, struct edit *edit)
{
	return rename_at(edit, after(site->record->text_row.text, "  # "));
}

static bool drop_note(const struct site *site, struct edit *edit)
{
	const struct slice text = site->record->text_row.text;
	const char *note = slice_find(text, "  # ");

	return note && replace(edit, slice_between(note, slice_end(text)), "");
}

static bool drop_mark(const struct site *site, struct edit *edit)
{
	return replace(
		edit,
		find_part(site->line, site->record->text_row.is_marked ? "=>" : ",\"marked\":true"),
		"");
}

static bool change_slot(const struct site *site, struct edit *edit)
{
	return rename_at(edit, after(site->line, "\"slot\":\""));
}

static bool change_callee(const struct site *site, struct edit *edit)
{
	return rename_at(edit, after(site->line, "\"callee\":\""));
}

static bool change_string(const struct site *site, struct edit *edit)
{
	return rename_at(edit, after(site->line, "\"string\":\""));
}

static bool change_thunk(const struct site *site, struct edit *edit)
{
	return replace(edit, find_part(site->line, "\"acts_as\":\"ret"),
		       "\"acts_as\":\"indirect-jump");
}

static bool move_case(const struct site *site, struct edit *edit)
{
	return add_to(edit, after(site->line, "\"targets\":[\"0x"), true, 1);
}

/* A page's rows stand each on a line, as ["1c","jne","4",{...}], */
static bool is_page_row(const struct site *site)
{
	return slice_starts_with(site->line, "[\"") && slice_ends_with(site->line, ",\n");
}

static bool drop_page_row(const struct site *site, struct edit *edit)
{
	return is_page_row(site) && replace(edit, site->line, "");
}

static bool move_page_label(const struct site *site, struct edit *edit)
{
	return is_page_row(site) && add_to(edit, after(site->line, "[\""), true, 1);
}

static bool change_page_count(const struct site *site, struct edit *edit)
{
	return add_to(edit, after(site->line, "\"jumps\":"), false, 1);
}

static bool change_page_callee(const struct site *site, struct edit *edit)
{
	return slice_find(site->line, "\"kind\":\"call\"") &&
	       rename_at(edit, after(after(site->line, "\",\""), "\",\""));
}

const struct mutation mutations[] = {
	{ FORMAT_TEXT, "a function's last row is lost", drop_last_row },
	{ FORMAT_TEXT, "another row is lost", drop_inner_row },
	{ FORMAT_TEXT, "a row is repeated", repeat_row },
	{ FORMAT_TEXT, "two rows are swapped", swap_rows },
	{ FORMAT_TEXT, "a label is off by 1", move_label },
	{ FORMAT_TEXT, "a label is lost", drop_label },
	{ FORMAT_TEXT, "a label is invented", invent_label },
	{ FORMAT_TEXT, "a jump count is off by 1", change_count },
	{ FORMAT_TEXT, "an arrow points another way", turn_arrow },
	{ FORMAT_TEXT, "a local target is off by 1", move_local_target },
	{ FORMAT_TEXT, "a bare address is off by 4", move_shown_address },
	{ FORMAT_TEXT, "a number is off by 4", move_shown_number },
	{ FORMAT_TEXT, "a name is another", change_shown_name },
	{ FORMAT_TEXT, "operands are lost", drop_shown_operand },
	{ FORMAT_TEXT, "a function's name is another", change_title },
	{ FORMAT_TEXT, "a note is another", change_note },
	{ FORMAT_TEXT, "a note is lost", drop_note },
	{ FORMAT_TEXT, "the mark is lost", drop_mark },
	{ FORMAT_JSON, "the mark is lost", drop_mark },
	{ FORMAT_JSON, "a function's last row is lost", drop_last_row },
	{ FORMAT_JSON, "another row is lost", drop_inner_row },
	{ FORMAT_JSON, "a row is repeated", repeat_row },
	{ FORMAT_JSON, "two rows are swapped", swap_rows },
	{ FORMAT_JSON, "an address is off by 1", move_address },
	{ FORMAT_JSON, "an offset is off by 1", move_offset },
	{ FORMAT_JSON, "a target is off by 1", move_target },
	{ FORMAT_JSON, "a ref is off by 4", move_ref },
	{ FORMAT_JSON, "a name is another", change_symbol },
	{ FORMAT_JSON, "a name's offset is off by 1", move_symbol_offset },
	{ FORMAT_JSON, "a function's name is another", change_function },
	{ FORMAT_JSON, "a jump count is off by 1", change_jump_sources },
	{ FORMAT_JSON, "a jump is not local", drop_local },
	{ FORMAT_JSON, "a branch is called invalid", call_invalid },
	{ FORMAT_JSON, "the operands are others", change_operands },
	{ FORMAT_JSON, "a source line is off by 1", change_line },
	{ FORMAT_JSON, "a slot is another's", change_slot },
	{ FORMAT_JSON, "a callee is another", change_callee },
	{ FORMAT_JSON, "a string is another", change_string },
	{ FORMAT_JSON, "a thunk acts as another", change_thunk },
	{ FORMAT_JSON, "a case is off by 1", move_case },
	{ FORMAT_HTML_DATA, "a row is lost", drop_page_row },
	{ FORMAT_HTML_DATA, "a label is off by 1", move_page_label },
	{ FORMAT_HTML_DATA, "a jump count is off by 1", change_page_count },
	{ FORMAT_HTML_DATA, "a callee is another", change_page_callee },
};

const size_t mutation_count = ARRAY_SIZE(mutations);
