#include "runner/report/results.h"

#include "core/base/clean.h"
#include "core/base/memory.h"
#include "runner/os/text.h"
#include "runner/report/json_report.h"

#include <errno.h>

/* A failed run is cut down to REPORT_LINES, so that a person can read it. */
enum {
	REPORT_LINES = 150,
	SUMMARY_LINES = 45, /* for the opening, and again for the closing */
	SUMMARY_TAIL = 20,  /* of those, from its end, where the table or the conclusion stands */
	DETAIL_LINES = 30,
	RUN_LINES = 6,	 /* of the lines that a long diff removes, or adds, in one place */
	DETAIL_TAIL = 1, /* the command that accepts the change */
	BRIEF_LINES = 5, /* kept for failures of other kinds than those that are shown in full */
	FOOTER_LINES = 2,
};

/* A folder's name may hold a newline, which would start a line of its own in TAP. */
static char *one_line(const char *text)
{
	struct buffer out = { 0 };

	for (struct slice rest = slice_of(text); rest.length;) {
		const struct slice line = take_line(&rest);

		clean_add(&out, line);
		clean_add_name(&out, slice_between(slice_end(line), rest.text));
	}

	return xbuffer_detach(&out);
}

PRINTF_LIKE(4, 0)
static struct result *add(struct results *results, const char *name, enum result_state state,
			  const char *format, va_list arguments)
{
	struct result *result = LIST_ADD(results);
	char *reason = xvasprintf(format, arguments);

	*result = (struct result){ one_line(name), state, .reason = one_line(reason) };
	free(reason);
	return result;
}

struct result *results_pass(struct results *results, const char *name)
{
	struct result *result = LIST_ADD(results);

	result->name = one_line(name);
	return result;
}

struct result *results_fail(struct results *results, const char *name, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	struct result *result = add(results, name, RESULT_FAILED, format, arguments);
	va_end(arguments);
	return result;
}

struct result *results_skip(struct results *results, const char *name, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	struct result *result = add(results, name, RESULT_SKIPPED, format, arguments);
	va_end(arguments);
	return result;
}

struct result *results_unjudged(struct results *results, const char *name, const char *reason)
{
	struct result *result = results_skip(results, name, "%s", reason);

	result->state = RESULT_UNJUDGED;
	return result;
}

/* TAP and JUnit have no other word for what was not judged. */
static bool counts_as_skip(const struct result *result)
{
	return result->state >= RESULT_SKIPPED;
}

size_t results_count(const struct results *results, enum result_state state)
{
	size_t count = 0;

	for (size_t i = 0; i < results->count; i++)
		count += results->items[i].state == state;
	return count;
}

/* The colour of a line of a unified diff, or NULL. */
static const char *colour_of(struct slice line)
{
	if (slice_starts_with(line, "--- ") || slice_starts_with(line, "+++ "))
		return "\033[1m";
	if (slice_starts_with(line, "@@"))
		return "\033[36m";
	if (slice_starts_with(line, "-"))
		return "\033[31m";
	return slice_starts_with(line, "+") ? "\033[32m" : NULL;
}

/* Adds the lines, cleaned. Of more than `limit` it drops the middle, and keeps the last `tail`. */
static void add_lines(struct buffer *out, const struct buffer *lines, size_t limit, size_t tail,
		      bool coloured)
{
	struct slice rest = buffer_slice(lines);
	const size_t count = count_lines(rest);

	for (size_t i = 0; i < count; i++) {
		const struct slice line = take_line(&rest);
		const char *colour = coloured ? colour_of(line) : NULL;

		if (count <= limit || i < limit - tail - 1 || i >= count - tail) {
			buffer_add_string(out, colour ? colour : "");
			clean_add(out, line);
			buffer_add_string(out, colour ? "\033[m\n" : "\n");
		} else if (i == limit - tail - 1) {
			buffer_printf(out, "... %zu lines are not shown\n", count - limit + 1);
		}
	}
}

/*
 * When a column moves, a diff removes a whole function and then adds it. Its first lines would show
 * only the old text, so each run of "-" or "+" lines is cut short. The caller frees the result.
 */
static struct buffer fold_runs(const struct buffer *detail, size_t limit)
{
	struct slice rest = buffer_slice(detail);
	const bool is_long = count_lines(rest) > limit;
	struct buffer folded = { 0 };

	for (size_t run = 1; rest.length; run++) {
		const char sign = rest.text[0];
		const struct slice line = take_line(&rest);

		if (!is_long || run <= RUN_LINES)
			buffer_add(&folded, slice_between(line.text, rest.text));
		if (rest.length && rest.text[0] == sign && (sign == '-' || sign == '+'))
			continue;
		if (is_long && run > RUN_LINES)
			buffer_printf(&folded, "... %zu more like these\n", run - RUN_LINES);
		run = 0;
	}
	return folded;
}

