/* The formats of A32 and Thumb that write the PC. */
#include "arch/arm/arm.h"

enum {
	FP = 11,
	SP = 13,
	LR = 14,
	PC = 15,
	CONDITION_ALWAYS = 14,
	LONGEST_BLOCK = 4, /* how many rows an "it" can make conditional */
	LAST_OLD_HINT = 4, /* sev; a core runs the later ones that it lacks as nops */
};

static const struct meaning possible_nop = { .kind = KIND_NOP, .may_be_other = true };

static bool matches(uint32_t word, uint32_t mask, uint32_t value)
{
	return (word & mask) == value;
}

static bool bit(uint32_t word, unsigned int number)
{
	return word >> number & 1;
}

static struct meaning to_register(uint32_t number)
{
	return computed_branch(number == LR ? KIND_RET : KIND_JUMP, false);
}

static struct meaning move(uint32_t to, uint32_t from)
{
	return to == PC ? to_register(from) : no_branch(to == from);
}

static struct meaning hint(uint32_t number)
{
	return number > LAST_OLD_HINT ? possible_nop : no_branch(number == 0);
}

/* Both sets have the base in bits 19 to 16, and a bit for each register below. */
static struct meaning load_multiple(uint32_t word)
{
	const uint32_t base = bit_field(word, 19, 16);

	if (!bit(word, PC))
		return no_branch(false);
	return computed_branch(base == SP || (base == FP && bit(word, SP)) ? KIND_RET : KIND_JUMP,
			       false);
}

static struct meaning a32_arithmetic(uint32_t word)
{
	if (matches(word, 0x0fffffd0, 0x012fff10)) /* bx, blx */
		return bit(word, 5) ? computed_branch(KIND_CALL, false) :
				      to_register(bit_field(word, 3, 0));
	if (matches(word, 0x0ffffff0, 0x012fff20)) /* bxj */
		return computed_branch(KIND_JUMP, false);
	if (matches(word, 0x0fff0000, 0x03200000))
		return hint(bit_field(word, 7, 0));
	if (matches(word, 0x0ff00ff0, 0x01a00000))
		return move(bit_field(word, 15, 12), bit_field(word, 3, 0));
	/* Multiplies and halfword transfers; tests and status moves; returns from exceptions. */
	if (matches(word, 0x02000090, 0x00000090) || bit_field(word, 24, 23) == 2 || bit(word, 20))
		return no_branch(false);
	return bit_field(word, 15, 12) == PC ? computed_branch(KIND_JUMP, false) : no_branch(false);
}

static struct meaning a32_transfer(uint32_t word)
{
	const bool is_media = matches(word, 0x02000010, 0x02000010);

	if (is_media || !matches(word, 0x0050f000, 0x0010f000))
		return no_branch(false);
	/* A pop steps sp upward after the load. */
	if (matches(word, 0x03af0000, 0x008d0000) && bit_field(word, 11, 0))
		return computed_branch(KIND_RET, false);
	return computed_branch(KIND_JUMP, false);
}

static struct meaning a32(uint32_t word, uint64_t address)
{
	const uint64_t target = address + 8 + 4 * sign_extend(word, 24);

	if (bit_field(word, 31, 25) == 0x7d) /* blx, whose bit 24 picks a halfword */
		return direct_branch(KIND_CALL, false, target + (bit(word, 24) ? 2 : 0));
	if (bit_field(word, 31, 28) > CONDITION_ALWAYS)
		return no_branch(false);
	switch (bit_field(word, 27, 25)) {
	case 0:
	case 1:
		return a32_arithmetic(word);
	case 2:
	case 3:
		return a32_transfer(word);
	case 4: /* with bit 22, it returns from an exception */
		return bit(word, 20) && !bit(word, 22) ? load_multiple(word) : no_branch(false);
	case 5:
		return direct_branch(bit(word, 24) ? KIND_CALL : KIND_JUMP, false, target);
	default:
		return no_branch(false);
	}
}

static struct meaning thumb16(uint32_t half, uint64_t pc, bool in_block)
{
	const uint32_t to = bit_field(half, 7, 7) << 3 | bit_field(half, 2, 0);
	const uint32_t from = bit_field(half, 6, 3);

	if (matches(half, 0xf000, 0xd000) && bit_field(half, 11, 8) < CONDITION_ALWAYS)
		return direct_branch(KIND_JUMP, true, pc + 2 * sign_extend(half, 8));
	if (matches(half, 0xf800, 0xe000))
		return direct_branch(KIND_JUMP, false, pc + 2 * sign_extend(half, 11));
	if (matches(half, 0xf500, 0xb100)) /* cbz, cbnz */
		return direct_branch(
			KIND_JUMP, true,
			pc + (bit_field(half, 9, 9) << 6 | bit_field(half, 7, 3) << 1));
	if (matches(half, 0xff00, 0x4700)) /* bx, blx */
		return bit(half, 7) ? computed_branch(KIND_CALL, false) : to_register(from);
	if (matches(half, 0xff00, 0x4600))
		return move(to, from);
	if (matches(half, 0xff00, 0x4400) && to == PC) /* add */
		return computed_branch(KIND_JUMP, false);
	if (matches(half, 0xff00, 0xbd00)) /* pop */
		return computed_branch(KIND_RET, false);
	if (matches(half, 0xff0f, 0xbf00))
		return hint(bit_field(half, 7, 4));
	/* A shift by 0 is a move, and in an IT block it leaves the flags alone. */
	if (in_block && matches(half, 0xffc0, 0x0000) && to == from)
		return possible_nop;
	return no_branch(false);
}

