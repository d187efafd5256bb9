#include "core/read/log/log.h"

#include "core/base/choices.h"
#include "core/base/markup.h"
#include "core/read/dialect/dialect.h"
#include "core/read/log/code.h"
#include "core/read/log/line.h"
#include "core/read/log/registers.h"
#include "core/read/log/words.h"

#include <inttypes.h>

enum {
	/* How far a report's headline, or its registers, may stand above its PC. */
	LINES_ABOVE = 50,
	LINES_BELOW = 30,      /* and its registers below it */
	LINES_BETWEEN = 3,     /* that other processors may print between a PC and its code */
	FEWEST_BARE_UNITS = 3, /* "Error Code: 00000000" is no code */
};

#define TRACE_STARTS "Call Trace:|Call trace:|Backtrace:|Trace:"
#define TRACE_ENDS "</TASK>|Modules linked in:|CPU: "
#define REPORT_ENDS "[ cut here ]|[ end trace |Kernel Offset: "
#define DISASSEMBLY_TITLES "All code|Code disassembly (best guess)|Code starting with the faulting"

struct scan {
	struct log *log;
	const struct arch *const *registry;
	struct machine forced;
	ARRAY_OF(struct slice) lines; /* but for the empty ones, which a serial console adds */
	ARRAY_OF(uint64_t) line_numbers;
	size_t at;
	struct dialects dialects;
	bool in_disassembly;

	/* The report that is being read. */
	struct log_report report;
	const struct arch *identified_arch; /* see log_line_arch() */
	size_t first;			    /* its first line */
	size_t pc_line;			    /* 1 more than the line of its program counter, or 0 */
	size_t other_frame;		    /* the same for the last frame that is left out */
	size_t registers_end;		    /* the line where those of its own frame end, or 0 */
	bool other_frame_is_user;
	bool has_headline;
	bool may_be_repeat;
	bool in_trace;
	bool has_traced;
	bool has_ended;
};

static bool is_listing_line(struct dialects *dialects, struct slice text, const struct arch *arch)
{
	struct line line = { 0 };

	/* The reader will say why a line is refused. */
	return !dialects_read(dialects, &line, text, arch, &(struct error){ 0 }) ||
	       line.type == LINE_FILE ||
	       (line.type == LINE_ROW && line.text.length && (line.byte_count || line.is_respelt));
}

bool text_is_listing(struct stream stream, const struct arch *const *registry,
		     const struct arch *arch, struct error *error)
{
	struct input input = { .stream = stream };
	struct dialects dialects = { 0 };
	bool is_listing = false;

	for (struct slice line, code; !is_listing && input_next(&input, &line, error) &&
				      !log_line_code(line, registry, &code);) {
		dialects.has_markup = input.has_markup;
		is_listing = is_listing_line(&dialects, line, arch);
	}
	input_free(&input);
	dialects_free(&dialects);
	return is_listing;
}

static uint64_t line_number(const struct scan *scan)
{
	return scan->at < scan->lines.count ? scan->line_numbers.items[scan->at] : 0;
}

static bool is_same_place(const struct log_report *a, const struct log_report *b)
{
	if (a->function.length || b->function.length)
		return slice_equal(a->function, b->function) && a->offset == b->offset;
	if (a->has_address || b->has_address)
		return a->has_address == b->has_address && a->address == b->address;
	return a->code.count == b->code.count &&
	       !memcmp(a->code.units, b->code.units, a->code.count * sizeof(*a->code.units));
}

/* x86 ends each oops with the first one's registers, and a log may hold a report twice. */
static bool is_repeat(const struct scan *scan)
{
	const struct log_report *report = &scan->report;

	for (size_t i = 0; i < scan->log->reports.count; i++) {
		const struct log_report *earlier = &scan->log->reports.items[i];

		if (is_same_place(report, earlier) &&
		    (scan->may_be_repeat || (slice_equal(report->time, earlier->time) &&
					     slice_equal(report->kind, earlier->kind))))
			return true;
	}
	return false;
}

static void choose_machine(struct scan *scan)
{
	struct log_report *report = &scan->report;
	const struct log *log = scan->log;
	struct machine *machine = &report->machine;

	if (scan->identified_arch)
		machine->arch = scan->identified_arch;
	if (!machine->arch && log->reports.count)
		*machine = log->reports.items[log->reports.count - 1].machine;
	if (scan->forced.arch)
		*machine = (struct machine){ scan->forced.arch, .bits = scan->forced.bits ?
										scan->forced.bits :
										machine->bits };
	if (!machine->arch || !machine->arch->log)
		return;
	for (const struct log_isa *isa = machine->arch->log->isas; isa->machine; isa++) {
		struct machine named;

		arch_find_name(scan->registry, slice_of(isa->machine), &named);
		if ((report->code.unit && report->code.unit != isa->unit) ||
		    (report->isa && named.bits != machine->bits))
			continue;
		report->isa = isa;
		if (named.bits == machine->bits)
			break;
	}
	if (report->isa)
		arch_find_name(scan->registry, slice_of(report->isa->machine), machine);
}

