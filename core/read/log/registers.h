/* The values of the registers that a kernel prints with a fault. */
#ifndef CORE_READ_LOG_REGISTERS_H
#define CORE_READ_LOG_REGISTERS_H

#include "core/read/log/report.h"

/* Reads them from the lines of a report whose machine is known. The first value of each counts. */
void log_registers_read(struct log_report *report, const struct slice *lines, size_t count);

/* Adds "rdi=0x8 rax=0x0" for those that an instruction names. */
void log_registers_add_used(struct buffer *out, const struct log_report *report,
			    struct slice instruction);

#endif
