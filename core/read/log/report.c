#include "core/read/log/report.h"

#include "core/read/log/registers.h"

#include <inttypes.h>

const char *log_report_lack(const struct log_report *report)
{
	const struct log_code *code = &report->code;

	if (report->has_address && !report->address && !report->function.length &&
	    (!code->has_mark || code->marked == code->count))
		return "there is no code at address 0, so no Code: line has any; the caller is the first in the trace";
	if (!code->has_title && report->is_user)
		return "the kernel prints no Code: line for this task; give its address to --function";
	if (!code->has_title)
		return "the log has no Code: line for it; to see the code, name the vmlinux or the module with --image";
	if (code->has_mark && code->marked < code->count)
		return !report->machine.arch ?
			       "nothing above this code names the architecture; give it with --arch" :
		       !report->isa ? "this Code: line is not in the form of its architecture" :
				      NULL;
	if (!code->count || code->has_mark)
		return "the kernel could not read the code there, so its Code: line has none";
	if (code->is_cut)
		return "its Code: line is cut short before the mark, as by a pager; save the log with --no-pager";
	return "its Code: line has no mark, <..> or (..), to show where the fault is";
}

void log_report_add_place(struct buffer *out, const struct log_report *report)
{
	buffer_add(out, report->function);
	if (report->size)
		buffer_printf(out, "+0x%" PRIx64 "/0x%" PRIx64, report->offset, report->size);
	else if (!report->function.length && report->has_address)
		buffer_printf(out, "0x%" PRIx64, report->address);
	else if (!report->function.length)
		buffer_printf(out, "report %" PRIu32, report->number);
	if (report->module.length)
		buffer_printf(out, " [%.*s]", SLICE_ARGS(report->module));
	if (report->task.length)
		buffer_printf(out, " in %.*s", SLICE_ARGS(report->task));
}

void log_report_add_cause(struct buffer *out, const struct log_report *report)
{
	buffer_add(out, report->kind);
	if (report->time.length)
		buffer_printf(out, "%sat %.*s", report->kind.length ? ", " : "",
			      SLICE_ARGS(report->time));
}

size_t log_report_add_bytes(struct buffer *out, const struct log_report *report)
{
	const struct log_code *code = &report->code;
	const bool is_big = report->machine.order == ORDER_BIG;

	for (size_t i = 0; i < code->count; i++)
		for (unsigned int at = 0; at < code->unit; at++)
			buffer_add_char(out, (char)(code->units[i] >>
						    8 * (is_big ? code->unit - 1 - at : at)));
	return code->marked * code->unit;
}

static struct span keep_and_clear(struct function *function, struct buffer *text)
{
	const struct span kept = function_keep(function, buffer_slice(text));

	text->length = 0;
	return kept;
}

void log_report_attach(const struct log_report *report, struct function *function, size_t row)
{
	struct log_report named = *report;
	struct buffer text = { 0 };

	/* The log has only an address for a task's fault, and its program has the name. */
	if (!report->function.length && function->name.length) {
		named.function = function_name(function);
		named.offset = function->rows[row].address - function->origin;
		named.size = function->end - function->origin;
	}
	function->rows[row].marked = true;
	function->report.number = report->number;
	log_report_add_place(&text, &named);
	function->report.place = keep_and_clear(function, &text);
	log_report_add_cause(&text, report);
	function->report.cause = keep_and_clear(function, &text);
	log_registers_add_used(&text, report, function_text(function, function->rows[row].text));
	function->report.registers = keep_and_clear(function, &text);
	buffer_free(&text);
}
