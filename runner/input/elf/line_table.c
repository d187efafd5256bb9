#include "runner/input/elf/line_table.h"

#include "core/base/bits.h"
#include "core/base/memory.h"

#include <dwarf.h>

/* The state of reading one table. Past the end, every number is 0 and every text NULL. */
struct reading {
	struct line_table *table;
	const struct line_sections *sections;
	struct slice rest;
	bool is_corrupt;

	size_t offset_size;
	uint64_t address_unit;
	int line_base;
	unsigned int line_range;
	struct slice operand_counts; /* of the standard opcodes, from 1 */
};

static struct slice take_bytes(struct reading *reading, uint64_t count)
{
	const struct slice bytes = reading->rest;

	if (count > bytes.length) {
		reading->is_corrupt = true;
		reading->rest.length = 0;
		return (struct slice){ 0 };
	}
	reading->rest = slice_skip(bytes, (size_t)count);
	return slice_head(bytes, (size_t)count);
}

static uint64_t take_number(struct reading *reading, size_t size)
{
	const struct slice bytes = take_bytes(reading, size);
	uint64_t number = 0;

	for (size_t i = 0; i < bytes.length; i++)
		number = number << 8 |
			 (uint8_t)bytes.text[reading->sections->is_big_endian ? i : size - 1 - i];
	return number;
}

static uint64_t take_leb128(struct reading *reading, bool is_signed)
{
	uint64_t number = 0, byte = 0x80;
	unsigned int shift = 0;

	for (; byte & 0x80; shift += shift < 64 ? 7 : 0) {
		byte = take_number(reading, 1);
		number |= shift < 64 ? (byte & 0x7f) << shift : 0;
	}
	return is_signed && shift < 64 ? sign_extend(number, shift) : number;
}

static const char *string_at(struct slice section, uint64_t offset)
{
	return offset < section.length &&
			       memchr(section.text + offset, 0, section.length - offset) ?
		       section.text + offset :
		       NULL;
}

static const char *take_string(struct reading *reading)
{
	const char *string = string_at(reading->rest, 0);

	take_bytes(reading, string ? strlen(string) + 1 : UINT64_MAX);
	return string;
}

struct value {
	uint64_t number;
	const char *string;
	const uint8_t *checksum;
};

static struct value take_value(struct reading *reading, uint64_t form)
{
	const struct line_sections *sections = reading->sections;

	switch (form) {
	case DW_FORM_string:
		return (struct value){ .string = take_string(reading) };
	case DW_FORM_line_strp:
	case DW_FORM_strp:
		return (struct value){ .string = string_at(
					       form == DW_FORM_strp ? sections->strings :
								      sections->line_strings,
					       take_number(reading, reading->offset_size)) };
	case DW_FORM_udata:
		return (struct value){ .number = take_leb128(reading, false) };
	case DW_FORM_data1:
	case DW_FORM_data2:
		return (struct value){ .number = take_number(reading,
							     form == DW_FORM_data1 ? 1 : 2) };
	case DW_FORM_data4:
	case DW_FORM_data8:
		return (struct value){ .number = take_number(reading,
							     form == DW_FORM_data4 ? 4 : 8) };
	case DW_FORM_data16:
		return (struct value){
			.checksum = (const uint8_t *)take_bytes(reading, CHECKSUM_SIZE).text
		};
	default:
		take_bytes(reading,
			   form == DW_FORM_block ? take_leb128(reading, false) : UINT64_MAX);
		return (struct value){ 0 };
	}
}

static const char *folder_at(const struct line_table *folders, uint64_t index)
{
	return index < folders->files.count ? folders->files.items[index].name : NULL;
}

/* In DWARF 5, a list of folders or files starts with the contents and forms of each entry. */
static void read_described(struct reading *reading, struct line_table *list,
			   const struct line_table *folders)
{
	const uint64_t field_count = take_number(reading, 1);
	uint64_t contents[UINT8_MAX], forms[UINT8_MAX];

	for (uint64_t i = 0; i < field_count; i++) {
		contents[i] = take_leb128(reading, false);
		forms[i] = take_leb128(reading, false);
	}
	for (uint64_t left = take_leb128(reading, false);
	     left && field_count && !reading->is_corrupt; left--) {
		struct line_file *file = LIST_ADD(&list->files);

		for (uint64_t i = 0; i < field_count; i++) {
			const struct value value = take_value(reading, forms[i]);

			if (contents[i] == DW_LNCT_path)
				file->name = value.string;
			else if (contents[i] == DW_LNCT_directory_index)
				file->folder = folder_at(folders, value.number);
			else if (contents[i] == DW_LNCT_MD5)
				file->checksum = value.checksum;
		}
	}
}

/* Before DWARF 5, the lists end with an empty name, and their entries count from 1. */
static void read_plain(struct reading *reading, struct line_table *folders, const char *own_folder)
{
	const char *name;

	LIST_ADD(&folders->files)->name = own_folder;
	while ((name = take_string(reading)) && *name)
		LIST_ADD(&folders->files)->name = name;
	LIST_ADD(&reading->table->files)->name = NULL;
	while ((name = take_string(reading)) && *name) {
		const char *folder = folder_at(folders, take_leb128(reading, false));

		*LIST_ADD(&reading->table->files) = (struct line_file){ folder, .name = name };
		take_leb128(reading, false); /* its time and size, which compilers leave at 0 */
		take_leb128(reading, false);
	}
}

