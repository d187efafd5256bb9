#include "runner/subject/perf/stub.h"

#include "core/base/memory.h"
#include "runner/input/elf/elf_write.h"
#include "runner/os/file.h"

#include <inttypes.h>

/* Linux maps nothing below this address. */
#define LOWEST_MAPPING UINT64_C(0x10000)

/* Code that is further from the functions belongs to another file. What lies below costs space. */
#define REACH_BELOW (UINT64_C(64) << 20)
#define REACH_ABOVE (UINT64_C(2) << 30)
#define LONGEST_GAP (UINT64_C(1) << 20)

struct stub {
	struct perf_function *const *functions; /* by rising address, and apart */
	size_t count;
	uint64_t first, last; /* the addresses that are mapped */
	ARRAY_OF(struct elf_spec_symbol) symbols;
	struct arena names;
};

static const struct function *function_of(const struct stub *stub, size_t index)
{
	return &stub->functions[index]->annotation.function;
}

static uint64_t size_of(const struct function *function)
{
	const uint64_t least = function->rows[function->count - 1].address - function->start + 1;
	const uint64_t size = function->end - function->start;

	return size < least ? least : size;
}

size_t stub_count(struct perf_function *const *functions, size_t count)
{
	size_t taken = 1;

	for (; taken < count; taken++) {
		const struct function *last = &functions[taken - 1]->annotation.function;
		const struct function *next = &functions[taken]->annotation.function;

		if (next->machine.arch != last->machine.arch ||
		    !slice_equal(function_object(next), function_object(last)) ||
		    next->start <= last->start ||
		    next->start - last->start - size_of(last) > LONGEST_GAP ||
		    next->start - functions[0]->annotation.function.start > REACH_BELOW)
			break;
	}
	return taken;
}

static bool is_in_a_function(const struct stub *stub, uint64_t address)
{
	size_t count = 0;

	COUNT_LEADING(count, stub->count, at, function_of(stub, at)->start <= address);
	return count && address - function_of(stub, count - 1)->start <
				size_of(function_of(stub, count - 1));
}

/* Widens the mapping to the address, unless that is too far away. */
static bool map_address(struct stub *stub, uint64_t address)
{
	const uint64_t start = function_of(stub, 0)->start;

	if (address < start ? start - address > REACH_BELOW ||
				      (address < LOWEST_MAPPING && start >= LOWEST_MAPPING) :
			      address - start > REACH_ABOVE)
		return false;
	stub->first = address < stub->first ? address : stub->first;
	stub->last = address > stub->last ? address : stub->last;
	return true;
}

/* `size` goes into the file, and the judge may count on `certain`. */
static void add_symbol(struct stub *stub, struct binary *binary, struct elf_spec_symbol symbol,
		       uint64_t certain)
{
	*LIST_ADD(&stub->symbols) = symbol;
	symbols_add(&binary->symbols,
		    &(struct symbol){ symbol.name, symbol.address, .size = certain });
}

/* A symbol in a list such as kallsyms reaches to the next one. */
static uint64_t known_size(struct symbol_span known, uint64_t address)
{
	const struct symbol *symbol = symbols_covering(known, address);
	const struct symbol *next = symbols_above(known, address);

	if (!symbol || symbol->address != address)
		return 0;
	return symbol->size || !next ? symbol->size : next->address - address;
}

/* In a stripped file, other functions may follow under the same heading, after any way out. */
static uint64_t size_before_exit(const struct function *function)
{
	for (size_t i = 0; i + 1 < function->count; i++) {
		const struct insn insn = function_insn(function, i);
		const uint64_t next = function->rows[i + 1].address;

		if (kind_is_branch(insn.kind) && !insn.conditional &&
		    !(insn_is_direct(&insn) && insn.place.address == next))
			return next - function->start;
	}
	return size_of(function);
}

/* A listing gives no sizes. Only where nothing follows a function must its symbol end it. */
static void add_function(struct stub *stub, struct binary *binary, size_t index,
			 struct symbol_span known)
{
	const struct function *function = function_of(stub, index);
	const uint64_t size = size_of(function);
	const bool is_followed = index + 1 < stub->count &&
				 function_of(stub, index + 1)->start - size == function->start;
	char *address = xasprintf("0x%" PRIx64, function->start);
	const struct slice name = function->name.length ?
					  function_name(function) :
					  arena_copy(&stub->names, slice_of(address));

	add_symbol(
		stub, binary,
		(struct elf_spec_symbol){ name, function->start, .size = is_followed ? 0 : size },
		function->is_relocatable || known_size(known, function->start) ?
			size :
			size_before_exit(function));
	free(address);
}

