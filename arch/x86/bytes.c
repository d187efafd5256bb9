/* The branch and nop encodings of x86, in 64-bit and 32-bit mode. */
#include "arch/x86/x86.h"
#include "core/model/arch.h"
#include "core/model/symbols.h"

#define ELF_MACHINE_X86_64 62
#define MAP_0F 0x0f00 /* added to an opcode of the two-byte map */

enum {
	PREFIX_OPERAND_SIZE = 0x66,
	PREFIX_ADDRESS_SIZE = 0x67,
	PREFIX_REX2 = 0xd5,
	PREFIX_REPNE = 0xf2,
	PREFIX_REP = 0xf3,

	REX_B = 0x01,
	REX_R = 0x04,
	REX_W = 0x08,
	REX2_B4 = 0x10,
	REX2_R4 = 0x40,
	REX2_MAP_0F = 0x80,
};

/* An instruction, read up to the end of its opcode. */
struct opcode {
	unsigned int value;
	size_t end;
	uint8_t modrm;	/* the byte at `end`, whatever it is */
	uint8_t repeat; /* the last of f2 and f3, or 0 */
	uint8_t rex;	/* a REX prefix, or the payload of REX2 */
	bool has_rex;	/* either */
	bool has_rex2;
	bool has_operand_size;
};

static bool is_legacy_prefix(uint8_t byte)
{
	static const bool prefixes[256] = {
		[0x26] = true, [0x2e] = true, [0x36] = true, [0x3e] = true,
		[0x64] = true, [0x65] = true, [0x66] = true, [0x67] = true,
		[0xf0] = true, [0xf2] = true, [0xf3] = true,
	};

	return prefixes[byte];
}

static uint8_t byte_at(const struct encoding *row, size_t offset)
{
	return offset < row->length ? row->bytes[offset] : 0;
}

static struct opcode read_opcode(const struct encoding *row, bool long_mode)
{
	struct opcode opcode = { 0 };
	size_t at = 0;

	for (;; at++) {
		const uint8_t byte = byte_at(row, at);
		const bool is_rex = long_mode && byte >> 4 == 4;

		if (!is_rex && !is_legacy_prefix(byte))
			break;
		opcode.has_rex = is_rex;
		opcode.rex = is_rex ? byte & 15 : 0; /* it counts only just before the opcode */
		opcode.has_operand_size |= byte == PREFIX_OPERAND_SIZE;
		if (byte == PREFIX_REP || byte == PREFIX_REPNE)
			opcode.repeat = byte;
	}
	if (long_mode && byte_at(row, at) == PREFIX_REX2) {
		opcode.has_rex = opcode.has_rex2 = true;
		opcode.rex = byte_at(row, at + 1);
		opcode.value = opcode.rex & REX2_MAP_0F ? MAP_0F : 0;
		at += 2;
	} else if (byte_at(row, at) == 0x0f) {
		opcode.value = MAP_0F;
		at++;
	}
	opcode.value |= byte_at(row, at);
	opcode.end = at + 1;
	opcode.modrm = byte_at(row, opcode.end);
	return opcode;
}

/* 0f 18 to 0f 1f are nops, but for the hints that extensions have put there. */
static struct meaning decode_hint(const struct opcode *opcode)
{
	const bool in_memory = bit_field(opcode->modrm, 7, 6) != 3;
	const unsigned int reg = bit_field(opcode->modrm, 5, 3);
	const bool repeated = opcode->repeat == PREFIX_REP;
	struct meaning meaning = no_branch(true);

	switch (opcode->value) {
	case 0x0f18: /* prefetch; prefetchrst2 and prefetchit came later */
		if (in_memory && reg < 4)
			return no_branch(false);
		meaning.may_be_other = in_memory && reg != 5;
		break;
	case 0x0f1a: /* MPX, which not every disassembler has */
	case 0x0f1b:
		meaning.may_be_other = in_memory || opcode->repeat || opcode->has_operand_size;
		break;
	case 0x0f1c: /* cldemote */
		meaning.may_be_other = in_memory && reg == 0;
		break;
	case 0x0f1e: /* rdssp, endbr64, endbr32; and ibhf, which older disassemblers lack */
		if (repeated && ((!in_memory && reg == 1) || (opcode->modrm & 0xfe) == 0xfa))
			return no_branch(false);
		meaning.may_be_other = repeated && opcode->rex & REX_W && opcode->modrm == 0xf8;
		break;
	default:
		break;
	}
	return meaning;
}

