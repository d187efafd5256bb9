#include "runner/subject/perf/function.h"

#include "core/base/memory.h"

void binary_free(struct binary *binary)
{
	free(binary->path);
	free(binary->mappings.items);
	symbols_free(&binary->symbols);
	symbols_free(&binary->debug_symbols);
	free(binary);
}

const struct symbol *binary_symbol_at(const struct binary *binary, uint64_t address)
{
	const struct symbol *symbol = symbols_covering(symbols_in(&binary->symbols, 0), address);

	return symbol && symbol->address == address ? symbol : NULL;
}

void perf_functions_add(struct perf_functions *list, struct perf_function *function)
{
	*LIST_ADD(list) = function; /* NOLINT(bugprone-sizeof-expression): a list of pointers */
}

struct perf_function *perf_function_copy(struct perf_functions *list,
					 const struct function *function)
{
	struct perf_function *copy = xcalloc(1, sizeof(*copy));

	copy->annotation.rows = xcalloc(function->count, sizeof(*copy->annotation.rows));
	function_copy(&copy->annotation.function, function);
	for (size_t i = 0; i < function->positions.count; i++)
		copy->has_source |= function->positions.items[i].source.length > 0;
	perf_functions_add(list, copy);
	return copy;
}

void perf_function_free(struct perf_function *function)
{
	function_free(&function->annotation.function);
	free(function->annotation.rows);
	free(function->library_rows.items);
	records_free(&function->judged);
	free(function);
}

bool row_is_prefix(const struct function *function, size_t row)
{
	return function->rows[row].flags & PREFIX && !function->rows[row].operands.length;
}

/* perf never passes -F, so it is spared the " (File Offset: 0x1000)" that this adds. */
struct slice row_words(const struct function *function, size_t row)
{
	return slice_before(function_text(function, function->rows[row].text), " (File Offset: 0x");
}

bool row_bytes(const struct function *function, size_t row, struct encoding *bytes)
{
	*bytes = (struct encoding){ 0 };
	return hex_column_read(function_text(function, function->rows[row].bytes),
			       function->machine.order, bytes);
}

/* A processor stops on neither data nor the middle of an instruction, and seldom on padding. */
static bool can_be_sampled(const struct function *function, size_t row)
{
	return function->rows[row].kind != KIND_NOP && !(row && row_is_prefix(function, row - 1));
}

/* The samples stay before any data, and before any inner symbol, which would get them. */
static void choose_samples(struct perf_function *placed)
{
	static const uint32_t periods[SAMPLED_ROWS] = { 29000, 7000, 53000, 11000 };
	const struct function *function = &placed->annotation.function;
	const struct symbol *next =
		symbols_above(placed->annotation.input.symbols, function->start);
	size_t *rows = xcalloc(function->count, sizeof(*rows));
	size_t count = 0;

	for (size_t row = 0; row < function->count && kind_is_code(function->rows[row].kind) &&
			     (!next || function->rows[row].address < next->address);
	     row++)
		if (can_be_sampled(function, row))
			rows[count++] = row;
	while (!count && !row_has_words(function, rows[0]) && rows[0] + 1 < function->count)
		rows[0]++;
	count += !count;
	placed->sample_count = count < SAMPLED_ROWS ? count : SAMPLED_ROWS;
	for (size_t i = 0; i < placed->sample_count; i++)
		placed->samples[i] = (struct sampled_row){
			rows[count <= SAMPLED_ROWS ? i : i * (count - 1) / (SAMPLED_ROWS - 1)],
			periods[i]
		};
	free(rows);
}

void perf_function_place(struct perf_function *function, const struct binary *binary)
{
	function->binary = binary;
	function->annotation.input.symbols = symbols_in(&binary->symbols, 0);
	function->annotation.input.debug_symbols = symbols_in(&binary->debug_symbols, 0);
	function->annotation.input.is_real_file = binary->is_real;
	choose_samples(function);
}

bool perf_function_is_named(const struct perf_function *function, struct slice name)
{
	for (const struct symbol *symbol =
		     binary_symbol_at(function->binary, function->annotation.function.start);
	     symbol; symbol = symbols_next_alias(function->annotation.input.symbols, symbol))
		if (slice_equal(symbol->name, name))
			return true;
	return false;
}

uint32_t perf_function_percent(const struct perf_function *function, size_t row)
{
	uint64_t own = 0, total = 0;

	for (size_t i = 0; i < function->sample_count; i++) {
		total += function->samples[i].period;
		own += function->samples[i].row == row ? function->samples[i].period : 0;
	}
	return percent_of(own, total);
}
