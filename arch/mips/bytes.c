/* The branch formats of MIPS I to release 6 in their 32-bit encoding, with DSP, MSA and Octeon. */
#include "arch/mips/mips.h"

enum {
	OPCODE_SPECIAL = 0x00,
	OPCODE_REGIMM = 0x01,
	OPCODE_J = 0x02,
	OPCODE_JAL = 0x03,
	OPCODE_BEQ = 0x04,
	OPCODE_BNE = 0x05,
	OPCODE_BLEZ = 0x06,
	OPCODE_BGTZ = 0x07,
	OPCODE_ADDI = 0x08,
	OPCODE_COP0 = 0x10,
	OPCODE_COP1 = 0x11,
	OPCODE_COP2 = 0x12,
	OPCODE_COP3 = 0x13,
	OPCODE_BEQL = 0x14,
	OPCODE_BNEL = 0x15,
	OPCODE_BLEZL = 0x16,
	OPCODE_BGTZL = 0x17,
	OPCODE_DADDI = 0x18,
	OPCODE_JALX = 0x1d,
	OPCODE_LWC2 = 0x32,
	OPCODE_LDC2 = 0x36,
	OPCODE_SWC2 = 0x3a,
	OPCODE_PCREL = 0x3b,
	OPCODE_SDC2 = 0x3e,

	FUNCTION_JR = 8,
	FUNCTION_JALR = 9,
	RA = 31,

	/* The ISA, in the top bits of the ELF header's flags. */
	LEVEL_III = 2,
	LEVEL_32 = 5,
	LEVEL_32_R6 = 9,
};

/* One instruction, cut into the fields that every format shares. */
struct fields {
	uint32_t word, opcode, rs, rt;
	uint64_t next; /* the address after it, from which branches count */
};

static struct meaning relative(const struct fields *fields, enum kind kind, bool conditional,
			       unsigned int bits)
{
	return direct_branch(kind, conditional, fields->next + 4 * sign_extend(fields->word, bits));
}

static struct meaning jump_if(const struct fields *fields)
{
	return relative(fields, KIND_JUMP, true, 16);
}

/* j and jal stay in the 256 MiB region of their delay slot. */
static struct meaning in_region(const struct fields *fields, enum kind kind)
{
	return direct_branch(kind, false,
			     fields->next >> 28 << 28 | bit_field(fields->word, 25, 0) << 2);
}

static struct meaning to_register(bool links, bool is_return_address)
{
	if (links)
		return computed_branch(KIND_CALL, false);
	return computed_branch(is_return_address ? KIND_RET : KIND_JUMP, false);
}

static struct meaning special(const struct fields *fields)
{
	const uint32_t function = bit_field(fields->word, 5, 0);

	if (function != FUNCTION_JR && function != FUNCTION_JALR)
		return no_branch(fields->word == 0);
	return to_register(function == FUNCTION_JALR && bit_field(fields->word, 15, 11),
			   fields->rs == RA);
}

/* With register zero, the manual names bgez "b", bgezal "bal", and bltzal "nal": no branch. */
static struct meaning regimm(const struct fields *fields)
{
	const uint32_t rt = fields->rt;

	if (rt <= 0x03)
		return relative(fields, KIND_JUMP, rt != 0x01 || fields->rs, 16);
	if (rt == 0x10 && !fields->rs)
		return no_branch(false);
	if (rt >= 0x10 && rt <= 0x13)
		return relative(fields, KIND_CALL, rt != 0x11 || fields->rs, 16);
	if (rt == 0x18 || rt == 0x1c || rt == 0x1d) /* bposge32c, bposge32, bposge64 */
		return jump_if(fields);
	return no_branch(false);
}

/* The values of rs that select a branch: bc for all, then MIPS-3D's, release 6's and MSA's. */
static bool is_coprocessor_branch(const struct fields *fields)
{
	const uint32_t rs = fields->rs;

	if (fields->opcode == OPCODE_COP1)
		return (rs >= 8 && rs <= 11) || rs == 13 || rs == 15 || rs >= 24;
	return rs == 8 || (fields->opcode == OPCODE_COP2 && (rs == 9 || rs == 13));
}

