#include "runner/report/json_report.h"

#include "core/base/clean.h"
#include "core/base/json.h"
#include "core/base/memory.h"
#include "runner/os/options.h"

#include <stdlib.h>

struct report {
	struct buffer text;
	struct json json;
	size_t depth;
};

static void start_line(struct report *report)
{
	buffer_add_char(&report->text, '\n');
	buffer_add_blanks(&report->text, 2 * report->depth);
}

/* People read reports too, so each member has a line to itself. */
static struct json *start_member(struct report *report, const char *key)
{
	json_key(&report->json, NULL);
	start_line(report);
	if (key) {
		report->json.needs_comma = false;
		json_string(&report->json, NULL, slice_of(key));
		buffer_add_string(&report->text, ": ");
	}
	report->json.needs_comma = false;
	return &report->json;
}

static void add_word(struct report *report, const char *key, const char *word)
{
	json_key(start_member(report, key), NULL);
	buffer_add_string(&report->text, word);
}

struct report *report_start(void)
{
	struct report *report = xcalloc(1, sizeof(*report));

	report->json.out = &report->text;
	report->depth = 1;
	json_open(&report->json, NULL, '{');
	report_string(report, "command", command_name());
	return report;
}

void report_print(struct report *report)
{
	report_close(report, '}');

	char *text = xbuffer_detach(&report->text);

	puts(text);
	fflush(stdout);
	free(text);
	free(report);
}

void report_text(struct report *report, const char *key, struct slice text)
{
	const size_t start = json_open_string(start_member(report, key), NULL);

	clean_add(&report->text, text);
	json_close_string(&report->json, start);
}

void report_string(struct report *report, const char *key, const char *string)
{
	if (string)
		report_text(report, key, slice_of(string));
	else
		add_word(report, key, "null");
}

void report_number(struct report *report, const char *key, uint64_t number)
{
	json_number(start_member(report, key), NULL, number);
}

void report_flag(struct report *report, const char *key, bool flag)
{
	add_word(report, key, flag ? "true" : "false");
}

void report_open(struct report *report, const char *key, char bracket)
{
	json_open(start_member(report, key), NULL, bracket);
	report->depth++;
}

void report_close(struct report *report, char bracket)
{
	report->depth--;
	if (report->json.needs_comma)
		start_line(report);
	json_close(&report->json, bracket);
}
