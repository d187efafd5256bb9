#include "runner/input/elf/go_functions.h"

#include "core/base/memory.h"
#include "runner/input/elf/elf_relocations.h"

/* The table's first word tells the first release that used its layout. */
#define GO_1_2 UINT32_C(0xfffffffb)
#define GO_1_16 UINT32_C(0xfffffffa)
#define GO_1_18 UINT32_C(0xfffffff0)
#define GO_1_20 UINT32_C(0xfffffff1)

/* In the runtime's moduledata, the word that says where Go's code starts. */
enum {
	MODULE_TEXT_WORD = 22
};

struct go_table {
	const struct member *member;
	const struct image *image;
	uint32_t section;
	uint64_t start;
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
	uint64_t number = 0;

	table->is_corrupt |= !image_read(table->image, table->section, table->start + offset,
					 (size_t)size, &number);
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
		table->text = member_read_pointer(table->member, table->start + 8 + 2 * word);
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

/* Since Go 1.26 the header leaves it to the module's data. C code may come before and after. */
static void find_text(struct go_table *table)
{
	const struct image *image = table->image;
	const uint32_t module = image_find_section(image, 0, slice_of(".go.module"), 0);
	const uint64_t word = image->machine.bits / 8U;

	if (table->text || !module)
		return;

	const uint64_t address = image_section(image, module)->address;

	table->is_corrupt |= member_read_pointer(table->member, address) != table->start;
	table->text = member_read_pointer(table->member, address + MODULE_TEXT_WORD * word);
}

static struct symbol read_function(struct go_table *table, uint64_t function)
{
	const struct section *section = image_section(table->image, table->section);
	const uint64_t size = table->field_size;
	const uint64_t record =
		table->records + number_at(table, table->index + (2 * function + 1) * size, size);
	const uint64_t name =
		table->start - section->address + table->names + number_at(table, record + size, 4);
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

/* A header has its version, two zeros, the length of the shortest instruction and of a word. */
static bool has_header_at(const struct go_table *table, uint64_t address)
{
	const uint8_t *bytes = image_bytes(table->image, table->section, address, 8);
	uint64_t version = 0;

	image_read(table->image, table->section, address, 4, &version);
	return (version == GO_1_16 || version == GO_1_18 || version == GO_1_20) && bytes &&
	       !bytes[4] && !bytes[5] && bytes[6] && bytes[6] <= 4 &&
	       bytes[7] == table->image->machine.bits / 8;
}

/* In a position-independent program, an external linker merges the table into other data. */
static bool find_table(struct go_table *table)
{
	static const char *const names[] = { ".gopclntab", ".data.rel.ro.gopclntab" };
	const struct image *image = table->image;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		table->section = image_find_section(image, 0, slice_of(names[i]), 0);
		if (table->section) {
			table->start = image_section(image, table->section)->address;
			return true;
		}
	}
	table->section = image_find_section(image, 0, slice_of(".data.rel.ro"), 0);
	if (!table->section || !image_find_section(image, 0, slice_of(".go.buildinfo"), 0))
		return false;

	const struct section *section = image_section(image, table->section);

	for (table->start = section->address;
	     section->bytes && table->start - section->address < section->size; table->start += 4)
		if (has_header_at(table, table->start))
			return true;
	return false;
}

void member_read_go_functions(const struct member *member)
{
	struct image *image = member->image;
	struct go_table table = { member, .image = image };

	if (!find_table(&table))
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
