#include "runner/compare/baseline.h"

#include "core/base/input.h"
#include "core/base/memory.h"
#include "core/model/symbol_offset.h"
#include "runner/os/text.h"

#include <inttypes.h>

enum {
	BASELINE_FORMAT = 3,
	FIELD_WIDTH = 80
};

struct known_listing *baseline_find(const struct baseline *baseline, const char *name)
{
	for (size_t i = 0; i < baseline->count; i++)
		if (strcmp(baseline->items[i].name, name) == 0)
			return &baseline->items[i];
	return NULL;
}

struct known_listing *baseline_add(struct baseline *baseline, const char *name)
{
	struct known_listing *listing = LIST_ADD(baseline);

	listing->name = xstrdup(name);
	return listing;
}

static struct slice take_field(struct slice *line)
{
	const struct slice field = slice_before(*line, "\t");

	*line = slice_skip(*line, field.length);
	slice_take(line, "\t");
	return field;
}

static struct known_fault *set_line(struct known_fault *fault, struct slice line)
{
	fault->line = xslicedup(line);
	line = slice_of(fault->line);
	fault->place = take_field(&line);
	fault->cause = take_field(&line);
	fault->view = (struct slice){ 0 };
	if (slice_find(fault->cause, ":")) {
		fault->view = slice_before(fault->cause, ":");
		fault->cause = slice_skip(fault->cause, fault->view.length + 1);
	}
	return fault;
}

struct known_fault *known_add_line(struct known_listing *listing, struct slice line)
{
	return set_line(LIST_ADD(listing), line);
}

static void add_place(struct buffer *line, const struct record *record)
{
	record_add_title(line, record, FIELD_WIDTH);
	buffer_printf(line, "+0x%" PRIx64, record->address - record->start);
}

struct known_fault *known_add_record(struct known_listing *listing, const struct record *record)
{
	struct buffer line = { 0 };
	const bool is_whole =
		fault_is_of_function(record->fault) || record->exemption == EXEMPT_SKIPPED;

	if (is_whole || fault_is_of_column(record->fault))
		record_add_title(&line, record, FIELD_WIDTH);
	else
		add_place(&line, record);
	buffer_printf(&line, "\t%s%s%s", record->view ? record->view : "", record->view ? ":" : "",
		      record->exemption ? exemption_name(record->exemption) :
					  fault_name(record->fault));
	if (!is_whole) {
		buffer_add_char(&line, '\t');
		text_add_brief(&line, record->words, FIELD_WIDTH);
		buffer_add_char(&line, '\t');
		record_add_text(&line, record, FIELD_WIDTH);
	}

	struct known_fault *fault = known_add_line(listing, buffer_slice(&line));

	buffer_free(&line);
	return fault;
}

bool known_match(struct known_listing *listing, struct known_fault *fault)
{
	for (size_t i = 0; listing && i < listing->count && !fault->is_matched; i++) {
		struct known_fault *known = &listing->items[i];

		if (!known->is_matched && slice_equal(known->place, fault->place) &&
		    slice_equal(known->view, fault->view) &&
		    slice_equal(known->cause, fault->cause))
			known->is_matched = fault->is_matched = true;
	}
	return fault->is_matched;
}

bool known_is_declined(const struct known_fault *fault)
{
	return slice_is(fault->cause, exemption_name(EXEMPT_UNKNOWN)) ||
	       slice_is(fault->cause, exemption_name(EXEMPT_SKIPPED));
}

static enum fault cause_of(const struct known_fault *known)
{
	if (slice_is(known->cause, exemption_name(EXEMPT_SKIPPED)))
		return FAULT_UNSUPPORTED;

	enum fault fault = known->view.length ? FAULT_UNSUPPORTED : FAULT_UNSUPPORTED - 1;

	while (fault && !slice_is(known->cause, fault_name(fault)))
		fault--;
	return fault;
}

bool known_excuse(const struct baseline *baseline, const struct known_listing *listing,
		  struct known_fault *fault)
{
	const enum fault cause = cause_of(fault);
	const unsigned int format = listing ? listing->old_format : baseline->old_format;

	fault->is_excused = fault->view.length ? format != 0 :
						 format == 1 && cause >= FAULT_LOST_NAME &&
							 !fault_is_of_function(cause);
	return fault->is_excused;
}