/* "call 401028 <drain+0x8>" tells of code at 401028, and of a symbol at 401020. */
static void add_callees(struct stub *stub, const struct function *function, struct symbols *callees)
{
	for (size_t i = 0; i < function->count; i++) {
		const struct insn insn = function_insn(function, i);
		const struct place *place = &insn.place;
		const uint64_t start = place->address - (uint64_t)place->offset;

		if (insn_is_direct(&insn) && place->has_address &&
		    map_address(stub, place->address) && place->symbol.length &&
		    start <= place->address && !is_in_a_function(stub, start))
			symbols_add(callees, &(struct symbol){ place->symbol, .address = start });
	}
}

/* Adds the known symbols, or else the callees that are not among them. */
static void add_others(struct stub *stub, struct binary *binary, struct symbol_span others,
		       struct symbol_span known)
{
	const bool are_known = others.items == known.items;

	for (size_t i = 0; i < others.count; i++) {
		const struct symbol *symbol = &others.items[i];
		const struct symbol *twin = symbols_covering(known, symbol->address);

		if (symbol == symbol->first && !is_in_a_function(stub, symbol->address) &&
		    (are_known || !twin || twin->address != symbol->address) &&
		    map_address(stub, symbol->address))
			add_symbol(stub, binary,
				   (struct elf_spec_symbol){ symbol->name, symbol->address,
							     .size = symbol->size },
				   known_size(known, symbol->address));
	}
}

/* Returns the bytes from the mapping's start to the last function's end, and sets `*size`. */
static uint8_t *gather_code(const struct stub *stub, uint64_t *size)
{
	const struct function *last = function_of(stub, stub->count - 1);
	const uint64_t last_row = last->rows[last->count - 1].address - last->start;
	/* Rows may lie any distance apart, and the far ones go without their bytes. */
	const uint64_t tail = last_row < REACH_BELOW ? last_row + LONGEST_ENCODING : REACH_BELOW;
	uint8_t *code = xcalloc(*size = last->start - stub->first + tail, 1);

	for (size_t i = 0; i < stub->count; i++) {
		const struct function *function = function_of(stub, i);

		for (size_t row = 0; row < function->count; row++) {
			const uint64_t at = function->rows[row].address - stub->first;
			struct encoding bytes;

			if (row_bytes(function, row, &bytes) && at < *size &&
			    bytes.length <= *size - at)
				memcpy(code + at, bytes.bytes, bytes.length);
		}
	}
	if (*size > last->start - stub->first + size_of(last))
		*size = last->start - stub->first + size_of(last);
	return code;
}

static void write_elf(const struct stub *stub, struct binary *binary, const char *folder)
{
	const struct machine *machine = &function_of(stub, 0)->machine;
	struct elf_spec spec = {
		.elf_machine = machine->arch->elf_machines[0],
		.bits = machine->bits == 32 && stub->last <= UINT32_MAX ? 32 : 64,
		.order = machine->order,
		.address = stub->first,
		.symbols = stub->symbols.items,
		.symbol_count = stub->symbols.count,
	};
	uint8_t *code = gather_code(stub, &spec.size);
	const char *path = PATH_OF("%s%s", folder, binary->path);
	struct error error = { 0 };

	spec.code = code;
	if (!elf_write(path, &spec, &error))
		die_about(path, &error);
	binary->elf_machine = spec.elf_machine;
	*LIST_ADD(&binary->mappings) = data_map_segment(stub->first, elf_spec_text_offset(&spec),
							stub->last - stub->first + 1);
	free(code);
}

void stub_write(struct binary *binary, const char *folder, struct perf_function *const *functions,
		size_t count, struct symbol_span known)
{
	const struct function *last = &functions[count - 1]->annotation.function;
	struct stub stub = { functions, count, functions[0]->annotation.function.start,
			     .last = last->start + size_of(last) - 1 };
	struct symbols callees = { 0 };

	for (size_t i = 0; i < count; i++) {
		add_function(&stub, binary, i, known);
		add_callees(&stub, function_of(&stub, i), &callees);
	}
	symbols_sort(&callees);
	add_others(&stub, binary, known, known);
	add_others(&stub, binary, symbols_in(&callees, 0), known);
	symbols_sort(&binary->symbols);
	write_elf(&stub, binary, folder);
	for (size_t i = 0; i < count; i++)
		perf_function_place(functions[i], binary);
	symbols_free(&callees);
	arena_free(&stub.names);
	free(stub.symbols.items);
}
