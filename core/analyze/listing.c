#include "core/analyze/listing.h"

#include "core/analyze/analyze.h"

#include <stdlib.h>

struct listing {
	struct reader *reader;
	struct analyzer analyzer;
};

struct listing *listing_open(struct stream stream, const struct listing_options *options)
{
	struct listing *listing = xcalloc(1, sizeof(*listing));

	listing->reader = reader_open(stream, options);
	return listing;
}

void listing_close(struct listing *listing)
{
	if (!listing)
		return;
	reader_close(listing->reader);
	analyzer_free(&listing->analyzer);
	free(listing);
}

struct function *listing_next(struct listing *listing, struct error *error)
{
	struct function *function = reader_next(listing->reader, error);

	if (function && analyze(&listing->analyzer, function, reader_image(listing->reader), error))
		return function;
	return NULL;
}

bool listing_warning(const struct listing *listing, struct error *warning)
{
	return reader_warning(listing->reader, warning);
}
