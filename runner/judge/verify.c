#include "runner/judge/verify.h"

#include "core/base/memory.h"
#include "core/render/json.h"
#include "core/render/text.h"
#include "runner/judge/figures.h"
#include "runner/judge/gaps.h"
#include "runner/judge/page_text.h"
#include "runner/os/text.h"
#include "runner/view/annotate.h"
#include "runner/view/lookup.h"

enum {
	LOOKAHEAD = 64, /* a function's records are sought among this many, and two for each row */
	LONG_ROWS = 64 * 1024, /* a longer function is judged a window at a time */
	WINDOW_ROWS = 1024,
};

void sink_add(const struct record_sink *sink, const struct record *record)
{
	if (sink->trace)
		record = trace_check_record(sink->trace, record);
	if (sink->score)
		score_add(sink->score, record);
	if (sink->verdict)
		verdict_add(sink->verdict, sink->listing, record);
	if (sink->observe && !record->view)
		sink->observe(sink->context, record);
	if (sink->records && record->fields)
		records_add_copy(sink->records, record);
}

/* The state of pairing a subject's records with the rows of a listing. */
struct pairing {
	const struct record_sink *sink;
	const struct records *records; /* NULL for this build's own output, function by function */
	size_t next;		       /* the first of them that is not yet paired */
	bool *is_paired;	       /* only for a view that chooses or sorts its functions */
	const struct arch *arch;

	/* These keep their memory from one function to the next. */
	struct records paired;
	ARRAY_OF(size_t) sources; /* of each paired record: its index in `records` plus 1, or 0 */
	struct records own;
	struct output json, text;
};

static void pairing_free(struct pairing *pairing)
{
	free(pairing->is_paired);
	records_free(&pairing->paired);
	free(pairing->sources.items);
	records_free(&pairing->own);
	buffer_free(&pairing->json.buffer);
	buffer_free(&pairing->text.buffer);
}

static void add_strays(const struct pairing *pairing, const struct records *records, size_t start,
		       size_t end)
{
	for (size_t i = start; i < end; i++) {
		struct record stray = records->items[i];

		stray.arch = pairing->arch;
		stray.name = stray.mnemonic;
		stray.fault = stray.arch ? FAULT_STRAY_ROW : FAULT_NONE;
		if (!pairing->is_paired || !pairing->is_paired[i])
			sink_add(pairing->sink, &stray);
	}
}

static bool is_of_row(const struct record *record, const struct function *function, size_t row)
{
	return record->address == function->rows[row].address && record->fields != FIELD_TEXT &&
	       agree_if_both_say(record->object, function_object(function)) &&
	       agree_if_both_say(record->section, function_section(function));
}

struct function_pairing {
	const struct pairing *pairing;
	const struct record *records; /* from `next` on */
	const struct function *function;
};

static bool may_pair(const void *context, size_t row, size_t index)
{
	const struct function_pairing *lists = context;
	const struct pairing *pairing = lists->pairing;

	return is_of_row(&lists->records[index], lists->function, row) &&
	       !(pairing->is_paired && pairing->is_paired[pairing->next + index]);
}

/* Gives each row the record with its address, or an empty one. */
static void pair_rows(struct pairing *pairing, const struct records *records,
		      const struct function *function)
{
	const size_t left = records->count - pairing->next, most = 2 * function->count + LOOKAHEAD;
	const struct function_pairing lists = { pairing,
						left ? &records->items[pairing->next] : NULL,
						function };
	size_t count = left < most ? left : most;

	while (count &&
	       !may_pair(&lists, function_row_at(function, lists.records[count - 1].address),
			 count - 1))
		count--;

	const struct alignment alignment = align_by_address(
		ADDRESSES_OF(struct row, function->rows, function->count),
		ADDRESSES_OF(struct record, lists.records, count), may_pair, &lists);

	pairing->paired.count = pairing->sources.count = 0;
	for (size_t i = 0; i < alignment.count; i++) {
		const struct index_pair at = alignment.items[i];

		if (at.old == UNPAIRED)
			continue;
		*LIST_ADD(&pairing->sources) = at.new == UNPAIRED ? 0 : pairing->next + at.new + 1;
		*LIST_ADD(&pairing->paired) =
			at.new == UNPAIRED ?
				(struct record){ .address = function->rows[at.old].address } :
				lists.records[at.new];
	}
	free(alignment.items);
}

