#include "runner/input/oops_filter.h"

#include "core/base/memory.h"
#include "core/read/dialect/dialect.h"
#include "runner/input/arch_names.h"
#include "runner/input/disassembly.h"

enum {
	LOG_LIMIT = 64 * 1024 * 1024, /* past this, text without a row is no log */
	OOPS_LIMIT = 100,
};

struct log {
	struct oops oops;
	struct oops last; /* x86 prints the same code again at the end of its report */
	struct buffer listing;
	struct machine machine;
	const char *objdump;
	size_t count;
	struct error error; /* it counts only if there is no row */
};

static size_t read_ahead(void *context, char *into, size_t size, struct error *error)
{
	struct oops_filter *filter = context;
	const size_t count = filter->source.read(filter->source.context, into, size, error);

	buffer_add(&filter->text, (struct slice){ into, count });
	filter->has_ended = !count;
	return count;
}

static size_t read_again(void *context, char *into, size_t size, struct error *error)
{
	struct oops_filter *filter = context;
	const size_t left = filter->text.length - filter->given, count = left < size ? left : size;

	if (!left)
		return filter->has_ended ?
			       0 :
			       filter->source.read(filter->source.context, into, size, error);
	memcpy(into, filter->text.text + filter->given, count);
	filter->given += count;
	return count;
}

static bool is_repeated(const struct oops *oops, const struct oops *last)
{
	bool is_same = oops->count == last->count && oops->marked == last->marked &&
		       oops->offset == last->offset;

	for (size_t i = 0; is_same && i < oops->count; i++)
		is_same = oops->units[i].value == last->units[i].value;
	return is_same;
}

static void add_code(struct log *log, uint64_t line)
{
	/* An oops has its words as numbers, so their order in memory does not matter. */
	static const char *const names[] = { [OOPS_RIP] = "x86_64",
					     [OOPS_EIP] = "i386",
					     [OOPS_PC] = "arm64",
					     [OOPS_NIP] = "ppc64",
					     [OOPS_PSW] = "s390x" };
	const struct oops *oops = &log->oops;
	struct machine machine = log->machine;

	if (!oops->has_mark || oops->marked == oops->count || is_repeated(oops, &log->last) ||
	    error_is_set(&log->error))
		return;
	if (!machine.arch && oops->counter)
		machine = machine_named(names[oops->counter]);
	machine.bits = machine.bits ? machine.bits : 64;
	machine.order = machine.order ? machine.order : ORDER_BIG;
	log->last = *oops;
	if (++log->count > OOPS_LIMIT)
		error_set(&log->error, line,
			  "this log passes the limit of %d pieces of code; cut it down",
			  OOPS_LIMIT);
	else if (!machine.arch)
		error_set(&log->error, line,
			  "nothing above this code names the architecture; give it with --arch");
	else
		disassembly_of_oops(oops, machine, log->objdump, &log->listing, &log->error);
}

/* Returns whether the text has ended without a row. */
static bool read_log(struct log *log, struct oops_filter *filter, struct error *error)
{
	struct input input = { .stream = { read_ahead, filter } };
	struct dialects dialects = { 0 };
	struct line line = { 0 };
	bool has_row = false;

	for (struct slice text;
	     !has_row && filter->text.length < LOG_LIMIT && input_next(&input, &text, error);) {
		if (oops_take_code(&log->oops, text))
			continue;
		if (log->oops.in_code) {
			add_code(log, input.line_number - 1);
			oops_take_other(&log->oops, slice_of(""));
			if (oops_take_code(&log->oops, text))
				continue;
		}
		oops_take_other(&log->oops, text);
		/* The reader will say why a line is refused. */
		has_row = !dialects_read(&dialects, &line, text, log->machine.arch,
					 &(struct error){ 0 }) ||
			  line.type == LINE_FILE ||
			  (line.type == LINE_ROW && line.text.length &&
			   (line.byte_count || line.is_respelt));
	}
	if (!has_row && log->oops.in_code)
		add_code(log, input.line_number);
	input_free(&input);
	dialects_free(&dialects);
	return !has_row && filter->has_ended;
}

struct stream oops_filter_start(struct oops_filter *filter, struct stream source,
				struct machine machine, const char *objdump, struct error *error)
{
	struct log log = { .machine = machine, .objdump = objdump };

	*filter = (struct oops_filter){ .source = source };
	if (read_log(&log, filter, error) && log.count) {
		buffer_set(&filter->text, buffer_slice(&log.listing));
		if (error_is_set(&log.error))
			error_set(error, log.error.line, "%s", log.error.message);
	}
	buffer_free(&log.listing);
	buffer_free(&log.oops.function);
	return (struct stream){ read_again, filter };
}
