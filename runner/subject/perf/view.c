#include "runner/subject/perf/view.h"

#include <string.h>

const struct view_spec view_specs[VIEW_COUNT] = {
	[VIEW_STDIO2] = { "stdio2", .options = "--stdio2" },
	[VIEW_STDIO] = { "stdio", "--stdio", .is_stdio = true },
	[VIEW_JUMPS] = { "jumps", "--stdio2", .setting = "show_nr_jumps = true" },
	[VIEW_ADDRESSES] = { "addresses", "--stdio2", .setting = "use_offset = false" },
	[VIEW_OFFSETS] = { "offsets", "--stdio2", .setting = "offset_level = 3" },
	[VIEW_PERIODS] = { "periods", "--stdio2 --show-total-period", .margin = MARGIN_PERIOD },
	[VIEW_PERIODS_STDIO] = { "periods-stdio", "--stdio --show-total-period",
				 .margin = MARGIN_PERIOD, .is_stdio = true },
	[VIEW_SAMPLES] = { "samples", "--stdio2 --show-nr-samples", .margin = MARGIN_SAMPLES },
	[VIEW_SAMPLES_STDIO] = { "samples-stdio", "--stdio --show-nr-samples",
				 .margin = MARGIN_SAMPLES, .is_stdio = true },
	[VIEW_GROUP] = { "group", "--stdio2 --group", .margin = MARGIN_GROUP },
	[VIEW_GROUP_STDIO] = { "group-stdio", "--stdio --group", .margin = MARGIN_GROUP,
			       .is_stdio = true },
	[VIEW_CYCLES] = { "cycles", .options = "--stdio2" },
	[VIEW_KCORE] = { "kcore", .options = "--stdio2 --ignore-vmlinux" },
	[VIEW_TUI] = { "tui", "--tui", .setting = "hide_src_code = true" },
	[VIEW_DATA_TYPE] = { "data-type", "--stdio --data-type", .has_types = true },
	[VIEW_CODE_WITH_TYPE] = { "code-with-type", "--stdio --code-with-type", .has_types = true },
};

enum perf_view view_named(const char *name)
{
	enum perf_view view = VIEW_COUNT - 1;

	while (view && (!name || strcmp(name, view_specs[view].name) != 0))
		view--;
	return view;
}
