#include "runner/compare/views.h"

#include "core/base/memory.h"
#include "runner/compare/compare.h"
#include "runner/compare/pairs.h"
#include "runner/judge/verdict.h"
#include "runner/os/text.h"

/* The records of one function in one view: the first has its text, and the others its faults. */
struct shown_view {
	const struct records *records;
	const struct record *head; /* NULL if a side has none */
	const struct record *end;
};

/* `fault` is one of the pair. */
static void add_fault(struct changes *changes, const char *case_name, enum trend trend,
		      const struct record *fault, struct pair pair)
{
	char *what = fault->view ?
			     xasprintf("%s view: %s", fault->view, fault_sentence(fault->fault)) :
			     xstrdup(fault_sentence(fault->fault));

	changes_add_pair(changes,
			 &(struct change){ cause_of_fault(fault->fault), trend, what, false },
			 case_name, pair.old, pair.new,
			 fault_is_of_column(fault->fault) ? QUOTE_LINE : QUOTE_TEXT);
	free(what);
}

bool compare_failures(struct changes *changes, const char *case_name, const struct record *old,
		      const struct record *new)
{
	const struct pair pair = { .old = old, .new = new };
	const bool fails_now = fault_is_of_function(new->fault);
	const bool is_uncovered = !fails_now && new->fault &&new->fields &FIELD_FREE_TEXT;

	if (is_uncovered)
		add_fault(changes, case_name, TREND_UNCOVERED, new, (struct pair){ .new = new });
	if (!new->starts_function)
		return is_uncovered;
	if (old->fault == new->fault)
		++*(new->view ? &changes->unjudged_views : &changes->unjudged);
	else
		add_fault(changes, case_name, fails_now ? TREND_REGRESSED : TREND_FIXED,
			  fails_now ? new : old, pair);
	return old->fault != new->fault;
}

bool compare_lines(struct changes *changes, const char *case_name, const struct records *records,
		   const struct record *old, const struct record *new)
{
	const struct slice was = old->text_row.line, is = new->text_row.line;
	const bool is_spacing = equal_but_for_blanks(was, is);
	const char *column = is_spacing && records->column_moved ?
				     records->column_moved(new->view, was, is) :
				     NULL;
	struct buffer what = { 0 };

	if (!changes->exact && !new->is_always_exact) {
		changes->restyled += old->fields == new->fields; /* the subjects are of one kind */
		return false;
	}
	if (new->view)
		buffer_printf(&what, "%s view: ", new->view);
	buffer_add_string(&what, is_spacing ? "spacing" : "shown differently");
	if (column) {
		buffer_printf(&what, " of the %s", column);
		strvec_add_once(&changes->moved, column);
	}
	changes_add_pair(
		changes,
		&(struct change){ is_spacing || !new->is_always_exact ? CAUSE_LAYOUT : CAUSE_SYMBOL,
				  TREND_UNKNOWN, buffer_string(&what),
				  .is_minor = new->view || (is_spacing && !column) },
		case_name, old, new, QUOTE_LINE);
	buffer_free(&what);
	return true;
}

static struct shown_view view_at(const struct records *records, size_t index)
{
	struct shown_view view = { records, .head = &records->of_views.items[index] };

	do
		index++;
	while (index < records->of_views.count && !records->of_views.items[index].starts_function);
	view.end = records->of_views.items + index;
	return view;
}

/* Both sides are in one order, so the search starts at `*next`, just after the last find. */
static struct shown_view find_view(const struct records *records, const struct record *head,
				   size_t *next)
{
	for (size_t i = *next; i < records->of_views.count; i++) {
		const struct record *other = &records->of_views.items[i];

		if (other->starts_function && other->view == head->view &&
		    other->input_line == head->input_line) {
			*next = i + 1;
			return view_at(records, i);
		}
	}
	return (struct shown_view){ 0 };
}

static bool has_fault(struct shown_view view, const struct record *wanted)
{
	for (const struct record *fault = view.head + 1; fault < view.end; fault++)
		if (fault->fault == wanted->fault &&
		    (fault_is_of_column(fault->fault) || fault->address == wanted->address))
			return true;
	return false;
}

/* The main view's record of the row that a view's fault is in. */
static const struct record *main_row(const struct records *records, const struct record *fault)
{
	size_t count = 0;

	COUNT_LEADING(count, records->count, at,
		      records->items[at].input_line <= fault->input_line);
	return &records->items[count - 1];
}

/* A row that has traded one fault for another, here or in the main view, is not fixed. */
static bool is_traded(const struct record *old, struct shown_view was, struct shown_view is)
{
	for (const struct record *fault = is.head + 1; fault < is.end; fault++)
		if (!has_fault(was, fault) &&
		    (fault_is_of_column(old->fault) ? fault_is_of_column(fault->fault) :
						      fault->address == old->address))
			return true;
	return main_row(is.records, old)->fault &&
	       main_row(is.records, old)->fault != main_row(was.records, old)->fault;
}

