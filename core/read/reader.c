#include "core/read/reader.h"

#include "core/base/choices.h"
#include "core/model/operands.h"
#include "core/read/continuation.h"
#include "core/read/reader_state.h"

#include <inttypes.h>
#include <stdlib.h>

struct reader *reader_open(struct stream stream, const struct listing_options *options)
{
	static const struct image empty;
	struct reader *reader = xmalloc(sizeof(*reader));

	*reader = (struct reader){
		.options = *options,
		.input = { .stream = stream },
		.preamble = { .keep_source = options->keep_source },
		.machine = options->machine,
		.has_relocations = options->has_relocations,
		.next_machine = options->machine,
	};
	if (!options->image)
		reader->options.image = &empty;
	return reader;
}

void reader_close(struct reader *reader)
{
	input_free(&reader->input);
	dialects_free(&reader->dialects);
	preamble_free(&reader->preamble);
	function_free(&reader->function);
	buffer_free(&reader->object);
	buffer_free(&reader->section);
	buffer_free(&reader->first_name);
	buffer_free(&reader->source_file);
	free(reader);
}

static bool refuse_unknown_machine(const struct reader *reader, struct error *error)
{
	const struct slice format = buffer_slice(&reader->preamble.format);

	if (!reader->preamble.file_count)
		return error_set(
			error, reader->input.line_number,
			"no 'file format' line names the architecture; give it with --arch");
	return error_set(error, reader->preamble.file_line,
			 "unknown architecture in file format '%.*s'; give it with --arch",
			 SLICE_ARGS(slice_head(format, format.length < 60 ? format.length : 60)));
}

static bool check_bare_heading(const struct reader *reader, struct error *error)
{
	struct slice name = reader->line.name;
	uint64_t number = 0;

	if (slice_take(&name, "L") && slice_take_decimal(&name, &number) && !name.length)
		return error_set(error, reader->input.line_number, SYMBOLIZED_OPERANDS);
	if (!reader->history.has_row && !reader->preamble.heading_count)
		return error_set(
			error, reader->input.line_number,
			"this listing has no addresses; make it without --no-addresses (or --no-leading-addr)");
	return true;
}

static bool attach_to_last_row(struct reader *reader)
{
	const struct line *line = &reader->line;

	if (line->type == LINE_RELOCATION)
		return continue_with_relocation(&reader->function, &line->relocation);
	return line->type == LINE_TEXT && reader->preamble.is_empty &&
	       continue_with_comment(&reader->function, line);
}

/* Takes in a line that is no row. */
static bool read_other_line(struct reader *reader, struct error *error)
{
	const struct line *line = &reader->line;
	struct history *history = &reader->history;

	if (attach_to_last_row(reader))
		return function_check(&reader->function, reader->input.line_number, error);
	if (reader->preamble.is_empty && wrapped_is_relocation(line))
		return error_set(error, reader->input.line_number, WRAPPED_ROW);
	if (line->type == LINE_BARE_HEADING && !check_bare_heading(reader, error))
		return false;
	if (line->type == LINE_AMBIGUOUS)
		return error_set(
			error, reader->input.line_number,
			"cannot tell where this symbol's name ends; if a mailer has not wrapped it, make the listing without --prefix-addresses, or without -C");
	if (line->type == LINE_FILE)
		reader->next_machine = arch_machine_of_format(
			reader->options.registry, reader->options.machine, line->format);
	if (line->type == LINE_POSITION)
		history->has_text = history->has_positions = true;
	if (line->type == LINE_TEXT && (history->has_row || reader->preamble.heading_count))
		history->has_text = true;
	preamble_add(&reader->preamble, line, reader->input.line_number);
	if (preamble_size(&reader->preamble) > FUNCTION_TEXT_LIMIT)
		return error_set(error, reader->input.line_number,
				 "more than the limit of %d GiB of text with no instruction",
				 FUNCTION_TEXT_LIMIT >> 30);
	return true;
}

/* Under --prefix-addresses each row names its symbol, and a change of name is a heading. */
static void add_implied_heading(struct reader *reader)
{
	const struct function *function = &reader->function;
	const struct line *line = &reader->line;
	int64_t offset = 0;

	symbol_split_offset(line->name, &offset);
	if (!function->count || !offset || reader->preamble.has_section ||
	    line->address <= reader->history.address ||
	    (offset > 0 && line->address - (uint64_t)offset > reader->history.address))
		preamble_imply_heading(&reader->preamble, line);
}

