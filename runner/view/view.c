#include "runner/view/view.h"

const struct option_spec view_options[] = {
	{ "format", 0, "text|json", "the output format (default: text)" },
	{ "function", 0, "NAME", "show only this function; may be repeated" },
	{ "symbols", 0, "FILE", "name addresses from nm, System.map or kallsyms text" },
	{ "raw", 0, NULL, "show each address, and objdump's own operands" },
	{ "labels", 0, "targets|calls|all", "which rows show their offset (default: targets)" },
	{ "jump-counts", 0, NULL, "show how many jumps land on each row" },
	{ "full-addr", 0, NULL, "show addresses in place of offsets" },
	{ 0 },
};

void view_parse(struct view *view, const struct arguments *arguments)
{
	*view = (struct view){
		.format = (enum format)option_choice(arguments, "format"),
		.text = {
			.labels = (enum labels)option_choice(arguments, "labels"),
			.raw = option_given(arguments, "raw"),
			.jump_counts = option_given(arguments, "jump-counts"),
			.full_addresses = option_given(arguments, "full-addr"),
		},
		.symbols_path = option_value(arguments, "symbols"),
	};
	option_values(arguments, "function", &view->functions);
}

void view_free(struct view *view)
{
	words_free(&view->functions);
}
