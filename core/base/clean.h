/*
 * The one gate that outside text passes. Clean text is valid UTF-8 with no control character
 * but the tab and the newline, so later stages may send it to a terminal as it is.
 */
#ifndef CORE_BASE_CLEAN_H
#define CORE_BASE_CLEAN_H

#include "core/base/buffer.h"

/* Whether the text is clean and all ASCII, as nearly every listing is. */
bool clean_is_plain(struct slice text);

/*
 * Adds the text without colour escapes and byte-order marks, with no-break spaces as blanks,
 * and with U+FFFD for each byte that is not UTF-8 and each control or direction character.
 */
void clean_add(struct buffer *out, struct slice text);

/* The same for a name, where a tab or a newline is a control character like any other. */
void clean_add_name(struct buffer *out, struct slice name);

#endif
