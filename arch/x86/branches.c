/* Finds x86's branches in raw code, for which it must know the length of every instruction. */
#include "arch/x86/x86.h"
#include "core/model/arch.h"

/* What follows an opcode. */
enum {
	NO = 0, /* nothing */
	I8 = 1, /* the low bits are the size of an immediate */
	I3 = 3,
	IZ = 4,	   /* of two bytes after the prefix 0x66 */
	RM = 0x08, /* a ModRM byte, with the address that it calls for */
	R8 = RM | I8,
	RZ = RM | IZ,
	XX = 0x10, /* more must be known: a prefix, an escape, a branch or an odd size */
	XM = XX | RM,

	SIZE_BITS = 7,
	LONGEST_READ = 32, /* prefixes, and the longest of what may follow them */
};

/* clang-format off */
static const uint8_t one_byte_map[256] = {
	RM, RM, RM, RM, I8, IZ, NO, NO, RM, RM, RM, RM, I8, IZ, NO, XX,
	RM, RM, RM, RM, I8, IZ, NO, NO, RM, RM, RM, RM, I8, IZ, NO, NO,
	RM, RM, RM, RM, I8, IZ, NO, NO, RM, RM, RM, RM, I8, IZ, NO, NO,
	RM, RM, RM, RM, I8, IZ, NO, NO, RM, RM, RM, RM, I8, IZ, NO, NO,
	NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO,
	NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO,
	NO, NO, XM, RM, NO, NO, XX, XX, IZ, RZ, I8, R8, NO, NO, NO, NO,
	XX, XX, XX, XX, XX, XX, XX, XX, XX, XX, XX, XX, XX, XX, XX, XX,
	R8, RZ, R8, R8, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM,
	NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, XX, NO, NO, NO, NO, NO,
	XX, XX, XX, XX, NO, NO, NO, NO, I8, IZ, NO, NO, NO, NO, NO, NO,
	I8, I8, I8, I8, I8, I8, I8, I8, XX, XX, XX, XX, XX, XX, XX, XX,
	R8, R8, XX, XX, XM, XM, R8, RZ, I3, NO, XX, XX, NO, I8, NO, XX,
	RM, RM, RM, RM, I8, XX, NO, NO, RM, RM, RM, RM, RM, RM, RM, RM,
	XX, XX, XX, XX, I8, I8, I8, I8, XX, XX, XX, XX, NO, NO, NO, NO,
	NO, NO, NO, NO, XX, NO, XM, XM, NO, NO, NO, NO, NO, NO, RM, XM,
};

/* After 0x0f. The rows from 0x80 are conditional jumps. */
static const uint8_t two_byte_map[256] = {
	RM, RM, RM, RM, NO, NO, NO, NO, NO, NO, NO, NO, NO, RM, NO, R8,
	RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM,
	I8, I8, I8, I8, NO, NO, NO, NO, RM, RM, RM, RM, RM, RM, RM, RM,
	NO, NO, NO, NO, NO, NO, NO, NO, RM, NO, R8, NO, NO, NO, NO, NO,
	RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM,
	RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM,
	RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM,
	R8, R8, R8, R8, RM, RM, RM, NO, RM, RM, RM, RM, RM, RM, RM, RM,
	IZ, IZ, IZ, IZ, IZ, IZ, IZ, IZ, IZ, IZ, IZ, IZ, IZ, IZ, IZ, IZ,
	RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM,
	NO, NO, NO, RM, R8, RM, RM, RM, NO, NO, NO, RM, R8, RM, RM, RM,
	RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, R8, RM, RM, RM, RM, RM,
	RM, RM, R8, RM, R8, R8, R8, RM, NO, NO, NO, NO, NO, NO, NO, NO,
	RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM,
	RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM,
	RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM, RM,
};
/* clang-format on */

/* One instruction, as it is read. A prefix that changes no length passes for one of its own. */
struct reader {
	struct code *code;
	size_t at;
	const uint8_t *start;
	const uint8_t *next;
	bool is_long_mode;
	bool has_operand_size;
	bool has_address_size;
	bool is_wide;
};

/* x32 has 32-bit files, and runs in long mode. */
static inline bool is_long_mode(const struct code *code)
{
	return code->machine.arch->references == &x86_64_references;
}

