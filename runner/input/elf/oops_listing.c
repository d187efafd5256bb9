/* Gives an oops's bytes to objdump, in an ELF file of their own. */
#include "core/base/memory.h"
#include "core/read/line.h"
#include "runner/input/disassembly.h"
#include "runner/input/elf/elf_write.h"
#include "runner/input/elf/objdump.h"
#include "runner/os/cleanup.h"
#include "runner/os/text.h"

#include <inttypes.h>

struct code {
	struct machine machine;
	struct objdump objdump;
	struct buffer bytes;
	size_t skipped;	     /* of the first bytes */
	uint64_t start, end; /* the part of them that is in the function */
	uint64_t marked;
	uint64_t origin;
	struct slice function;
};

/* The bytes before and after the function are another's, whose name and start are not known. */
static void gather(struct code *code, const struct oops *oops)
{
	uint64_t before = 0;

	for (size_t i = 0; i < oops->count; i++) {
		const struct oops_unit unit = oops->units[i];

		before += i < oops->marked ? unit.size : 0;
		for (unsigned int at = 0; at < unit.size; at++)
			buffer_add_char(&code->bytes,
					(char)(unit.value >> 8 * (code->machine.order == ORDER_BIG ?
									  unit.size - 1 - at :
									  at)));
	}

	const bool is_named = oops->function.length && oops->offset < oops->size;
	const uint64_t skipped = is_named && before > oops->offset ? before - oops->offset : 0;

	code->marked = oops->address ? oops->address : is_named ? oops->offset : before;
	code->start = code->marked - before + skipped;
	code->end = code->start + code->bytes.length - skipped;
	code->skipped = (size_t)skipped;
	code->origin = is_named ? code->marked - oops->offset : code->start;
	if (is_named) {
		code->function = buffer_slice(&oops->function);
		if (code->end - code->origin > oops->size)
			code->end = code->origin + oops->size;
	}
	/* With this padding, a cut instruction ends past `end`, and so is left out. */
	buffer_add_blanks(&code->bytes, code->machine.arch->longest_insn);
}

/* Adds the rows from `start` on. Returns whether they lead to the mark, all being instructions. */
static bool add_rows(const struct code *code, const char *path, uint64_t start, struct buffer *out,
		     struct error *error)
{
	struct strvec argv = { 0 };
	struct outcome outcome;
	bool is_sound = true, has_mark = false;

	objdump_start_command(&argv, &code->objdump, code->machine.arch);
	strvec_split(&argv, code->objdump.is_llvm ? "-d -z" : "-d -z --insn-width=16");
	strvec_addf(&argv, "--start-address=0x%" PRIx64, start);
	objdump_add_file(&argv, path);

	const struct task task = objdump_task(&argv);

	child_run(&task, &outcome);
	if (!outcome_succeeded(&outcome))
		objdump_explain(code->objdump.program, &outcome, error);
	for (struct slice rest = buffer_slice(&outcome.out); rest.length;) {
		struct line line;

		line_parse(&line, take_line(&rest), code->machine.arch);
		if (line.type == LINE_FILE) {
			buffer_printf(out, "oops:     file format %.*s\n\n",
				      SLICE_ARGS(line.format));
			if (code->function.length)
				buffer_printf(out, "%016" PRIx64 " <%.*s+0x%" PRIx64 ">:\n", start,
					      SLICE_ARGS(code->function), start - code->origin);
		}
		if (line.type != LINE_ROW || line.address + line.byte_count > code->end)
			continue;

		/* Any name is the section's, and says nothing. */
		const char *name =
			slice_ends_with(line.text, ">") ? slice_find(line.text, " <.text") : NULL;

		has_mark |= line.address == code->marked;
		is_sound &= has_mark || !slice_find(line.text, "(bad)");
		buffer_printf(out, "%8" PRIx64 ":%s\t%.*s \t%.*s\n", line.address,
			      line.address == code->marked ? "*" : "", SLICE_ARGS(line.bytes),
			      SLICE_ARGS(name ? slice_between(line.text.text, name) : line.text));
	}
	outcome_free(&outcome);
	strvec_free(&argv);
	return is_sound && has_mark;
}

bool disassembly_of_oops(const struct oops *oops, struct machine machine, const char *objdump,
			 struct buffer *listing, struct error *error)
{
	struct code code = { machine,
			     .objdump = objdump_identify(objdump_choose(objdump, machine.arch)) };
	char *path = xasprintf("%s/oops", scratch_folder());
	const size_t length = listing->length;

	gather(&code, oops);

	const struct elf_spec spec = { machine.arch->elf_machines[0],
				       machine.bits,
				       machine.order,
				       .address = code.start,
				       .code = buffer_string(&code.bytes) + code.skipped,
				       .size = code.bytes.length - code.skipped };

	/* On x86 the first bytes may be the end of an instruction, so each start is tried. */
	for (uint64_t start = code.start; start <= code.marked && elf_write(path, &spec, error);
	     start += machine.arch->shortest_insn) {
		listing->length = length;
		if (add_rows(&code, path, start, listing, error) || error_is_set(error))
			break;
	}
	buffer_free(&code.bytes);
	free(path);
	return !error_is_set(error);
}
