#include "runner/input/log_listing.h"

#include "arch/registry.h"

#include <stdio.h>

enum {
	LOG_LIMIT = 64 * 1024 * 1024 /* past this, text is no log */
};

static size_t read_ahead(void *context, char *into, size_t size, struct error *error)
{
	struct log_listing *listing = context;

	if (listing->has_ended || listing->text.length >= LOG_LIMIT)
		return 0;

	const size_t count = listing->source.read(listing->source.context, into, size, error);

	buffer_add(&listing->text, (struct slice){ into, count });
	listing->has_ended = !count;
	return count;
}

static size_t read_again(void *context, char *into, size_t size, struct error *error)
{
	struct log_listing *listing = context;
	const size_t left = listing->text.length - listing->read, count = left < size ? left : size;

	if (listing->log.reports.count && !listing->text.length && !error_is_set(error))
		log_listing_explain(listing, 0, error);
	if (!left)
		return listing->has_ended ?
			       0 :
			       listing->source.read(listing->source.context, into, size, error);
	memcpy(into, listing->text.text + listing->read, count);
	listing->read += count;
	return count;
}

struct stream log_listing_open(struct log_listing *listing, struct stream source,
			       const struct listing_request *request, struct symbol_span symbols,
			       struct error *error)
{
	const struct machine machine = request->machine;
	const struct stream ahead = { read_ahead, listing }, again = { read_again, listing };
	struct log *log = &listing->log;
	char block[BUFSIZ];

	listing->source = source;
	if (text_is_listing(ahead, arch_registry, machine.arch, error) || error_is_set(error))
		return again;
	while (read_ahead(listing, block, sizeof(block), error))
		continue;

	struct slice text = buffer_slice(&listing->text);

	if (!error_is_set(error))
		log_read(log, stream_of_slice(&text), arch_registry, machine, error);
	/* A corpus's listing is what it is, also on a host without objdump. */
	if (log->has_listing || (log->has_disassembly && request->path &&
				 slice_ends_with(slice_of(request->path), ".objdump")))
		log->reports.count = 0;
	if (log->lacks_faults && listing->has_ended)
		error_set(error, 0, "this kernel's log has no fault with a place or a Code: line");
	if (log->reports.count && !listing->has_ended)
		error_set(error, 0, "this log passes the limit of %d MiB; cut it down",
			  LOG_LIMIT >> 20);
	if (log->reports.count)
		listing->text.length = 0;
	listing->excerpts = xcalloc(log->reports.count, sizeof(*listing->excerpts));
	for (size_t i = 0; i < log->reports.count && !error_is_set(error); i++)
		log_excerpt_add(&listing->text, &listing->excerpts[i], &log->reports.items[i],
				symbols, request->objdump);
	return again;
}

void log_listing_explain(const struct log_listing *listing, size_t index, struct error *error)
{
	const struct log_report *report = &listing->log.reports.items[index];
	const struct error *lack = &listing->excerpts[index].lack;
	struct buffer place = { 0 };

	if (report->function.length || report->has_address) {
		log_report_add_place(&place, report);
		buffer_add_string(&place, ": ");
	}
	error_set(error, lack->line, "%s%s", buffer_string(&place), lack->message);
	buffer_free(&place);
}

struct function *log_listing_next(struct log_listing *listing, struct reader *reader,
				  struct error *error)
{
	struct function *function = reader_next(reader, error);

	while (listing->described < listing->log.reports.count &&
	       error_is_set(&listing->excerpts[listing->described].lack))
		listing->described++;
	if (!function || listing->described == listing->log.reports.count)
		return NULL;

	const struct log_report *report = &listing->log.reports.items[listing->described];
	const struct log_excerpt *excerpt = &listing->excerpts[listing->described++];

	function->machine = report->machine;
	function->report.is_unplaced = excerpt->is_unplaced;
	function->report.unsure_rows = excerpt->unsure_rows;
	/* A jump to a part of the function that the log does not show is local all the same. */
	if (log_report_has_place(report)) {
		function->start = function->origin;
		function->end = function->origin + report->size;
	}
	for (size_t row = 0; row < function->count; row++)
		if (function->rows[row].marked)
			log_report_attach(report, function, row);
	return function;
}

void log_listing_free(struct log_listing *listing)
{
	log_free(&listing->log);
	free(listing->excerpts);
	buffer_free(&listing->text);
}