static inline size_t modrm_size(const uint8_t *modrm)
{
	const unsigned int mode = *modrm >> 6, has_sib = (*modrm & 7) == 4;

	if (mode == 3)
		return 1;
	return 1 + has_sib + (mode == 1 ? 1 : mode == 2 || (modrm[has_sib] & 7) == 5 ? 4 : 0);
}

static size_t modrm_size_16(uint8_t modrm)
{
	return modrm >> 6 == 3 ? 1 : 1U + (modrm >> 6 ? modrm >> 6 : (modrm & 7) == 6 ? 2 : 0);
}

static void skip_operands(struct reader *reader, unsigned int operands)
{
	const bool is_short = reader->has_operand_size && !reader->is_wide;

	if (operands & RM)
		reader->next += reader->has_address_size && !reader->is_long_mode ?
					modrm_size_16(*reader->next) :
					modrm_size(reader->next);
	reader->next += (operands & SIZE_BITS) == IZ && is_short ? 2 : operands & SIZE_BITS;
}

/* The instruction's last `size` bytes are the distance. */
static void add_branch(struct reader *reader, enum branch_kind kind, size_t size)
{
	const size_t length = (size_t)(reader->next - reader->start) + size;
	uint64_t distance = 0;

	for (size_t i = 0; i < size; i++)
		distance |= (uint64_t)*reader->next++ << 8 * i;
	code_add_branch(reader->code, reader->at, length, kind,
			size ? length + sign_extend(distance, 8 * (unsigned int)size) : 0);
}

static void read_two_byte(struct reader *reader)
{
	const uint8_t opcode = *reader->next++;

	reader->next += opcode == 0x38 || opcode == 0x3a;
	if (opcode >> 4 == 8)
		add_branch(reader, BRANCH_CONDITIONAL, 4);
	else if (opcode == 0x0b) /* ud2 */
		add_branch(reader, BRANCH_TRAP, 0);
	else
		skip_operands(reader, two_byte_map[opcode]);
}

/* VEX and EVEX name an opcode map. In 32-bit code they reuse opcodes that need memory. */
static void read_vector(struct reader *reader, uint8_t first)
{
	const unsigned int map = first == 0xc5 ? 1 : *reader->next & 7;

	if (!reader->is_long_mode && *reader->next < 0xc0) {
		skip_operands(reader, RM);
		return;
	}
	reader->has_operand_size = map == 4 && (reader->next[1] & 0x83) == 1;
	reader->next += first == 0xc5 ? 1 : first == 0xc4 ? 2 : 3;

	const uint8_t opcode = *reader->next++;

	skip_operands(reader, map == 1 ? two_byte_map[opcode] :
			      map == 3 ? R8 :
			      map == 4 ? RM | (one_byte_map[opcode] & SIZE_BITS) :
					 RM);
}

static void read_group(struct reader *reader, uint8_t opcode)
{
	const uint8_t modrm = *reader->next, operation = modrm >> 3 & 7;

	skip_operands(reader, opcode == 0xff || operation > 1 ? RM : opcode == 0xf6 ? R8 : RZ);
	if (opcode == 0xff && (operation == 4 || operation == 5))
		add_branch(reader, modrm >> 6 == 3 ? BRANCH_COMPUTED : BRANCH_LEAVES, 0);
}

/* The opcodes that the map marks, other than prefixes. */
static void read_special(struct reader *reader, uint8_t opcode)
{
	if (opcode >> 4 == 7 || opcode >> 2 == 0xe0 >> 2) {
		add_branch(reader, BRANCH_CONDITIONAL, 1);
	} else if (opcode == 0xe8 || opcode == 0xe9 || opcode == 0xeb) {
		add_branch(reader, opcode == 0xe8 ? BRANCH_CALL : BRANCH_JUMP,
			   opcode == 0xeb ? 1 : 4);
	} else if (opcode == 0x0f) {
		read_two_byte(reader);
	} else if (opcode >> 3 == 0xb8 >> 3) {
		skip_operands(reader, IZ);
		reader->next += reader->is_wide ? 4 : 0;
	} else if (opcode >= 0xf6) {
		read_group(reader, opcode);
	} else if (opcode == 0x62 || opcode == 0xc4 || opcode == 0xc5) {
		read_vector(reader, opcode);
	} else if (opcode >> 2 == 0xa0 >> 2) {
		reader->next += (reader->is_long_mode ? 8 : 4) >> reader->has_address_size;
	} else if (opcode == 0x9a || opcode == 0xd5) { /* a far call, and aad */
		reader->next += opcode == 0x9a ? 6 : 1;
	} else { /* hlt, a far jump, or a return */
		reader->next += opcode == 0xea ? 6 : opcode == 0xc2 || opcode == 0xca ? 2 : 0;
		add_branch(reader, opcode == 0xf4 ? BRANCH_TRAP : BRANCH_LEAVES, 0);
	}
}

