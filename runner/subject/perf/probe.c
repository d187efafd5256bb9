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
	struct machine machine;
	uint16_t elf_machine;
	bool is_supported;
	size_t indent; /* of a library's rows under --stdio, which differs from one to the next */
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

/* Four bytes that do nothing. A library that reads a machine at all can read these. */
static const struct {
	uint16_t elf_machine;
	uint32_t word;
} nops[] = {
	{ EM_X86_64, 0x90909090 },    { EM_386, 0x90909090 },	      { EM_AARCH64, 0xd503201f },
	{ EM_ARM, 0xe1a00000 },	      { EM_S390, 0xb9040022 },	      { EM_PPC, 0x60000000 },
	{ EM_PPC64, 0x60000000 },     { EM_MIPS, 0x00000040 },	      { EM_RISCV, 0x00000013 },
	{ EM_SPARC, 0x01000000 },     { EM_SPARC32PLUS, 0x01000000 }, { EM_SPARCV9, 0x01000000 },
	{ EM_LOONGARCH, 0x03400000 },
};

struct probe {
	struct perf_functions functions; /* one */
	struct binary *binary;
};

/* The caller frees the probe. */
static const struct perf_function *run_probe(struct probe *probe, struct driver *driver,
					     struct machine machine, const char *rows)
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
	function->annotation.function.machine = machine;
	probe->binary = xcalloc(1, sizeof(*probe->binary));
	probe->binary->path = xasprintf("/probe-%s", machine.arch->name);
	stub_write(probe->binary, driver->workdir.folder, &function, 1, (struct symbol_span){ 0 });
	replay_write_rows(driver->workdir.folder, &function, 1);
	runs_add(&runs, 0, VIEW_STDIO2, &function, 1);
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

const struct arch *host_arch_unlike(const struct arch *arch)
{
	struct machine host = { 0 };
	struct utsname system;

	return uname(&system) == 0 &&
			       arch_find_name(arch_registry, slice_of(system.machine), &host) &&
			       host.arch->bytes != arch->bytes ?
		       host.arch :
		       NULL;
}

/* perf 7.2 reads a file of a machine that it does not know with the host's parser, in silence. */
static bool has_own_parser(struct driver *driver, const struct arch *arch, uint16_t elf_machine)
{
	const char *disassembler = driver->subject->disassembler;
	const struct arch *host = host_arch_unlike(arch);

	if (!host)
		return true;

	struct probe probes[2] = { 0 };
	struct arch as_in_file = *arch;

	as_in_file.elf_machines[0] = elf_machine;
	/* These rows have no bytes, so they are for objdump, whatever is under test. */
	driver->subject->disassembler = driver->workdir.disassembler = NULL;

	const struct perf_function *own =
		run_probe(&probes[0], driver,
			  (struct machine){ &as_in_file, 64, .order = ORDER_LITTLE }, branches);
	const struct perf_function *hosts = run_probe(
		&probes[1], driver, (struct machine){ host, 64, .order = ORDER_LITTLE }, branches);
	const bool has_parser =
		own->annotation.failure ?
			own->annotation.failure != FAULT_UNSUPPORTED :
			!slice_equal(own->printed[VIEW_STDIO2], hosts->printed[VIEW_STDIO2]);

	driver->subject->disassembler = driver->workdir.disassembler = disassembler;
	probe_free(&probes[0]);
	probe_free(&probes[1]);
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
		run_probe(&probe, driver, machine_named("x86_64"), indexed_load);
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
	probe_free(&probe);
}

/* Finds whether the library gives the rows of such a machine, or perf falls back to objdump. */
static void try_library(struct machine_probe *found, struct driver *driver)
{
	struct arch as_in_file = *found->machine.arch;
	struct machine machine = found->machine;
	struct probe probe = { 0 };
	char bytes[4];
	size_t i = 0;

	while (i < ARRAY_SIZE(nops) && nops[i].elf_machine != found->elf_machine)
		i++;
	if (i == ARRAY_SIZE(nops))
		return;
	as_in_file.elf_machines[0] = found->elf_machine;
	machine.arch = &as_in_file;
	data_store(bytes, nops[i].word, sizeof(bytes), machine.order == ORDER_BIG);

	char *rows = xasprintf("00001000 <probe>:\n    1000:\t%02hhx %02hhx %02hhx %02hhx \tnop\n",
			       bytes[0], bytes[1], bytes[2], bytes[3]);
	const struct perf_function *function = run_probe(&probe, driver, machine, rows);

	/* A crash is for the real functions to show. */
	found->is_supported = function->annotation.failure != FAULT_FELL_BACK;
	found->indent = first_row(function).indent;
	probe_free(&probe);
	free(rows);
}

static const struct machine_probe *find_machine(const struct probes *probes,
						const struct perf_function *function)
{
	const struct machine *machine = &function->annotation.function.machine;

	for (const struct machine_probe *found = probes->machines.items;
	     found < probes->machines.items + probes->machines.count; found++)
		if (found->machine.arch == machine->arch && found->machine.bits == machine->bits &&
		    found->machine.order == machine->order &&
		    found->elf_machine == function->binary->elf_machine)
			return found;
	return NULL;
}

static bool is_supported(struct probes *probes, struct driver *driver,
			 const struct perf_function *function)
{
	const struct machine_probe *known = find_machine(probes, function);
	struct machine_probe found = { function->annotation.function.machine,
				       .elf_machine = function->binary->elf_machine };

	if (known)
		return known->is_supported;
	found.is_supported = has_own_parser(driver, found.machine.arch, found.elf_machine);
	if (found.is_supported && driver->subject->disassembler) {
		found.is_supported = false;
		try_library(&found, driver);
	}
	*LIST_ADD(&probes->machines) = found;
	return found.is_supported;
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

/* After a word that it does not know, llvm-objdump 14 goes on at the next byte, even on SPARC. */
static bool has_misaligned_row(const struct function *function)
{
	for (size_t row = 0; row < function->count; row++)
		if (kind_is_code(function->rows[row].kind) &&
		    (function->rows[row].address - function->start) %
			    function->machine.arch->shortest_insn)
			return true;
	return false;
}

char *probes_reason_to_skip(struct probes *probes, struct driver *driver,
			    const struct perf_function *function)
{
	const struct subject *subject = driver->subject;
	const struct arch *arch = function->annotation.function.machine.arch;

	if (subject->disassembler && !probes->knows_disassembler)
		check_disassembler(probes, driver);
	if (!is_supported(probes, driver, function))
		return xasprintf("perf %s does not support %s", subject->version, arch->name);
	if (subject->disassembler && !function->binary->is_real &&
	    !has_all_bytes(&function->annotation.function))
		return xasprintf("%s needs all its bytes, and the listing lacks some",
				 subject->disassembler);
	if (subject->disassembler && has_misaligned_row(&function->annotation.function))
		return xasprintf("the listing has a misaligned row, which %s would not show",
				 subject->disassembler);
	return NULL;
}

bool probes_know_rows(const struct probes *probes, const struct perf_function *function)
{
	return first_row(function).indent == find_machine(probes, function)->indent;
}

void probes_free(struct probes *probes)
{
	free(probes->machines.items);
}
