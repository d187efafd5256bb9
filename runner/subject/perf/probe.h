/* Small functions whose annotation shows which parser and which disassembler a perf has used. */
#ifndef RUNNER_SUBJECT_PERF_PROBE_H
#define RUNNER_SUBJECT_PERF_PROBE_H

#include "runner/subject/perf/runs.h"

/* What the probes have found so far. A zeroed one knows nothing. */
struct probes {
	ARRAY_OF(struct machine_probe) machines;
	bool knows_disassembler;
};

/*
 * Why perf cannot be judged on this function, or NULL; the caller frees it. Finds the subject
 * broken if it does not use the disassembler that was asked for.
 */
char *probes_reason_to_skip(struct probes *probes, struct driver *driver,
			    const struct perf_function *function);

/* This host's architecture, or NULL if that is unknown or has the same instructions. */
const struct arch *host_arch_unlike(const struct arch *arch);

/* Whether the rows of a function come from the same disassembler as the probe's. */
bool probes_know_rows(const struct probes *probes, const struct perf_function *function);
void probes_free(struct probes *probes);

#endif