static size_t read_slowly(struct code *code, size_t at, const uint8_t *start)
{
	struct reader reader = { code, at, start, start, .is_long_mode = is_long_mode(code) };
	uint8_t opcode = *reader.next++;

	for (; reader.next - start < 15; opcode = *reader.next++) {
		if (reader.is_long_mode && opcode >> 4 == 4)
			reader.is_wide = opcode & 8;
		else if (opcode == 0x66 || opcode == 0x67)
			*(opcode == 0x66 ? &reader.has_operand_size : &reader.has_address_size) =
				true;
		else if (opcode != 0x2e && opcode != 0x3e && opcode >> 1 != 0x64 >> 1 &&
			 opcode != 0xf0 && opcode >> 1 != 0xf2 >> 1)
			break;
	}
	if (reader.is_long_mode && opcode == 0xd5) { /* REX2 */
		reader.is_wide = *reader.next & 8;
		opcode = *reader.next++ & 0x80 ? 0x0f : *reader.next++;
	}
	if (one_byte_map[opcode] & XX)
		read_special(&reader, opcode);
	else
		skip_operands(&reader, one_byte_map[opcode]);
	return (size_t)(reader.next - start);
}

static inline size_t read_row(struct code *code, size_t at, const uint8_t *start)
{
	const size_t rex = is_long_mode(code) && *start >> 4 == 4;
	const unsigned int operands = one_byte_map[start[rex]];

	/* Most of what the map marks is a short conditional jump. */
	if (*start >> 4 == 7) {
		code_add_branch(code, at, 2, BRANCH_CONDITIONAL, 2 + sign_extend(start[1], 8));
		return 2;
	}
	if (operands & XX)
		return read_slowly(code, at, start);
	return rex + 1 + (operands & RM ? modrm_size(start + rex + 1) : 0) + (operands & SIZE_BITS);
}

void x86_find_branches(struct code *code)
{
	uint8_t tail[2 * LONGEST_READ] = { 0 };
	size_t at = 0;

	/* A kernel has megabytes of padding, in which no byte is a branch. */
	if (code->size && (*code->bytes == 0xcc || *code->bytes == 0x90 || !*code->bytes) &&
	    !memcmp(code->bytes, code->bytes + 1, code->size - 1))
		return;
	while (at + LONGEST_READ <= code->size)
		at += read_row(code, at, code->bytes + at);
	if (at < code->size)
		memcpy(tail, code->bytes + at, code->size - at);
	for (const size_t first = at; at < code->size;)
		at += read_row(code, at, tail + (at - first));
}

/* Whether the bytes, wherever instructions may start, have this opcode with a target's distance. */
static bool has_far_branch(const struct code *code, struct targets targets, uint8_t opcode)
{
	const bool is_conditional = opcode == 0x0f;
	const size_t length = is_conditional ? 6 : 5;
	const uint8_t *const end = code->bytes + code->size;

	for (const uint8_t *byte = code->bytes;
	     (byte = memchr(byte, opcode, (size_t)(end - byte))) && (size_t)(end - byte) >= length;
	     byte++) {
		if (is_conditional && (byte[1] & 0xf0) != 0x80)
			continue;

		const size_t next = (size_t)(byte - code->bytes) + length;
		const uint64_t target = code->address + next +
					sign_extend(code_word(code, next - 4, ORDER_LITTLE), 32);

		if (target - code->address >= code->size &&
		    targets_overlap(targets, target, target))
			return true;
	}
	return false;
}

/* A prefix can cut a distance to 16 bits, so all code that is so near a target is searched. */
bool x86_64_may_branch_to(const struct code *code, struct targets targets)
{
	const uint64_t reach = INT16_MAX + 1;

	return code->address < reach ||
	       targets_overlap(targets, code->address - reach,
			       code->address + code->size + reach) ||
	       has_far_branch(code, targets, 0xe8) || has_far_branch(code, targets, 0xe9) ||
	       has_far_branch(code, targets, 0x0f);
}
