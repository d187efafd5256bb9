/* The ways in which perf is asked to show a function. */
#ifndef RUNNER_SUBJECT_PERF_VIEW_H
#define RUNNER_SUBJECT_PERF_VIEW_H

#include <stdbool.h>

enum perf_view {
	/* Every function is shown in these two, which make its records. */
	VIEW_STDIO2,
	VIEW_STDIO,

	/* These are extra: a few functions are shown in each, and held against the first two. */
	VIEW_JUMPS,
	VIEW_ADDRESSES,
	VIEW_OFFSETS,
	VIEW_PERIODS,
	VIEW_PERIODS_STDIO,
	VIEW_SAMPLES,
	VIEW_SAMPLES_STDIO,
	VIEW_GROUP,
	VIEW_GROUP_STDIO,
	VIEW_CYCLES,
	VIEW_KCORE,
	VIEW_TUI,
	VIEW_DATA_TYPE,
	VIEW_CODE_WITH_TYPE,
	VIEW_COUNT,

	MAIN_VIEWS = VIEW_STDIO + 1,
};

/* What a view has in its margin, where the main ones have a percent. */
enum margin {
	MARGIN_PERCENT,
	MARGIN_PERIOD,
	MARGIN_SAMPLES,
	MARGIN_GROUP, /* a percent for each event */
};

struct view_spec {
	const char *name;
	const char *options; /* of perf annotate */
	const char *setting; /* a line for its config, or NULL */
	enum margin margin;
	bool is_stdio; /* its rows have addresses and objdump's words */
	bool has_types;
};

extern const struct view_spec view_specs[VIEW_COUNT];

/* The view of this name. NULL stands for the first. */
enum perf_view view_named(const char *name);

#endif
