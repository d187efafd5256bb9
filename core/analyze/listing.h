/* A listing's functions, each read and then analysed: the way in for most callers. */
#ifndef CORE_ANALYZE_LISTING_H
#define CORE_ANALYZE_LISTING_H

#include "core/read/reader.h"

struct listing *listing_open(struct stream stream, const struct listing_options *options);
void listing_close(struct listing *listing);

/* These are reader_next() with analyze(), and reader_warning(). */
struct function *listing_next(struct listing *listing, struct error *error);
bool listing_warning(const struct listing *listing, struct error *warning);

#endif