/* Reads back this build's JSON for some rows. Returns whether each has its record, as it should. */
static bool read_own_json(struct pairing *pairing, const struct function *function, size_t first,
			  size_t count)
{
	struct records *own = &pairing->own;
	size_t row = 0;

	arena_free(&own->text);
	pairing->json.buffer.length = own->count = 0;
	json_write_rows(&pairing->json, function, NULL, first, first + count);
	/* From a line that is no record on, the rows count as lost. */
	records_borrow_json(own, buffer_slice(&pairing->json.buffer), &(struct error){ 0 });
	while (own->count == count && row < count &&
	       is_of_row(&own->items[row], function, first + row))
		row++;
	return own->count == count && row == count;
}

static void judge_rows(struct pairing *pairing, const struct records *records,
		       const struct function *function, const struct image *image)
{
	const struct text_style style = style_of_view(records->view);
	const struct raw_function raw = raw_function_of(function);

	pair_rows(pairing, records, function);
	if (style.has_gaps && read_own_json(pairing, function, 0, function->count))
		gaps_fill(pairing->paired.items, &raw, pairing->own.items);
	judge_function(&raw, image, &style, pairing->paired.items, &pairing->paired.text);
	for (size_t row = 0; row < function->count; row++) {
		const size_t source = pairing->sources.items[row];

		if (source && pairing->is_paired)
			pairing->is_paired[source - 1] = true;
		else if (source)
			add_strays(pairing, records, pairing->next, source - 1);
		pairing->next = source ? source : pairing->next;
		if (source || !pairing->paired.items[row].fields)
			sink_add(pairing->sink, &pairing->paired.items[row]);
	}
	arena_free(&pairing->paired.text);
}

/* The state of judging this build's output for a function whose rows all have their records. */
struct windows {
	struct pairing *pairing;
	const struct function *function;
	struct judgement *judging;
	size_t next; /* row */
};

/* Judges the next rows, whose text this is. A function of one window has its records already. */
static void judge_window(struct windows *windows, struct slice text, size_t count)
{
	struct pairing *pairing = windows->pairing;
	struct records *own = &pairing->own;

	if (windows->function->count > LONG_ROWS &&
	    !read_own_json(pairing, windows->function, windows->next, count))
		die("the JSON of one function differs from one writing to the next");
	records_borrow_text(own, text, windows->next > 0);
	judge_records(windows->judging, own->items, count, &own->text);
	for (size_t row = 0; row < count; row++)
		sink_add(pairing->sink, &own->items[row]);
	add_strays(pairing, own, count, own->count);
	windows->next += count;
}

static void take_text(void *context, struct slice text)
{
	struct windows *windows = context;
	const size_t rows = count_lines(text) - !windows->next; /* the first has the title */
	const size_t left = windows->function->count - windows->next;

	judge_window(windows, text, rows < left ? rows : left);
}

/* The judge reads this build's output back, as it does any other's. */
static void judge_own_rows(struct pairing *pairing, const struct function *function,
			   const struct image *image)
{
	const struct text_style style = style_of_view(NULL);
	const struct raw_function raw = raw_function_of(function);
	struct windows windows = { pairing, function, .judging = judge_start(&raw, image, &style) };
	struct records *own = &pairing->own;
	const size_t step = function->count > LONG_ROWS ? WINDOW_ROWS : function->count;
	bool is_whole = true;

	for (size_t first = 0; is_whole && first < function->count; first += step) {
		const size_t left = function->count - first;

		is_whole = read_own_json(pairing, function, first, left < step ? left : step);
		if (is_whole)
			judge_note_records(windows.judging, own->items, own->count);
	}
	pairing->text.buffer.length = pairing->next = 0;
	pairing->text.write = is_whole && function->count > LONG_ROWS ? take_text : NULL;
	pairing->text.context = &windows;
	text_write(&pairing->text, function);
	if (is_whole) {
		judge_window(&windows, buffer_slice(&pairing->text.buffer),
			     function->count - windows.next);
	} else {
		read_own_json(pairing, function, 0, function->count);
		records_borrow_text(own, buffer_slice(&pairing->text.buffer), false);
		judge_rows(pairing, own, function, image);
		add_strays(pairing, own, pairing->next, own->count);
	}
	pairing->text.context = NULL;
	judge_end(windows.judging);
}

