#include "core/base/output.h"

void output_flush(struct output *output)
{
	if (output->write && output->buffer.length) {
		output->write(output->context, buffer_slice(&output->buffer));
		output->buffer.length = 0;
	}
}

void output_pass(struct output *output, const struct output *kept)
{
	output_flush(output);
	if (!output->write)
		buffer_add(&output->buffer, buffer_slice(&kept->buffer));
	else if (kept->buffer.length)
		output->write(output->context, buffer_slice(&kept->buffer));
}
