/* Reads a kernel's log as reports: one for each fault, in order, without the kernel's repeats. */
#ifndef CORE_READ_LOG_LOG_H
#define CORE_READ_LOG_LOG_H

#include "core/base/arena.h"
#include "core/base/input.h"
#include "core/read/log/report.h"

enum {
	LOG_REPORT_LIMIT = 1000
};

/* A zeroed log is empty. */
struct log {
	ARRAY_OF(struct log_report) reports;
	bool has_listing;     /* there is disassembly in it that belongs to no report */
	bool has_disassembly; /* a report has its code disassembled, as decodecode does */
	bool lacks_faults;    /* it is a kernel's log all the same */
	struct arena text;
};

/* `machine`, if it has an arch, overrules the log's own words. */
bool log_read(struct log *log, struct stream stream, const struct arch *const *registry,
	      struct machine machine, struct error *error);
void log_free(struct log *log);

/*
 * Reads until the text shows itself to be a listing, with a row or a "file format" line before any
 * code of a fault. Returns false if it does not, or if it cannot be read.
 */
bool text_is_listing(struct stream stream, const struct arch *const *registry,
		     const struct arch *arch, struct error *error);

#endif