/* The displacement fills the row from `start` on: a byte if `is_short`, else two or four. */
static bool decode_relative(const struct encoding *row, const struct opcode *opcode, size_t start,
			    bool is_short, struct meaning *meaning)
{
	const size_t size = row->length > start ? row->length - start : 0;

	if (is_short ? size != 1 : size != 4 && !(size == 2 && opcode->has_operand_size))
		return false;
	meaning->target = row->address + row->length +
			  sign_extend(encoding_number(row, start, size, ORDER_LITTLE),
				      8 * (unsigned int)size);
	/* Whether this prefix cuts the target to 16 bits depends on the mode and the vendor. */
	if (opcode->has_operand_size && size != 4)
		meaning->target_bits = 16;
	return true;
}

/* Exchanging the accumulator with itself does nothing, unless that clears its upper half. */
static struct meaning decode_exchange(const struct opcode *opcode)
{
	if (opcode->value == 0x87)
		return no_branch(opcode->modrm == 0xc0 &&
				 !(opcode->rex & (REX_R | REX_B | REX2_R4 | REX2_B4)) &&
				 (opcode->has_operand_size || opcode->rex & REX_W));
	if (opcode->rex & REX_B || (opcode->repeat == PREFIX_REP && !opcode->has_rex)) /* pause */
		return no_branch(false);
	/* Disassemblers read 90 after REX as nop, as pause, as %r16, or just as they read 87 c0. */
	return (struct meaning){ .kind = KIND_NOP, .may_be_other = opcode->has_rex };
}

/* In 32-bit mode, assemblers pad with a mov or lea that gives %esi or %edi its own value. */
static struct meaning decode_padding(const struct encoding *row, const struct opcode *opcode)
{
	const unsigned int mod = bit_field(opcode->modrm, 7, 6),
			   reg = bit_field(opcode->modrm, 5, 3);
	const bool has_sib = bit_field(opcode->modrm, 2, 0) == 4;
	const unsigned int source =
		has_sib ? byte_at(row, opcode->end + 1) : bit_field(opcode->modrm, 2, 0);
	const size_t size = mod == 2 ? 4 : mod; /* of the displacement */

	if (reg < 6 || opcode->has_operand_size)
		return no_branch(false);
	if (opcode->value != 0x8d)
		return no_branch(mod == 3 && !has_sib && source == reg);
	/* A SIB byte of 0x20 and a base has no index. */
	if (mod == 3 || source != (has_sib ? 0x20 | reg : reg) ||
	    memchr(row->bytes, PREFIX_ADDRESS_SIZE, opcode->end) ||
	    encoding_number(row, opcode->end + 1 + has_sib, size, ORDER_LITTLE))
		return no_branch(false);
	return (struct meaning){ .kind = KIND_NOP, .may_be_other = size == 4 }; /* if relocated */
}

static struct meaning decode_computed(const struct opcode *opcode)
{
	const unsigned int reg = bit_field(opcode->modrm, 5, 3);

	switch (opcode->value) {
	case 0x87:
	case 0x90:
		return decode_exchange(opcode);
	case 0x9a: /* a far pointer's segment is looked up as the program runs */
		return computed_branch(KIND_CALL, false);
	case 0xea:
		return computed_branch(KIND_JUMP, false);
	case 0xc2:
	case 0xc3:
	case 0xca:
	case 0xcb:
		return computed_branch(KIND_RET, false);
	case 0xff:
		if (reg < 2 || reg > 5)
			return no_branch(false);
		return computed_branch(reg < 4 ? KIND_CALL : KIND_JUMP, false);
	default:
		return (opcode->value & ~7U) == 0x0f18 ? decode_hint(opcode) : no_branch(false);
	}
}

bool x86_decode(struct decoder *decoder, struct meaning *meaning)
{
	const struct encoding *row = &decoder->row;
	/* Not the width of an address: x32 has 32-bit addresses and 64-bit code. */
	const bool long_mode = decoder->machine.arch->elf_machines[0] == ELF_MACHINE_X86_64;
	const struct opcode opcode = read_opcode(row, long_mode);
	const unsigned int value = opcode.value;
	const bool is_short_test = value >> 4 == 0x7 || (value >= 0xe0 && value <= 0xe3);

	if (opcode.end > row->length) /* prefixes on a row of their own */
		return true;
	if (opcode.has_rex2 && value == 0x0f) /* reserved, though LLVM reads on */
		return false;
	if (is_short_test || value >> 4 == 0x0f8) { /* jcc, loop, jrcxz */
		*meaning = direct_branch(KIND_JUMP, true, 0);
		return decode_relative(row, &opcode, opcode.end, is_short_test, meaning);
	}
	if (value == 0xe8 || value == 0xe9 || value == 0xeb) {
		*meaning = direct_branch(value == 0xe8 ? KIND_CALL : KIND_JUMP, false, 0);
		return decode_relative(row, &opcode, opcode.end, value == 0xeb, meaning);
	}
	if (value == 0xc7 && opcode.modrm == 0xf8) { /* xbegin */
		*meaning = direct_branch(KIND_JUMP, true, 0);
		return decode_relative(row, &opcode, opcode.end + 1, false, meaning);
	}
	if (value == 0xa1 && opcode.has_rex2) { /* jmpabs, which is reserved with W */
		*meaning = direct_branch(KIND_JUMP, false,
					 encoding_number(row, opcode.end, 8, ORDER_LITTLE));
		return row->length == opcode.end + 8 && !(opcode.rex & REX_W);
	}
	if (!long_mode && (value == 0x89 || value == 0x8b || value == 0x8d))
		*meaning = decode_padding(row, &opcode);
	else
		*meaning = decode_computed(&opcode);
	return true;
}

