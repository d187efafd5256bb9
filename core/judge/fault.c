#include "core/judge/fault.h"

static const struct {
	const char *name;
	const char *sentence;
} causes[FAULT_COUNT] = {
	[FAULT_NONE] = { "none", "none" },
	[FAULT_KIND] = { "wrong-kind", "wrong kind" },
	[FAULT_INDIRECT] = { "wrong-directness", "wrong directness" },
	[FAULT_CONDITION] = { "wrong-condition", "wrong condition" },
	[FAULT_LOCAL] = { "wrong-locality", "wrong locality" },
	[FAULT_ADDRESS] = { "wrong-address", "an address is wrong" },
	[FAULT_JUMP_COUNT] = { "wrong-jump-count", "wrong jump count" },
	[FAULT_FUNCTION] = { "wrong-function", "wrong function or offset" },
	[FAULT_POSITION] = { "wrong-position", "wrong source position" },
	[FAULT_RUN] = { "false-note", "the run contradicts a note" },
	[FAULT_FIGURE] = { "wrong-figure", "wrong IPC or order" },
	[FAULT_ARROW_OR_OFFSET] = { "wrong-arrow-or-offset", "wrong arrow or offset" },
	[FAULT_NO_ARROW] = { "no-arrow", "a branch has no arrow" },
	[FAULT_FALSE_ARROW] = { "false-arrow", "what does not branch has an arrow" },
	[FAULT_WRONG_ARROW] = { "wrong-arrow", "a branch has the arrow of another kind" },
	[FAULT_NOT_LOCAL] = { "not-local", "a jump within the function is shown as leaving it" },
	[FAULT_FALSE_LOCAL] = { "false-local", "a jump that leaves is shown as local" },
	[FAULT_TARGET] = { "wrong-target", "a branch has the wrong target" },
	[FAULT_BARE_OFFSET] = { "bare-offset", "a jump that leaves shows a meaningless offset" },
	[FAULT_LOST_OFFSET] = { "lost-offset",
				"a branch past a symbol's start shows the name alone" },
	[FAULT_FALSE_TARGET] = { "false-target", "an indirect branch is given a target" },
	[FAULT_LOST_OPERAND] = { "lost-operand", "an operand is lost" },
	[FAULT_WRONG_NAME] = { "wrong-name", "a variable's name is cut or wrong" },
	[FAULT_NO_LABEL] = { "no-label", "a jump's target has no label" },
	[FAULT_FALSE_LABEL] = { "false-label", "a label is wrong, or no jump goes to it" },
	[FAULT_LOST_ROW] = { "lost-row", "an instruction is not shown" },
	[FAULT_STRAY_ROW] = { "stray-row", "not in the listing" },
	[FAULT_UNKNOWN_ADDRESS] = { "unknown-address", "an address that neither reader knows" },
	[FAULT_LOST_NAME] = { "lost-name", "a callee or variable is shown without its name" },
	[FAULT_LOST_INDIRECTION] = { "lost-indirection",
				     "a branch through a pointer is shown as going to the pointer" },
	[FAULT_RAW_TARGET] = { "raw-target", "a branch's target is left as it was disassembled" },
	[FAULT_PERCENT] = { "wrong-percent", "a percent is wrong, or on another row" },
	[FAULT_ROW_ADDRESS] = { "stdio-address", "a row's address is wrong under --stdio" },
	[FAULT_ROW_WORDS] = { "stdio-words", "a row is changed or lost under --stdio" },
	[FAULT_LOST_SOURCE] = { "lost-source", "a source line is not shown" },
	[FAULT_WRONG_SOURCE] = { "wrong-source", "a source line is changed or added" },
	[FAULT_LINE_NUMBER] = { "wrong-line-number", "a source line has the wrong number" },
	[FAULT_CHANGED_ROW] = { "changed-row", "a row is changed or lost" },
	[FAULT_PERIOD] = { "wrong-period", "a period is wrong, or on another row" },
	[FAULT_SAMPLE_COUNT] = { "wrong-samples",
				 "a count of samples is wrong, or on another row" },
	[FAULT_IPC] = { "wrong-ipc", "an IPC or a count of cycles is wrong, or on another row" },
	[FAULT_TUI_ARROW] = { "wrong-jump-line", "the selected jump's line is drawn wrongly" },
	[FAULT_TUI_FUSED] = { "wrong-fusion", "the mark of a fused pair is lost or false" },
	[FAULT_TUI_CALL] = { "wrong-call", "following a call, or coming back, goes wrong" },
	[FAULT_TUI_TITLE] = { "wrong-title", "the title names another function" },
	[FAULT_PERCENT_COLUMN] = { "misaligned-percents", "the percents do not line up" },
	[FAULT_COUNT_COLUMN] = { "misaligned-counts", "the counts do not line up" },
	[FAULT_IPC_COLUMN] = { "misaligned-ipc", "IPC and cycles do not line up" },
	[FAULT_LABEL_COLUMN] = { "misaligned-labels", "the labels do not line up" },
	[FAULT_MNEMONIC_COLUMN] = { "misaligned-mnemonics", "the mnemonics do not line up" },
	[FAULT_OPERAND_COLUMN] = { "misaligned-operands", "the operands do not line up" },
	[FAULT_CRASHED] = { "crashed", "crashed" },
	[FAULT_TIMED_OUT] = { "timed-out", "timed-out" },
	[FAULT_MISSING] = { "missing", "missing" },
	[FAULT_FELL_BACK] = { "fell-back", "fell-back" },
	[FAULT_UNSUPPORTED] = { "unsupported", "unsupported" },
};

const char *fault_name(enum fault fault)
{
	return causes[fault].name;
}

const char *fault_sentence(enum fault fault)
{
	return causes[fault].sentence;
}

const char *fault_phrase(enum fault fault)
{
	static const char *const shorter[FAULT_COUNT] = {
		[FAULT_ADDRESS] = "wrong address",     [FAULT_TARGET] = "wrong target",
		[FAULT_LOST_OPERAND] = "lost operand", [FAULT_WRONG_NAME] = "wrong name",
		[FAULT_NO_LABEL] = "lost label",       [FAULT_FALSE_LABEL] = "wrong label",
		[FAULT_LOST_ROW] = "lost row",
	};

	return shorter[fault] ? shorter[fault] : fault_sentence(fault);
}
