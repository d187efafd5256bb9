/* Groups of changes, as a summary that is fit for a commit message, or as JSON. */
#include "core/base/memory.h"
#include "runner/compare/changes.h"
#include "runner/os/message.h"
#include "runner/report/json_report.h"

#include <inttypes.h>

enum {
	GROUPS_SHOWN = 5, /* of each cause and trend */
	MNEMONICS_SHOWN = 3,
	MESSAGE_WIDTH = 72, /* of a commit message */
};

static const char *const cause_names[] = {
	[CAUSE_FAILURE] = "failure", [CAUSE_CODE] = "code",	[CAUSE_KIND] = "kind",
	[CAUSE_TARGET] = "target",   [CAUSE_SYMBOL] = "symbol", [CAUSE_SPELLING] = "spelling",
	[CAUSE_LAYOUT] = "layout",
};

static const char *trend_name(enum trend trend)
{
	static const char *const names[] = { [TREND_REGRESSED] = "regressed",
					     [TREND_FIXED] = "fixed",
					     [TREND_UNCOVERED] = "uncovered" };

	return names[trend];
}

void change_describe(struct buffer *out, const struct change *change)
{
	const char *trend = trend_name(change->trend);

	buffer_printf(out, "%s%s%s: %s", cause_names[change->cause], trend ? ", " : "",
		      trend ? trend : "", change->what);
}

/* Ends a group's line, and adds its example. */
static void print_counts(struct buffer *out, const struct change_group *group, uint64_t rows,
			 size_t cases)
{
	buffer_printf(out, ": %" PRIu64 " %s%s", rows, group->counts_functions ? "function" : "row",
		      plural(rows));
	if (cases)
		buffer_printf(out, " in %zu case%s", cases, plural(cases));
	buffer_printf(out, "%s%.*s\n", group->example.length ? "\n    " : "",
		      SLICE_ARGS(buffer_slice(&group->example)));
}

static void print_group(struct buffer *out, const struct change_group *group)
{
	const enum cause cause = group->change.cause;
	const size_t count =
		cause == CAUSE_KIND || cause == CAUSE_TARGET ? group->mnemonics.count : 0;

	change_describe(out, &group->change);
	if (*group->backtrace)
		buffer_printf(out, " in %s", group->backtrace);
	for (size_t i = 0; i < count && i <= MNEMONICS_SHOWN; i++)
		buffer_printf(out, "%s%s", i ? ", " : " (",
			      i < MNEMONICS_SHOWN ? group->mnemonics.items[i] : "...");
	if (count)
		buffer_add_char(out, ')');
	print_counts(out, group, group->rows, group->cases.count);
}

static void print_mnemonics(struct buffer *out, const struct strvec *mnemonics)
{
	size_t line_start = out->length;

	buffer_add_string(out, "\n  Mnemonics:");
	for (size_t i = 0; i < mnemonics->count; i++) {
		if (out->length - line_start + strlen(mnemonics->items[i]) >= MESSAGE_WIDTH) {
			line_start = out->length;
			buffer_add_string(out, "\n   ");
		}
		buffer_printf(out, " %s%c", mnemonics->items[i],
			      i + 1 < mnemonics->count ? ',' : '\n');
	}
}

static void print_block(struct buffer *out, const struct change_group *group, bool is_after)
{
	buffer_printf(out, "\n  %s:\n\n", is_after ? "After" : "Before");
	for (size_t i = 0; i < group->kept.count; i++) {
		const char *row =
			is_after ? group->kept.items[i].after : group->kept.items[i].before;

		buffer_printf(out, "    %.*s\n",
			      SLICE_ARGS(slice_trim_end(slice_of(*row ? row : "(nothing)"))));
	}
}

static void print_examples(struct buffer *out, const struct change_group *group)
{
	if (group->mnemonics.count)
		print_mnemonics(out, &group->mnemonics);
	if (group->kept.count) {
		print_block(out, group, false);
		print_block(out, group, true);
	}
	buffer_add_char(out, '\n');
}

static void print_folded(struct buffer *out, struct change_group *const *groups, size_t count)
{
	struct strvec cases = { 0 };
	uint64_t rows = 0;

	for (size_t i = 0; i < count; i++) {
		rows += groups[i]->rows;
		for (size_t j = 0; j < groups[i]->cases.count; j++)
			strvec_add_once(&cases, groups[i]->cases.items[j]);
	}
	change_describe(out, &groups[0]->change);
	buffer_printf(out, " and %zu more", count - 1);
	print_counts(out, groups[0], rows, cases.count);
	strvec_free(&cases);
}

