/* Where a formatter writes: a buffer that is passed on whenever it has filled. */
#ifndef CORE_BASE_OUTPUT_H
#define CORE_BASE_OUTPUT_H

#include "core/base/buffer.h"

struct output {
	struct buffer buffer;
	/* Ends the program if it fails. Without one, all the output stays in the buffer. */
	void (*write)(void *context, struct slice text);
	void *context;
};

void output_flush(struct output *output);

/* Adds what another output, without a `write`, has kept. */
void output_pass(struct output *output, const struct output *kept);

/* A formatter calls this after each row, so that no function's output is held whole. */
static inline void output_end_row(struct output *output)
{
	if (output->buffer.length >= (size_t)64 * 1024)
		output_flush(output);
}

#endif
