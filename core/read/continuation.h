/* The lines that go on with a function's last row. Each returns false if its line does not. */
#ifndef CORE_READ_CONTINUATION_H
#define CORE_READ_CONTINUATION_H

#include "core/read/line.h"

/* `*last_byte_count` is how many bytes the row's last line had, and is kept up to date. */
bool continue_with_bytes(struct function *function, const struct line *line,
			 uint32_t *last_byte_count);
bool continue_with_comment(struct function *function, const struct line *line);
bool continue_with_relocation(struct function *function, const struct relocation *relocation);

/* See wrapped.h. */
void continue_with_wrapped_text(struct function *function, const struct line *line);

#endif
