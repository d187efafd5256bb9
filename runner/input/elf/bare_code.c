/* Gives bytes that come from no file to objdump, in an ELF file of their own. */
#include "runner/input/disassembly.h"
#include "runner/input/elf/elf_write.h"
#include "runner/input/elf/objdump.h"
#include "runner/os/cleanup.h"

static bool write_code(const char *path, const struct bare_code *code, struct error *error)
{
	const struct log_isa *isa = code->isa;
	const size_t stride = code->stride ? code->stride : code->bytes.length;
	ARRAY_OF(struct elf_spec_symbol) symbols = { 0 };

	for (uint64_t at = 0; at < code->bytes.length; at += stride) {
		if (code->stride || isa->symbol_other)
			*LIST_ADD(&symbols) =
				(struct elf_spec_symbol){ slice_of("code"), code->address + at,
							  stride, .other = isa->symbol_other };
		if (isa->mapping_symbol)
			*LIST_ADD(&symbols) =
				(struct elf_spec_symbol){ slice_of(isa->mapping_symbol),
							  code->address + at, .is_label = true };
	}

	const struct elf_spec spec = {
		isa->elf_machine ? isa->elf_machine : code->machine.arch->elf_machines[0],
		code->machine.bits,
		code->machine.order,
		isa->elf_flags,
		code->address,
		code->bytes.text,
		code->bytes.length,
		symbols.items,
		.symbol_count = symbols.count,
	};
	const bool is_written = elf_write(path, &spec, error);

	free(symbols.items);
	return is_written;
}

bool disassembly_of_bare_code(const struct bare_code *code, const char *program,
			      struct buffer *listing, struct error *error)
{
	const char *chosen = objdump_choose(program, code->machine.arch);
	const struct objdump objdump =
		program ? objdump_identify(chosen) : (struct objdump){ .program = chosen };
	char *absence = objdump_absence(program, code->machine.arch);
	char *path = xasprintf("%s/code", scratch_folder());
	struct strvec argv = { 0 };
	struct outcome outcome = { 0 };

	if (absence)
		error_set(error, 0, "%s, or name another with --objdump", absence);
	if (!absence && write_code(path, code, error)) {
		objdump_start_command(&argv, &objdump, code->machine.arch);
		strvec_split(&argv, "-d -z");
		objdump_add_file(&argv, path);

		const struct task task = objdump_task(&argv);

		child_run(&task, &outcome);
		if (!outcome_succeeded(&outcome))
			objdump_explain(objdump.program, &outcome, error);
		buffer_add(listing, buffer_slice(&outcome.out));
	}
	outcome_free(&outcome);
	strvec_free(&argv);
	free(absence);
	free(path);
	return !error_is_set(error);
}