static void read_registers(struct scan *scan)
{
	const size_t below = scan->pc_line + LINES_BELOW;
	const size_t end = scan->registers_end ? scan->registers_end : scan->at;
	const size_t first = scan->pc_line > scan->first + LINES_ABOVE || scan->has_traced ?
				     scan->pc_line - 1 :
				     scan->first;

	if (scan->pc_line && scan->report.machine.arch && first < end)
		log_registers_read(&scan->report, scan->lines.items + first,
				   (end < below ? end : below) - first);
}

/* Keeps the report, if it has a place or code, and starts another at this line. */
static void start_report(struct scan *scan)
{
	struct log_report *report = &scan->report;

	if ((scan->pc_line || report->function.length || report->code.has_title) &&
	    scan->log->reports.count <= LOG_REPORT_LIMIT && !is_repeat(scan)) {
		choose_machine(scan);
		read_registers(scan);
		report->number = (uint32_t)scan->log->reports.count + 1;
		*LIST_ADD(&scan->log->reports) = *report;
	}
	*report = (struct log_report){ .input_line = line_number(scan) };
	scan->first = scan->at;
	scan->identified_arch = NULL;
	scan->pc_line = scan->other_frame = scan->registers_end = 0;
	scan->has_headline = scan->in_trace = scan->has_traced = scan->has_ended = false;
	scan->may_be_repeat = true;
}

static void note_time(struct scan *scan, struct slice line)
{
	const uint64_t million = 1000000;
	uint64_t microseconds = 0;

	if (scan->report.time.length)
		return;
	scan->report.time = log_time_of(line);
	if (log_kmsg_time(line, &microseconds)) {
		char *seconds = xasprintf("%" PRIu64 ".%06" PRIu64, microseconds / million,
					  microseconds % million);

		scan->report.time = arena_copy(&scan->log->text, slice_of(seconds));
		free(seconds);
	}
}

static bool is_stale(const struct scan *scan)
{
	return scan->has_ended || scan->report.code.has_title ||
	       (!scan->pc_line && !scan->in_trace && scan->at > scan->first + LINES_ABOVE);
}

static bool read_headline(struct scan *scan, struct slice line)
{
	struct log_report facts = { .input_line = line_number(scan) };
	const enum headline headline = log_line_headline(line, scan->registry, &facts);

	if (!headline)
		return false;
	if (headline == HEADLINE_OOPS && scan->has_headline && !scan->pc_line && !scan->in_trace &&
	    !scan->report.is_user && !is_stale(scan))
		return true;
	start_report(scan);
	scan->report = facts;
	scan->has_headline = true;
	scan->may_be_repeat = false;
	scan->pc_line = facts.has_address ? scan->at + 1 : 0;
	note_time(scan, line);
	return true;
}

/* Many kernels give the address on one line, and the name on another. */
static bool adds_to_pc(const struct scan *scan, const struct log_report *facts)
{
	const struct log_report *report = &scan->report;

	return !scan->in_trace && !is_stale(scan) && scan->at < scan->pc_line + LINES_BELOW &&
	       (!report->function.length || !facts->function.length ||
		is_same_place(report, facts)) &&
	       (!report->has_address || !facts->has_address || report->address == facts->address) &&
	       (!facts->is_user || report->is_user);
}

/* A trace may pass the frame of an interrupt, and ends at that of the task's system call. */
static bool is_other_frame(const struct scan *scan, const struct log_report *facts)
{
	const struct log_report *report = &scan->report;

	if (facts->is_user && !report->is_user)
		return scan->pc_line || scan->has_headline || scan->has_traced;
	return scan->in_trace && (scan->pc_line || report->function.length);
}

static void take_pc(struct scan *scan, const struct log_report *facts)
{
	struct log_report *report = &scan->report;

	if (facts->function.length) {
		report->function = facts->function;
		report->module = facts->module;
		report->offset = facts->offset;
		report->size = facts->size;
	}
	if (facts->has_address) {
		report->has_address = true;
		report->address = facts->address;
	}
	if (!report->machine.arch)
		report->machine.arch = facts->machine.arch;
	if (facts->machine.bits)
		report->machine.bits = facts->machine.bits;
	report->is_user |= facts->is_user;
}

static bool read_pc(struct scan *scan, struct slice line)
{
	struct log_report facts = { 0 };

	if (!log_line_pc(line, scan->registry, &facts))
		return false;
	if (is_other_frame(scan, &facts)) {
		scan->other_frame = scan->at + 1;
		scan->other_frame_is_user = facts.is_user;
		scan->registers_end = scan->registers_end ? scan->registers_end : scan->at;
		return true;
	}
	if (scan->pc_line ? !adds_to_pc(scan, &facts) : is_stale(scan) && scan->has_headline)
		start_report(scan);
	if (!scan->pc_line) {
		if (scan->report.code.has_title)
			start_report(scan);
		scan->pc_line = scan->at + 1;
		scan->may_be_repeat |= scan->in_trace;
		scan->has_traced = scan->in_trace;
		scan->has_ended = false;
		if (!scan->has_headline)
			scan->report.input_line = line_number(scan);
	}
	take_pc(scan, &facts);
	note_time(scan, line);
	return true;
}

