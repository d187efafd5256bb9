#include "core/base/output.h"

bool output_flush(struct output *output)
{
	output->failed |= output->buffer.failed;
	if (output->write && output->buffer.length) {
		if (!output->failed)
			output->failed =
				!output->write(output->context, buffer_slice(&output->buffer));
		output->buffer.length = 0;
	}
	return !output->failed;
}