/* Adds a failure or a skip, with at most `limit` lines of its detail. */
static void add_result(struct buffer *out, const struct result *result, size_t limit)
{
	const bool coloured = wants_colour(stdout);
	const char *failed = coloured ? "\033[1;31mFAIL\033[m " : "FAIL ";
	struct buffer detail = fold_runs(&result->detail, limit);

	buffer_add_string(out, result->state == RESULT_SKIPPED ? "SKIP " : failed);
	buffer_printf(out, "%s: %s\n", result->name, result->reason);
	if (limit && detail.length) {
		add_lines(out, &detail, limit, DETAIL_TAIL, coloured);
		buffer_add_char(out, '\n');
	}
	buffer_free(&detail);
}

static void add_whole_report(struct buffer *out, const struct results *results)
{
	add_lines(out, &results->opening, SIZE_MAX, 0, false);
	for (size_t i = 0; i < results->count; i++)
		if (results->items[i].state != RESULT_PASSED &&
		    results->items[i].state != RESULT_UNJUDGED)
			add_result(out, &results->items[i], SIZE_MAX);
	add_lines(out, &results->closing, SIZE_MAX, 0, false);
}

/*
 * This shows the first results with their details. After them it names one result for each new
 * reason, so that a crash is not lost among hundreds of diffs.
 */
static void add_short_report(struct buffer *out, const struct results *results)
{
	size_t hidden = results_count(results, RESULT_FAILED);
	struct buffer closing = { 0 };
	struct strvec reasons = { 0 };

	add_lines(out, &results->opening, SUMMARY_LINES, SUMMARY_TAIL, false);
	add_lines(&closing, &results->closing, SUMMARY_LINES, SUMMARY_TAIL, false);

	const size_t end = REPORT_LINES - FOOTER_LINES - count_lines(buffer_slice(&closing));

	for (size_t i = 0, used;
	     i < results->count && (used = count_lines(buffer_slice(out))) < end; i++) {
		const struct result *result = &results->items[i];
		const bool has_room = used + DETAIL_LINES + BRIEF_LINES < end;

		if (result->state == RESULT_PASSED || result->state == RESULT_UNJUDGED ||
		    (!has_room && strvec_contains(&reasons, result->reason)))
			continue;
		add_result(out, result, has_room ? DETAIL_LINES : 0);
		strvec_add(&reasons, result->reason);
		hidden -= result->state == RESULT_FAILED;
	}
	buffer_add(out, buffer_slice(&closing));
	if (hidden)
		buffer_printf(out, "%zu more failed. ", hidden);
	buffer_free(&closing);
	strvec_free(&reasons);
}

/* Prints and frees a report. If it was cut, `option` is the one that shows all of it. */
static void print_report(struct buffer *report, const char *option)
{
	fputs(buffer_string(report), stdout);
	if (option) {
		report->length = 0;
		command_line_add(report, option);
		say("To see everything: %s\n", buffer_string(report));
	}
	buffer_free(report);
}

void print_failure_report(const struct buffer *lines, const char *option)
{
	struct buffer out = { 0 };

	add_lines(&out, lines, REPORT_LINES - 1, SUMMARY_LINES, false);
	print_report(&out, count_lines(buffer_slice(lines)) >= REPORT_LINES ? option : NULL);
}

static void print_plain(const struct results *results)
{
	struct buffer out = { 0 };

	add_whole_report(&out, results);

	const bool is_cut = count_lines(buffer_slice(&out)) >= REPORT_LINES &&
			    results_count(results, RESULT_FAILED);

	if (is_cut) {
		out.length = 0;
		add_short_report(&out, results);
	}
	print_report(&out, is_cut ? "--tap" : NULL);
}

static void print_tap_comment(const struct buffer *lines)
{
	for (struct slice rest = buffer_slice(lines); rest.length;) {
		fputs("# ", stdout);
		print_clean(stdout, take_line(&rest));
		putchar('\n');
	}
}

/* In TAP, a bare "#" starts a directive: "not ok 1 - a #todo" would pass. */
static void print_tap_name(const char *name)
{
	for (; *name; name++) {
		if (strchr("#\\", *name))
			putchar('\\');
		putchar(*name);
	}
}

static void print_tap(const struct results *results)
{
	printf("TAP version 13\n1..%zu\n", results->count);
	print_tap_comment(&results->opening);
	for (size_t i = 0; i < results->count; i++) {
		const struct result *result = &results->items[i];

		printf("%s %zu - ", result->state == RESULT_FAILED ? "not ok" : "ok", i + 1);
		print_tap_name(result->name);
		if (result->reason)
			say(counts_as_skip(result) ? " # SKIP %s" : "\n# %s", result->reason);
		putchar('\n');
		print_tap_comment(&result->detail);
	}
	print_tap_comment(&results->closing);
}