static bool read_code(struct scan *scan, struct slice line)
{
	const size_t title = scan->at;
	struct log_code code;
	struct slice text;

	if (!log_line_code(line, scan->registry, &text))
		return false;

	const size_t below = log_code_read(&code, text, scan->lines.items + title + 1,
					   scan->lines.count - title - 1);
	const bool is_bare = !scan->pc_line || scan->has_ended || scan->report.code.has_title;
	/* Since Linux 4.17, x86 prints code under each frame, and not once at the end. */
	const bool is_of_other_frame =
		scan->other_frame &&
		(is_bare ? title - scan->other_frame <= LINES_BETWEEN :
			   title == scan->other_frame && scan->other_frame_is_user);

	if (!is_of_other_frame && (!is_bare || code.has_mark || code.count >= FEWEST_BARE_UNITS)) {
		const struct arch *arch = log_line_arch(line, scan->registry);

		if (scan->has_ended || scan->report.code.has_title)
			start_report(scan);
		scan->identified_arch = arch ? arch : scan->identified_arch;
		scan->report.code = code;
		scan->report.input_line = line_number(scan);
		note_time(scan, line);
	}
	scan->at += below;
	return true;
}

static void read_other_line(struct scan *scan, struct slice line)
{
	if (log_find_words(line, REPORT_ENDS).found.length) {
		scan->has_ended = true;
		scan->in_trace = false;
	} else if (log_find_words(line, TRACE_STARTS).found.length) {
		scan->in_trace = true;
		scan->has_traced |= !scan->pc_line;
		if (scan->pc_line && !scan->registers_end)
			scan->registers_end = scan->at;
	} else if (log_find_words(line, TRACE_ENDS).found.length) {
		scan->in_trace = false;
	} else if (choices_match(DISASSEMBLY_TITLES, input_unquote(line), AT_START)) {
		scan->in_disassembly =
			scan->pc_line && (scan->report.code.has_mark || scan->other_frame);
	} else if (is_listing_line(&scan->dialects, line, scan->forced.arch)) {
		*(scan->in_disassembly ? &scan->log->has_disassembly : &scan->log->has_listing) =
			true;
	} else if (input_unquote(line).length > strlen("...") && !slice_find(line, "====") &&
		   !slice_find(line, ":\t")) {
		scan->in_disassembly = false;
	}
}

static void read_line(struct scan *scan, struct slice line)
{
	if (read_headline(scan, line) || read_code(scan, line))
		return;
	if (!read_pc(scan, line))
		read_other_line(scan, line);

	const struct arch *arch = scan->has_ended ? NULL : log_line_arch(line, scan->registry);

	if (arch)
		scan->identified_arch = arch;
}

/* Whether nearly every line has a kernel's prefix, and something other than a row after it. */
static bool is_kernels_text(struct scan *scan)
{
	size_t count = 0;

	for (size_t i = 0; i < scan->lines.count; i++)
		count += log_has_kernel_prefix(scan->lines.items[i]) &&
			 !is_listing_line(&scan->dialects, log_without_prefix(scan->lines.items[i]),
					  scan->forced.arch);
	return 10 * count > 9 * scan->lines.count;
}

bool log_read(struct log *log, struct stream stream, const struct arch *const *registry,
	      struct machine machine, struct error *error)
{
	struct scan scan = { log, registry, .forced = machine };
	struct input input = { .stream = stream };
	struct buffer plain = { 0 };

	for (struct slice line; input_next(&input, &line, error);) {
		line = input.has_markup ? markup_remove(&plain, line) : line;
		if (!input_unquote(line).length)
			continue;
		*LIST_ADD(&scan.lines) = arena_copy(&log->text, line);
		*LIST_ADD(&scan.line_numbers) = input.line_number;
	}
	for (start_report(&scan); scan.at < scan.lines.count; scan.at++)
		read_line(&scan, scan.lines.items[scan.at]);
	start_report(&scan);
	log->lacks_faults = !log->reports.count && !log->has_listing && is_kernels_text(&scan);
	if (log->reports.count > LOG_REPORT_LIMIT && !log->has_listing)
		error_set(error, log->reports.items[LOG_REPORT_LIMIT].input_line,
			  "this log passes the limit of %d faults; cut it down", LOG_REPORT_LIMIT);
	input_free(&input);
	buffer_free(&plain);
	dialects_free(&scan.dialects);
	free(scan.lines.items);
	free(scan.line_numbers.items);
	return !error_is_set(error);
}

void log_free(struct log *log)
{
	free(log->reports.items);
	arena_free(&log->text);
}
