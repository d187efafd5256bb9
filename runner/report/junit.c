#include "runner/report/junit.h"

#include "core/base/clean.h"

#include <errno.h>

static void print_escaped(FILE *file, struct slice text)
{
	struct buffer cleaned = { 0 };

	clean_add(&cleaned, text);
	for (const char *c = buffer_string(&cleaned); *c; c++) {
		if (strchr("<>&\"", *c))
			fprintf(file, "&#%d;", *c);
		else
			fputc(*c, file);
	}
	buffer_free(&cleaned);
}

static void print_result(FILE *file, const struct result *result)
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

void junit_write(const char *path, const char *suite, const struct results *results)
{
	FILE *file = fopen(path, "we");

	if (!file)
		die("%s: cannot write: %s", path, strerror(errno));
	fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", file);
	fprintf(file,
		"<testsuite name=\"xanno %s\" tests=\"%zu\" failures=\"%zu\" skipped=\"%zu\">\n",
		suite, results->count, results_count(results, RESULT_FAILED),
		results_count(results, RESULT_SKIPPED));
	for (size_t i = 0; i < results->count; i++)
		print_result(file, &results->items[i]);
	fputs("</testsuite>\n", file);
	if (ferror(file) || fclose(file) != 0)
		die("%s: cannot write: %s", path, strerror(errno));
}