void changes_print(struct changes *changes, bool all, struct buffer *out)
{
	struct change_group **groups = changes->items;

	changes_sort(changes);
	for (size_t first = 0, end = 0; first < changes->count; first = end) {
		while (end < changes->count &&
		       groups[end]->change.cause == groups[first]->change.cause &&
		       groups[end]->change.trend == groups[first]->change.trend)
			end++;

		const size_t shown = all || changes->examples || end - first <= GROUPS_SHOWN + 1 ?
					     end :
					     first + GROUPS_SHOWN;

		for (size_t i = first; i < shown; i++) {
			print_group(out, groups[i]);
			if (changes->examples)
				print_examples(out, groups[i]);
		}
		if (shown < end)
			print_folded(out, groups + shown, end - shown);
	}
}

static void add_list(struct buffer *out, const char *lead, const struct strvec *names,
		     const char *end)
{
	for (size_t i = 0; i < names->count; i++)
		buffer_printf(out, "%s%s%s", i ? ", " : lead, names->items[i],
			      i + 1 == names->count ? end : "");
}

void changes_print_verdict(const struct changes *changes, struct buffer *out)
{
	const uint64_t *trends = changes->by_trend;

	buffer_printf(out,
		      "%" PRIu64 " regressed, %" PRIu64 " fixed, %" PRIu64 " uncovered, %" PRIu64
		      " in layout",
		      trends[TREND_REGRESSED], trends[TREND_FIXED], trends[TREND_UNCOVERED],
		      changes->in_layout);
	add_list(out, " (moved: ", &changes->moved, ")");
	if (trends[TREND_UNKNOWN] > changes->in_layout)
		buffer_printf(out, ", %" PRIu64 " otherwise changed",
			      trends[TREND_UNKNOWN] - changes->in_layout);
	if (changes->unjudged || changes->unjudged_views)
		buffer_printf(out,
			      "; not judged, since both fail: %" PRIu64 " function%s, and %" PRIu64
			      " in an extra view",
			      changes->unjudged, plural(changes->unjudged),
			      changes->unjudged_views);
	add_list(out, "; skipped views: ", &changes->skipped, "");
	buffer_add_char(out, '\n');
}

char *restyled_hint(uint64_t restyled)
{
	if (!restyled)
		return NULL;
	return xasprintf("the text of %" PRIu64
			 " row%s differs, though no fault does; --exact counts that",
			 restyled, plural(restyled));
}

static void report_strings(struct report *report, const char *key, const struct strvec *strings)
{
	report_open(report, key, '[');
	for (size_t i = 0; i < strings->count; i++)
		report_string(report, NULL, strings->items[i]);
	report_close(report, ']');
}

static void report_group(struct report *report, const struct change_group *group)
{
	report_open(report, NULL, '{');
	report_string(report, "cause", cause_names[group->change.cause]);
	report_string(report, "trend", trend_name(group->change.trend));
	report_string(report, "what", group->change.what);
	if (*group->backtrace)
		report_string(report, "backtrace", group->backtrace);
	report_number(report, "rows", group->rows);
	report_strings(report, "cases", &group->cases);
	report_strings(report, "mnemonics", &group->mnemonics);
	report_text(report, "example", buffer_slice(&group->example));
	report_open(report, "examples", '[');
	for (size_t i = 0; i < group->kept.count; i++) {
		report_open(report, NULL, '{');
		report_string(report, "before", group->kept.items[i].before);
		report_string(report, "after", group->kept.items[i].after);
		report_close(report, '}');
	}
	report_close(report, ']');
	report_close(report, '}');
}

void report_changes(struct report *report, struct changes *changes)
{
	report_number(report, "fixed", changes->by_trend[TREND_FIXED]);
	report_number(report, "regressed", changes->by_trend[TREND_REGRESSED]);
	report_number(report, "restyled", changes->restyled);
	report_number(report, "uncovered", changes->by_trend[TREND_UNCOVERED]);
	report_number(report, "layout", changes->in_layout);
	report_strings(report, "moved", &changes->moved);
	report_number(report, "unjudged", changes->unjudged + changes->unjudged_views);
	report_strings(report, "skipped", &changes->skipped);
	changes_sort(changes);
	report_open(report, "groups", '[');
	for (size_t i = 0; i < changes->count; i++)
		report_group(report, changes->items[i]);
	report_close(report, ']');
}
