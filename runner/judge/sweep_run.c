#include "runner/judge/sweep_run.h"

#include "core/base/memory.h"
#include "core/judge/bytes.h"
#include "core/read/line.h"
#include "runner/input/elf/elf_write.h"
#include "runner/os/file.h"
#include "runner/os/message.h"
#include "runner/os/text.h"

#include <inttypes.h>

/* Far more than any sweep prints. */
#define LISTING_LIMIT (UINT64_C(1) << 30)

static void write_elf(const char *path, struct machine machine, const struct sweep *sweep)
{
	const struct sweep_flavour *flavour = sweep->flavour;
	struct elf_spec_symbol *symbols = xcalloc(2 * sweep->starts.count, sizeof(*symbols));
	struct elf_spec spec = {
		.elf_machine =
			flavour->elf_machine ? flavour->elf_machine : machine.arch->elf_machines[0],
		.bits = machine.bits,
		.order = machine.order,
		.flags = flavour->elf_flags,
		.osabi = flavour->elf_osabi,
		.address = SWEEP_BASE,
		.code = sweep->code.text,
		.size = sweep->code.length,
		.symbols = symbols,
		.extra = flavour->attributes,
	};
	struct strvec names = { 0 };
	struct error error = { 0 };

	for (size_t i = 0; i < sweep->starts.count; i++) {
		const size_t end = i + 1 < sweep->starts.count ? sweep->starts.items[i + 1] :
								 sweep->code.length;
		const uint64_t address = SWEEP_BASE + sweep->starts.items[i];

		strvec_addf(&names, "part%zu", i);
		symbols[spec.symbol_count++] =
			(struct elf_spec_symbol){ .name = slice_of(names.items[i]),
						  .address = address,
						  .size = end - sweep->starts.items[i],
						  .other = flavour->symbol_other };
		if (flavour->mapping_symbol)
			symbols[spec.symbol_count++] =
				(struct elf_spec_symbol){ .name = slice_of(flavour->mapping_symbol),
							  .address = address,
							  .is_label = true };
	}
	folder_make_parents(path);
	if (!elf_write(path, &spec, &error))
		die_about(path, &error);
	strvec_free(&names);
	free(symbols);
}

static struct machine machine_of(const struct arch *arch, const struct sweep_flavour *flavour)
{
	const struct arch *const alone[] = { arch, NULL };
	struct machine machine = { 0 };

	arch_find_name(alone, slice_of(arch->name), &machine);
	return (struct machine){ .arch = arch,
				 .bits = flavour->bits ? flavour->bits : machine.bits,
				 .order = flavour->order,
				 .insn_unit = flavour->insn_unit,
				 .has_elf_flags = true,
				 .elf_flags = flavour->elf_flags };
}

static void prepare(struct sweep_listing *listing, struct strvec *argv, const struct arch *arch,
		    const struct sweep_flavour *flavour, const struct objdump *objdump,
		    const char *folder)
{
	char *path = xasprintf("%s/%s+%s.elf", folder, arch->name, flavour->name);
	struct sweep sweep;

	sweep_build(&sweep, flavour);
	*listing = (struct sweep_listing){
		.name = xasprintf("%s+%s", arch->name, flavour->name),
		.object = path,
		.machine = machine_of(arch, flavour),
		.size = sweep.code.length,
		.function_count = sweep.starts.count,
	};
	for (size_t i = 0; i < sweep.encodings.count; i++)
		if (sweep_is_branch(&sweep, i, listing->machine))
			*LIST_ADD(&listing->branches) = (struct written_branch){
				.start = SWEEP_BASE + sweep.encodings.items[i].start,
				.end = SWEEP_BASE + sweep_end_of(&sweep, i)
			};
	write_elf(path, listing->machine, &sweep);

	objdump_start_command(argv, objdump, arch);
	strvec_add(argv, "-d");
	strvec_add(argv, "-z");
	for (const char *const *flag = objdump->is_llvm ? flavour->llvm_flags : flavour->gnu_flags;
	     *flag; flag++)
		strvec_add(argv, *flag);
	sweep_free(&sweep);
}

/* An objdump that lacks a target says so for each flavour, of the file or of its -m. */
static char *reason_to_skip(const struct sweep_listings *listings, const struct objdump *objdump)
{
	if (!listings->count)
		return xasprintf("%s has no such target", objdump->program);
	for (size_t i = 0; i < listings->count; i++) {
		const struct outcome *outcome = &listings->items[i].outcome;
		const enum objdump_lack lack = objdump_lacks(outcome);

		if (outcome_succeeded(outcome) || (lack != LACKS_TARGET && lack != LACKS_FLAG))
			return NULL;
	}

	char *what = outcome_describe(&listings->items[0].outcome);
	char *reason = xasprintf("%s %s", objdump->program, what);

	free(what);
	return reason;
}