void verify_function(const struct record_sink *sink, const struct function *function,
		     const struct image *image)
{
	struct pairing pairing = { sink, .arch = function->machine.arch };

	judge_own_rows(&pairing, function, image);
	pairing_free(&pairing);
}

/* Moves to the function's first record. Returns false if the view rightly leaves it out. */
static bool find_chosen(struct pairing *pairing, const struct function *function, bool is_named)
{
	const struct records *records = pairing->records;
	const struct view *view = records->view;

	if (view->functions.count && !is_named)
		return false;
	for (pairing->next = 0; pairing->next < records->count; pairing->next++) {
		const struct record *record = &records->items[pairing->next];

		if (!pairing->is_paired[pairing->next] &&
		    is_of_row(record, function,
			      view->hot ? function_row_at(function, record->address) : 0))
			return true;
	}
	return !view->top && (is_named || view->all);
}

/* The rows that --function points at must be marked, as those of a paste are. */
static void judge_chosen(struct pairing *pairing, const struct function *original,
			 const struct image *image)
{
	struct lookup *lookup = lookup_open(&pairing->records->view->functions);
	struct function function;

	function_copy(&function, original);

	const bool is_named = lookup_in_function(lookup, &function, image);

	lookup_close(lookup);
	if (find_chosen(pairing, &function, is_named))
		judge_rows(pairing, pairing->records, &function, image);
	function_free(&function);
}

/* The state of judging one listing. Only this build's own reading is shared among workers. */
struct verification {
	const struct record_sink *sink;
	const struct arch *arch; /* of the last function that was read */
	struct row_scan row_scan;
	ARRAY_OF(struct scanned_row) unread;
	struct pairing pairings[WORKER_LIMIT];
};

/* A row that the reader did not give, up to this line, is lost to every subject that uses it. */
static void find_unread_rows(struct verification *verification, const struct function *function,
			     uint64_t last_line)
{
	size_t row = 0;

	for (struct scanned_row line; row_scan_take(&verification->row_scan, last_line, &line);) {
		while (function && row + 1 < function->count &&
		       function->input_line + function->rows[row].input_line < line.input_line)
			row++;
		if (!function ||
		    function->input_line + function->rows[row].input_line != line.input_line)
			*LIST_ADD(&verification->unread) = line;
	}
}

static void add_unread_rows(const struct verification *verification)
{
	for (size_t i = 0; i < verification->unread.count; i++)
		sink_add(verification->sink,
			 &(struct record){ .address = verification->unread.items[i].address,
					   .arch = verification->arch,
					   .input_line = verification->unread.items[i].input_line,
					   .name = slice_of("(unread)"),
					   .fault = FAULT_LOST_ROW });
}

static void see_function(void *context, const struct function *function)
{
	struct verification *verification = context;

	verification->arch = function->machine.arch;
	find_unread_rows(verification, function,
			 function->input_line + function->rows[function->count - 1].input_line);
}

/* What a worker has found in a part that must wait for earlier ones. */
struct held_records {
	struct verdict right;
	struct records wrong;
};

static void hold_record(void *context, const struct record *record)
{
	struct held_records *held = context;

	if (record->fault)
		records_add_copy(&held->wrong, record);
	else
		verdict_add(&held->right, NULL, record);
}