/*
 * A ModRM byte that says "rip" has four bytes of distance after it, and then at most an immediate.
 * Only a table of all opcodes could tell which byte is the ModRM, so each possible one is tried.
 */
static bool find_ref(const struct decoder *decoder, uint64_t *ref)
{
	const struct encoding *row = &decoder->row;
	const uint64_t stated = *ref;
	bool found = false;

	/* With this prefix the sum has 32 bits, which disassemblers print in more than one way. */
	if (memchr(row->bytes, PREFIX_ADDRESS_SIZE, read_opcode(row, true).end))
		return false;
	for (size_t immediate = 0;
	     immediate <= 4 && immediate + 5 < row->length && !(found && *ref == stated);
	     immediate++) {
		const size_t start = row->length - immediate - 4;

		if ((row->bytes[start - 1] & 0xc7) != 0x05)
			continue;
		*ref = row->address + row->length +
		       sign_extend(encoding_number(row, start, 4, ORDER_LITTLE), 32);
		found = true;
	}
	return found;
}

/* The linker counts from the field, and the processor from the end of the instruction. */
static bool link(const struct decoder *decoder, const struct meaning *meaning,
		 const struct relocation *relocation, struct place *place)
{
	const struct encoding *row = &decoder->row;
	/* i386 keeps the addend in the field, and so in the target. */
	const uint64_t from =
		meaning_is_direct(meaning) ? meaning->target : row->address + row->length;

	/* COFF and Mach-O have the addend in the field, which is relative to its own end. */
	if (decoder->machine.is_not_elf) {
		const uint64_t at = relocation->address - row->address;
		const uint64_t field = at + 4 <= row->length ?
					       encoding_number(row, (size_t)at, 4, ORDER_LITTLE) :
					       0;

		place->symbol = symbol_without_version(place->symbol);
		if (!slice_find(relocation->type, "REL32_"))
			place_move(place, row->length - at - 4);
		place_move(place, sign_extend(field, 32));
	} else if (!slice_is(relocation->type, "R_X86_64_64"))
		place_move(place, sign_extend(from - relocation->address, 32));
	return decoder->is_decoded;
}

static bool has_implicit_addends(const struct decoder *decoder)
{
	return decoder->machine.arch->elf_machines[0] != ELF_MACHINE_X86_64 &&
	       !decoder->machine.is_not_elf;
}

/* The field has 32 bits, and is 0. In i386's ELF files it is -4, plus any offset into a section. */
static bool is_unfilled(const struct decoder *decoder, const struct meaning *meaning,
			uint64_t address, bool is_inside)
{
	const uint64_t end = decoder->row.address + decoder->row.length;

	if (decoder->row.length < 5)
		return false;
	if (!has_implicit_addends(decoder))
		return address == end;
	return address == end - 4 || (meaning->kind == KIND_CALL && is_inside && address != end);
}

/* That offset makes a jump lead anywhere ahead, as a real one may. */
static bool may_be_unfilled(const struct decoder *decoder, const struct meaning *meaning)
{
	return decoder->row.length >= 5 && has_implicit_addends(decoder) &&
	       meaning->kind == KIND_JUMP && meaning->target > decoder->row.address;
}

const struct judge_rules x86_rules = {
	.doubtful_marks = "(bad)",
	.trap_names = "syscall|sysenter|sysexit|sysexitl|sysexitq|sysret|sysretl|sysretq|"
		      "iret|iretw|iretl|iretd|iretq",
	.thunks = "return_thunk|_indirect_|_retpoline_",
	.return_thunks = "return_thunk",
	.idle_relocations = "NONE|64_32|64_32S|TLSDESC_CALL",
	.respelling = &x86_respelling,
	.find_ref = find_ref,
	.link = link,
	.is_unfilled = is_unfilled,
	.may_be_unfilled = may_be_unfilled,
};
