#include "runner/input/elf/go_functions.h"

#include "core/base/memory.h"

/* The table's first word tells the first release that used its layout. */
#define GO_1_2 UINT32_C(0xfffffffb)
#define GO_1_16 UINT32_C(0xfffffffa)
#define GO_1_18 UINT32_C(0xfffffff0)
#define GO_1_20 UINT32_C(0xfffffff1)

struct go_table {
	const struct image *image;
	uint32_t section;
	bool is_corrupt;

	/* All places count from the table's start. */
	uint64_t count;
	uint64_t index;	  /* pairs of a function's address and the place of its record */
	uint64_t records; /* each starts with the address again, and then the place of its name */
	uint64_t names;
	uint64_t text; /* what addresses count from */
	uint64_t field_size;
};

static uint64_t number_at(struct go_table *table, uint64_t offset, uint64_t size)
{
	const uint64_t start = image_section(table->image, table->section)->address;
	uint64_t number = 0;

	table->is_corrupt |=
		!image_read(table->image, table->section, start + offset, (size_t)size, &number);
	return number;
}

/* After eight bytes of its own, the header is an array of words. */
static void read_header(struct go_table *table)
{
	const uint64_t word = table->image->machine.bits / 8U;
	const uint64_t version = number_at(table, 0, 4);

	table->count = number_at(table, 8, word);
	table->field_size = word;
	if (version == GO_1_2) {
		table->index = 8 + word;
	} else if (version == GO_1_16) {
		table->names = number_at(table, 8 + 2 * word, word);
		table->index = table->records = number_at(table, 8 + 6 * word, word);
	} else {
		table->is_corrupt |= version != GO_1_18 && version != GO_1_20;
		table->text = number_at(table, 8 + 2 * word, word);
		table->names = number_at(table, 8 + 3 * word, word);
		table->index = table->records = number_at(table, 8 + 7 * word, word);
		table->field_size = 4;
	}
}

static uint64_t address_of(struct go_table *table, uint64_t function)
{
	return table->text +
	       number_at(table, table->index + 2 * function * table->field_size, table->field_size);
}

/* Where the header leaves it to the loader, the start is sure only if Go's code is all there is. */
static void find_text(struct go_table *table)
{
	const uint32_t index = image_find_section(table->image, 0, slice_of(".text"), 0);

	if (!index || table->text || table->field_size * 8 == table->image->machine.bits)
		return;
	if (image_section(table->image, index)->size - address_of(table, table->count) < 32)
		table->text = image_section(table->image, index)->address;
	else
		table->is_corrupt = true;
}

static struct symbol read_function(struct go_table *table, uint64_t function)
{
	const struct section *section = image_section(table->image, table->section);
	const uint64_t size = table->field_size;
	const uint64_t record =
		table->records + number_at(table, table->index + (2 * function + 1) * size, size);
	const uint64_t name = table->names + number_at(table, record + size, 4);
	const uint64_t start = address_of(table, function), end = address_of(table, function + 1);

	table->is_corrupt |= name >= section->size || end < start ||
			     table->text + number_at(table, record, size) != start ||
			     !image_section_at(table->image, start);
	if (table->is_corrupt)
		return (struct symbol){ 0 };

	const char *text = (const char *)section->bytes + name;
	const size_t most = section->size - name < 4096 ? (size_t)(section->size - name) : 4096;

	return (struct symbol){
		{ text, strnlen(text, most) }, start, end - start, .binding = BINDING_LOCAL
	};
}

void member_read_go_functions(const struct member *member)
{
	struct image *image = member->image;
	struct go_table table = { image, .section = image_find_section(image, 0,
								       slice_of(".gopclntab"), 0) };

	if (!table.section)
		table.section = image_find_section(image, 0, slice_of(".data.rel.ro.gopclntab"), 0);
	if (!table.section)
		return;
	image->calls_clobber_all = true;
	if (symbols_address_of(&image->symbols, "runtime.text"))
		return;
	read_header(&table);
	find_text(&table);
	for (uint64_t i = 0; i < table.count && !table.is_corrupt; i++)
		read_function(&table, i);
	for (uint64_t i = 0; i < table.count && !table.is_corrupt; i++)
		member_add_symbol(member, read_function(&table, i));
	if (table.is_corrupt)
		error_set(member->request->warning, 0,
			  "warning: Go's table of functions cannot be read, and is not used");
}
