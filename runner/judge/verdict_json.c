/* A verdict's part of a JSON report. */
#include "runner/judge/verdict.h"

#include "core/model/arch.h"
#include "runner/os/text.h"
#include "runner/report/json_report.h"

#include <inttypes.h>

void report_score(struct report *report, const struct score *score)
{
	report_number(report, "functions", score->functions);
	report_number(report, "instructions", score_instructions(score));
	report_number(report, "with_bytes", score->rows[EVIDENCE_FOUND]);
	report_number(report, "branches", score->branches);
	report_number(report, "right_branches", score->right_branches);
	report_number(report, "wrong", score->wrong);
	for (enum exemption why = EXEMPT_UNCLAIMED; why <= EXEMPT_SKIPPED; why++)
		if (score->exempt[why])
			report_number(report, exemption_name(why), score->exempt[why]);

	report_open(report, "faults", '{');

	for (enum fault fault = FAULT_NONE + 1; fault < FAULT_COUNT; fault++)
		if (score->faults[fault])
			report_number(report, fault_name(fault), score->faults[fault]);
	report_close(report, '}');
}

static void report_named_score(struct report *report, const char *key, const struct score *score)
{
	report_open(report, key, '{');
	report_score(report, score);
	report_close(report, '}');
}

static void report_views(struct report *report, const struct verdict *verdict)
{
	report_open(report, "views", '{');
	for (size_t i = 0; i < verdict->views.count; i++) {
		const struct view_score *view = &verdict->views.items[i];

		report_open(report, view->name, '{');
		report_number(report, "functions", view->functions);
		report_number(report, "faults", view->faults);
		report_number(report, "failures", view->failures);
		report_number(report, "skipped", view->skipped);
		report_close(report, '}');
	}
	report_close(report, '}');
}

void report_scores(struct report *report, const char *subject, const char *version,
		   const struct verdict *verdict)
{
	report_string(report, "subject", subject);
	report_string(report, "version", version);
	report_named_score(report, "total", &verdict->total);
	report_open(report, "arches", '{');
	for (size_t i = 0; i < verdict->scores.count; i++)
		report_named_score(report, verdict->scores.items[i].arch->name,
				   &verdict->scores.items[i]);
	report_close(report, '}');
	if (verdict->views.count)
		report_views(report, verdict);
}

static void report_example(struct report *report, const struct record *record)
{
	struct buffer address = { 0 }, words = { 0 }, answer = { 0 }, right = { 0 };

	buffer_printf(&address, "0x%" PRIx64, record->address);
	text_add_brief(&words, record->words, SIZE_MAX);
	if (fault_is_of_function(record->fault)) {
		buffer_add(&answer, record->detail);
	} else if (record_is_scored(record) || record->fault == FAULT_STRAY_ROW) {
		record_add_text(&answer, record, SIZE_MAX);
		text_add_brief(&right, record->detail, SIZE_MAX);
	} else {
		finding_add_answer(&answer, record);
		finding_add_right(&right, record);
	}
	report_number(report, "line", record->input_line);
	report_text(report, "address", buffer_slice(&address));
	report_text(report, "words", buffer_slice(&words));
	report_text(report, "said", buffer_slice(&answer));
	report_text(report, "right", buffer_slice(&right));
	buffer_free(&address);
	buffer_free(&words);
	buffer_free(&answer);
	buffer_free(&right);
}

void report_findings(struct report *report, const struct verdict *verdict)
{
	report_open(report, "findings", '[');
	for (size_t i = 0; i < verdict->findings.count; i++) {
		const struct finding *finding = &verdict->findings.items[i];

		report_open(report, NULL, '{');
		report_string(report, "arch", finding->example.arch->name);
		report_string(report, "cause", fault_name(finding->example.fault));
		if (finding->example.view)
			report_string(report, "view", finding->example.view);
		report_string(report, "name", finding->name);
		report_number(report, "count", finding->count);
		report_string(report, "listing", finding->listing);
		report_example(report, &finding->example);
		report_close(report, '}');
	}
	report_close(report, ']');
}