/* Armv8.1-M fills the encodings of blx that have bit 0 set. */
static struct meaning thumb_loop(uint32_t word, uint64_t pc)
{
	const uint32_t distance = bit_field(word, 10, 1) << 2 | bit_field(word, 11, 11) << 1;

	if (!matches(word, 0xff80f000, 0xf000c000) || bit_field(word, 22, 20) > 4)
		return no_branch(false);
	if (bit_field(word, 19, 16) == PC &&
	    bit_field(word, 22, 20) <= 2) /* le, letp, le for ever */
		return direct_branch(KIND_JUMP, bit_field(word, 22, 20) != 2, pc - distance);
	return direct_branch(KIND_JUMP, true, pc + distance); /* wls, wlstp */
}

static struct meaning thumb_control(uint32_t word, uint64_t pc)
{
	const uint32_t sign = bit_field(word, 26, 26);
	const uint32_t j1 = bit_field(word, 13, 13), j2 = bit_field(word, 11, 11);
	const uint32_t low = bit_field(word, 10, 0) << 1;
	const uint64_t near = sign_extend(
		sign << 20 | j2 << 19 | j1 << 18 | bit_field(word, 21, 16) << 12 | low, 21);
	const uint64_t far =
		sign_extend(sign << 24 | (j1 ^ sign ^ 1) << 23 | (j2 ^ sign ^ 1) << 22 |
				    bit_field(word, 25, 16) << 12 | low,
			    25);

	if (bit(word, 12))
		return direct_branch(bit(word, 14) ? KIND_CALL : KIND_JUMP, false, pc + far);
	if (bit(word, 14) && bit(word, 0))
		return thumb_loop(word, pc);
	if (bit(word, 14)) /* blx, to a whole word of A32 */
		return direct_branch(KIND_CALL, false, (pc & ~UINT64_C(3)) + far);
	if (bit_field(word, 25, 22) < CONDITION_ALWAYS)
		return direct_branch(KIND_JUMP, true, pc + near);
	if (matches(word, 0xfff00000, 0xf3c00000)) /* bxj */
		return computed_branch(KIND_JUMP, false);
	if (matches(word, 0xfff00700, 0xf3a00000))
		return hint(bit_field(word, 7, 0));
	return no_branch(false);
}

static struct meaning thumb32(uint32_t word, uint64_t pc)
{
	if (matches(word, 0xf8008000, 0xf0008000))
		return thumb_control(word, pc);
	if (matches(word, 0xfff000e0, 0xe8d00000)) /* tbb, tbh */
		return computed_branch(KIND_JUMP, false);
	if (matches(word, 0xfff00ff0, 0xfb500f10)) /* bxaut */
		return to_register(bit_field(word, 19, 16));
	if (matches(word, 0xffd00000, 0xe8900000) || matches(word, 0xffd00000, 0xe9100000))
		return load_multiple(word);
	if (!matches(word, 0xff70f000, 0xf850f000)) /* ldr pc */
		return no_branch(false);
	if (matches(word, 0x008f0f00, 0x000d0b00) && bit_field(word, 7, 0))
		return computed_branch(KIND_RET, false);
	return computed_branch(KIND_JUMP, false);
}

/*
 * The manual leaves it open what 32-bit Thumb arithmetic does with the PC for its result, and ldm
 * with the PC for its base (which Armv8.1-M has made clrm).
 */
static bool is_unpredictable(uint32_t word)
{
	return matches(word, 0xfe100f00, 0xea000f00) || matches(word, 0xfa108f00, 0xf0000f00) ||
	       matches(word, 0xfb508f00, 0xf2000f00) || matches(word, 0xff90fff0, 0xfa00ff00) ||
	       matches(word, 0xffff0000, 0xe89f0000);
}

/*
 * The low byte of the state is the manual's ITSTATE: this row's condition in bits 7 to 4, and
 * below them what is left of the block. Above it counts the rows seen, up to LONGEST_BLOCK.
 */
static void advance_block(struct decoder *decoder)
{
	const uint32_t block = decoder->state & 0xff, seen = decoder->state >> 8;

	decoder->state = (seen < LONGEST_BLOCK ? seen + 1 : seen) << 8;
	if (block & 7)
		decoder->state |= (block & 0xe0) | (block << 1 & 0x1f);
}

