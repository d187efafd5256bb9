/* Results as the JUnit XML that CI services read. For results.c. */
#ifndef RUNNER_REPORT_JUNIT_H
#define RUNNER_REPORT_JUNIT_H

#include "runner/report/results.h"

/* Dies if the file cannot be written. */
void junit_write(const char *path, const char *suite, const struct results *results);

#endif