/* What the other side shows in place of a fault's line, if that can be told. */
static struct slice counterpart(struct shown_view view, struct shown_view other,
				const struct record *fault)
{
	struct slice own = view.head->text_row.above, others = other.head->text_row.above;
	const struct text_row *row = &main_row(other.records, fault)->text_row;

	if (!own.length)
		return strcmp(fault->view, "stdio") == 0 ? row->other_line : row->line;
	while (own.length && !slice_equal(slice_trim_end(take_line(&own)), fault->text_row.line))
		take_line(&others);
	return count_lines(own) + 1 == count_lines(others) ? take_line(&others) :
							     (struct slice){ 0 };
}

/* Adds the faults of `view` that `other` lacks. */
static uint64_t add_faults(struct changes *changes, const char *case_name, enum trend trend,
			   struct shown_view view, struct shown_view other)
{
	uint64_t count = 0;

	for (const struct record *fault = view.head + 1; fault < view.end; fault++) {
		if (other.head && (has_fault(other, fault) ||
				   (trend == TREND_FIXED && is_traded(fault, view, other))))
			continue;

		struct record twin = *fault;

		twin.text_row.line = twin.text_row.quote =
			other.head ? slice_trim_end(counterpart(view, other, fault)) :
				     (struct slice){ 0 };

		const struct record *right = twin.text_row.line.length ? &twin : NULL;

		add_fault(changes, case_name, trend, fault,
			  trend == TREND_FIXED ? (struct pair){ fault, .new = right } :
						 (struct pair){ right, .new = fault });
		count++;
	}
	return count;
}

/* Where lines differ, the longer side gives up its spare ones first. */
static uint64_t compare_texts(struct changes *changes, const char *case_name,
			      const struct records *records, struct record old, struct record new)
{
	struct slice was = old.text_row.above, is = new.text_row.above;
	size_t old_left = count_lines(was), new_left = count_lines(is);
	uint64_t count = 0;

	while (old_left || new_left) {
		const bool is_same = old_left && new_left &&
				     slice_equal(slice_before(was, "\n"), slice_before(is, "\n"));
		const bool takes_old = is_same || old_left >= new_left;
		const bool takes_new = is_same || new_left >= old_left;

		old.text_row.line = takes_old ? take_line(&was) : (struct slice){ 0 };
		new.text_row.line = takes_new ? take_line(&is) : (struct slice){ 0 };
		old_left -= takes_old;
		new_left -= takes_new;
		count += !is_same && compare_lines(changes, case_name, records, &old, &new);
	}
	return count;
}

/* Whether a row of the function that starts there has changed its fault, and with it its text. */
static bool has_changed_fault(const struct records *old, const struct records *new, uint64_t line)
{
	size_t first = 0;

	COUNT_LEADING(first, old->count, at, old->items[at].input_line < line);
	for (size_t i = first;
	     i < old->count && i < new->count && (i == first || !old->items[i].starts_function);
	     i++)
		if (old->items[i].fault != new->items[i].fault)
			return true;
	return false;
}

static uint64_t compare_view(struct changes *changes, const char *case_name,
			     const struct records *old, const struct records *new,
			     struct shown_view was, struct shown_view is)
{
	const bool was_hidden = !was.head || was.head->fault == FAULT_UNSUPPORTED;
	uint64_t count = 0;

	if (is.head->fault == FAULT_UNSUPPORTED || (was.head && was_hidden))
		strvec_add_once(&changes->skipped, is.head->view);
	if (was_hidden && record_counts_as_wrong(is.head)) {
		add_fault(changes, case_name, TREND_UNCOVERED, is.head,
			  (struct pair){ .new = is.head });
		return 1;
	}
	if (!was_hidden && (was.head->fault || is.head->fault))
		count = compare_failures(changes, case_name, was.head, is.head);
	if (was_hidden || was.head->fault || is.head->fault)
		return count + add_faults(changes, case_name, TREND_UNCOVERED, is,
					  (struct shown_view){ 0 });
	count = add_faults(changes, case_name, TREND_REGRESSED, is, was) +
		add_faults(changes, case_name, TREND_FIXED, was, is);
	if (count ||
	    (!is.head->is_always_exact && has_changed_fault(old, new, is.head->input_line)))
		return count;
	return compare_texts(changes, case_name, new, *was.head, *is.head);
}

/* A view that only the old side has is of a function that the new one fails on, which is told. */
uint64_t compare_views(struct changes *changes, const char *case_name, const struct records *old,
		       const struct records *new)
{
	uint64_t count = 0;
	size_t next = 0;

	for (size_t i = 0; old->column_moved && i < new->of_views.count; i++) {
		const struct record *head = &new->of_views.items[i];

		if (head->starts_function)
			count += compare_view(changes, case_name, old, new,
					      find_view(old, head, &next), view_at(new, i));
	}
	return count;
}
