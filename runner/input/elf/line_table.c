#include "runner/input/elf/line_table.h"

#include "core/base/fields.h"
#include "core/base/memory.h"

#include <dwarf.h>

/* The state of reading one table. */
struct line_reader {
	struct line_table *table;
	const struct line_sections *sections;
	struct fields fields;

	size_t offset_size;
	uint64_t address_unit;
	int line_base;
	unsigned int line_range;
	struct slice operand_counts; /* of the standard opcodes, from 1 */
};

static const char *string_at(struct slice section, uint64_t offset)
{
	return offset < section.length &&
			       memchr(section.text + offset, 0, section.length - offset) ?
		       section.text + offset :
		       NULL;
}

static const char *take_string(struct fields *fields)
{
	const char *string = string_at(fields->rest, 0);

	fields_take(fields, string ? strlen(string) + 1 : UINT64_MAX, 1);
	return string;
}

struct value {
	uint64_t number;
	const char *string;
	const uint8_t *checksum;
};

static struct value take_value(struct line_reader *reader, uint64_t form)
{
	struct fields *fields = &reader->fields;
	const struct line_sections *sections = reader->sections;

	switch (form) {
	case DW_FORM_string:
		return (struct value){ .string = take_string(fields) };
	case DW_FORM_line_strp:
	case DW_FORM_strp:
		return (struct value){ .string = string_at(
					       form == DW_FORM_strp ? sections->strings :
								      sections->line_strings,
					       fields_number(fields, reader->offset_size)) };
	case DW_FORM_udata:
		return (struct value){ .number = fields_leb128(fields, false) };
	case DW_FORM_data1:
	case DW_FORM_data2:
		return (struct value){ .number = fields_number(fields,
							       form == DW_FORM_data1 ? 1 : 2) };
	case DW_FORM_data4:
	case DW_FORM_data8:
		return (struct value){ .number = fields_number(fields,
							       form == DW_FORM_data4 ? 4 : 8) };
	case DW_FORM_data16:
		return (struct value){
			.checksum = (const uint8_t *)fields_take(fields, CHECKSUM_SIZE, 1).text
		};
	default:
		fields_take(fields,
			    form == DW_FORM_block ? fields_leb128(fields, false) : UINT64_MAX, 1);
		return (struct value){ 0 };
	}
}

static const char *folder_at(const struct line_table *folders, uint64_t index)
{
	return index < folders->files.count ? folders->files.items[index].name : NULL;
}