static void add_condition(struct meaning *meaning, uint32_t condition)
{
	if (kind_is_branch(meaning->kind) && condition < CONDITION_ALWAYS)
		meaning->conditional = true;
}

static bool decode_thumb(struct decoder *decoder, struct meaning *meaning)
{
	const struct encoding *row = &decoder->row;
	const uint32_t block = decoder->state & 0xff, seen = decoder->state >> 8;
	const uint32_t first = (uint32_t)encoding_number(row, 0, 2, decoder->machine.order);
	const uint32_t word =
		first << 16 | (uint32_t)encoding_number(row, 2, 2, decoder->machine.order);

	advance_block(decoder);
	if (matches(first, 0xff00, 0xbf00) && bit_field(first, 3, 0)) /* it */
		decoder->state = LONGEST_BLOCK << 8 | bit_field(first, 7, 0);
	*meaning = row->length == 2 ? thumb16(first, row->address + 4, block != 0) :
				      thumb32(word, row->address + 4);
	/* A branch with a condition of its own is unpredictable in a block. */
	if (block >> 4 >= CONDITION_ALWAYS && meaning->conditional)
		return false;
	if (block)
		add_condition(meaning, block >> 4);
	/* objdump carries a block over a heading or an undefined row; the judge starts anew. */
	meaning->may_be_conditional = seen < LONGEST_BLOCK;
	return row->length == 2 || !is_unpredictable(word);
}

/* GNU and LLVM 19 print A32 as words and Thumb as halfwords. Returns 4, 2, or 0 for unknown. */
static unsigned int unit_of(const struct decoder *decoder)
{
	const struct encoding *row = &decoder->row;

	if (row->length != 2 && row->length != 4)
		return 0;
	if (row->group > 1)
		return row->group;
	/* LLVM 14 prints single bytes, which do not always tell. */
	if (decoder->machine.order != ORDER_LITTLE || row->address % 2)
		return 0;
	if (decoder->machine.insn_unit)
		return row->length >= decoder->machine.insn_unit ? decoder->machine.insn_unit : 0;
	if (row->length == 2 || decoder->state & 0xff)
		return 2;
	return row->bytes[1] < 0xe8 ? 4 : 0; /* no long Thumb instruction starts so */
}

bool arm_decode(struct decoder *decoder, struct meaning *meaning)
{
	const unsigned int unit = unit_of(decoder);
	const uint32_t word =
		(uint32_t)encoding_number(&decoder->row, 0, 4, decoder->machine.order);

	if (unit != 4)
		return unit == 2 && decode_thumb(decoder, meaning);
	decoder->state = 0;
	*meaning = a32(word, decoder->row.address);
	add_condition(meaning, bit_field(word, 31, 28));
	return true;
}

/* The addend is in the field, so the target is as far from the symbol as it now is from the row. */
static bool link(const struct decoder *decoder, const struct meaning *meaning,
		 const struct relocation *relocation, struct place *place)
{
	const struct encoding *row = &decoder->row;
	const enum byte_order order = decoder->machine.order;
	/* The type tells the instruction set, even where the printed bytes do not. */
	const bool is_thumb = slice_find(relocation->type, "_THM_") != NULL;
	const uint32_t first = (uint32_t)encoding_number(row, 0, is_thumb ? 2 : 4, order);
	const uint32_t pair = first << 16 | (uint32_t)encoding_number(row, 2, 2, order);
	/* At address 0, the target is the distance itself. */
	const struct meaning branch = !is_thumb	       ? a32(first, 0) :
				      row->length == 2 ? thumb16(first, 4, false) :
							 thumb32(pair, 4);

	(void)meaning;
	if (meaning_is_direct(&branch))
		place_move(place, branch.target);
	return row->length != 0;
}

/* Thumb's BLX counts from the 32-bit word that it stands in. */
static bool is_unfilled(const struct decoder *decoder, const struct meaning *meaning,
			uint64_t address, bool is_inside)
{
	const bool is_blx = meaning->kind == KIND_CALL && address % 4 == 0;

	(void)is_inside;
	return meaning_is_direct(meaning) &&
	       address == (is_blx ? decoder->row.address / 4 * 4 : decoder->row.address);
}

static const char *mode_of(const struct decoder *decoder)
{
	const unsigned int unit = unit_of(decoder);

	return unit == 2 ? "thumb" : unit ? "a32" : NULL;
}

const struct judge_rules arm_rules = {
	.mode_of = mode_of,
	.invalid_names = "undefined",
	.invalid_marks =
		"<illegal shifter operand>|<illegal width|<illegal precision|<invalid reg|??",
	.address_takers = "bf|adr",
	.adds_literals = true,
	.hides_addends = true,
	.trap_names = "svc|eret",
	.idle_relocations = "NONE|V4BX",
	.link = link,
	.is_unfilled = is_unfilled,
};