/* The opcodes that mean the same in every release. Returns false for the rest. */
static bool decode_common(const struct fields *fields, struct meaning *meaning)
{
	switch (fields->opcode) {
	case OPCODE_SPECIAL:
		*meaning = special(fields);
		return true;
	case OPCODE_REGIMM:
		*meaning = regimm(fields);
		return true;
	case OPCODE_J:
	case OPCODE_JAL:
		*meaning = in_region(fields, fields->opcode == OPCODE_J ? KIND_JUMP : KIND_CALL);
		return true;
	case OPCODE_BEQ:
		*meaning = relative(fields, KIND_JUMP, fields->rs || fields->rt, 16);
		return true;
	case OPCODE_BLEZ: /* release 6 gives rt a use: blezalc, bgezalc, bgeuc and their kin */
	case OPCODE_BGTZ:
		*meaning = jump_if(fields);
		if (fields->rt && (!fields->rs || fields->rs == fields->rt))
			meaning->kind = KIND_CALL;
		return true;
	case OPCODE_BNE:
	case OPCODE_BEQL:
	case OPCODE_BNEL:
	case OPCODE_BLEZL:
	case OPCODE_BGTZL:
		*meaning = jump_if(fields);
		return true;
	case OPCODE_COP0:
		return !is_coprocessor_branch(fields);
	case OPCODE_COP1:
	case OPCODE_COP2:
		if (is_coprocessor_branch(fields))
			*meaning = jump_if(fields);
		return true;
	case OPCODE_ADDI:
	case OPCODE_COP3:
	case OPCODE_DADDI:
	case OPCODE_JALX:
	case OPCODE_LWC2:
	case OPCODE_LDC2:
	case OPCODE_SWC2:
	case OPCODE_SDC2:
		return false;
	default:
		return true;
	}
}

/* Release 6 took these opcodes over for its compact branches. */
static struct meaning decode_release_6(const struct fields *fields)
{
	switch (fields->opcode) {
	case OPCODE_ADDI:  /* beqzalc, beqc, bovc */
	case OPCODE_DADDI: /* bnezalc, bnec, bnvc */
		return relative(fields, !fields->rs && fields->rt ? KIND_CALL : KIND_JUMP, true,
				16);
	case OPCODE_LWC2: /* bc */
		return relative(fields, KIND_JUMP, false, 26);
	case OPCODE_SWC2: /* balc */
		return relative(fields, KIND_CALL, false, 26);
	case OPCODE_LDC2: /* beqzc, jic */
	case OPCODE_SDC2: /* bnezc, jialc */
		if (fields->rs)
			return relative(fields, KIND_JUMP, true, 21);
		return to_register(fields->opcode == OPCODE_SDC2,
				   fields->rt == RA && !bit_field(fields->word, 15, 0));
	default:
		return no_branch(false);
	}
}

static struct meaning decode_before_release_6(const struct fields *fields, uint32_t elf_flags)
{
	const uint32_t level = bit_field(elf_flags, 31, 28);
	const uint32_t processor = bit_field(elf_flags, 23, 16);
	const bool is_octeon = processor == 0x8b || processor == 0x8d || processor == 0x8e;

	if (fields->opcode == OPCODE_JALX)
		return in_region(fields, KIND_CALL);
	if (fields->opcode >= OPCODE_LWC2 && is_octeon) /* bbit0, bbit1 */
		return jump_if(fields);
	/* bc0 went with MIPS32, whose mftr has its place, and bc3 with MIPS III. */
	if (is_coprocessor_branch(fields) && ((fields->opcode == OPCODE_COP0 && level < LEVEL_32) ||
					      (fields->opcode == OPCODE_COP3 && level < LEVEL_III)))
		return jump_if(fields);
	return no_branch(false);
}