/* objdump lists sections in the file's order. It lists one again when it is run in parts. */
static uint32_t find_section(const struct reader *reader)
{
	const struct image *image = reader->options.image;
	const struct slice name = buffer_slice(&reader->section);
	const uint32_t member = reader->file_count ? reader->file_count - 1 : 0;
	uint32_t index = reader->section_index;

	do
		index = image_find_section(image, member, name, index);
	while (index && !image_section(image, index)->is_code);
	return index ? index : image_find_section(image, member, name, 0);
}

/* A function opens here, so the file and section headings above it were real. */
static void enter_section(struct reader *reader, uint64_t start)
{
	const struct preamble *preamble = &reader->preamble;

	if (preamble->file_count || preamble->has_section)
		reader->first_name.length = 0;
	if (preamble->file_count) {
		reader->file_count += preamble->file_count;
		reader->machine = reader->next_machine;
		buffer_set(&reader->object, reader->options.object ?
						    slice_of(reader->options.object) :
						    buffer_slice(&preamble->object));
		reader->section.length = reader->section_index = 0;
		reader->addresses_repeat = reader->file_count > 1;
		reader->sections_at_0 = 0;
	}
	if (preamble->has_section) {
		buffer_set(&reader->section, buffer_slice(&preamble->section));
		reader->section_index = find_section(reader);
		reader->addresses_repeat |= start == 0;
		/* Zeros may have been left out between the first heading and the first row. */
		if (preamble->heading_count ? preamble->headings[0].address : start)
			reader->sections_at_0 = 0;
		else if (reader->sections_at_0 ||
			 slice_find(buffer_slice(&reader->section), "text"))
			reader->sections_at_0++;
	}
}

/* An object's sections all start at 0. But so may one of firmware, and an excerpt shows none. */
bool reader_is_relocatable(const struct reader *reader)
{
	if (reader->options.image->sections.count)
		return reader->options.image->is_relocatable;
	/* LLVM calls an archive's member "libtank.a(pump.o)". */
	return reader->sections_at_0 > 1 ||
	       choices_match(".o|.o)|.obj|.obj)|.ko|.o.debug|.ko.debug",
			     buffer_slice(&reader->object), AT_END);
}

static void open_function(struct reader *reader, const struct heading *heading)
{
	const struct image *image = reader->options.image;
	struct function *function = &reader->function;
	const uint64_t address = reader->line.address;

	enter_section(reader, heading ? heading->address : address);
	function_reset(function);
	function->machine = reader->machine;
	function->input_line = reader->input.line_number;
	function->object = function_keep(function, buffer_slice(&reader->object));
	function->section = function_keep(function, buffer_slice(&reader->section));
	function->section_index =
		image->is_live ? image_section_at(image, address) : reader->section_index;
	function->is_relocatable = reader_is_relocatable(reader);
	function->has_image = !image_is_empty(image);
	function->addresses_repeat = function->is_relocatable || reader->addresses_repeat;
	bounds_open(&reader->bounds, function, image, heading, address);
	if (heading) /* a position lasts until the next one, but not into another function */
		reader->source_line = 0;
}

/* Notes the position of the new row, if it has another than the row before, or has source text. */
static void add_position(struct reader *reader, struct slice source)
{
	struct function *function = &reader->function;
	const uint32_t row = (uint32_t)function->count - 1;
	const struct slice file = slice_head(buffer_slice(&reader->source_file),
					     reader->source_line ? reader->source_file.length : 0);
	struct position position = function_position(function, row);
	const bool is_same_file = slice_equal(function_text(function, position.file), file);

	if (is_same_file && position.line == reader->source_line && !source.length)
		return;
	position.row = row;
	position.line = reader->source_line;
	if (!is_same_file)
		position.file = function_keep(function, file);
	position.source = function_keep(function, source);
	*LIST_ADD(&function->positions) = position;
}

/* Gives the new row what the lines above it said. */
static void take_preamble(struct reader *reader, const struct heading *heading)
{
	struct preamble *preamble = &reader->preamble;
	struct slice source = buffer_slice(&preamble->source);

	if (preamble->has_position && (!heading || heading->has_position)) {
		buffer_set(&reader->source_file, buffer_slice(&preamble->file));
		reader->source_line = preamble->line;
	}
	if (heading) {
		bounds_add_aliases(&reader->function, preamble, heading->address);
		source = slice_skip(source, preamble_source_start(preamble, heading));
	}
	/* Above an excerpt's first row stands a prompt or a mail, not source. */
	if (!heading && reader->function.count == 1 && !preamble->has_position)
		source.length = 0;
	add_position(reader, source);
	reader->next_machine = reader->machine;
	preamble_clear(preamble);
}

