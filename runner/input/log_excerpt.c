#include "runner/input/log_excerpt.h"

#include "arch/registry.h"
#include "core/analyze/listing.h"
#include "core/model/distance.h"
#include "core/model/operands.h"
#include "runner/input/disassembly.h"

#include <inttypes.h>

enum {
	CODE_LIMIT = LOG_UNIT_LIMIT * 4, /* bytes */
	PAGE_MASK = 0xfff,
};

/* The state of disassembling one report's code. */
struct excerpt_state {
	const struct log_report *report;
	const char *objdump;
	struct buffer bytes;
	size_t start, marked, end; /* in the bytes */
	size_t sure;		   /* from here on, every way to decode them agrees */
	uint64_t base;		   /* the address of the first byte */
	uint64_t origin;
	struct symbol_span symbols; /* none unless they fit */
	uint64_t slide;		    /* from an address here to one of theirs */

	struct buffer text; /* objdump's last */
	struct slice unread;
};

/* With this after it, an instruction that was cut short ends past the code, and is left out. */
static void add_padded(struct buffer *out, const struct excerpt_state *state, size_t start,
		       size_t size)
{
	const struct slice code =
		slice_skip(slice_head(buffer_slice(&state->bytes), state->end), start);

	buffer_add(out, code);
	buffer_add_blanks(out, size - code.length);
}

static size_t padded_size(const struct excerpt_state *state)
{
	return (state->end + state->report->machine.arch->longest_insn + 15) & ~(size_t)15;
}

/* The caller closes the listing. Returns NULL with `error` set. */
static struct listing *disassemble(struct excerpt_state *state, struct bare_code code,
				   struct error *error)
{
	code.machine = state->report->machine;
	code.isa = state->report->isa;
	state->text.length = 0;
	if (!disassembly_of_bare_code(&code, state->objdump, &state->text, error))
		return NULL;
	state->unread = buffer_slice(&state->text);
	return listing_open(stream_of_slice(&state->unread),
			    &(struct listing_options){ arch_registry, .machine = code.machine,
						       .has_relocations = true });
}

/* If the rows lead to the mark, all being instructions, counts a visit to where each starts. */
static bool count_starts(const struct excerpt_state *state, const struct function *function,
			 size_t start, uint8_t *visits)
{
	const uint64_t mark = function->origin + state->marked - start;
	const size_t last = function_row_at(function, mark);

	for (size_t row = 0; row < last; row++)
		if (!kind_is_code(function->rows[row].kind))
			return false;
	if (function->rows[last].address != mark)
		return false;
	for (size_t row = 0; row <= last; row++)
		visits[start + function->rows[row].address - function->origin]++;
	return true;
}

/* The first bytes may be the end of an instruction, so one run decodes from each that may not. */
static void find_start(struct excerpt_state *state, struct error *error)
{
	const struct log_isa *isa = state->report->isa;
	const size_t stride = padded_size(state), step = state->report->machine.arch->shortest_insn;
	uint8_t visits[CODE_LIMIT + 1] = { 0 }, ways = 0;
	struct buffer copies = { 0 };

	for (size_t start = 0; start < isa->longest_insn && start <= state->marked; start += step)
		add_padded(&copies, state, start, stride);

	struct listing *listing = disassemble(
		state, (struct bare_code){ buffer_slice(&copies), .stride = stride }, error);

	state->start = state->sure = state->marked;
	for (const struct function *function;
	     listing && (function = listing_next(listing, error));) {
		const size_t start = (size_t)(function->origin / stride) * step;

		if (count_starts(state, function, start, visits) && !ways++)
			state->start = start;
	}
	for (size_t at = state->marked; ways && at-- > state->start;)
		if (visits[at] == ways)
			state->sure = at;
	listing_close(listing);
	buffer_free(&copies);
}

/* The bytes before and after the function are another's, whose name and start are not known. */
static void find_bounds(struct excerpt_state *state, struct log_excerpt *excerpt,
			struct error *error)
{
	const struct log_report *report = state->report;
	const bool has_place = log_report_has_place(report);
	const uint64_t address = report->code.address ? report->code.address : report->address;

	state->marked = log_report_add_bytes(&state->bytes, report);
	state->end = state->bytes.length;
	if (has_place && report->size - report->offset < state->end - state->marked)
		state->end = state->marked + (size_t)(report->size - report->offset);
	if (has_place && report->offset <= state->marked)
		state->start = state->sure = state->marked - (size_t)report->offset;
	else if (report->isa->longest_insn)
		find_start(state, error);

	excerpt->is_unplaced = !report->machine.arch->log->needs_address || address < state->marked;
	state->base = !excerpt->is_unplaced ? address - state->marked :
		      has_place		    ? report->offset - state->marked :
					      0;
	state->origin = has_place ? state->base + state->marked - report->offset :
				    state->base + state->start;
}

/* Static functions share names. The kernel takes a size to reach to the next symbol. */
static bool fit_symbols(struct excerpt_state *state, struct symbol_span symbols)
{
	const struct log_report *report = state->report;
	size_t count = 0;

	for (const struct symbol *symbol = symbols.items; symbol < symbols.items + symbols.count;
	     symbol++) {
		if (!slice_equal(symbol->name, report->function))
			continue;

		const struct symbol *next = symbols_above(symbols, symbol->address);
		const bool ran_here =
			report->has_address && report->address - report->offset == symbol->address;

		if (!ran_here && !(next && next->address - symbol->address == report->size))
			continue;
		state->slide = symbol->address - state->origin;
		count = ran_here ? 1 : count + 1;
		if (ran_here)
			break;
	}
	if (count == 1)
		state->symbols = symbols;
	return count == 1;
}