bool known_is_failure(const struct known_fault *fault)
{
	return fault_is_of_function(cause_of(fault)) && cause_of(fault) != FAULT_UNSUPPORTED;
}

/* A failure of the main view hides the function's other views too. */
static bool hides(const struct known_fault *failure, const struct known_fault *fault)
{
	const bool is_same_view = slice_equal(failure->view, fault->view);

	return slice_has_prefix(fault->place, failure->place) &&
	       (fault->place.length == failure->place.length ||
		slice_starts_with(slice_skip(fault->place, failure->place.length), "+0x")) &&
	       fault_is_of_function(cause_of(failure)) &&
	       (is_same_view ? !fault_is_of_function(cause_of(fault)) ||
				       cause_of(failure) == FAULT_UNSUPPORTED :
			       !failure->view.length);
}

bool known_uncover(const struct known_listing *listing, struct known_fault *fault)
{
	for (size_t i = 0; listing && i < listing->count; i++)
		fault->is_uncovered |= hides(&listing->items[i], fault);
	return fault->is_uncovered;
}

/* "0x401000+0x26", in a function that had no name. */
static bool find_address(struct slice text, uint64_t *address)
{
	struct symbol_offset place;

	if (!symbol_offset_parse(&place, text) || !slice_take(&place.name, "0x") ||
	    !word_is_hex(place.name, address))
		return false;
	*address += place.offset;
	return true;
}

/* An older judge blamed a few rows that were right. Such a row is unchanged, and not fixed. */
static void excuse_unchanged(struct known_listing *listing, const struct records *records)
{
	struct buffer place = { 0 }, text = { 0 };

	for (size_t r = 0; r < records->count; r++) {
		const struct record *record = &records->items[r];

		if (record->fault || !(record->fields & FIELD_FREE_TEXT))
			continue;
		place.length = text.length = 0;
		add_place(&place, record);
		buffer_add_char(&text, '\t');
		record_add_text(&text, record, FIELD_WIDTH);
		for (struct known_fault *old = listing->items;
		     old < listing->items + listing->count; old++)
			old->is_excused |=
				slice_equal(old->place, buffer_slice(&place)) &&
				slice_has_suffix(slice_of(old->line), buffer_slice(&text));
	}
	buffer_free(&place);
	buffer_free(&text);
}

/* Under format 1 perf did not get a case's symbols, which name its functions and mend some rows. */
void known_migrate(struct known_listing *listing, const struct records *records)
{
	for (size_t i = 0; listing && listing->old_format == 1 && i < listing->count; i++) {
		const struct record *record = records->items, *end = record + records->count;
		struct known_fault *old = &listing->items[i];
		struct buffer line = { 0 };
		uint64_t address = 0;

		if (!find_address(old->place, &address))
			continue;
		while (record < end && record->address != address)
			record++;
		if (record == end || !record->function.length)
			continue;
		add_place(&line, record);
		buffer_add_string(&line, slice_end(old->place));
		free(old->line);
		set_line(old, buffer_slice(&line));
		old->is_excused = true;
		buffer_free(&line);
	}
	if (listing && listing->old_format && listing->count)
		excuse_unchanged(listing, records);
}

bool known_is_fixed(const struct known_fault *old, const struct known_listing *now)
{
	for (size_t i = 0; !old->is_matched && i < now->count; i++) {
		const struct known_fault *fault = &now->items[i];

		if (!fault->is_matched && !fault->is_uncovered &&
		    ((slice_equal(fault->place, old->place) &&
		      (!fault->view.length || slice_equal(fault->view, old->view))) ||
		     hides(fault, old)))
			return false;
	}
	return !old->is_matched && !old->is_excused;
}

/* format 3 */
static bool read_format(struct baseline *baseline, struct slice line, uint64_t number,
			struct error *error)
{
	uint64_t format = 0;

	if (!slice_take(&line, "format ") || !slice_take_decimal(&line, &format) || line.length)
		return error_set(
			error, number,
			"this is no baseline, which starts with 'format %d'; name another file",
			BASELINE_FORMAT);
	if (!format || format > BASELINE_FORMAT)
		return error_set(error, number,
				 "this xanno reads formats 1 to %d, not %" PRIu64
				 "; remove the file and bless again",
				 BASELINE_FORMAT, format);
	baseline->old_format = format < BASELINE_FORMAT ? (unsigned int)format : 0;
	return true;
}