/* In DWARF 5, a list of folders or files starts with the contents and forms of each entry. */
static void read_described(struct line_reader *reader, struct line_table *list,
			   const struct line_table *folders)
{
	struct fields *fields = &reader->fields;
	const uint64_t field_count = fields_number(fields, 1);
	uint64_t contents[UINT8_MAX], forms[UINT8_MAX];

	for (uint64_t i = 0; i < field_count; i++) {
		contents[i] = fields_leb128(fields, false);
		forms[i] = fields_leb128(fields, false);
	}
	for (uint64_t left = fields_leb128(fields, false); left && field_count && !fields->overran;
	     left--) {
		struct line_file *file = LIST_ADD(&list->files);

		for (uint64_t i = 0; i < field_count; i++) {
			const struct value value = take_value(reader, forms[i]);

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
static void read_plain(struct line_reader *reader, struct line_table *folders,
		       const char *own_folder)
{
	struct fields *fields = &reader->fields;
	const char *name;

	LIST_ADD(&folders->files)->name = own_folder;
	while ((name = take_string(fields)) && *name)
		LIST_ADD(&folders->files)->name = name;
	LIST_ADD(&reader->table->files)->name = NULL;
	while ((name = take_string(fields)) && *name) {
		const char *folder = folder_at(folders, fields_leb128(fields, false));

		*LIST_ADD(&reader->table->files) = (struct line_file){ folder, .name = name };
		fields_leb128(fields, false); /* its time and size, which compilers leave at 0 */
		fields_leb128(fields, false);
	}
}

static void read_header(struct line_reader *reader, const char *own_folder)
{
	struct fields *fields = &reader->fields;
	uint64_t length = fields_number(fields, reader->offset_size = 4);
	struct line_table folders = { 0 };

	if (length == UINT32_MAX)
		length = fields_number(fields, reader->offset_size = 8);
	fields->rest = fields_take(fields, length, 1);

	const uint64_t version = fields_number(fields, 2);

	fields_take(fields, version >= 5 ? 2 : 0, 1); /* the sizes of an address and a segment */

	const struct slice header =
		fields_take(fields, fields_number(fields, reader->offset_size), 1);
	const struct slice program = fields->rest;

	fields->rest = header;
	reader->address_unit = fields_number(fields, 1);
	fields_take(fields, version >= 4 ? 2 : 1, 1); /* VLIW's bundle, and is_stmt's default */
	reader->line_base = (int)(int64_t)sign_extend(fields_number(fields, 1), 8);
	reader->line_range = (unsigned int)fields_number(fields, 1);
	reader->operand_counts = fields_take(fields, fields_number(fields, 1) - 1, 1);
	if (version >= 5) {
		read_described(reader, &folders, &(struct line_table){ 0 });
		read_described(reader, reader->table, &folders);
	} else {
		read_plain(reader, &folders, own_folder);
	}
	line_table_free(&folders);
	fields->overran |= version < 2 || version > 5 || !reader->line_range;
	fields->rest = program;
}

/* Returns where the next sequence's rows start. */
static size_t end_sequence(struct line_reader *reader, size_t first_row, uint64_t end)
{
	const struct line_sections *sections = reader->sections;
	struct line_table *table = reader->table;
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
static bool run_extended(struct line_reader *reader, struct line_row *row)
{
	struct fields *fields = &reader->fields;
	struct fields operation = fields_part(fields, fields_leb128(fields, false));
	const uint64_t opcode = fields_number(&operation, 1);

	if (opcode == DW_LNE_set_address)
		row->address = fields_number(&operation, operation.rest.length);
	return opcode == DW_LNE_end_sequence;
}

/* Returns whether the opcode adds a row. */
static bool run_opcode(struct line_reader *reader, struct line_row *row, unsigned int opcode)
{
	struct fields *fields = &reader->fields;
	const unsigned int first_special = (unsigned int)reader->operand_counts.length + 1;
	const unsigned int special = (opcode >= first_special ? opcode : UINT8_MAX) - first_special;

	if (opcode >= first_special || opcode == DW_LNS_const_add_pc)
		row->address += special / reader->line_range * reader->address_unit;
	if (opcode >= first_special)
		row->line += (uint32_t)reader->line_base + special % reader->line_range;
	else if (opcode == DW_LNS_advance_pc)
		row->address += fields_leb128(fields, false) * reader->address_unit;
	else if (opcode == DW_LNS_fixed_advance_pc)
		row->address += fields_number(fields, 2);
	else if (opcode == DW_LNS_advance_line)
		row->line += (uint32_t)fields_leb128(fields, true);
	else if (opcode == DW_LNS_set_file)
		row->file = (uint32_t)fields_leb128(fields, false);
	else
		for (uint8_t left = (uint8_t)reader->operand_counts.text[opcode - 1]; left; left--)
			fields_leb128(fields, false);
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
	struct line_reader reader = {
		table, sections, .fields = { sections->lines, sections->is_big_endian, false }
	};
	struct line_row row = initial;
	size_t first_row = 0;

	fields_take(&reader.fields, offset, 1);
	read_header(&reader, folder);
	while (reader.fields.rest.length && !reader.fields.overran) {
		const unsigned int opcode = (unsigned int)fields_number(&reader.fields, 1);

		if (opcode && run_opcode(&reader, &row, opcode)) {
			*LIST_ADD(&table->rows) = row;
		} else if (!opcode && run_extended(&reader, &row)) {
			first_row = end_sequence(&reader, first_row, row.address);
			row = initial;
		}
	}
	if (table->sequences.count)
		qsort(table->sequences.items, table->sequences.count,
		      sizeof(*table->sequences.items), compare_sequences);
	return !reader.fields.overran;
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
