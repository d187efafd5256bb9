#include "runner/input/image_tables.h"

#include "arch/registry.h"
#include "core/base/memory.h"
#include "core/model/patch_sites.h"

/* One description of the format serves both ways: each step writes its field, or reads it. */
struct transfer {
	struct buffer *out; /* NULL to read */
	struct slice in;
	struct image *image;
	bool failed;
};

static struct slice transfer_bytes(struct transfer *transfer, const char *bytes, uint64_t length)
{
	struct slice taken = { bytes, (size_t)length };

	if (transfer->out) {
		buffer_add(transfer->out, bytes ? taken : (struct slice){ 0 });
		return taken;
	}
	transfer->failed |= length > transfer->in.length;
	taken = slice_head(transfer->in, transfer->failed ? 0 : (size_t)length);
	transfer->in = slice_skip(transfer->in, taken.length);
	return taken;
}

static uint64_t transfer_number(struct transfer *transfer, uint64_t number)
{
	const uint64_t stored = chunk_order(number);
	const struct slice bytes = transfer_bytes(transfer, (const char *)&stored, sizeof(stored));

	return bytes.length ? chunk_load(bytes.text) : 0;
}

#define NUMBER(type, field) ((field) = (type)transfer_number(transfer, (uint64_t)(field)))

static void transfer_name(struct transfer *transfer, struct slice *name)
{
	*name = transfer_bytes(transfer, name->text, transfer_number(transfer, name->length));
	if (!transfer->out)
		*name = symbols_keep_name(&transfer->image->symbols, *name);
}

static void transfer_index(struct transfer *transfer, uint32_t *section)
{
	NUMBER(uint32_t, *section);
	transfer->failed |= *section > transfer->image->sections.count;
}

static void transfer_section(struct transfer *transfer, struct section *section)
{
	transfer_name(transfer, &section->name);
	NUMBER(uint32_t, section->member);
	NUMBER(uint64_t, section->address);
	NUMBER(uint64_t, section->size);
	NUMBER(uint64_t, section->alignment);
	NUMBER(uint64_t, section->file_offset);
	NUMBER(bool, section->is_code);
	NUMBER(bool, section->is_read_only);
	NUMBER(bool, section->is_mapped);
	if (transfer_number(transfer, section->bytes && section->name.length))
		section->bytes = (const uint8_t *)transfer_bytes(
					 transfer, (const char *)section->bytes, section->size)
					 .text;
}

static void transfer_symbol(struct transfer *transfer, struct symbol *symbol)
{
	transfer_name(transfer, &symbol->name);
	transfer_name(transfer, &symbol->demangled);
	NUMBER(uint64_t, symbol->address);
	NUMBER(uint64_t, symbol->size);
	NUMBER(enum binding, symbol->binding);
	NUMBER(uint32_t, symbol->reach);
	NUMBER(bool, symbol->is_ifunc);
	NUMBER(bool, symbol->is_marker);
	NUMBER(size_t, symbol->order);
	transfer_index(transfer, &symbol->section);
}

static void transfer_relocation(struct transfer *transfer, struct image_relocation *relocation)
{
	transfer_index(transfer, &relocation->section);
	NUMBER(uint64_t, relocation->address);
	transfer_index(transfer, &relocation->target_section);
	NUMBER(uint64_t, relocation->target);
	NUMBER(uint64_t, relocation->symbol_address);
	NUMBER(bool, relocation->names_label);
	transfer->failed |= !relocation->target_section;
}

static void transfer_slot(struct transfer *transfer, struct slot *slot)
{
	NUMBER(uint64_t, slot->address);
	NUMBER(uint64_t, slot->value);
	NUMBER(bool, slot->has_value);
	transfer_name(transfer, &slot->name);
}

static void transfer_key(struct transfer *transfer, struct static_key *key)
{
	transfer_index(transfer, &key->section);
	NUMBER(uint64_t, key->address);
	NUMBER(uint64_t, key->target);
}

static void transfer_way(struct transfer *transfer, struct way_in *way)
{
	transfer_index(transfer, &way->section);
	NUMBER(enum way_kind, way->kind);
	NUMBER(uint64_t, way->address);
	NUMBER(uint64_t, way->from);
}

static void transfer_address(struct transfer *transfer, uint64_t *address)
{
	NUMBER(uint64_t, *address);
}

#define TABLE(table, transfer_item)                                                                \
	for (uint64_t i = 0, count = transfer_number(transfer, (table).count);                     \
	     i < count && !transfer->failed; i++)                                                  \
	transfer_item(transfer, transfer->out ? &(table).items[i] : LIST_ADD(&(table)))

static void transfer_image(struct transfer *transfer)
{
	struct image *image = transfer->image;

	transfer_bytes(transfer, IMAGE_TABLES_MAGIC, strlen(IMAGE_TABLES_MAGIC));
	NUMBER(uint16_t, image->elf_machine);
	if (!transfer->out)
		arch_find_elf(arch_registry, image->elf_machine, &image->machine);
	NUMBER(uint8_t, image->machine.bits);
	NUMBER(enum byte_order, image->machine.order);
	NUMBER(bool, image->machine.has_elf_flags);
	NUMBER(uint32_t, image->machine.elf_flags);
	NUMBER(bool, image->is_relocatable);
	NUMBER(bool, image->is_archive);
	NUMBER(bool, image->is_fixed);
	NUMBER(bool, image->calls_clobber_all);
	NUMBER(uint64_t, image->global_pointer);
	NUMBER(bool, image->has_load_bias);
	NUMBER(uint64_t, image->load_bias);
	transfer_name(transfer, &image->build_id);
	TABLE(image->sections, transfer_section);
	TABLE(image->symbols, transfer_symbol);
	TABLE(image->relocations, transfer_relocation);
	TABLE(image->slots, transfer_slot);
	TABLE(image->static_keys, transfer_key);
	TABLE(image->relocated_fields, transfer_address);
	NUMBER(bool, image->knows_ways_in);
	TABLE(image->ways_in, transfer_way);
	TABLE(image->noreturn_functions, transfer_address);
	transfer->failed |= image->machine.bits != 32 && image->machine.bits != 64;
}

void image_tables_write(struct buffer *out, const struct image *image)
{
	struct image same = *image; /* writing gives each field the value that it has */

	transfer_image(&(struct transfer){ out, .image = &same });
}

bool image_tables_read(struct image *image, struct slice tables)
{
	struct transfer transfer = { .in = tables, .image = image };

	transfer_image(&transfer);
	image_index(image);
	if (!transfer.failed)
		image_find_patch_sites(image);
	return !transfer.failed && !transfer.in.length;
}