/* "kinds call,jump", above the first listing. Returns false for any other line. */
static bool read_term(struct baseline *baseline, struct slice line)
{
	const struct slice name = slice_take_word(&line);

	for (enum term term = 0; !baseline->count && term < TERM_COUNT; term++) {
		if (slice_is(name, term_names[term]) && !baseline->terms[term]) {
			baseline->terms[term] = xslicedup(slice_trim(line));
			return true;
		}
	}
	return false;
}

static bool read_fault(struct known_listing *listing, struct slice line)
{
	const struct known_fault *fault = known_add_line(listing, line);

	return cause_of(fault) || known_is_declined(fault);
}

/*
 * [arm64/pointer-authentication/gnu-2.40]
 * pump+0x4	no-arrow	blraa x1, x2	blraa x1, x2
 *
 * A heading ends in " format 2" if the file has been blessed only in part since it had that format.
 */
static void read_entry(struct baseline *baseline, struct slice line, uint64_t number,
		       struct error *error)
{
	const unsigned int marked = slice_ends_with(line, "] format 1") ? 1 :
				    slice_ends_with(line, "] format 2") ? 2 :
									  0;

	if (!slice_find(line, "\t") && (marked || slice_ends_with(line, "]")) &&
	    slice_take(&line, "[")) {
		char *name = xslicedup(slice_between(line.text, slice_find_last(line, ']')));

		if (baseline_find(baseline, name))
			error_set(error, number, "[%s] stands twice; remove one", name);
		baseline_add(baseline, name)->old_format = marked ? marked : baseline->old_format;
		free(name);
	} else if (!baseline->count || !read_fault(&baseline->items[baseline->count - 1], line)) {
		error_set(
			error, number,
			"expected [LISTING], or under it a place, a tab and a cause; mend the line");
	}
}

bool baseline_parse(struct baseline *baseline, struct slice text, struct error *error)
{
	struct input input = { .stream = stream_of_slice(&text) };
	bool has_format = false;

	for (struct slice line; !error_is_set(error) && input_next(&input, &line, error);) {
		line = slice_trim(line);
		if (!line.length || slice_starts_with(line, "# "))
			continue;
		if (!has_format)
			has_format = read_format(baseline, line, input.line_number, error);
		else if (!read_term(baseline, line))
			read_entry(baseline, line, input.line_number, error);
	}
	input_free(&input);
	return has_format && !error_is_set(error);
}

static int by_name(const void *left, const void *right)
{
	const struct known_listing *a = left, *b = right;

	return strcmp(a->name, b->name);
}

void baseline_format(struct baseline *baseline, const char *subject, const char *version,
		     const char *option, struct buffer *out)
{
	if (baseline->count)
		qsort(baseline->items, baseline->count, sizeof(*baseline->items), by_name);
	buffer_printf(out,
		      "# The known faults of %s %s, written by 'xanno bless --%s'.\n"
		      "# Between tabs: the place, the cause, objdump's words and %s's row.\n"
		      "format %d\n",
		      subject, version, option, subject, BASELINE_FORMAT);
	for (enum term term = 0; term < TERM_COUNT; term++)
		if (baseline->terms[term] && *baseline->terms[term])
			buffer_printf(out, "%s %s\n", term_names[term], baseline->terms[term]);
	for (size_t l = 0; l < baseline->count; l++) {
		const struct known_listing *listing = &baseline->items[l];

		buffer_printf(out, "\n[%s]", listing->name);
		if (listing->old_format)
			buffer_printf(out, " format %u", listing->old_format);
		buffer_add_char(out, '\n');
		for (size_t i = 0; i < listing->count; i++)
			buffer_printf(out, "%s\n", listing->items[i].line);
	}
}

void baseline_free(struct baseline *baseline)
{
	for (size_t l = 0; l < baseline->count; l++) {
		for (size_t i = 0; i < baseline->items[l].count; i++)
			free(baseline->items[l].items[i].line);
		free(baseline->items[l].items);
		free(baseline->items[l].name);
	}
	free(baseline->items);
	for (enum term term = 0; term < TERM_COUNT; term++)
		free(baseline->terms[term]);
}
