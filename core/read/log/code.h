/* The instructions that a kernel prints with a fault, as numbers. */
#ifndef CORE_READ_LOG_CODE_H
#define CORE_READ_LOG_CODE_H

#include "core/read/log/report.h"

/*
 * Reads `text`, which follows a title such as "Code:", and those of the `count` lines below it that
 * go on with it. Returns how many of those it took.
 */
size_t log_code_read(struct log_code *code, struct slice text, const struct slice *below,
		     size_t count);

#endif
