/* What x86's rows do to its registers, in AT&T's syntax, which is how an ELF file is listed. */
#include "core/model/references.h"
#include "arch/x86/x86.h"
#include "core/model/distance.h"
#include "core/model/effect_form.h"
#include "core/model/operands.h"

enum {
	AX = REGISTER(0),
	CX,
	DX,
	BX,
	SP,
	BP,
	SI,
	DI,
};

#define AX_BIT REGISTER_BIT(AX)
#define CX_BIT REGISTER_BIT(CX)
#define DX_BIT REGISTER_BIT(DX)

/* "ax" to "di", in the order of their numbers. */
static int read_old_name(char first, char second)
{
	if (second == 'x' && first >= 'a' && first <= 'd')
		return first == 'a' ? AX : first == 'b' ? BX : first == 'c' ? CX : DX;
	if (second == 'p' && (first == 's' || first == 'b'))
		return first == 's' ? SP : BP;
	if (second == 'i' && (first == 's' || first == 'd'))
		return first == 's' ? SI : DI;
	return NOT_A_REGISTER;
}

/* Sets `*size` to the width of the part that the name stands for, in bytes; or to 0 for %ah. */
static int read_sized_register(struct slice word, unsigned int *size)
{
	if (!slice_take(&word, "%") || word.length < 2 || word.length > 4)
		return NOT_A_REGISTER;

	const char first = word.text[0], second = word.text[1], last = word.text[word.length - 1];

	if (first == 'r' && is_digit(second)) {
		*size = last == 'b' ? 1 : last == 'w' ? 2 : last == 'd' ? 4 : 8;
		return register_numbered(slice_head(word, word.length - (*size < 8)), "r", 16);
	}
	if (last == 'l' || last == 'h') {
		*size = last == 'l';
		return word.length == 2 ? read_old_name(first, 'x') : read_old_name(first, second);
	}
	*size = first == 'r' ? 8 : first == 'e' ? 4 : 2;
	return word.length == (*size == 2 ? 2 : 3) ?
		       read_old_name(word.text[word.length - 2], last) :
		       NOT_A_REGISTER;
}

static int read_part(struct slice word)
{
	return read_sized_register(word, &(unsigned int){ 0 });
}

/* A write to a smaller part leaves the rest of the register as it was. */
static int read_register(struct slice word)
{
	unsigned int size = 0;
	const int reg = read_sized_register(word, &size);

	return size < 4 ? NOT_A_REGISTER : reg;
}

static bool take_register(struct slice word, uint8_t *reg)
{
	const int found = word.length ? read_register(word) : 0;

	*reg = found > 0 ? (uint8_t)found : 0;
	return found != NOT_A_REGISTER;
}

/* "8(%rdi,%rax,4)", "0x402000", "%gs:0x35040" */
static bool read_memory(const struct insn *insn, struct slice text, struct effect *effect)
{
	const bool is_per_cpu = slice_take(&text, "%gs:") && insn->function->machine.bits == 64;
	const bool has_number = slice_take_distance(&text, &effect->displacement);
	uint64_t scale = 1;

	if (slice_is(text, "(%rip)")) {
		effect->displacement = insn->place.address;
		return effect->is_pc_relative = place_is_known(&insn->place);
	}
	effect->displacement = insn_wrap(insn, effect->displacement);
	effect->is_absolute = has_number && (is_per_cpu || effect->displacement >> 16);
	effect->has_displacement = true;
	if (!text.length)
		return has_number;
	if (!slice_drop(&text, ")") || !slice_take(&text, "("))
		return false;
	slice_is_distance(operand_at(text, 2), &scale);
	effect->shift = scale == 8 ? 3 : (uint8_t)(scale / 2 % 4);
	return take_register(operand_at(text, 0), &effect->base) &&
	       take_register(operand_at(text, 1), &effect->index);
}

/* An immediate, a register or memory. */
static bool read_source(const struct insn *insn, struct slice text, struct effect *effect)
{
	unsigned int size = 0;

	slice_take(&text, "*");
	if (slice_take(&text, "$"))
		return slice_is_distance(text, &effect->displacement);

	const int reg = read_sized_register(text, &size);

	if (reg <= 0)
		return effect->is_memory = read_memory(insn, text, effect);
	effect->index = (uint8_t)reg;
	effect->index_size = size * 8 < insn->function->machine.bits ? (uint8_t)size : 0;
	return size != 0;
}