static void take_shortcut(struct reader *reader)
{
	struct function *function = &reader->function;
	const size_t count = reader->options.without_shortcut ?
				     0 :
				     shortcut_read_rows(function, &reader->layout, &reader->input,
							reader->bounds.last);
	const struct row *last = &function->rows[function->count - 1];

	reader->history.address = last->address;
	reader->history.size = last->size;
	if (count) {
		reader->history.has_bytes = last->size;
		reader->last_byte_count = last->size;
		reader->shortcut_rows += count;
	}
}

static void append_row(struct reader *reader)
{
	struct function *function = &reader->function;
	const struct line *line = &reader->line;
	const struct span bytes = function_keep(function, line->bytes);

	function->rows[function->count++] = (struct row){
		.address = line->address,
		.size = line->byte_count,
		.input_line = (uint32_t)(reader->input.line_number - function->input_line),
		.bytes = bytes,
		.text = function_keep(function, line->text),
		.marked = line->is_marked,
	};
	reader->last_byte_count = line->byte_count;
	if (line->relocation.type.length)
		continue_with_relocation(function, &line->relocation);
}

static bool add_row(struct reader *reader, const struct heading *heading, bool follows,
		    struct error *error)
{
	struct function *function = &reader->function;

	if (!function->count) {
		open_function(reader, heading);
	} else {
		struct row *last = &function->rows[function->count - 1];

		if (!last->size && follows && !reader->preamble.has_gap)
			last->size = (uint32_t)(reader->line.address - last->address);
	}
	function_reserve_row(function);
	append_row(reader);
	if (!reader->preamble.is_empty || function->count == 1)
		take_preamble(reader, heading);
	layout_learn(&reader->layout, &reader->line);
	take_shortcut(reader);
	return function_check(function, reader->input.line_number, error);
}

/* The last row was a source line with the address of the real row, which has now come. */
static bool replace_row(struct reader *reader, struct error *error)
{
	struct function *function = &reader->function;

	function->count--;
	while (function->relocations.count &&
	       function->relocations.items[function->relocations.count - 1].row == function->count)
		function->relocations.count--;
	if (reader->preamble.heading_count && !function->count)
		return add_row(reader, &reader->preamble.headings[0], false, error);
	append_row(reader);
	reader->layout.colon = 0;
	preamble_clear(&reader->preamble);
	return function_check(function, reader->input.line_number, error);
}

static bool starts_function(const struct reader *reader, const struct heading *heading,
			    bool follows)
{
	const struct function *function = &reader->function;
	const struct preamble *preamble = &reader->preamble;
	const uint64_t address = reader->line.address;

	return address <= function->rows[function->count - 1].address ||
	       ((preamble->has_section || preamble->file_count) && (heading || !follows)) ||
	       bounds_end_before(&reader->bounds, &function->machine, heading, address);
}

/* Adds the row to the function, or sets `holding` if it belongs to the next one. */
static bool read_row(struct reader *reader, struct error *error)
{
	const struct arch *arch =
		reader->next_machine.arch ? reader->next_machine.arch : reader->machine.arch;
	struct function *function = &reader->function;
	struct line *line = &reader->line;

	if (!line->text.length && continue_with_bytes(function, line, &reader->last_byte_count)) {
		if (!reader->preamble.is_empty)
			reader->layout.colon = 0;
		take_shortcut(reader);
		return function_check(function, reader->input.line_number, error);
	}
	if (!arch && !line->doubtful)
		return refuse_unknown_machine(reader, error);
	if (line->name.length)
		add_implied_heading(reader);

	const bool follows =
		arch && history_leads_to(&reader->history, &reader->preamble, arch, line->address);
	const uint64_t last_address = reader->history.address;
	const enum lookalike lookalike = arch ? history_add(&reader->history, &reader->preamble,
							    arch, line, reader->input.line_number) :
						LOOKALIKE_SOURCE;

	if (lookalike == LOOKALIKE_SOURCE) {
		line->type = LINE_TEXT;
		return read_other_line(reader, error);
	}
	/* Such lines are tables if objdump's headings follow, and source between adjoining rows. */
	strays_close(&reader->strays,
		     reader->preamble.file_count || reader->preamble.has_section ||
			     (reader->dialects.has_file_line && reader->preamble.heading_count) ||
			     (follows && reader->strays.first_open_address - last_address - 1 >=
						 line->address - last_address - 1));
	if (lookalike == LOOKALIKE_REPLACES)
		return replace_row(reader, error);

	const struct heading *heading =
		bounds_find_heading(&reader->preamble, arch, line->address, follows);

	if (function->count && !starts_function(reader, heading, follows))
		return add_row(reader, heading, follows, error);
	if (!reader->next_machine.arch)
		return refuse_unknown_machine(reader, error);
	if (!function->count)
		return add_row(reader, heading, follows, error);

	const uint64_t next =
		heading && heading->address > function->start ? heading->address : line->address;

	bounds_close(&reader->bounds, function, follows && !reader->preamble.file_count ? next : 0,
		     reader->preamble.has_gap);
	reader->holding = true;
	reader->held_follows = follows;
	return true;
}

