/* Whether a file is the build that a fault happened in, by the code that the log has. */
#ifndef CORE_READ_LOG_BUILD_CHECK_H
#define CORE_READ_LOG_BUILD_CHECK_H

#include "core/model/image.h"
#include "core/read/log/report.h"

/*
 * Whether an analysed function of the image has the report's code around `address`. Rows that the
 * kernel relocates or patches may differ. Without code, nothing speaks against it.
 */
bool log_code_fits(const struct log_report *report, const struct function *function,
		   const struct image *image, uint64_t address);

/* Finds a task's fault in a linked file, by code that stands there once and unchanged. */
bool log_code_find(const struct log_report *report, const struct image *image, uint64_t *address);

#endif
