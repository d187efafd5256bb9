/* A verdict as a scorecard, for a subject that is expected to have faults. */
#include "core/base/memory.h"
#include "core/model/arch.h"
#include "runner/judge/verdict.h"
#include "runner/os/message.h"
#include "runner/os/text.h"

#include <inttypes.h>

enum {
	EXAMPLE_WIDTH = 160,
	LINE_WIDTH = 96,
	NAME_LIMIT = 60, /* mnemonics that a cause names */
};

static void print_example(const struct finding *finding, const char *subject, struct buffer *out)
{
	const struct record *record = &finding->example;

	buffer_printf(out, "  %s (%" PRIu64 "), at %s:%" PRIu64 "\n", finding->name, finding->count,
		      finding->listing, record->input_line);
	if (fault_is_of_function(record->fault)) {
		buffer_add_string(out, "    ");
		if (record->text_row.quote.length) {
			record_add_title(out, record, EXAMPLE_WIDTH);
			buffer_add_string(out, ": ");
		}
		buffer_printf(out, "%s %.*s\n", subject, SLICE_ARGS(record->detail));
		return;
	}
	if (fault_is_of_column(record->fault)) {
		buffer_printf(out, "    this line: %.*s\n    others:    %.*s\n",
			      SLICE_ARGS(slice_cut(record->text_row.quote, EXAMPLE_WIDTH)),
			      SLICE_ARGS(slice_cut(record->detail, EXAMPLE_WIDTH)));
		return;
	}
	buffer_printf(out, "    objdump: %" PRIx64 ": ", record->address);
	text_add_brief(out, record->words,
		       EXAMPLE_WIDTH - hex_width(record->address) - strlen(": "));
	buffer_printf(out, "\n    %s:%*s", subject, (int)(strlen("objdump ") - strlen(subject)),
		      "");
	record_add_text(out, record, EXAMPLE_WIDTH);
	buffer_add_string(out, "\n    right:   ");
	text_add_brief(out, record->detail, EXAMPLE_WIDTH);
	buffer_add_char(out, '\n');
}

/* "  also: bnd call (4), loop (2), and 7 more" */
static void print_others(const struct finding *findings, size_t count, struct buffer *out)
{
	size_t line_start = out->length;

	buffer_add_string(out, "  also:");
	for (size_t i = 0; i < count; i++) {
		if (out->length - line_start + strlen(findings[i].name) > LINE_WIDTH - 10) {
			line_start = out->length;
			buffer_add_string(out, "\n       ");
		}
		if (i == NAME_LIMIT) {
			buffer_printf(out, " and %zu more", count - i);
			break;
		}
		buffer_printf(out, " %s (%" PRIu64 ")%s", findings[i].name, findings[i].count,
			      i + 1 < count ? "," : "");
	}
	buffer_add_char(out, '\n');
}

/* Those that perf meets by itself lead. */
static int commonest_first(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;
	const int order =
		compare_numbers(b->count - b->in_other_dialects, a->count - a->in_other_dialects);

	if (order || a->count != b->count)
		return order ? order : compare_numbers(b->count, a->count);
	return strcmp(a->name, b->name);
}

/* The findings that are told under one heading. */
struct cause_group {
	ARRAY_OF(struct finding) findings;
	uint64_t count;
	uint64_t in_other_dialects;
	size_t rank; /* of its architecture, or after all those of its view */
};

struct cause_groups {
	struct cause_group *items;
	size_t count;
	size_t capacity;
};

static const struct record *example_of(const struct cause_group *group)
{
	return &group->findings.items[0].example;
}

static bool is_only_in_other_dialects(const struct cause_group *group)
{
	return group->in_other_dialects == group->count;
}

static size_t rank_of(const struct verdict *verdict, const struct record *record)
{
	for (size_t i = 0; i < verdict->views.count; i++)
		if (verdict->views.items[i].name == record->view)
			return 1 + verdict->scores.count + i;
	for (size_t i = 0; i < verdict->scores.count && record->fault != FAULT_CRASHED; i++)
		if (verdict->scores.items[i].arch == record->arch)
			return 1 + i;
	return 0;
}