/* " <drain>", if a function starts there. If none does, the symbols may be another boot's. */
static void add_callee(struct buffer *out, const struct excerpt_state *state, uint64_t target)
{
	const uint64_t mask = UINT64_MAX >> (64 - state->report->machine.bits);
	const uint64_t address = (target + state->slide) & mask;
	const struct symbol *symbol = symbols_covering(state->symbols, address);

	if (target == state->origin && log_report_has_place(state->report))
		buffer_printf(out, " <%.*s>", SLICE_ARGS(state->report->function));
	else if (symbol && symbol->address == address && !symbol->is_marker)
		buffer_printf(out, " <%.*s>", SLICE_ARGS(symbol_shown(symbol)));
}

/* Any name of objdump's is the section's, and says nothing. */
static struct slice add_up_to_name(struct buffer *out, struct slice text)
{
	const struct slice head = slice_before(text, " <");
	const struct slice name = slice_before(slice_skip(text, head.length), ">");

	buffer_add(out, head);
	return slice_skip(text, head.length + name.length + (name.length != 0));
}

/*
 * objdump works out addresses from those of the rows, which are only offsets here. So an operand
 * becomes a distance from its row, as in "adrp x0, .+0x2b3000", and a comment goes.
 */
static void add_without_address(struct buffer *out, const struct insn *insn)
{
	const bool is_page = insn->flags & FALSE_NAME && insn->kind == KIND_OTHER;
	struct place place;
	struct slice operand;

	if (!operands_end_in_address(insn->replaced, &place, &operand) ||
	    slice_find(insn->replaced, "(")) {
		buffer_add(out, slice_between(insn->text.text, slice_end(insn->operands)));
		return;
	}
	buffer_add(out, slice_between(insn->text.text, operand.text));
	distance_add(out, insn->function->machine,
		     place.address - (insn->address & ~(uint64_t)(is_page ? PAGE_MASK : 0)));
}

static void add_row(struct buffer *out, const struct excerpt_state *state, const struct insn *insn,
		    bool is_unplaced)
{
	const bool is_in_comment = insn_comment_address(insn, &(struct place){ 0 });

	buffer_printf(out, "%8" PRIx64 ":%s\t%.*s \t", insn->address,
		      insn->address == state->base + state->marked ? "*" : "",
		      SLICE_ARGS(insn->bytes));
	if (insn_is_direct(insn) && insn->place.has_address) {
		const char *end = slice_end(
			is_in_comment || !insn->replaced.length ? insn->text : insn->replaced);

		add_up_to_name(out, slice_between(insn->text.text, end));
		add_callee(out, state, insn->place.address);
		buffer_add(out, slice_between(end, slice_end(insn->text)));
	} else if (is_unplaced && (insn->replaced.length || is_in_comment)) {
		add_without_address(out, insn);
	} else {
		buffer_add(out,
			   insn->replaced.length ? add_up_to_name(out, insn->text) : insn->text);
	}
	buffer_add_char(out, '\n');
}

/* Returns whether the marked row is among them. */
static bool add_rows(struct buffer *out, struct log_excerpt *excerpt,
		     const struct excerpt_state *state, const struct function *function)
{
	const struct log_report *report = state->report;
	const uint64_t first = state->base + state->start;
	bool has_mark = false;

	buffer_printf(out, "oops:     file format %s\n\n", report->isa->machine);
	if (log_report_has_place(report))
		buffer_printf(out, "%016" PRIx64 " <%.*s+0x%" PRIx64 ">:\n", first,
			      SLICE_ARGS(report->function), first - state->origin);
	for (size_t row = 0; row < function->count; row++) {
		const struct insn insn = function_insn(function, row);
		const uint64_t at = insn.address - state->base;

		if (at + insn.size > state->end)
			break;
		has_mark |= at == state->marked;
		excerpt->unsure_rows += at < state->sure;
		add_row(out, state, &insn, excerpt->is_unplaced);
	}
	return has_mark;
}

void log_excerpt_add(struct buffer *listing, struct log_excerpt *excerpt,
		     const struct log_report *report, struct symbol_span symbols,
		     const char *objdump)
{
	struct error *error = &excerpt->lack;
	const char *lack = log_report_lack(report);
	struct excerpt_state state = { report, .objdump = objdump };
	struct buffer code = { 0 };
	const size_t length = listing->length;

	if (lack) {
		error_set(error, report->input_line, "%s", lack);
		return;
	}
	find_bounds(&state, excerpt, error);
	if (symbols.count && log_report_has_place(report))
		excerpt->misfits_symbols = !fit_symbols(&state, symbols);
	add_padded(&code, &state, state.start, padded_size(&state));

	struct listing *rows =
		error_is_set(error) ?
			NULL :
			disassemble(&state,
				    (struct bare_code){ buffer_slice(&code),
							.address = state.base + state.start },
				    error);
	const struct function *function = rows ? listing_next(rows, error) : NULL;

	if (function && !add_rows(listing, excerpt, &state, function)) {
		listing->length = length;
		error_set(error, 0, "its Code: line is cut short within the marked instruction");
	}
	error->line = report->input_line;
	listing_close(rows);
	buffer_free(&code);
	buffer_free(&state.bytes);
	buffer_free(&state.text);
}
