/* What one line of a kernel's log says of a fault, taken alone. */
#ifndef CORE_READ_LOG_LINE_H
#define CORE_READ_LOG_LINE_H

#include "core/read/log/report.h"

enum headline {
	HEADLINE_NONE,
	HEADLINE_FIRST, /* "BUG: ...", "WARNING: ...": a report starts with it */
	HEADLINE_OOPS,	/* "Oops: 0000 [#1]", which may come after one of those */
};

/* Sets the kind in `facts`, and the function and the task if the line has them. */
enum headline log_line_headline(struct slice line, const struct arch *const *registry,
				struct log_report *facts);

/*
 * Whether the line gives the program counter. If so, sets that in `facts`, with the architecture
 * that words it so, and the width if the line shows it.
 */
bool log_line_pc(struct slice line, const struct arch *const *registry, struct log_report *facts);

/* Whether the line has a title of code. If so, `*code` is what follows it. */
bool log_line_code(struct slice line, const struct arch *const *registry, struct slice *code);

/* The architecture whose kernel alone prints such a line, or NULL. */
const struct arch *log_line_arch(struct slice line, const struct arch *const *registry);

#endif