static int by_rank(const void *left, const void *right)
{
	const struct cause_group *a = left, *b = right;

	if (is_only_in_other_dialects(a) != is_only_in_other_dialects(b))
		return is_only_in_other_dialects(a) ? 1 : -1;
	return a->rank != b->rank ? compare_numbers(a->rank, b->rank) :
				    compare_numbers(example_of(a)->fault, example_of(b)->fault);
}

static struct cause_groups group_by_cause(const struct verdict *verdict)
{
	struct cause_groups groups = { 0 };

	for (size_t f = 0; f < verdict->findings.count; f++) {
		const struct finding *finding = &verdict->findings.items[f];
		size_t i = 0;

		while (i < groups.count &&
		       !is_of_same_cause(example_of(&groups.items[i]), &finding->example))
			i++;
		if (i == groups.count)
			LIST_ADD(&groups)->rank = rank_of(verdict, &finding->example);
		*LIST_ADD(&groups.items[i].findings) = *finding;
		groups.items[i].count += finding->count;
		groups.items[i].in_other_dialects += finding->in_other_dialects;
	}
	if (groups.count)
		qsort(groups.items, groups.count, sizeof(*groups.items), by_rank);
	return groups;
}

static void groups_free(struct cause_groups *groups)
{
	for (size_t i = 0; i < groups->count; i++)
		free(groups->items[i].findings.items);
	free(groups->items);
}

/* "s390 wrong-arrow: a branch has the arrow of another kind: 38 rows" */
static void print_heading(const struct verdict *verdict, const struct cause_group *group,
			  struct buffer *out)
{
	const struct record *record = example_of(group);
	const enum fault fault = record->fault;

	if (record->view)
		buffer_printf(out, "%s view, ", record->view);
	else if (fault != FAULT_CRASHED || verdict->scores.count == 1)
		buffer_printf(out, "%s ", record->arch->name);
	buffer_printf(out, "%s: ", fault_name(fault));
	if (!fault_is_of_function(fault))
		buffer_printf(out, "%s: ", fault_sentence(fault));
	buffer_printf(out, "%" PRIu64 " %s%s", group->count,
		      fault_is_of_function(fault) || fault_is_of_column(fault) ? "function" : "row",
		      plural(group->count));
	if (group->in_other_dialects && !is_only_in_other_dialects(group))
		buffer_printf(out, ", %" PRIu64 " in other dialects", group->in_other_dialects);
	buffer_add_char(out, '\n');
}

void scorecard_print_causes(const struct verdict *verdict, const char *subject, size_t examples,
			    struct buffer *out)
{
	struct cause_groups groups = group_by_cause(verdict);

	for (size_t index = 0; index < groups.count; index++) {
		const struct cause_group *group = &groups.items[index];
		struct finding *findings = group->findings.items;
		const size_t count = group->findings.count;

		if (is_only_in_other_dialects(group) &&
		    (group == groups.items || !is_only_in_other_dialects(group - 1)))
			buffer_add_string(
				out, "Only in the words of llvm-objdump, or of objdump -M:\n\n");
		qsort(findings, count, sizeof(*findings), commonest_first);
		print_heading(verdict, group, out);
		for (size_t i = 0; i < count && i < examples; i++)
			print_example(&findings[i], subject, out);
		if (count > examples)
			print_others(findings + examples, count - examples, out);
		buffer_add_char(out, '\n');
	}
	groups_free(&groups);
}

static void print_views(const struct verdict *verdict, const char *subject, struct buffer *out)
{
	struct buffer skipped = { 0 };
	bool has_heading = false;

	for (size_t i = 0; i < verdict->views.count; i++) {
		const struct view_score *view = &verdict->views.items[i];

		if (view->skipped) {
			buffer_printf(&skipped, "%s %s", skipped.length ? "," : "", view->name);
			continue;
		}
		if (!has_heading)
			buffer_printf(out, "%-14s %9s %7s %9s\n", "view", "functions", "faults",
				      "not shown");
		has_heading = true;
		buffer_printf(out, "%-14s ", view->name);
		if (view->functions)
			buffer_printf(out, "%9" PRIu64, view->functions);
		else
			buffer_printf(out, "%9s", "all");
		buffer_printf(out, " %7" PRIu64 " %9" PRIu64 "\n", view->faults, view->failures);
	}
	if (skipped.length)
		buffer_printf(out, "Views that were skipped, since this %s lacks them:%s\n",
			      subject, buffer_string(&skipped));
	buffer_free(&skipped);
}