#define SIZE "[|b|w|l|q]"
#define CONDITION "[o|no|b|ae|e|ne|be|a|s|ns|p|np|l|ge|le|g]"

static const struct effect_form forms[] = {
	/* Addresses, and the index of a table. */
	{ "mov[|abs][|l|q] lea[|l|q]", { SOURCE, RESULT }, { MOVES } },
	{ "movzb[l|q]", { SOURCE, RESULT }, { MOVES, .size = 1 } },
	{ "movzw[l|q]", { SOURCE, RESULT }, { MOVES, .size = 2 } },
	{ "movslq", { SOURCE, RESULT }, { MOVES, .size = 4, .is_signed = true } },
	{ "cltq", { NO_OPERAND }, { SIGN_EXTENDS(4), .result = AX, .index = AX } },
	{ "add[|l|q]", { DISPLACEMENT, RESULT_AND_BASE }, { MOVES, SETS_FLAGS } },
	{ "add[|l|q]", { SOURCE, RESULT_AND_ADDEND }, { MOVES, SETS_FLAGS } },
	{ "sub[|l|q]", { NEGATED_DISPLACEMENT, RESULT_AND_BASE }, { MOVES, SETS_FLAGS } },
	{ "and[|l|q]", { LIMIT, RESULT_AND_BASE }, { MASKS, SETS_FLAGS } },
	{ "shl[|l|q]", { SHIFT, RESULT_AND_INDEX }, { MOVES, SETS_FLAGS } },

	/* The check of that index, and other branches. */
	{ "cmp" SIZE, { LIMIT, SOURCE }, { COMPARES_TO_FLAGS } },
	{ "ja", { IGNORED }, { TAKEN_IF(ABOVE) } },
	{ "jbe", { IGNORED }, { TAKEN_IF(NOT_ABOVE) } },
	{ "jb", { IGNORED }, { TAKEN_IF(BELOW) } },
	{ "jae", { IGNORED }, { TAKEN_IF(NOT_BELOW) } },
	{ "[call|jmp|ret]" SIZE " j" CONDITION "[|,pt|,pn] j[|e|r]cxz",
	  { REST_IGNORED },
	  { NOTHING_ELSE } },

	/* Of the rest, only what they write matters. amend() finds the memory that they use. */
	{ "mov[|abs|be|nti]" SIZE " mov[s|z][b|w][w|l|q] movslq [lea|not|bswap]" SIZE
	  " [set|cmov]" CONDITION SIZE " [shlx|shrx|sarx|rorx|pdep|pext]" SIZE,
	  { LAST_WRITTEN },
	  { NOTHING_ELSE } },
	{ "pop" SIZE, { WRITTEN }, { .loads_words = true } },
	{ "[mul|div|idiv|imul]" SIZE, { IGNORED }, { WRITES(AX_BIT | DX_BIT | FLAGS_BIT) } },
	{ "[add|adc|sub|sbb|and|andn|or|xor|inc|dec|neg|imul|shl|shr|sal|sar|rol|ror|rcl|rcr]" SIZE
	  " [shld|shrd|bts|btr|btc|bsf|bsr|lzcnt|tzcnt|popcnt|bzhi|bextr|blsr|blsi|blsmsk]" SIZE
	  " [crc32|adcx|adox]" SIZE,
	  { LAST_WRITTEN },
	  { SETS_FLAGS } },
	{ "[cmp|test|bt|popf]" SIZE " f[|u]comi[|p] [cl|st]c cmc xtest pause",
	  { REST_IGNORED },
	  { SETS_FLAGS } },
	{ "[xchg|xadd]" SIZE, { WRITTEN, WRITTEN }, { SETS_FLAGS } },
	{ "mulx" SIZE, { IGNORED, WRITTEN, WRITTEN }, { NOTHING_ELSE } },
	{ "cmpxchg" SIZE, { IGNORED, WRITTEN }, { WRITES(AX_BIT | FLAGS_BIT) } },
	{ "cmpxchg[8|16]b cbtw cwt[l|d] cltd cqto rdtsc xabort rdmsr xgetbv f[|n]stsw xbegin" SIZE,
	  { REST_IGNORED },
	  { WRITES(AX_BIT | DX_BIT | FLAGS_BIT) } },
	{ "[|v]pcmp[e|i]stri", { REST_IGNORED }, { WRITES(CX_BIT | FLAGS_BIT) } },
	{ "int3", { NO_OPERAND }, { WRITES(ALL_REGISTERS), .is_padding = true } },
	{ "leave" SIZE, { NO_OPERAND }, { WRITES(REGISTER_BIT(BP)) } },
	{ "syscall",
	  { NO_OPERAND },
	  { WRITES(AX_BIT | CX_BIT | REGISTER_NUMBERED(11) | FLAGS_BIT) } },
	{ "mov* vmov* [|v]pxor [|v]xorp[s|d]", { ON_VECTORS, LAST_WRITTEN }, { NOTHING_ELSE } },
	{ "*", { ON_VECTORS, LAST_WRITTEN }, { SETS_FLAGS } },
	{ "[movs|stos|lods|scas|cmps]" SIZE,
	  { REST_IGNORED },
	  { WRITES(AX_BIT | CX_BIT | REGISTER_BIT(SI) | REGISTER_BIT(DI) | FLAGS_BIT) } },
	{ "[push|pushf|out]" SIZE " endbr[32|64] [l|m|s]fence prefetch* [ld|st]mxcsr "
	  "vzero[upper|all] [cl|st][d|i|ac] wrmsr xend ud2 lock rep[|ne] wait f*",
	  { REST_IGNORED },
	  { NOTHING_ELSE } },
};