static bool read_line(struct reader *reader, struct slice text, struct error *error)
{
	struct line *line = &reader->line;

	reader->dialects.has_markup = reader->input.has_markup;
	if (!dialects_read(&reader->dialects, line, text, reader->next_machine.arch, error)) {
		error->line = reader->input.line_number;
		return false;
	}

	const enum wrap wrap =
		reader->preamble.is_empty ?
			wraps_decide(&reader->wraps, &reader->function, line,
				     reader->history.has_text, reader->preamble.margin) :
			WRAP_NONE;

	/* Another tool's row has been respelt, which its rest cannot be. */
	if (wrap == WRAP_REFUSE || (wrap && reader->dialects.current > DIALECT_OBJDUMP))
		return error_set(error, reader->input.line_number - 1, WRAPPED_ROW);
	if (wrap) {
		continue_with_wrapped_text(&reader->function, line);
		return function_check(&reader->function, reader->input.line_number, error);
	}
	if (wraps_end_heading(&reader->wraps, line))
		return error_set(error, reader->input.line_number,
				 "this heading has been wrapped; put it back on one line");
	if (line->type == LINE_TEXT && !line->is_respelt)
		strays_add(&reader->strays, text, reader->input.line_number);
	return line->type == LINE_ROW ? read_row(reader, error) : read_other_line(reader, error);
}

/* Nothing but a relocation shows that objdump ran with -r. */
static struct function *finish_function(struct reader *reader)
{
	struct function *function = &reader->function;

	reader->has_relocations |= function->relocations.count != 0;
	function->lacks_relocations =
		!reader->has_relocations &&
		(function->is_relocatable ||
		 (reader->sections_at_0 && !reader->options.image->sections.count));
	if (!function->lacks_relocations)
		return function;
	if (!function->origin)
		buffer_set(&reader->first_name, function_name(function));
	function->first_name = function_keep(function, buffer_slice(&reader->first_name));
	return function;
}

struct function *reader_next(struct reader *reader, struct error *error)
{
	struct function *function = &reader->function;
	struct slice text;
	bool fine = true;

	function->count = 0;
	if (reader->holding) {
		reader->holding = false;
		fine = add_row(reader,
			       bounds_find_heading(&reader->preamble, reader->next_machine.arch,
						   reader->line.address, reader->held_follows),
			       false, error);
	}
	while (fine && !reader->holding && input_next(&reader->input, &text, error))
		fine = read_line(reader, text, error);
	if (error_is_set(error))
		return NULL;
	if (reader->holding)
		return finish_function(reader);
	history_end(&reader->history);
	strays_close(&reader->strays, false);
	if (!reader->history.has_row && reader->strays.count)
		error_set(
			error, reader->strays.first_line,
			"this looks like an instruction, but of a tool that xanno does not read; make the listing with objdump -d");
	if (!reader->history.has_row)
		error_set(error, 0,
			  "no instructions here; give an ELF file or the output of objdump -d");
	if (!function->count)
		return NULL;
	bounds_close(&reader->bounds, function, 0, reader->preamble.has_gap);
	return finish_function(reader);
}

const struct image *reader_image(const struct reader *reader)
{
	return reader->options.image;
}

bool reader_drops_rows(const struct reader *reader, struct error *warning)
{
	if (reader->strays.count)
		error_set(
			warning, reader->strays.first_line,
			"this line looks like an instruction, but is in no form that xanno reads, and was left out (%" PRIu64
			" in all)",
			reader->strays.count);
	return reader->strays.count != 0;
}

bool reader_warning(const struct reader *reader, struct error *warning)
{
	const struct history *history = &reader->history;

	if (reader_drops_rows(reader, warning))
		return true;
	if (!history->doubted_count)
		return false;
	error_set(
		warning, history->first_doubted,
		"this line looks like an instruction but does not fit its neighbours, and was read as source text (%" PRIu64
		" in all); if it is one, put its function's heading above it",
		history->doubted_count);
	return true;
}

uint64_t reader_shortcut_rows(const struct reader *reader)
{
	return reader->shortcut_rows;
}