static void read_header(struct reading *reading, const char *own_folder)
{
	uint64_t length = take_number(reading, reading->offset_size = 4);
	struct line_table folders = { 0 };

	if (length == UINT32_MAX)
		length = take_number(reading, reading->offset_size = 8);
	reading->rest = take_bytes(reading, length);

	const uint64_t version = take_number(reading, 2);

	take_bytes(reading, version >= 5 ? 2 : 0); /* the sizes of an address and a segment */

	const struct slice header = take_bytes(reading, take_number(reading, reading->offset_size));
	const struct slice program = reading->rest;

	reading->rest = header;
	reading->address_unit = take_number(reading, 1);
	take_bytes(reading, version >= 4 ? 2 : 1); /* VLIW's bundle, and the default of is_stmt */
	reading->line_base = (int)(int64_t)sign_extend(take_number(reading, 1), 8);
	reading->line_range = (unsigned int)take_number(reading, 1);
	reading->operand_counts = take_bytes(reading, take_number(reading, 1) - 1);
	if (version >= 5) {
		read_described(reading, &folders, &(struct line_table){ 0 });
		read_described(reading, reading->table, &folders);
	} else {
		read_plain(reading, &folders, own_folder);
	}
	line_table_free(&folders);
	reading->is_corrupt |= version < 2 || version > 5 || !reading->line_range;
	reading->rest = program;
}

/* Returns where the next sequence's rows start. */
static size_t end_sequence(struct reading *reading, size_t first_row, uint64_t end)
{
	const struct line_sections *sections = reading->sections;
	struct line_table *table = reading->table;
	const uint64_t start =
		first_row < table->rows.count ? table->rows.items[first_row].address : end;

	if (start < end && sections->is_kept(sections->context, start, end))
		*LIST_ADD(&table->sequences) =
			(struct line_sequence){ start, end, first_row,
						table->rows.count - first_row };
	else
		table->rows.count = first_row;
	return table->rows.count;
}

/* Returns whether the sequence ends. */
static bool run_extended(struct reading *reading, struct line_row *row)
{
	const struct slice bytes = take_bytes(reading, take_leb128(reading, false));
	struct reading operation = { .sections = reading->sections, .rest = bytes };
	const uint64_t opcode = take_number(&operation, 1);

	if (opcode == DW_LNE_set_address)
		row->address = take_number(&operation, operation.rest.length);
	return opcode == DW_LNE_end_sequence;
}

/* Returns whether the opcode adds a row. */
static bool run_opcode(struct reading *reading, struct line_row *row, unsigned int opcode)
{
	const unsigned int first_special = (unsigned int)reading->operand_counts.length + 1;
	const unsigned int special = (opcode >= first_special ? opcode : UINT8_MAX) - first_special;

	if (opcode >= first_special || opcode == DW_LNS_const_add_pc)
		row->address += special / reading->line_range * reading->address_unit;
	if (opcode >= first_special)
		row->line += (uint32_t)reading->line_base + special % reading->line_range;
	else if (opcode == DW_LNS_advance_pc)
		row->address += take_leb128(reading, false) * reading->address_unit;
	else if (opcode == DW_LNS_fixed_advance_pc)
		row->address += take_number(reading, 2);
	else if (opcode == DW_LNS_advance_line)
		row->line += (uint32_t)take_leb128(reading, true);
	else if (opcode == DW_LNS_set_file)
		row->file = (uint32_t)take_leb128(reading, false);
	else
		for (uint8_t left = (uint8_t)reading->operand_counts.text[opcode - 1]; left; left--)
			take_leb128(reading, false);
	return opcode >= first_special || opcode == DW_LNS_copy;
}

static int compare_sequences(const void *left, const void *right)
{
	const struct line_sequence *a = left;
	const struct line_sequence *b = right;

	return a->start != b->start ? compare_numbers(a->start, b->start) :
				      compare_numbers(b->first_row, a->first_row);
}

bool line_table_read(struct line_table *table, const struct line_sections *sections,
		     uint64_t offset, const char *folder)
{
	static const struct line_row initial = { .file = 1, .line = 1 };
	struct reading reading = { table, sections, .rest = sections->lines };
	struct line_row row = initial;
	size_t first_row = 0;

	take_bytes(&reading, offset);
	read_header(&reading, folder);
	while (reading.rest.length && !reading.is_corrupt) {
		const unsigned int opcode = (unsigned int)take_number(&reading, 1);

		if (opcode && run_opcode(&reading, &row, opcode)) {
			*LIST_ADD(&table->rows) = row;
		} else if (!opcode && run_extended(&reading, &row)) {
			first_row = end_sequence(&reading, first_row, row.address);
			row = initial;
		}
	}
	if (table->sequences.count)
		qsort(table->sequences.items, table->sequences.count,
		      sizeof(*table->sequences.items), compare_sequences);
	return !reading.is_corrupt;
}

void line_table_free(struct line_table *table)
{
	free(table->files.items);
	free(table->rows.items);
	free(table->sequences.items);
}

const struct line_row *line_table_find(const struct line_table *table, uint64_t address)
{
	size_t count = 0;

	COUNT_LEADING(count, table->sequences.count, at,
		      table->sequences.items[at].start <= address);
	if (!count || address >= table->sequences.items[count - 1].end)
		return NULL;

	const struct line_sequence *sequence = &table->sequences.items[count - 1];
	const struct line_row *rows = &table->rows.items[sequence->first_row];

	COUNT_LEADING(count, sequence->row_count, at, rows[at].address <= address);
	return count ? &rows[count - 1] : NULL;
}
