#include "runner/subject/perf/probe.h"

#include "arch/registry.h"
#include "core/base/memory.h"
#include "runner/input/arch_names.h"
#include "runner/subject/perf/output.h"
#include "runner/subject/perf/replay.h"
#include "runner/subject/perf/stub.h"

#include <elf.h>
#include <sys/utsname.h>

struct machine_probe {
	const struct arch *arch;
	uint16_t elf_machine;
	bool is_supported;
};

/* No two of perf's parsers draw the same arrows on these. At address 0, every target is mapped. */
static const char branches[] = "00000000 <probe>:\n"
			       "   0:\tcallq  0 <probe>\n"
			       "   4:\tjmpq   0 <probe>\n"
			       "   8:\tretq\n"
			       "   c:\tbl     0 <probe>\n"
			       "  10:\tcbz    x0, 0 <probe>\n"
			       "  14:\tbrasl  %r14,0 <probe>\n"
			       "  18:\tjal    0 <probe>\n"
			       "  1c:\tblr\n"
			       "  20:\tret\n";

static const char indexed_load[] = "00000000 <probe>:\n"
				   "   0:\t48 8b 04 18 \tmov    (%rax,%rbx,1),%rax\n"
				   "   4:\tc3          \tret\n";

struct probe {
	struct perf_functions functions; /* one */
	struct binary *binary;
};

/* The caller frees the probe. */
static const struct perf_function *run_probe(struct probe *probe, struct driver *driver,
					     const struct arch *arch, const char *rows)
{
	struct slice text = slice_of(rows);
	struct listing *listing = listing_open(
		stream_of_slice(&text),
		&(struct listing_options){ arch_registry, .machine = machine_named("x86_64") });
	struct perf_function *function = perf_function_copy(
		&probe->functions, must(listing_next(listing, &(struct error){ 0 })));
	const bool worked = driver->works;
	struct runs runs = { 0 };

	listing_close(listing);
	function->annotation.function.machine.arch = arch;
	probe->binary = xcalloc(1, sizeof(*probe->binary));
	probe->binary->path = xasprintf("/probe-%s", arch->name);
	stub_write(probe->binary, driver->workdir.folder, &function, 1, (struct symbol_span){ 0 });
	replay_write_rows(driver->workdir.folder, &function, 1);
	runs_add(&runs, 0, &function, 1);
	runs.items[0].name = probe->binary->path + 1;
	driver_run(driver, &runs);
	driver->works = worked;
	return function;
}

static void probe_free(struct probe *probe)
{
	perf_function_free(probe->functions.items[0]);
	free((void *)probe->functions.items);
	binary_free(probe->binary);
}

/* perf 7.2 reads a file of a machine that it does not know with the host's parser, in silence. */
static bool has_own_parser(struct driver *driver, const struct arch *arch, uint16_t elf_machine)
{
	struct machine host = { 0 };
	struct utsname system;

	if (uname(&system) != 0 ||
	    !arch_find_name(arch_registry, slice_of(system.machine), &host) ||
	    host.arch->bytes == arch->bytes)
		return true;

	struct probe probes[2] = { 0 };
	struct arch as_in_file = *arch;

	as_in_file.elf_machines[0] = elf_machine;

	const struct perf_function *own = run_probe(&probes[0], driver, &as_in_file, branches);
	const struct perf_function *hosts = run_probe(&probes[1], driver, host.arch, branches);
	const bool has_parser =
		own->annotation.failure ?
			own->annotation.failure != FAULT_UNSUPPORTED :
			!slice_equal(own->printed[VIEW_STDIO2], hosts->printed[VIEW_STDIO2]);

	probe_free(&probes[0]);
	probe_free(&probes[1]);
	return has_parser;
}

static bool is_supported(struct probes *probes, struct driver *driver, const struct arch *arch,
			 uint16_t elf_machine)
{
	for (size_t i = 0; i < probes->machines.count; i++)
		if (probes->machines.items[i].arch == arch &&
		    probes->machines.items[i].elf_machine == elf_machine)
			return probes->machines.items[i].is_supported;

	const bool has_parser = has_own_parser(driver, arch, elf_machine);

	*LIST_ADD(&probes->machines) = (struct machine_probe){ arch, elf_machine, has_parser };
	return has_parser;
}

/* The first row under --stdio, or an empty line. */
static struct printed_line first_row(const struct perf_function *function)
{
	const struct printed_lines lines = output_lines(function->printed[VIEW_STDIO], VIEW_STDIO);
	struct printed_line row = { 0 };

	for (size_t i = 0; !row.is_row && i < lines.count; i++)
		row = lines.items[i];
	free(lines.items);
	return row;
}

static void check_disassembler(struct probes *probes, struct driver *driver)
{
	const char *wanted = driver->subject->disassembler;
	struct probe probe = { 0 };
	const struct perf_function *function =
		run_probe(&probe, driver, machine_named("x86_64").arch, indexed_load);
	const struct printed_line row = first_row(function);
	const char *used = "an unknown disassembler";

	if (function->annotation.failure == FAULT_FELL_BACK)
		used = "objdump";
	else if (slice_find(row.text, "(%rax,%rbx), %rax"))
		used = "llvm";
	else if (slice_find(row.text, "(%rax, %rbx), %rax"))
		used = "capstone";
	if (function->annotation.failure && function->annotation.failure != FAULT_FELL_BACK)
		subject_is_broken(driver->subject, JOB_REFUSED,
				  xasprintf("did not prove that it uses %s: it %.*s", wanted,
					    SLICE_ARGS(function->annotation.reason)));
	else if (strcmp(used, wanted) != 0)
		subject_is_broken(
			driver->subject, JOB_REFUSED,
			xasprintf("used %s, and not %s; name a perf that is built with %s%s", used,
				  wanted, wanted,
				  strcmp(used, "llvm") == 0 ? " and NO_LIBLLVM=1" : ""));
	probes->knows_disassembler = true;
	probes->indent = row.indent;
	probe_free(&probe);
}

static bool has_all_bytes(const struct function *function)
{
	struct encoding bytes;

	for (size_t row = 0; row < function->count; row++)
		if (!row_bytes(function, row, &bytes) ||
		    (row + 1 < function->count &&
		     function->rows[row].address + bytes.length != function->rows[row + 1].address))
			return false;
	return true;
}

char *probes_reason_to_skip(struct probes *probes, struct driver *driver,
			    const struct perf_function *function)
{
	const struct subject *subject = driver->subject;
	const struct arch *arch = function->annotation.function.machine.arch;
	const uint16_t machine = function->binary->elf_machine;

	if (subject->disassembler && !probes->knows_disassembler)
		check_disassembler(probes, driver);
	if (subject->disassembler ? machine != EM_X86_64 && machine != EM_386 :
				    !is_supported(probes, driver, arch, machine))
		return xasprintf("perf %s does not support %s", subject->version, arch->name);
	if (subject->disassembler && !function->binary->is_real &&
	    !has_all_bytes(&function->annotation.function))
		return xasprintf("%s needs all its bytes, and the listing lacks some",
				 subject->disassembler);
	return NULL;
}

bool probes_know_rows(const struct probes *probes, const struct perf_function *function)
{
	return first_row(function).indent == probes->indent;
}

void probes_free(struct probes *probes)
{
	free(probes->machines.items);
}
