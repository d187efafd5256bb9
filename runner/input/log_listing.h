/* Turns a kernel's log into a listing of its faults' code, and lets any listing pass as it is. */
#ifndef RUNNER_INPUT_LOG_LISTING_H
#define RUNNER_INPUT_LOG_LISTING_H

#include "core/read/log/log.h"
#include "core/read/reader.h"
#include "runner/input/listing_request.h"
#include "runner/input/log_excerpt.h"

/* A zeroed one is ready. It must not move while its stream is read. */
struct log_listing {
	struct log log;		      /* without reports, unless the text is a log */
	struct log_excerpt *excerpts; /* one for each report */
	size_t described;	      /* how many reports log_listing_next() has passed */

	struct stream source;
	struct buffer text; /* what has been read ahead, or the listing that stands for it */
	size_t read;	    /* of that */
	bool has_ended;
};

/* Reads on until the text shows what it is. `symbols` name a log's callees, and may be none. */
struct stream log_listing_open(struct log_listing *listing, struct stream source,
			       const struct listing_request *request, struct symbol_span symbols,
			       struct error *error);

/* reader_next() for a reader of that stream. Each function has what its report says. */
struct function *log_listing_next(struct log_listing *listing, struct reader *reader,
				  struct error *error);

/* Sets the error to the place of a report that has no rows, and why. */
void log_listing_explain(const struct log_listing *listing, size_t index, struct error *error);

void log_listing_free(struct log_listing *listing);

#endif
