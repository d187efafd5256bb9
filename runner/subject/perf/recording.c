#include "runner/subject/perf/recording.h"

#include "core/base/memory.h"
#include "core/model/arch.h"
#include "runner/os/file.h"

#include <elf.h>
#include <inttypes.h>
#include <sys/utsname.h>

/* The figures have every width that fits, and some rows have samples of one event alone. */
static const struct {
	uint32_t samples;
	uint32_t period; /* of each */
} weights[GROUP_EVENTS][SAMPLED_ROWS] = {
	{ { 3, 900000001 }, { 0, 0 }, { 12, 700000003 }, { 105, 1000007 } },
	{ { 5, 1100 }, { 7, 1300 }, { 0, 0 }, { 1, 1700 } },
};

struct samples {
	struct data_sample *items;
	size_t count;
	size_t capacity;
};

struct weight recording_weight(const struct perf_function *function, size_t row, unsigned int event)
{
	struct weight weight = { 0 };
	uint64_t total = 0;

	for (size_t i = 0; i < function->sample_count; i++) {
		const uint64_t period =
			(uint64_t)weights[event][i].samples * weights[event][i].period;

		total += period;
		if (function->samples[i].row == row)
			weight = (struct weight){ weights[event][i].samples, .period = period };
	}
	weight.percent = percent_of(weight.period, total);
	return weight;
}

static uint64_t address_of(const struct perf_function *function, size_t row)
{
	return function->binary->base + function->annotation.function.rows[row].address;
}

/* The spare samples each take 1 from the period of the first row's. */
static void add_usual(struct samples *samples, const struct perf_function *function, size_t count)
{
	const size_t spare = count - function->sample_count;

	for (size_t s = 0; s < count; s++) {
		const bool is_spare = s >= function->sample_count;
		const struct sampled_row *sample = &function->samples[is_spare ? 0 : s];

		*LIST_ADD(samples) = (struct data_sample){
			.address = address_of(function, sample->row),
			.period = is_spare ? 1 : sample->period - (s ? 0 : spare),
		};
	}
}

static void add_weighted(struct samples *samples, const struct perf_function *function,
			 unsigned int event)
{
	for (size_t i = 0; i < function->sample_count; i++)
		for (size_t s = 0; s < weights[event][i].samples; s++)
			*LIST_ADD(samples) = (struct data_sample){
				.address = address_of(function, function->samples[i].row),
				.period = weights[event][i].period,
				.event = event,
			};
}

/* Any row may reach for a member, and no two have the same period. */
static void add_every_row(struct samples *samples, const struct perf_function *function)
{
	const struct function *listed = &function->annotation.function;

	for (size_t row = 0; row < listed->count; row++)
		if (kind_is_code(listed->rows[row].kind))
			*LIST_ADD(samples) = (struct data_sample){
				.address = address_of(function, row),
				.period = 1000 + (address_of(function, row) & 0xffff),
			};
}

/* One pass through the block: a jump to its first row, and the branch that ends it. */
static void add_block(struct samples *samples, const struct perf_function *function,
		      struct data_branch branches[2])
{
	const struct timed_block *block = &function->block;
	const struct insn last = function_insn(&function->annotation.function, block->last);
	const uint64_t next = address_of(function, last.local ? last.target_row : block->first);

	branches[0] = (struct data_branch){ address_of(function, block->last), next, BLOCK_CYCLES };
	branches[1] = (struct data_branch){ address_of(function, block->jump),
					    .to = address_of(function, block->first) };
	*LIST_ADD(samples) = (struct data_sample){
		.address = next, .period = 1000, .branches = branches, .branch_count = 2
	};
}

/*
 * Each function has a process of its own, with the file mapped as a loader would map it. What perf
 * does to one function's mapping can then neither harm another nor be hidden by it.
 */
void recording_build(struct buffer *out, struct perf_function *const *functions, size_t count,
		     enum perf_view view, struct recording_style style)
{
	const struct machine *machine = &functions[0]->annotation.function.machine;
	const struct view_spec *spec = &view_specs[view];
	struct utsname host;
	struct perf_data data = {
		style.is_of_this_host && uname(&host) == 0 ? host.machine :
							     machine->arch->tools.uname,
		.order = style.in_target_order ? machine->order : ORDER_UNKNOWN,
		.event_count = spec->margin == MARGIN_GROUP ? GROUP_EVENTS : 1,
		/* perf marks the pairs that this processor, a Skylake, fuses. */
		.cpuid = view == VIEW_TUI && machine->arch->fuses ? "GenuineIntel,6,85,4" : NULL,
		.is_of_kernel = view == VIEW_KCORE,
	};
	struct data_branch(*branches)[2] = xcalloc(count, sizeof(*branches));
	ARRAY_OF(struct data_mapping) mappings = { 0 };
	struct samples samples = { 0 };