/* "call thunk; add $GOT-.,%ebx", or with a "pop %ebx" between, which is one byte long. */
static void find_pic_base(const struct insn *insn, struct effect *effect)
{
	const uint64_t sum = insn_wrap(insn, insn->address + effect->displacement);

	effect->depends_on_address = insn->function->machine.bits == 32 && effect->global_pointer;
	if (effect->depends_on_address && sum - effect->global_pointer < 2)
		*effect = (struct effect){ MOVES_HIGH, .result = effect->result,
					   .is_pc_relative = true,
					   .displacement = effect->global_pointer };
}

/* The last operand tells the result's size, which is also that of the source unless a form has. */
static void amend_result(const struct insn *insn, struct effect *effect)
{
	unsigned int size = 8;

	read_sized_register(insn_last_operand(insn), &size);
	effect->size = effect->size ? effect->size : (uint8_t)size;
	effect->is_narrow = size * 8 < insn->function->machine.bits;
	effect->is_memory &= insn->name.text[0] != 'l';
	if (effect->operation != OPERATION_MOVE || !effect->has_displacement ||
	    insn->operands.text[0] != '$')
		return;
	if (size == 4)
		effect->displacement = sign_extend(effect->displacement, 32);
	find_pic_base(insn, effect);
}

/* Makes the first operand that is memory the effect's, or that which a branch takes. */
static void find_operand(const struct insn *insn, struct effect *effect)
{
	struct operand_list operands;

	operands_split(insn->operands, &operands);
	for (size_t i = 0; i < operands.count; i++) {
		struct effect found = *effect;

		if (read_source(insn, operands.items[i], &found) &&
		    (found.is_memory || insn->indirect)) {
			*effect = found;
			effect->operation = OPERATION_MOVE;
			return;
		}
	}
}

static void amend(const struct insn *insn, struct effect *effect)
{
	struct slice first = insn->operands;
	uint64_t immediate = 0;

	/* Too many rows move the stack pointer unseen, so it is never followed. */
	effect->clobbers |= REGISTER_BIT(SP);
	if (kind_is_branch(insn->kind)) {
		effect->tested = REGISTER_FLAGS;
		effect->size = insn->function->machine.bits / 8;
		if (insn->indirect && slice_starts_with(first, "*"))
			find_operand(insn, effect);
		return;
	}
	if (!effect->operation)
		find_operand(insn, effect);
	else if (effect->result != REGISTER_FLAGS && first.length)
		amend_result(insn, effect);
	if (effect->result == SP)
		effect->result = 0;
	if (slice_take(&first, "$") && insn_starts_with(insn, "mov|push|cmp|add") &&
	    slice_take_distance(&first, &immediate))
		effect->immediate = insn_wrap(insn, immediate);
}