/* GNU prints the other encodings, MIPS16 and microMIPS, in halves. LLVM gives no sign. */
static bool is_16_bit_code(const struct decoder *decoder)
{
	const struct encoding *row = &decoder->row;

	return row->length != 4 || row->group == 2 ||
	       (row->group == 1 && bit_field(decoder->machine.elf_flags, 26, 25));
}

bool mips_decode(struct decoder *decoder, struct meaning *meaning)
{
	const struct encoding *row = &decoder->row;
	const uint32_t word = (uint32_t)encoding_number(row, 0, 4, decoder->machine.order);
	const struct fields fields = { word, bit_field(word, 31, 26), bit_field(word, 25, 21),
				       bit_field(word, 20, 16), row->address + 4 };
	const uint32_t flags = decoder->machine.elf_flags;

	if (is_16_bit_code(decoder))
		return false;
	if (decode_common(&fields, meaning))
		return true;
	if (!decoder->machine.has_elf_flags)
		return false;
	*meaning = bit_field(flags, 31, 28) >= LEVEL_32_R6 ?
			   decode_release_6(&fields) :
			   decode_before_release_6(&fields, flags);
	return true;
}

/* Release 6's addiupc, lwpc and lwupc count words, and its ldpc doublewords. */
static uint64_t ref_base(const struct decoder *decoder, uint32_t word)
{
	return decoder->row.address & ~(uint64_t)(bit_field(word, 20, 18) == 6 ? 7 : 0);
}

static bool find_ref(const struct decoder *decoder, uint64_t *ref)
{
	const uint32_t word =
		(uint32_t)encoding_number(&decoder->row, 0, 4, decoder->machine.order);

	*ref = ref_base(decoder, word) + (bit_field(word, 20, 19) == 3 ? 8 * sign_extend(word, 18) :
									 4 * sign_extend(word, 19));
	return bit_field(word, 31, 26) == OPCODE_PCREL && bit_field(word, 20, 18) != 7;
}

/* What the field holds adds to the addend, which is all of it in the 32-bit ABI. */
static bool link(const struct decoder *decoder, const struct meaning *meaning,
		 const struct relocation *relocation, struct place *place)
{
	const uint32_t word =
		(uint32_t)encoding_number(&decoder->row, 0, 4, decoder->machine.order);
	uint64_t ref = 0;

	if (slice_find(relocation->type, "MIPS_26"))
		place_move(place, bit_field(word, 25, 0) << 2);
	else if (meaning_is_direct(meaning))
		place_move(place, sign_extend(meaning->target - decoder->row.address, 32));
	else if (find_ref(decoder, &ref))
		place_move(place, ref - ref_base(decoder, word));
	return decoder->is_decoded;
}

/* The linker fills the field of every jump that leads to one address wherever it stands. */
static bool is_unfilled(const struct decoder *decoder, const struct meaning *meaning,
			uint64_t address, bool is_inside)
{
	struct decoder moved = *decoder;
	struct meaning there = no_branch(false);

	(void)is_inside;
	moved.row.address ^= 4;
	return address == decoder->row.address ||
	       (meaning_is_direct(meaning) && mips_decode(&moved, &there) &&
		there.target == meaning->target);
}

static const char *mode_of(const struct decoder *decoder)
{
	const uint32_t flags = decoder->machine.elf_flags;

	if (is_16_bit_code(decoder))
		return bit_field(flags, 25, 25) ? "micromips" :
		       bit_field(flags, 26, 26) ? "mips16" :
						  NULL;
	if (!decoder->machine.has_elf_flags)
		return NULL;
	return bit_field(flags, 31, 28) >= LEVEL_32_R6 ? "release6" : "classic";
}

const struct judge_rules mips_rules = {
	.mode_of = mode_of,
	.invalid_names = "c1\t|c1 ",
	.counts_from_code = true,
	.trap_names = "syscall|eret|deret",
	.idle_relocations = "R_MIPS_NONE|JALR",
	.find_ref = find_ref,
	.link = link,
	.is_unfilled = is_unfilled,
};