static void print_escaped(FILE *file, struct slice text)
{
	struct buffer cleaned = { 0 };

	clean_add(&cleaned, text);
	for (const char *c = buffer_string(&cleaned); *c; c++) {
		if (strchr("<>&\"", *c)) {
			fprintf(file, "&#%d;", *c);
		} else if (strncmp(c, "\xef\xbf", 2) == 0 && (uint8_t)c[2] >= 0xbe) {
			fputs("&#xfffd;", file); /* XML forbids U+FFFE and U+FFFF, even escaped. */
			c += 2;
		} else {
			fputc(*c, file);
		}
	}
	buffer_free(&cleaned);
}

static void print_testcase(FILE *file, const struct result *result)
{
	const char *element = result->state == RESULT_FAILED ? "failure" : "skipped";

	fputs("  <testcase classname=\"", file);
	print_escaped(file, (struct slice){ result->name, strcspn(result->name, "/") });
	fputs("\" name=\"", file);
	print_escaped(file, slice_of(result->name));
	if (result->state == RESULT_PASSED) {
		fputs("\"/>\n", file);
		return;
	}
	fprintf(file, "\">\n    <%s message=\"", element);
	print_escaped(file, slice_of(result->reason));
	fputs("\">", file);
	print_escaped(file, buffer_slice(&result->detail));
	fprintf(file, "</%s>\n  </testcase>\n", element);
}

static void write_junit(const struct results *results, const char *path)
{
	FILE *file = fopen(path, "we");

	if (!file)
		die("%s: cannot write: %s", path, strerror(errno));
	fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", file);
	fprintf(file,
		"<testsuite name=\"xanno %s\" tests=\"%zu\" failures=\"%zu\" skipped=\"%zu\" errors=\"0\">\n",
		command_name(), results->count, results_count(results, RESULT_FAILED),
		results_count(results, RESULT_SKIPPED) + results_count(results, RESULT_UNJUDGED));
	for (size_t i = 0; i < results->count; i++)
		print_testcase(file, &results->items[i]);
	fputs("</testsuite>\n", file);
	if (ferror(file) || fclose(file) != 0)
		die("%s: cannot write: %s", path, strerror(errno));
}

static void print_json(const struct results *results)
{
	static const char *const states[] = {
		[RESULT_PASSED] = "passed",
		[RESULT_FAILED] = "failed",
		[RESULT_SKIPPED] = "skipped",
		[RESULT_UNJUDGED] = "unjudged",
	};
	struct buffer summary = { 0 };

	for (enum result_state state = RESULT_PASSED; state <= RESULT_UNJUDGED; state++)
		if (state != RESULT_UNJUDGED || results_count(results, state))
			report_number(results->json, states[state], results_count(results, state));
	buffer_add(&summary, buffer_slice(&results->opening));
	buffer_add(&summary, buffer_slice(&results->closing));
	report_text(results->json, "summary", buffer_slice(&summary));

	report_open(results->json, "results", '[');
	for (size_t i = 0; i < results->count; i++) {
		const struct result *result = &results->items[i];

		report_open(results->json, NULL, '{');
		report_string(results->json, "name", result->name);
		report_string(results->json, "state", states[result->state]);
		report_string(results->json, "reason", result->reason);
		report_text(results->json, "detail", buffer_slice(&result->detail));
		report_close(results->json, '}');
	}
	report_close(results->json, ']');
	report_print(results->json);
	buffer_free(&summary);
}

static void print_totals(const struct results *results, const char *lead)
{
	const size_t skipped = results_count(results, RESULT_SKIPPED);

	printf("%s%zu passed, %zu failed", lead, results_count(results, RESULT_PASSED),
	       results_count(results, RESULT_FAILED));
	if (skipped)
		printf(", %zu skipped", skipped);
	if (results_count(results, RESULT_UNJUDGED))
		printf(", %zu not judged in full", results_count(results, RESULT_UNJUDGED));
	putchar('\n');
}

static void results_free(struct results *results)
{
	for (size_t i = 0; i < results->count; i++) {
		free(results->items[i].name);
		free(results->items[i].reason);
		buffer_free(&results->items[i].detail);
	}
	free(results->items);
	buffer_free(&results->opening);
	buffer_free(&results->closing);
}

enum status results_report(struct results *results, const struct results_options *options)
{
	const size_t failed = results_count(results, RESULT_FAILED);
	const size_t skipped = results_count(results, RESULT_SKIPPED);
	const bool tested_nothing = skipped == results->count;

	if (results->json)
		print_json(results);
	else if (options->tap)
		print_tap(results);
	else
		print_plain(results);
	if (tested_nothing)
		complain("nothing was tested%s", skipped ? ": everything was skipped" : "");
	if (!results->json)
		print_totals(results, options->tap ? "# " : "");
	if (options->junit)
		write_junit(results, options->junit);
	results_free(results);
	if (tested_nothing)
		return STATUS_TROUBLE;
	return failed ? STATUS_DIFFERENT : STATUS_OK;
}