static const struct effect_syntax syntax = {
	FORMS(forms),		.read_register = read_register,
	.read_part = read_part, .vector_prefixes = "%xmm|%ymm|%zmm|%mm|%k",
	.number_prefix = "$",	.read_source = read_source,
	.amend = amend,
};

/* "[endbr;] [bnd] jmp *SLOT", where i386's PIC form counts from %ebx. */
static bool stub_slot(const struct image *image, uint32_t section, uint64_t address, uint64_t *slot)
{
	uint64_t word = 0, field = 0;

	image_read(image, section, address, 4, &word);
	address += (word | 1 << 24) == 0xfb1e0ff3 ? 4 : 0;
	image_read(image, section, address, 1, &word);
	address += word == 0xf2;
	if (!image_read(image, section, address, 2, &word) ||
	    !image_read(image, section, address + 2, 4, &field))
		return false;
	if (image->machine.arch->references == &x86_64_references)
		*slot = address + 6 + sign_extend(field, 32);
	else
		*slot = (field + (word == 0xa3ff ? image->global_pointer : 0)) & UINT32_MAX;
	return word == 0x25ff || (word == 0xa3ff && image->machine.bits == 32);
}

/* A kernel's mitigations, and gcc's -mindirect-branch and -mfunction-return. */
static enum acts_as find_thunk(const struct insn *insn)
{
	const struct slice name = insn->place.symbol;

	if (insn->kind == KIND_JUMP && slice_ends_with(name, "_return_thunk"))
		return ACTS_AS_RET;
	if (!slice_starts_with(name, "__") ||
	    !choices_match(
		    "__x86_indirect_thunk|__x86_indirect_call_thunk|__x86_indirect_jump_thunk|"
		    "__x86_indirect_its_thunk|__x86_retpoline_|__llvm_retpoline_",
		    name, AT_START))
		return ACTS_AS_ITSELF;
	return insn->kind == KIND_CALL ? ACTS_AS_INDIRECT_CALL : ACTS_AS_INDIRECT_JUMP;
}

const struct reference_rules x86_64_references = {
	.effects = &syntax,
	.find_branches = x86_find_branches,
	.may_branch_to = x86_64_may_branch_to,
	.call_clobbers = ~(REGISTER_RANGE(3, 5) | REGISTER_RANGE(12, 15)),
	.has_few_constants = true,
	.shortest_absolute = 5,
	.relative_type = 8,
	.irelative_type = 37,
	.stub_slot = stub_slot,
	.idle_relocations = "_PC|PLT32|GOTPC|TLSDESC_CALL",
	.slot_relocations = "GOTPCREL",
	.thunk = find_thunk,
};

/* The field is the four bytes at the relocation's address, which the row prints as a number. */
static bool add_implicit_addend(const struct insn *insn, const struct relocation *relocation,
				int64_t *offset)
{
	const uint64_t at = relocation->address - insn->address;
	struct encoding row;

	if (!hex_column_read(insn->bytes, ORDER_LITTLE, &row) || at > row.length ||
	    row.length - at < 4)
		return false;
	*offset = (int64_t)sign_extend(encoding_number(&row, (size_t)at, 4, ORDER_LITTLE), 32);
	return true;
}

/* PIC code calls "mov (%esp),%ebx; ret", under any name, to find its own address. */
static uint64_t callee_clobbers(const struct image *image, uint64_t callee)
{
	uint64_t code = 0;

	if (!image_read(image, image_section_at(image, callee), callee, 3, &code))
		return 0;
	return (code & 0xffc7ff) == 0x24048b ? REGISTER_NUMBERED(bit_field(code, 13, 11)) : 0;
}

const struct reference_rules i386_references = {
	.callee_clobbers = callee_clobbers,
	.effects = &syntax,
	.find_branches = x86_find_branches,
	.call_clobbers = ~REGISTER_RANGE(3, 7),
	.has_few_constants = true,
	.shortest_absolute = 5,
	.relative_type = 8,
	.irelative_type = 42,
	.stub_slot = stub_slot,
	.idle_relocations = "_PC|PLT32|GOTPC|DESC_CALL",
	.slot_relocations = "GOT32",
	.add_implicit_addend = add_implicit_addend,
	.thunk = find_thunk,
};
