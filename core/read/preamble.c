#include "core/read/preamble.h"

#include <stdlib.h>

static struct slice without_margin(const struct preamble *preamble, const struct line *line)
{
	return slice_skip(line->whole,
			  line->margin < preamble->margin ? line->margin : preamble->margin);
}

/* With -l, the function's name ("pump():") and "inlined by pump.c:9 (drain)" are not source. */
static bool is_position_note(const struct preamble *preamble, struct slice text)
{
	const bool under_heading = preamble->heading_count &&
				   preamble->headings[preamble->heading_count - 1].source_start ==
					   preamble->source.length;

	return slice_starts_with(text, "inlined by ") ||
	       (under_heading && !preamble->has_position && slice_ends_with(text, "):"));
}

static void add_source(struct preamble *preamble, const struct line *line)
{
	if (!preamble->keep_source)
		return;

	struct slice text = without_margin(preamble, line);

	if (preamble->llvm_source && !slice_take(&text, "; "))
		slice_take(&text, ";");
	if (is_position_note(preamble, text))
		return;
	buffer_add(&preamble->source, text);
	buffer_add_char(&preamble->source, '\n');
}

static void add_heading(struct preamble *preamble, const struct line *line, size_t source_start)
{
	preamble->headings = array_reserve(preamble->headings, &preamble->heading_capacity,
					   preamble->heading_count, sizeof(*preamble->headings));
	preamble->headings[preamble->heading_count++] = (struct heading){
		.address = line->address,
		.name = arena_copy(&preamble->names, line->name),
		.source_start = source_start,
	};
	if (preamble->heading_count == 1 && !preamble->has_position)
		preamble->margin = line->margin;
}

void preamble_imply_heading(struct preamble *preamble, const struct line *line)
{
	preamble->is_empty = false;
	add_heading(preamble, line, preamble->has_position ? 0 : preamble->source.length);
	if (preamble->heading_count)
		preamble->headings[preamble->heading_count - 1].has_position =
			preamble->has_position;
}

size_t preamble_source_start(const struct preamble *preamble, const struct heading *heading)
{
	const struct heading *const end = preamble->headings + preamble->heading_count;

	while (heading + 1 < end && heading[1].address == heading->address)
		heading++;
	return heading->source_start;
}

/* objdump prints the position first, so any text above it names the function. */
static void add_position(struct preamble *preamble, const struct line *line)
{
	preamble->has_position = true;
	preamble->llvm_source = slice_starts_with(slice_skip(line->whole, line->margin), "; ");
	preamble->line = line->number;
	buffer_set(&preamble->file, line->name);
	preamble->source.length = 0;
	for (size_t i = preamble->heading_count; i > 0 && !preamble->headings[i - 1].has_position;
	     i--) {
		preamble->headings[i - 1].has_position = true;
		preamble->headings[i - 1].source_start = 0;
	}
}

/* A row has one position, so a second one under the same heading is source text. */
static bool awaits_position(const struct preamble *preamble)
{
	if (preamble->heading_count)
		return !preamble->headings[preamble->heading_count - 1].has_position;
	return !preamble->has_position;
}

/* gdb numbers each source line, and the last of them is the row's. */
static void add_numbered_source(struct preamble *preamble, const struct line *line)
{
	preamble->has_position = line->name.length != 0;
	preamble->line = line->number;
	buffer_set(&preamble->file, line->name);
	if (preamble->keep_source) {
		buffer_add(&preamble->source, line->text);
		buffer_add_char(&preamble->source, '\n');
	}
}

void preamble_add(struct preamble *preamble, const struct line *line, uint64_t input_line)
{
	preamble->is_empty = false;
	if (line->type == LINE_POSITION && line->is_respelt) {
		add_numbered_source(preamble, line);
		return;
	}
	if (line->type == LINE_POSITION && awaits_position(preamble)) {
		add_position(preamble, line);
		return;
	}
	if (line->type == LINE_TITLE)
		return;
	if (line->type == LINE_ELLIPSIS) {
		preamble->has_gap = true;
		return;
	}
	add_source(preamble, line);
	if (line->type == LINE_HEADING) {
		add_heading(preamble, line, preamble->source.length);
	} else if (line->type == LINE_SECTION && !preamble->has_position) {
		preamble->has_section = true;
		buffer_set(&preamble->section, line->name);
	} else if (line->type == LINE_FILE) {
		preamble->file_count++;
		preamble->file_line = input_line;
		/* LLVM alone sets a tab before "file format". */
		preamble->llvm_source = slice_find(line->whole, ":\tfile format") != NULL;
		buffer_set(&preamble->object, line->name);
		buffer_set(&preamble->format, line->format);
	}
}

bool preamble_expects(const struct preamble *preamble, uint64_t address)
{
	/* A real heading is the first, or after empty functions the last; a search is quadratic. */
	return preamble->heading_count &&
	       (preamble->headings[0].address == address ||
		preamble->headings[preamble->heading_count - 1].address == address);
}

size_t preamble_size(const struct preamble *preamble)
{
	return preamble->source.length + preamble->names.total +
	       preamble->heading_count * sizeof(struct heading);
}

void preamble_clear(struct preamble *preamble)
{
	preamble->is_empty = true;
	preamble->has_gap = false;
	preamble->file_count = 0;
	preamble->has_section = false;
	preamble->heading_count = 0;
	preamble->has_position = false;
	preamble->source.length = 0;
	arena_free(&preamble->names);
}

void preamble_free(struct preamble *preamble)
{
	buffer_free(&preamble->object);
	buffer_free(&preamble->format);
	buffer_free(&preamble->section);
	buffer_free(&preamble->file);
	buffer_free(&preamble->source);
	arena_free(&preamble->names);
	free(preamble->headings);
}