static void join_records(void *context, void *part, bool is_wanted)
{
	const struct record_sink *sink = ((struct verification *)context)->sink;
	struct held_records *held = part;

	if (is_wanted && sink->score)
		score_add_all(sink->score, &held->right.total);
	if (is_wanted && sink->verdict)
		verdict_add_scores(sink->verdict, &held->right);
	for (size_t i = 0; is_wanted && i < held->wrong.count; i++)
		sink_add(sink, &held->wrong.items[i]);
	verdict_free(&held->right);
	records_free(&held->wrong);
}

static void visit_function(void *context, const struct work_item *item)
{
	struct verification *verification = context;
	struct pairing *pairing = &verification->pairings[item->worker];
	const struct record_sink holding = { .observe = hold_record, .context = item->held };
	const struct function *function = item->function;

	pairing->sink = item->held ? &holding : verification->sink;
	pairing->arch = function->machine.arch;
	if (pairing->sink->trace)
		trace_check_image(pairing->sink->trace, item->image);
	if (!pairing->records && pairing->sink->records)
		records_add_relocations(pairing->sink->records, function);
	if (!pairing->records)
		judge_own_rows(pairing, function, item->image);
	else if (pairing->is_paired)
		judge_chosen(pairing, function, item->image);
	else
		judge_rows(pairing, pairing->records, function, item->image);
	pairing->sink = verification->sink;
}

bool verify_listing(const struct record_sink *sink, const struct listing_request *request,
		    const struct records *records, struct error *error)
{
	struct verification verification = { sink, .pairings = { { sink, .records = records } } };
	struct pairing *first = verification.pairings;
	struct listing_request watched = *request;
	const struct work work = { &verification, sizeof(struct held_records), see_function,
				   visit_function, .join = join_records };

	if (records && records->view &&
	    (records->view->samples_path || records->view->functions.count))
		first->is_paired = xcalloc(records->count, sizeof(bool));
	watched.row_scan = &verification.row_scan;

	const bool is_read = listing_work(
		&watched,
		records || sink->records || sink->observe || sink->trace ? 1 : request->jobs, work,
		error);

	if (is_read)
		find_unread_rows(&verification, NULL, UINT64_MAX);
	add_unread_rows(&verification);
	if (records)
		add_strays(first, records, first->is_paired ? 0 : first->next, records->count);
	for (size_t i = 0; i < WORKER_LIMIT; i++)
		pairing_free(&verification.pairings[i]);
	row_scan_free(&verification.row_scan);
	free(verification.unread.items);
	return is_read;
}

static void judge_figures(const struct record_sink *sink, const struct arch *arch,
			  const struct records *records, struct slice json, struct slice output)
{
	struct buffer wrong = { 0 };

	figures_check(records, json, output, &wrong);
	for (struct slice rest = buffer_slice(&wrong), line; rest.length;
	     rest = slice_skip(rest, line.length + 1)) {
		line = slice_before(rest, "\n");
		sink_add(sink, &(struct record){ .arch = arch,
						 .name = slice_of("(profile)"),
						 .fault = FAULT_FIGURE,
						 .detail = line });
	}
	buffer_free(&wrong);
}

bool verify_view(const struct record_sink *sink, const struct strvec *argv, struct slice output,
		 struct slice json, struct error *error)
{
	struct listing_request request = { 0 };
	struct strvec arguments = { 0 };
	struct buffer page = { 0 };
	struct view view = { 0 };
	struct records records = { .view = &view };

	strvec_add_all(&arguments, argv);
	annotate_parse_argv(&arguments, &view, &request);
	request.symbols_path = view.symbols_path;
	request.image_path = view_image_path(&view);
	if (view.format == FORMAT_HTML || view.format == FORMAT_HTML_DATA) {
		page_as_text(&page, output, &view, error);
		output = buffer_slice(&page);
	}
	json = view.format == FORMAT_JSON ? output : json;
	if (!view.summary && records_add_json(&records, json, error) &&
	    (view.format == FORMAT_JSON || records_add_text(&records, output, error)))
		verify_listing(sink, &request, &records, error);
	if (!error_is_set(error))
		judge_figures(sink, request.machine.arch, &records, json, output);
	records_free(&records);
	buffer_free(&page);
	view_free(&view);
	strvec_free(&arguments);
	return !error_is_set(error);
}
