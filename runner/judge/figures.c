#include "runner/judge/figures.h"

#include "core/base/memory.h"
#include "core/base/table.h"
#include "runner/os/file.h"

#include <inttypes.h>

/* The code from one branch's target to the next branch's source, with all its runs. */
struct timed_block {
	struct slice function;
	uint64_t first, last; /* offsets */
	uint64_t runs, cycles;
	uint64_t rows; /* once some row has shown its IPC */
};

static struct slice take_until(struct slice *text, const char *mark)
{
	const struct slice head = slice_before(*text, mark);

	*text = slice_skip(*text, head.length);
	slice_take(text, mark);
	return head;
}

static struct slice after(struct slice text, const char *mark)
{
	take_until(&text, mark);
	return text;
}

/* Reads "1.17" as 117. */
static bool read_hundredths(struct slice text, uint64_t *number)
{
	uint64_t fraction = 0;

	if (!slice_take_decimal(&text, number) || !slice_take(&text, ".") ||
	    !slice_take_decimal(&text, &fraction))
		return false;
	*number = *number * 100 + fraction;
	return true;
}

/* Either way of rounding a tie is right. */
static bool is_ratio(uint64_t hundredths, uint64_t instructions, uint64_t cycles)
{
	const uint64_t shown = hundredths * cycles, exact = instructions * 100;

	return cycles && 2 * (shown > exact ? shown - exact : exact - shown) <= cycles;
}

/* One end of a branch: "checksum+0x25(/opt/pump/object)/". */
struct branch_end {
	struct slice text, function;
	uint64_t offset;
};

static bool take_end(struct slice *entry, struct branch_end *end)
{
	const char *start = entry->text;

	end->function = take_until(entry, "+0x");
	if (!slice_take_hex(entry, &end->offset))
		return false;
	take_until(entry, slice_starts_with(*entry, "(") ? ")/" : "/");
	end->text = slice_between(start, entry->text);
	return entry->length != 0;
}

static void add_block(struct table *blocks, const struct branch_end *first,
		      const struct branch_end *last, uint64_t cycles)
{
	char *key = xasprintf("%.*s %.*s", SLICE_ARGS(first->text), SLICE_ARGS(last->text));
	struct timed_block *block = table_item(blocks, table_add(blocks, slice_of(key)));

	*block = (struct timed_block){ last->function, first->offset, last->offset, block->runs + 1,
				       .cycles = block->cycles + cycles };
	free(key);
}

/* "f+0x25/f+0x12/P/-/-/8/ f+0x25/f+0x12/P/-/-/4/": the newest branch comes first. */
static void read_stack(struct table *blocks, struct slice line)
{
	struct branch_end newer = { 0 }, from, to;
	uint64_t cycles = 0;

	for (struct slice entry; (entry = slice_take_word(&line)).length;) {
		/* perf leaves no blank between the sample's own file and its first branch. */
		if (slice_starts_with(entry, "("))
			take_until(&entry, ")");
		if (!take_end(&entry, &from) || !take_end(&entry, &to)) {
			cycles = 0;
			continue;
		}
		if (cycles && slice_equal(to.function, newer.function))
			add_block(blocks, &to, &newer, cycles);
		entry = after(after(after(entry, "/"), "/"), "/");
		if (!slice_take_decimal(&entry, &cycles) || (!cycles && !newer.text.length))
			return;
		newer = from;
	}
}

/* The rows of one function, and the blocks of all. */
struct timed_rows {
	const struct record *rows;
	size_t count;
	struct table *blocks;
	bool is_text;
};

static uint64_t rows_in(const struct timed_rows *function, const struct timed_block *block)
{
	uint64_t count = 0;

	for (size_t i = 0; i < function->count; i++)
		count += function->rows[i].offset >= block->first &&
			 function->rows[i].offset <= block->last;
	return count;
}

/* Whether some block through the row ran at this rate. Marks the one that ends last. */
static bool find_block(const struct timed_rows *function, const struct record *row, uint64_t ipc)
{
	struct timed_block *found = NULL;

	for (uint32_t number = 1; number <= function->blocks->count; number++) {
		struct timed_block *block = table_item(function->blocks, number);

		if (slice_equal(block->function, row->function) && block->first <= row->offset &&
		    row->offset <= block->last &&
		    is_ratio(ipc, rows_in(function, block) * block->runs, block->cycles) &&
		    (!found || block->last > found->last ||
		     (block->last == found->last && block->first < found->first)))
			found = block;
	}
	if (found)
		found->rows = rows_in(function, found);
	return found != NULL;
}

