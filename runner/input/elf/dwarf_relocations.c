#include "runner/input/elf/dwarf_relocations.h"

#include "runner/input/elf/elf_relocations.h"
#include "runner/input/elf/elf_symbols.h"

enum operation {
	SET,
	ADD,
	SUBTRACT,
};

enum {
	LEB128 = 0 /* in place of a size: the field keeps the length that it has */
};

/*
 * libdwfl would do this too, but not for MIPS, ARC or LoongArch. The other types in DWARF are those
 * of variables and of the unwinder. Where the linker may shorten code, a length is a difference.
 */
static const struct rule {
	uint16_t machine;
	uint16_t type;
	uint8_t size;
	enum operation operation;
} rules[] = {
	/* clang-format off */
	{ EM_386, 1, 4, SET },
	{ EM_X86_64, 10, 4, SET },	{ EM_X86_64, 1, 8, SET },
	{ EM_AARCH64, 258, 4, SET },	{ EM_AARCH64, 257, 8, SET },
	{ EM_ALPHA, 1, 4, SET },	{ EM_ALPHA, 2, 8, SET },
	{ EM_ARCV2, 4, 4, SET },	{ EM_ARC_COMPACT, 4, 4, SET },
	{ EM_ARM, 2, 4, SET },
	{ EM_CSKY, 1, 4, SET },
	{ EM_MIPS, 2, 4, SET },		{ EM_MIPS, 18, 8, SET },
	{ EM_PPC, 1, 4, SET },		{ EM_PPC, 24, 4, SET },
	{ EM_PPC64, 1, 4, SET },	{ EM_PPC64, 38, 8, SET },
	{ EM_PPC64, 24, 4, SET },	{ EM_PPC64, 43, 8, SET },
	{ EM_S390, 4, 4, SET },		{ EM_S390, 22, 8, SET },
	{ EM_SPARC, 3, 4, SET },	{ EM_SPARC, 23, 4, SET },
	{ EM_SPARC32PLUS, 3, 4, SET },	{ EM_SPARC32PLUS, 23, 4, SET },
	{ EM_SPARCV9, 3, 4, SET },	{ EM_SPARCV9, 32, 8, SET },
	{ EM_SPARCV9, 23, 4, SET },	{ EM_SPARCV9, 54, 8, SET },

	{ EM_RISCV, 1, 4, SET },	{ EM_RISCV, 2, 8, SET },
	{ EM_RISCV, 33, 1, ADD },	{ EM_RISCV, 37, 1, SUBTRACT },	{ EM_RISCV, 54, 1, SET },
	{ EM_RISCV, 34, 2, ADD },	{ EM_RISCV, 38, 2, SUBTRACT },	{ EM_RISCV, 55, 2, SET },
	{ EM_RISCV, 35, 4, ADD },	{ EM_RISCV, 39, 4, SUBTRACT },	{ EM_RISCV, 56, 4, SET },
	{ EM_RISCV, 36, 8, ADD },	{ EM_RISCV, 40, 8, SUBTRACT },
	{ EM_RISCV, 60, LEB128, SET },	{ EM_RISCV, 61, LEB128, SUBTRACT },

	{ EM_LOONGARCH, 1, 4, SET },	{ EM_LOONGARCH, 2, 8, SET },
	{ EM_LOONGARCH, 47, 1, ADD },	{ EM_LOONGARCH, 52, 1, SUBTRACT },
	{ EM_LOONGARCH, 48, 2, ADD },	{ EM_LOONGARCH, 53, 2, SUBTRACT },
	{ EM_LOONGARCH, 50, 4, ADD },	{ EM_LOONGARCH, 55, 4, SUBTRACT },
	{ EM_LOONGARCH, 51, 8, ADD },	{ EM_LOONGARCH, 56, 8, SUBTRACT },
	{ EM_LOONGARCH, 107, LEB128, ADD },	{ EM_LOONGARCH, 108, LEB128, SUBTRACT },
	/* clang-format on */
};

static const struct rule *first_rule(uint16_t machine)
{
	for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
		if (rules[i].machine == machine)
			return &rules[i];
	return NULL;
}

/* A number in `size` bytes, of which each holds `bits` of it. */
struct field {
	uint8_t *bytes;
	size_t size;
	unsigned int bits;
	bool is_big_endian;
};

static uint8_t *byte_of(struct field field, size_t significance)
{
	return &field.bytes[field.is_big_endian ? field.size - 1 - significance : significance];
}

static void apply(struct field field, enum operation operation, uint64_t value)
{
	const unsigned int mask = (1U << field.bits) - 1;
	uint64_t number = 0;

	for (size_t i = field.size; operation != SET && i--;)
		number = number << field.bits | (*byte_of(field, i) & mask);
	number = operation == SUBTRACT ? number - value : number + value;
	for (size_t i = 0; i < field.size; i++, number >>= field.bits)
		*byte_of(field, i) = (uint8_t)((*byte_of(field, i) & ~mask) | (number & mask));
}

static void relocate(const struct member *member, const Elf_Data *data,
		     const struct relocations *all, uint64_t value)
{
	const struct rule *rule = first_rule(member->header.e_machine);
	const struct rule *end = rules + ARRAY_SIZE(rules);

	while (rule < end && (rule->machine != member->header.e_machine || rule->type != all->type))
		rule++;
	if (rule == end || all->entry.r_offset >= data->d_size)
		return;

	const size_t room = data->d_size - all->entry.r_offset;
	struct field field = { (uint8_t *)data->d_buf + all->entry.r_offset, rule->size, 8,
			       member->header.e_ident[EI_DATA] == ELFDATA2MSB };

	if (rule->size == LEB128) {
		field = (struct field){ field.bytes, 1, .bits = 7 };
		while (field.size < room && field.bytes[field.size - 1] & 0x80)
			field.size++;
	}
	if (field.size <= room)
		apply(field, all->has_addends ? rule->operation : ADD, value);
}

bool member_relocate_dwarf(const struct member *member, const uint64_t *addresses)
{
	struct symbol_table table = { 0 };
	GElf_Shdr header, target;

	if (!first_rule(member->header.e_machine))
		return false;
	FOR_EACH_SECTION (member->elf, section, &header) {
		Elf_Scn *relocated = elf_getscn(member->elf, header.sh_info);

		if (!section_has_relocations(&header) || !gelf_getshdr(relocated, &target) ||
		    target.sh_flags & (SHF_ALLOC | SHF_COMPRESSED))
			continue;

		const Elf_Data *data = elf_rawdata(relocated, NULL);
		struct relocations all = relocations_open(section, &header);
		struct symbol_entry symbol;

		if (!table.entries)
			table = symbol_table_open(member, header.sh_link);
		while (data && data->d_buf && relocations_next(&all))
			if (symbol_table_get(member, &table, all.symbol, &symbol))
				relocate(member, data, &all,
					 addresses[symbol.section] + symbol.elf.st_value +
						 (uint64_t)all.entry.r_addend);
	}
	return true;
}
