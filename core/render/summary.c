#include "core/render/summary.h"

#include "core/profile/names.h"
#include "core/render/colour.h"
#include "core/render/json.h"

#include <stdlib.h>

struct source_line {
	struct slice file; /* empty for a function's rows that have no position */
	uint32_t line;
	struct slice function; /* of those that it was inlined into, the one with its hottest row */
	uint64_t most_hits;
	struct slice text;
};

struct ranked_line {
	const struct heat *heat;
	uint32_t row;
};

/* objdump prints the lines that lead up to a row's own, so that one is the last. */
static struct slice last_line_of(struct slice source)
{
	source.length -= slice_ends_with(source, "\n");

	const char *newline = slice_find_last(source, '\n');

	return slice_trim(newline ? slice_between(newline + 1, slice_end(source)) : source);
}

static void add_row(struct summary *summary)
{
	struct heat *heat = &summary->heat;

	heat->counts = list_grow(heat->counts, &summary->row_capacity, summary->lines.count - 1,
				 heat->event_count * sizeof(*heat->counts));
}

/* An inlined row counts for the line of the function that holds it. */
static struct position own_position(const struct function *function, size_t row)
{
	struct position position = function_position(function, row);

	for (const struct inlined_call *call;
	     (call = function_inlined(function, position.inlined));)
		position = (struct position){ .line = call->line,
					      .file = call->file,
					      .source = call->source,
					      .inlined = call->outer };
	return position;
}

/* Returns the line's number in the table. */
static uint32_t find_line(struct summary *summary, const struct function *function, size_t row)
{
	const struct position position = own_position(function, row);
	const struct slice file = function_text(function, position.file);
	const uint32_t count = summary->lines.count;

	buffer_set(&summary->key, position.line ? file : function_name(function));
	buffer_add_char(&summary->key, ':');
	buffer_add_decimal(&summary->key, position.line, 0);

	const uint32_t number = table_add(&summary->lines, buffer_slice(&summary->key));
	struct source_line *line = table_item(&summary->lines, number);

	if (number > count) {
		add_row(summary);
		line->file = slice_head(table_key(&summary->lines, number),
					position.line ? file.length : 0);
		line->line = position.line;
	}
	if (position.line && !line->text.length)
		line->text = arena_copy(&summary->text,
					last_line_of(function_text(function, position.source)));
	return number;
}

static void credit_function(struct summary *summary, struct source_line *line,
			    struct slice function, uint64_t hits)
{
	if (hits <= line->most_hits)
		return;
	line->most_hits = hits;
	if (!slice_equal(line->function, function))
		line->function = arena_copy(&summary->text, function);
}

void summary_add(struct summary *summary, const struct function *function, const struct heat *heat)
{
	struct heat *all = &summary->heat;

	summary->lines.item_size = sizeof(struct source_line);
	all->events = heat->events;
	all->event_count = heat->event_count;
	all->percent_type = heat->percent_type;
	for (size_t row = 0; heat->sampled && row < function->count; row++) {
		const uint32_t number = find_line(summary, function, row);

		for (size_t event = 0; event < heat->event_count; event++) {
			const struct count count = heat_count(heat, row, event);

			count_add(&all->counts[(number - 1) * all->event_count + event], count);
			count_add(&all->totals[event], count);
			credit_function(summary, table_item(&summary->lines, number),
					function_name(function), count.hits);
		}
	}
}

static int compare_ranked(const void *left, const void *right)
{
	const struct ranked_line *a = left;
	const struct ranked_line *b = right;
	const struct heat *heat = a->heat;
	const int order = counts_compare(&heat->counts[a->row * heat->event_count],
					 &heat->counts[b->row * heat->event_count],
					 heat->event_count, heat->percent_type);

	return order ? order : (a->row > b->row) - (a->row < b->row);
}

/* The caller frees the list. */
static struct ranked_line *rank(const struct summary *summary, size_t *count)
{
	struct ranked_line *ranked = xcalloc((size_t)summary->lines.count + 1, sizeof(*ranked));

	*count = 0;
	for (uint32_t row = 0; row < summary->lines.count; row++)
		if (heat_row_is_sampled(&summary->heat, row))
			ranked[(*count)++] = (struct ranked_line){ &summary->heat, row };
	qsort(ranked, *count, sizeof(*ranked), compare_ranked);
	return ranked;
}

static void add_text_line(struct buffer *out, const struct source_line *line, bool has_colour)
{
	const enum colour colour = colour_if(has_colour, COLOUR_SOURCE);

	buffer_add_char(out, ' ');
	if (line->line) {
		buffer_add(out, line->file);
		buffer_add_char(out, ':');
		buffer_add_decimal(out, line->line, 0);
	} else {
		buffer_add_string(out, "no position");
	}
	if (line->function.length) {
		buffer_add_string(out, " in ");
		name_add_brief(out, line->function);
	}
	if (line->text.length) {
		buffer_add_string(out, ": ");
		colour_start(out, colour);
		buffer_add(out, line->text);
		colour_end(out, colour);
	}
	buffer_add_char(out, '\n');
}

void summary_write_text(struct output *output, const struct summary *summary,
			const struct heat_style *style)
{
	size_t count = 0;
	struct ranked_line *ranked = rank(summary, &count);
	struct heat_columns columns;

	heat_columns_measure(&columns, &summary->heat, 0, style);
	if (count)
		heat_columns_add_titles(&output->buffer, &columns, &summary->heat);
	for (size_t i = 0; i < count; i++) {
		heat_columns_add_row(&output->buffer, &columns, &summary->heat, ranked[i].row);
		add_text_line(&output->buffer, table_item(&summary->lines, ranked[i].row + 1),
			      style->colour);
		output_end_row(output);
	}
	free(ranked);
}

void summary_write_json(struct output *output, const struct summary *summary)
{
	struct json json = { .out = &output->buffer };
	size_t count = 0;
	struct ranked_line *ranked = rank(summary, &count);

	for (size_t i = 0; i < count; i++) {
		const struct source_line *line = table_item(&summary->lines, ranked[i].row + 1);

		json_open(&json, NULL, '{');
		json_text(&json, "function", line->function);
		json_text(&json, "file", line->file);
		json_nonzero(&json, "line", line->line);
		json_add_heat(&json, &summary->heat, ranked[i].row);
		json_close_line(&json);
		output_end_row(output);
	}
	free(ranked);
}

void summary_free(struct summary *summary)
{
	table_free(&summary->lines);
	arena_free(&summary->text);
	buffer_free(&summary->key);
	free(summary->heat.counts);
	*summary = (struct summary){ 0 };
}