static void run_flavours(struct sweep_listings *listings, const struct arch *arch,
			 const char *folder, unsigned int parallel)
{
	const struct objdump *objdump = &listings->objdump;
	const size_t most = arch->bytes->flavour_count;
	struct strvec *commands = xcalloc(most, sizeof(*commands));
	struct task *tasks = xcalloc(most, sizeof(*tasks));
	struct outcome *outcomes = xcalloc(most, sizeof(*outcomes));

	for (size_t i = 0; i < most; i++) {
		const struct sweep_flavour *flavour = &arch->bytes->flavours[i];
		const size_t at = listings->count;

		if (objdump->is_llvm ? flavour->gnu_only : flavour->llvm_only)
			continue;
		prepare(LIST_ADD(listings), &commands[at], arch, flavour, objdump, folder);
		if (listings->flags)
			strvec_add_all(&commands[at], listings->flags);
		objdump_add_file(&commands[at], listings->items[at].object);
		tasks[at] = objdump_task(&commands[at]);
		tasks[at].file_size_limit = LISTING_LIMIT;
	}
	children_run(tasks, outcomes, listings->count, parallel, arch->name);
	for (size_t i = 0; i < listings->count; i++) {
		listings->items[i].outcome = outcomes[i];
		strvec_free(&commands[i]);
	}
	free(commands);
	free(tasks);
	free(outcomes);
}

char *sweep_disassemble(struct sweep_listings *listings, const struct arch *arch,
			const char *program, const struct strvec *flags, const char *folder,
			unsigned int parallel)
{
	char *absence = objdump_absence(program, arch);

	*listings = (struct sweep_listings){ .flags = flags };
	if (absence)
		return absence;
	listings->objdump = objdump_identify(objdump_choose(program, arch));
	run_flavours(listings, arch, folder, parallel);
	return reason_to_skip(listings, &listings->objdump);
}

void sweep_note_record(void *listing, const struct record *record)
{
	const struct sweep_listing *swept = listing;
	size_t count = 0;

	COUNT_LEADING(count, swept->branches.count, at,
		      swept->branches.items[at].start <= record->address);
	if (!count || record->address >= swept->branches.items[count - 1].end)
		return;

	struct written_branch *branch = &swept->branches.items[count - 1];

	branch->is_listed |= record->address == branch->start;
	branch->is_accounted |=
		record->evidence == EVIDENCE_NOT_CODE ||
		(record->evidence == EVIDENCE_FOUND && kind_is_branch(record->meaning.kind));
}

/*
 * How many of the branches that were written were not judged as such, and `*first` the address of
 * one. Those that objdump could not decode, or ran over after it had lost step, do not count.
 */
static size_t count_unjudged_branches(const struct sweep_listing *listing, uint64_t *first)
{
	size_t count = 0;

	for (size_t i = 0; i < listing->branches.count; i++) {
		const struct written_branch *branch = &listing->branches.items[i];

		if (branch->is_listed && !branch->is_accounted && !count++)
			*first = branch->start;
	}
	return count;
}

/* How many bytes of the code its rows show. */
static size_t listed_size(const struct sweep_listing *listing)
{
	size_t size = 0;

	for (struct slice rest = buffer_slice(&listing->outcome.out); rest.length;) {
		struct line line;

		line_parse(&line, without_line_end(take_line(&rest)), listing->machine.arch);
		size += line.type == LINE_ROW ? line.byte_count : 0;
	}
	return size;
}

char *sweep_shortfall(const struct sweep_listing *listing, const struct score *score)
{
	uint64_t first = 0;
	const size_t unjudged = count_unjudged_branches(listing, &first);
	const size_t listed = listed_size(listing);

	if (score && score->functions < listing->function_count)
		return xasprintf("objdump listed only %zu of the %zu functions",
				 (size_t)score->functions, listing->function_count);
	if (score && !score->branches)
		return xstrdup("objdump printed no branch with its bytes");
	if (listed < listing->size)
		return xasprintf("objdump listed only %zu of the %zu bytes", listed, listing->size);
	if (score && (unjudged || !listing->branches.count))
		return xasprintf(
			"%zu of the %zu branches that were written were not judged, such as that at 0x%" PRIx64,
			unjudged, listing->branches.count, first);
	return NULL;
}

void sweep_listings_free(struct sweep_listings *listings)
{
	for (size_t i = 0; i < listings->count; i++) {
		free(listings->items[i].name);
		free(listings->items[i].object);
		free(listings->items[i].branches.items);
		outcome_free(&listings->items[i].outcome);
	}
	free(listings->items);
}
