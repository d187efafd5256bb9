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
		buffer_printf(out, "    %s %.*s\n", subject, SLICE_ARGS(record->detail));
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

static int commonest_first(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	return a->count != b->count ? (a->count < b->count ? 1 : -1) : strcmp(a->name, b->name);
}

static void print_cause(const struct verdict *verdict, const struct score *score, enum fault fault,
			const char *subject, size_t examples, struct buffer *out)
{
	struct finding *findings = xcalloc(verdict->findings.count, sizeof(*findings));
	const uint64_t total = score->faults[fault];
	size_t count = 0;

	for (size_t i = 0; i < verdict->findings.count; i++)
		if (finding_is(&verdict->findings.items[i], score->arch, fault))
			findings[count++] = verdict->findings.items[i];
	qsort(findings, count, sizeof(*findings), commonest_first);
	buffer_printf(out, "%s %s: ", score->arch->name, fault_name(fault));
	if (fault_is_of_function(fault))
		buffer_printf(out, "%" PRIu64 " function%s\n", total, plural(total));
	else
		buffer_printf(out, "%s: %" PRIu64 " row%s\n", fault_sentence(fault), total,
			      plural(total));
	for (size_t i = 0; i < count && i < examples; i++)
		print_example(&findings[i], subject, out);
	if (count > examples)
		print_others(findings + examples, count - examples, out);
	buffer_add_char(out, '\n');
	free(findings);
}

void scorecard_print_causes(const struct verdict *verdict, const char *subject, size_t examples,
			    struct buffer *out)
{
	for (size_t i = 0; i < verdict->scores.count; i++)
		for (enum fault fault = FAULT_NONE + 1; fault < FAULT_UNSUPPORTED; fault++)
			if (verdict->scores.items[i].faults[fault])
				print_cause(verdict, &verdict->scores.items[i], fault, subject,
					    examples, out);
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
	if (score->branches) {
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
	if (fell_back)
		buffer_printf(out, "Fell back to another disassembler: %" PRIu64 " function%s\n",
			      fell_back, plural(fell_back));
	if (left_out)
		buffer_printf(out, "Skipped in the other architectures: %" PRIu64 " function%s\n",
			      left_out, plural(left_out));
	if (by_words)
		buffer_printf(out,
			      "Judged by xanno's reading, for want of bytes: %" PRIu64 " row%s\n",
			      by_words, plural(by_words));
}

void scorecard_print_excused(const struct verdict *verdict, struct buffer *out)
{
	buffer_add_string(out, "The baseline has format 1, which cannot hold these causes. "
			       "They fail nothing until it is blessed again:\n");
	for (enum fault fault = FAULT_NONE + 1; fault < FAULT_UNSUPPORTED; fault++)
		if (verdict->total.faults[fault])
			buffer_printf(out, "  %s: %s: %" PRIu64 " row%s\n", fault_name(fault),
				      fault_sentence(fault), verdict->total.faults[fault],
				      plural(verdict->total.faults[fault]));
}