	for (size_t i = 0; i < count; i++) {
		const struct binary *binary = functions[i]->binary;
		const uint32_t pid = UNUSED_PID + (uint32_t)i;
		size_t first = samples.count;

		for (size_t m = 0; m < binary->mappings.count && !(data.is_of_kernel && i); m++) {
			struct data_mapping *mapping = LIST_ADD(&mappings);

			*mapping = binary->mappings.items[m];
			mapping->pid = data.is_of_kernel ? UINT32_MAX : pid;
			mapping->path = data.is_of_kernel ? "[kernel.kallsyms]_text" : binary->path;
			/* 6.12 looks for DWARF without --symfs, so the path must do for both. */
			if (spec->has_types)
				mapping->path++;
			if (data.is_of_kernel)
				mapping->file_offset = mapping->start;
		}
		if (view == VIEW_CYCLES)
			add_block(&samples, functions[i], branches[i]);
		else if (spec->has_types)
			add_every_row(&samples, functions[i]);
		else if (!spec->margin)
			add_usual(&samples, functions[i],
				  recording_sample_count(view < MAIN_VIEWS ? i : 0));
		for (unsigned int event = 0; spec->margin && event < data.event_count; event++)
			add_weighted(&samples, functions[i], event);
		while (first < samples.count)
			samples.items[first++].pid = pid;
	}
	data.mappings = mappings.items;
	data.mapping_count = mappings.count;
	data.samples = samples.items;
	data.sample_count = samples.count;
	perf_data_build(out, &data);
	free(mappings.items);
	free(samples.items);
	free(branches);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` and `field` name members */
#define STORE(elf, bits, type, field, value)                                                       \
	data_store((elf)->text + offsetof(struct headers_##bits, type.field), value,               \
		   sizeof(((struct headers_##bits *)NULL)->type.field),                            \
		   (elf)->text[EI_DATA] == ELFDATA2MSB)
/* NOLINTEND(bugprone-macro-parentheses) */
#define SET(elf, type, field, value)                                                               \
	((elf)->text[EI_CLASS] == ELFCLASS64 ? STORE(elf, 64, type, field, value) :                \
					       STORE(elf, 32, type, field, value))

/* A stub starts with these. */
struct headers_32 {
	Elf32_Ehdr file;
	Elf32_Phdr segment;
};

struct headers_64 {
	Elf64_Ehdr file;
	Elf64_Phdr segment;
};

/* A core file has no sections. Its segment has every callee, though perf reads only the code. */
static void make_core(struct buffer *elf, uint64_t size)
{
	SET(elf, file, e_type, ET_CORE);
	SET(elf, file, e_shoff, 0);
	SET(elf, file, e_shnum, 0);
	SET(elf, file, e_shstrndx, 0);
	SET(elf, segment, p_filesz, size);
	SET(elf, segment, p_memsz, size);
}

void recording_write_kcore(const char *folder, const char *stub, const struct binary *binary)
{
	struct buffer contents = { 0 };

	xfile_read(stub, &contents);
	make_core(&contents, binary->mappings.items[0].length);
	file_replace(PATH_OF("%s/kcore_dir/kcore", folder), buffer_slice(&contents));
	contents.length = 0;
	/* perf finds the kernel's place by this symbol, which gives way to any other there. */
	buffer_printf(&contents, "%016" PRIx64 " t _text\n", binary->mappings.items[0].start);
	for (size_t i = 0; i < binary->symbols.count; i++)
		buffer_printf(&contents, "%016" PRIx64 " T %.*s\n",
			      binary->symbols.items[i].address,
			      SLICE_ARGS(binary->symbols.items[i].name));
	file_replace(PATH_OF("%s/kcore_dir/kallsyms", folder), buffer_slice(&contents));
	file_replace(PATH_OF("%s/kcore_dir/modules", folder), slice_of(""));
	buffer_free(&contents);
}
