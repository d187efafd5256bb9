/* The columns that follow an address on an instruction's line. */
#ifndef CORE_READ_COLUMNS_H
#define CORE_READ_COLUMNS_H

#include "core/model/arch.h"
#include "core/read/line.h"

/* Makes the line a LINE_ROW. `rest` has no trailing blanks. */
void columns_parse(struct line *line, struct slice rest, const struct arch *arch);

/* Whether the text of a row without bytes could be an instruction's, and not only source code. */
bool columns_read_like_insn(struct slice text);

/* Reads the "R_X86_64_PLT32 drain-0x4" that follows a relocation's address. */
bool relocation_parse(struct relocation *relocation, uint64_t address, struct slice rest);

/* objdump's column of bytes: groups of `width` hex digits, with one blank between them. */
struct hex_groups {
	struct slice text;
	size_t width;
	uint32_t byte_count;
};

/* The slow parts of the two tests below, which the shortcut makes on every row. */
bool text_spells_groups(struct hex_groups groups, struct slice text);
bool last_group_reads_as_mnemonic(struct hex_groups groups, struct slice text,
				  const struct arch *arch);

/*
 *	401010:	68 69 00 01                                         hi..
 *
 * objdump dumps an object that lies among the code.
 */
static inline bool columns_are_dump(struct hex_groups groups, struct slice text)
{
	return text.length && text.length <= groups.byte_count && text_spells_groups(groups, text);
}

/* "bc", "ad" and "addc" are mnemonics as well as hex. */
static inline bool last_group_is_mnemonic(struct hex_groups groups, struct slice text,
					  const struct arch *arch)
{
	return arch && arch->shortest_insn > 1 &&
	       (groups.width == 2 ? groups.byte_count % 2 : groups.width == 4) &&
	       *(slice_end(groups.text) - groups.width) >= 'a' &&
	       last_group_reads_as_mnemonic(groups, text, arch);
}

#endif