static void print_score(const struct score *score, const char *subject, struct buffer *out)
{
	const uint64_t *faults = score->faults;

	buffer_printf(out, "%-10s %9" PRIu64, score->arch->name, score->functions);
	if (score_is_skipped(score)) {
		buffer_printf(out, "  skipped: this %s does not support %s\n", subject,
			      score->arch->name);
		return;
	}
	buffer_printf(out, " %8" PRIu64 " %8" PRIu64, score_instructions(score), score->branches);
	/* A function that was not shown is not right, even if it has no branch. */
	if (score->branches &&
	    (score->right_branches < score->branches || !score_failures(score))) {
		/* Rounded down, so that 100.0% means all. */
		const uint64_t tenths = score->right_branches * 1000 / score->branches;

		buffer_printf(out, " %4" PRIu64 ".%" PRIu64 "%%", tenths / 10, tenths % 10);
	} else {
		buffer_printf(out, " %7s", "-");
	}
	buffer_printf(out, " %7" PRIu64 " %7" PRIu64 " %9" PRIu64 " %7" PRIu64 "\n",
		      score->wrong - score_failures(score), faults[FAULT_CRASHED],
		      faults[FAULT_TIMED_OUT], faults[FAULT_MISSING]);
}

static void print_exempt(const struct score *score, struct buffer *out)
{
	static const char *const phrases[] = {
		[EXEMPT_UNCLAIMED] = "Of kinds that it does not claim",
		[EXEMPT_UNKNOWN] = "Unknown to it",
		[EXEMPT_SKIPPED] = "Skipped by it",
	};

	for (enum exemption why = EXEMPT_UNCLAIMED; why <= EXEMPT_SKIPPED; why++)
		if (score->exempt[why])
			buffer_printf(out, "%s: %" PRIu64 " %s%s\n", phrases[why],
				      score->exempt[why],
				      why == EXEMPT_SKIPPED ? "function" : "row",
				      plural(score->exempt[why]));
}

void scorecard_print_table(const struct verdict *verdict, const char *subject, const char *version,
			   struct buffer *out)
{
	const uint64_t by_words =
		score_instructions(&verdict->total) - verdict->total.rows[EVIDENCE_FOUND];
	const uint64_t fell_back = verdict->total.faults[FAULT_FELL_BACK];
	uint64_t left_out = 0;

	buffer_printf(out, "%s %s\n%-10s %9s %8s %8s %7s %7s %7s %9s %7s\n", subject, version,
		      "arch", "functions", "rows", "branches", "right", "faults", "crashed",
		      "timed-out", "missing");
	for (size_t i = 0; i < verdict->scores.count; i++) {
		const struct score *score = &verdict->scores.items[i];

		print_score(score, subject, out);
		left_out += score_is_skipped(score) ? 0 : score->faults[FAULT_UNSUPPORTED];
	}
	print_views(verdict, subject, out);
	if (fell_back)
		buffer_printf(out, "Fell back to another disassembler: %" PRIu64 " function%s\n",
			      fell_back, plural(fell_back));
	if (left_out)
		buffer_printf(out, "Skipped in the other architectures: %" PRIu64 " function%s\n",
			      left_out, plural(left_out));
	print_exempt(&verdict->total, out);
	if (by_words)
		buffer_printf(out,
			      "Judged by xanno's reading, for want of bytes: %" PRIu64 " row%s\n",
			      by_words, plural(by_words));
}

void scorecard_print_counts(const struct verdict *verdict, struct buffer *out)
{
	struct cause_groups groups = group_by_cause(verdict);

	for (size_t i = 0; i < groups.count; i++) {
		buffer_add_string(out, "  ");
		print_heading(verdict, &groups.items[i], out);
	}
	groups_free(&groups);
}
