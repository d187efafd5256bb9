// Seeds: tests/fuzz/seeds/line_table*
/* Any bytes as a unit of .debug_line. The seeds are that section of tests/inlined/pump.c. */
#include "tests/fuzz/fuzz.h"

#include "runner/input/elf/line_table.h"

static bool is_kept(const void *context, uint64_t start, uint64_t end)
{
	(void)context, (void)end;
	return start != 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct slice bytes = { (const char *)data, size };
	const struct line_sections sections = { bytes, bytes, bytes, .is_kept = is_kept };
	struct line_table table = { 0 };

	line_table_read(&table, &sections, 0, "/build");
	for (size_t i = 0; i < table.files.count; i++)
		require(!table.files.items[i].name || strlen(table.files.items[i].name) < size);
	for (size_t i = 0; i < table.rows.count; i++) {
		const struct line_row *row = line_table_find(&table, table.rows.items[i].address);

		require(!row || (size_t)(row - table.rows.items) < table.rows.count);
	}
	line_table_free(&table);
	return 0;
}
