/* RISC-V's branch formats: B, J and I, the compressed CB, CJ and CR, and Zcmp's and Zcmt's. */
#include "arch/riscv/riscv.h"

enum {
	OPCODE_AUIPC = 0x17,
	OPCODE_STORE = 0x23,
	OPCODE_STORE_FP = 0x27,
	OPCODE_BRANCH = 0x63,
	OPCODE_JALR = 0x67,
	OPCODE_JAL = 0x6f,

	RA = 1,
	FIRST_LINKING_ENTRY = 32, /* of Zcmt's table */
	WORD_NOP = 0x00000013,	  /* addi zero,zero,0 */
	HALF_NOP = 0x0001,
};

/* Code is little-endian even where data is not, and a printed number is the instruction. */
static uint32_t first_word(const struct decoder *decoder, const struct encoding *row)
{
	if (row->group > 1 && row->group == row->length)
		return (uint32_t)encoding_number(row, 0, row->length, decoder->machine.order);
	return (uint32_t)encoding_number(row, 0, 4, ORDER_LITTLE);
}

/* Bits `high` to `low` of the instruction are the offset's bits from `to` up. */
static uint32_t piece(uint32_t word, unsigned int high, unsigned int low, unsigned int to)
{
	return bit_field(word, high, low) << to;
}

static uint64_t b_offset(uint32_t word)
{
	return sign_extend(piece(word, 31, 31, 12) | piece(word, 30, 25, 5) |
				   piece(word, 11, 8, 1) | piece(word, 7, 7, 11),
			   13);
}

static uint64_t j_offset(uint32_t word)
{
	return sign_extend(piece(word, 31, 31, 20) | piece(word, 30, 21, 1) |
				   piece(word, 20, 20, 11) | piece(word, 19, 12, 12),
			   21);
}

static uint64_t cb_offset(uint32_t half)
{
	return sign_extend(piece(half, 12, 12, 8) | piece(half, 11, 10, 3) | piece(half, 6, 5, 6) |
				   piece(half, 4, 3, 1) | piece(half, 2, 2, 5),
			   9);
}

static uint64_t cj_offset(uint32_t half)
{
	return sign_extend(piece(half, 12, 12, 11) | piece(half, 11, 11, 4) |
				   piece(half, 10, 9, 8) | piece(half, 8, 8, 10) |
				   piece(half, 7, 7, 6) | piece(half, 6, 6, 7) |
				   piece(half, 5, 3, 1) | piece(half, 2, 2, 5),
			   12);
}

/* A jump through the register that the auipc before it has just set is direct. */
static struct meaning register_jump(const struct decoder *decoder, bool links, uint32_t base,
				    uint64_t offset)
{
	const uint32_t before = first_word(decoder, &decoder->previous);
	const uint64_t upper = decoder->previous.address + sign_extend(before & 0xfffff000, 32);
	const enum kind kind = links ? KIND_CALL : KIND_JUMP;

	if (!links && base == RA && !offset)
		return computed_branch(KIND_RET, false);
	if (base && bit_field(before, 6, 0) == OPCODE_AUIPC && bit_field(before, 11, 7) == base)
		return direct_branch(kind, false, (upper + offset) & ~UINT64_C(1));
	return computed_branch(kind, false);
}

/* What Zcmp and Zcmt put in the place of c.fsdsp. */
static struct meaning decode_macro(uint32_t half)
{
	if (bit_field(half, 12, 10) == 0) /* cm.jt, cm.jalt */
		return computed_branch(
			bit_field(half, 9, 2) < FIRST_LINKING_ENTRY ? KIND_JUMP : KIND_CALL, false);
	if (bit_field(half, 12, 10) == 7) /* cm.popretz, cm.popret */
		return computed_branch(KIND_RET, false);
	return no_branch(false);
}

static struct meaning decode_half(const struct decoder *decoder, uint32_t half)
{
	const uint64_t address = decoder->row.address;
	const uint32_t base = bit_field(half, 11, 7);

	switch (half & 0xe003) {
	case 0x2001: /* c.jal, where RV64 has c.addiw */
		if (decoder->machine.bits != 32)
			return no_branch(false);
		return direct_branch(KIND_CALL, false, address + cj_offset(half));
	case 0xa001: /* c.j */
		return direct_branch(KIND_JUMP, false, address + cj_offset(half));
	case 0xc001: /* c.beqz */
	case 0xe001: /* c.bnez */
		return direct_branch(KIND_JUMP, true, address + cb_offset(half));
	case 0x8002: /* c.jr and c.jalr, among c.mv, c.add and c.ebreak */
		if (!base || bit_field(half, 6, 2))
			return no_branch(false);
		return register_jump(decoder, bit_field(half, 12, 12), base, 0);
	case 0xa002:
		return decoder->is_overlaid ? decode_macro(half) : no_branch(false);
	default:
		return no_branch(half == HALF_NOP);
	}
}

static struct meaning decode_word(const struct decoder *decoder, uint32_t word)
{
	const uint64_t address = decoder->row.address;
	const bool links = bit_field(word, 11, 7) != 0;

	switch (bit_field(word, 6, 0)) {
	case OPCODE_BRANCH:
		return direct_branch(KIND_JUMP, true, address + b_offset(word));
	case OPCODE_JAL:
		return direct_branch(links ? KIND_CALL : KIND_JUMP, false,
				     address + j_offset(word));
	case OPCODE_JALR:
		return register_jump(decoder, links, bit_field(word, 19, 15),
				     sign_extend(word >> 20, 12));
	default:
		return no_branch(word == WORD_NOP);
	}
}

bool riscv_decode(struct decoder *decoder, struct meaning *meaning)
{
	const uint32_t word = first_word(decoder, &decoder->row);
	const bool is_compressed = bit_field(word, 1, 0) != 3;

	*meaning = is_compressed ? decode_half(decoder, word) : decode_word(decoder, word);
	return decoder->row.length == (is_compressed ? 2 : 4);
}

/* A load, store or addi whose base the auipc before it has just set. */
static bool find_ref(const struct decoder *decoder, uint64_t *ref)
{
	const uint32_t before = first_word(decoder, &decoder->previous);
	const uint32_t word = first_word(decoder, &decoder->row), opcode = bit_field(word, 6, 0);
	const bool is_store = opcode == OPCODE_STORE || opcode == OPCODE_STORE_FP;
	const uint32_t low = is_store ? piece(word, 31, 25, 5) | piece(word, 11, 7, 0) : word >> 20;

	*ref = decoder->previous.address + sign_extend(before & 0xfffff000, 32) +
	       sign_extend(low, 12);
	return decoder->row.length == 4 && bit_field(before, 6, 0) == OPCODE_AUIPC &&
	       bit_field(before, 11, 7) == bit_field(word, 19, 15);
}

/* After an AUIPC, the distance counts from that. */
static bool is_unfilled(const struct decoder *decoder, const struct meaning *meaning,
			uint64_t address, bool is_inside)
{
	const bool follows_auipc =
		decoder->previous.length == 4 && (decoder->previous.bytes[0] & 0x7f) == 0x17;

	(void)meaning, (void)is_inside;
	return address == (follows_auipc ? decoder->previous.address : decoder->row.address);
}

const struct judge_rules riscv_rules = {
	.overlay_names = "cm.",
	.pc_adders = "auipc",
	.trap_names = "ecall|mret|sret|uret",
	.idle_relocations = "NONE|RELAX|ALIGN|LO12_I|LO12_S",
	.relocates_pairs = true,
	.find_ref = find_ref,
	.is_unfilled = is_unfilled,
};
