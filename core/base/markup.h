/* What a bug tracker or a web page leaves on pasted text: HTML's escapes, and tags around code. */
#ifndef CORE_BASE_MARKUP_H
#define CORE_BASE_MARKUP_H

#include "core/base/buffer.h"

/* Whether the text shows that it came that way. This is quick enough for a whole listing. */
bool markup_is_in(struct slice text);

/* Returns the line without it. The result lasts until `scratch` changes. */
struct slice markup_remove(struct buffer *scratch, struct slice line);

#endif