/* The IPC is the last figure with a point before the row's words. */
static bool text_shows(const struct record *row, uint64_t ipc)
{
	uint64_t last = UINT64_MAX, figure = 0;

	for (struct slice columns = slice_between(row->text_row.line.text, row->text_row.text.text);
	     columns.length;)
		if (read_hundredths(slice_take_word(&columns), &figure))
			last = figure;
	return last == ipc;
}

static void check_title(const struct timed_rows *function, struct buffer *wrong)
{
	const struct record *first = function->rows;
	uint64_t instructions = 0, cycles = 0, shown = 0;

	for (uint32_t number = 1; number <= function->blocks->count; number++) {
		struct timed_block *block = table_item(function->blocks, number);

		instructions += block->rows * block->runs;
		cycles += block->rows ? block->cycles : 0;
		block->rows = 0;
	}
	if (cycles && read_hundredths(after(first->text_row.title, "; IPC "), &shown) &&
	    !is_ratio(shown, instructions, cycles))
		buffer_printf(wrong,
			      "the IPC in the title of %.*s is not %" PRIu64
			      " instructions in %" PRIu64 " cycles\n",
			      SLICE_ARGS(first->function), instructions, cycles);
}

static bool is_timed(const struct timed_rows *function)
{
	for (uint32_t number = 1; number <= function->blocks->count; number++) {
		const struct timed_block *block = table_item(function->blocks, number);

		if (slice_equal(block->function, function->rows->function))
			return true;
	}
	return false;
}

/* A function that the stacks do not name may have been found by its address, and is not judged. */
static void check_function(const struct timed_rows *function, struct slice *json,
			   struct buffer *wrong)
{
	const bool is_judged = is_timed(function);

	for (const struct record *row = function->rows; row < function->rows + function->count;
	     row++) {
		const struct slice figure = after(take_until(json, "\n"), ",\"ipc\":");
		const char *fault = NULL;
		uint64_t ipc = 0;

		if (!is_judged || !read_hundredths(figure, &ipc))
			continue;
		if (!find_block(function, row, ipc))
			fault = "is that of no block that ran through it";
		else if (function->is_text && row->text_row.text.length && !text_shows(row, ipc))
			fault = "is another in the text than in the JSON";
		if (fault)
			buffer_printf(wrong, "the IPC of %.*s+0x%" PRIx64 " %s\n",
				      SLICE_ARGS(row->function), row->offset, fault);
	}
	check_title(function, wrong);
}

static void check_ipc(const struct records *records, struct slice json, struct slice samples,
		      struct buffer *wrong)
{
	struct table blocks = { .item_size = sizeof(struct timed_block) };
	const struct record *rows = records->items;

	while (samples.length)
		read_stack(&blocks, take_until(&samples, "\n"));
	for (size_t first = 0, end = 1; first < records->count; first = end++) {
		while (end < records->count && rows[end].offset > rows[end - 1].offset)
			end++;
		check_function(&(struct timed_rows){ rows + first, end - first, &blocks,
						     records->view->format == FORMAT_TEXT },
			       &json, wrong);
	}
	table_free(&blocks);
}

static void check_summary(struct slice json, struct slice text, struct buffer *wrong)
{
	const bool is_text = take_until(&text, "\n").length != 0; /* the columns' headings */
	uint64_t above = UINT64_MAX, percent = 0;

	for (size_t number = 1; json.length || text.length; number++) {
		const struct slice record = take_until(&json, "\n");
		const struct slice shown = take_until(&text, "\n");
		struct slice digits = after(record, ",\"line\":");
		uint64_t line = 0;
		const bool has_line = slice_take_decimal(&digits, &line);
		char *place = xasprintf(":%" PRIu64, line);

		if (!read_hundredths(after(record, ",\"percent\":["), &percent) || percent > above)
			buffer_printf(wrong, "line %zu of the summary is out of order\n", number);
		else if (is_text && has_line && !slice_find(shown, place))
			buffer_printf(wrong, "line %zu of the summary is not the JSON's\n", number);
		above = percent;
		free(place);
	}
}

void figures_check(const struct records *records, struct slice json, struct slice output,
		   struct buffer *wrong)
{
	const struct view *view = records->view;
	struct buffer samples = { 0 };
	struct arena text = { 0 };

	if (view->summary)
		check_summary(json,
			      view->format == FORMAT_TEXT ?
				      keep_lines(&text, output, &(struct error){ 0 }) :
				      slice_of(""),
			      wrong);
	else if (view->samples_path && !view->hot && file_read(view->samples_path, &samples))
		check_ipc(records, json, buffer_slice(&samples), wrong);
	buffer_free(&samples);
	arena_free(&text);
}
