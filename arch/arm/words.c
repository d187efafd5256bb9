/*
 * A32 and Thumb as objdump words them. Nearly any instruction may carry a condition and write the
 * PC, so most entries come in pairs and test their operands.
 */
#include "arch/arm/arm.h"
#include "core/model/arch.h"
#include "core/model/distance.h"
#include "core/model/operands.h"

/* GNU says cs and cc where LLVM says hs and lo. al and <und> come from "it al". */
#define TESTS "eq|ne|cs|hs|cc|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le"
#define CONDITION "[" TESTS "]"
#define ALWAYS "[|al|<und>]"
#define ANY_CONDITION "[|al|<und>|" TESTS "]"
#define WIDE "[|.w]"
#define LOAD_MULTIPLE "ldm[|ia|ib|da|db|fd]"
/* Without the s that sets the flags: writing the PC, that returns from an exception. */
#define ARITHMETIC "[add|adc|adr|sub|sbc|rsb|rsc|and|bic|eor|orr|mov|mvn|lsl|lsr|asr|ror|rrx]"

/* A register's usual name, then those of -M reg-names-raw and -M reg-names-atpcs. */
typedef const char *const register_names[3];

static register_names fp = { "fp", "r11", "v8" };
static register_names sp = { "sp", "r13", "SP" };
static register_names lr = { "lr", "r14", "LR" };
static register_names pc = { "pc", "r15", "PC" };

static bool is_register(struct slice text, register_names names)
{
	return slice_is(text, names[0]) || slice_is(text, names[1]) || slice_is(text, names[2]);
}

static bool operand_is_register(const struct insn *insn, size_t index, register_names names)
{
	return is_register(operand_at(insn->operands, index), names);
}

/*
 *	ldmdb	fp, {r4, fp, sp, pc}
 *
 * A list that ends in ^ returns from an exception, and counts for nothing here.
 */
static bool lists_register(const struct insn *insn, register_names names)
{
	const char *open = slice_find_last(insn->operands, '{');

	if (!open || !slice_ends_with(insn->operands, "}"))
		return false;
	for (struct slice list = slice_between(open + 1, slice_end(insn->operands)); list.length;) {
		const struct slice word = slice_take_word(&list); /* with its comma or brace */

		if (word.length && is_register(slice_head(word, word.length - 1), names))
			return true;
	}
	return false;
}

static bool lists_pc(const struct insn *insn)
{
	return lists_register(insn, pc);
}

/* From the stack, or from a frame record of the old APCS, which restores sp as well. */
static bool restores_pc(const struct insn *insn)
{
	struct slice base = operand_at(insn->operands, 0);

	slice_drop(&base, "!");
	return lists_pc(insn) &&
	       (is_register(base, sp) || (is_register(base, fp) && lists_register(insn, sp)));
}

static bool writes_pc(const struct insn *insn)
{
	return operand_is_register(insn, 0, pc);
}

/* "ldr pc, [sp], #4" */
static bool pops_pc(const struct insn *insn)
{
	if (!writes_pc(insn))
		return false;

	struct slice base = operand_at(insn->operands, 1);
	struct slice step = operand_at(insn->operands, 2);

	return slice_take(&base, "[") && slice_drop(&base, "]") && is_register(base, sp) &&
	       slice_take(&step, "#") && !slice_starts_with(step, "-") && !slice_is(step, "0") &&
	       !slice_is(step, "0x0");
}

static bool goes_to_lr(const struct insn *insn)
{
	return is_register(insn->operands, lr);
}

/* "bxaut ip, lr, sp": the authentication code, the target and the modifier. */
static bool authenticates_lr(const struct insn *insn)
{
	return operand_is_register(insn, 1, lr);
}

static bool moves_lr_to_pc(const struct insn *insn)
{
	return writes_pc(insn) && operand_is_register(insn, 1, lr);
}

/* GNU calls "mov r0, r0" and Thumb's "mov r8, r8" nop, and LLVM does not. */
static bool moves_to_itself(const struct insn *insn)
{
	return slice_equal(operand_at(insn->operands, 0), operand_at(insn->operands, 1)) &&
	       !writes_pc(insn);
}

/* Under -M reg-names-apcs, "blx a1" names a register. */
static bool has_target(const struct insn *insn)
{
	return insn->operands.length != strlen("a1") && insn_ends_in_address(insn);
}

static bool counts_in_lr(const struct insn *insn)
{
	return operand_is_register(insn, 0, lr);
}

/* clang-format off */
#define EITHER(stem, width, kind, flags, when) \
	{ stem ALWAYS width, kind, flags, when }, \
	{ stem CONDITION width, kind, (flags) | CONDITIONAL, when }
/* clang-format on */

static const struct mnemonic mnemonics[] = {
	EITHER("[bl|blx]", "", KIND_CALL, 0, has_target),
	EITHER("[blx|blxns]", "", KIND_CALL, INDIRECT, NULL),

	EITHER("[bx|bxns]", "", KIND_RET, 0, goes_to_lr),
	EITHER("bxaut", "", KIND_RET, 0, authenticates_lr),
	EITHER("mov", "", KIND_RET, 0, moves_lr_to_pc),
	EITHER("pop", WIDE, KIND_RET, 0, lists_pc),
	EITHER(LOAD_MULTIPLE, WIDE, KIND_RET, 0, restores_pc),
	EITHER("ldr", WIDE, KIND_RET, 0, pops_pc),

	EITHER("b", "[|.n|.w]", KIND_JUMP, 0, NULL),
	{ "cb[z|nz]", KIND_JUMP, CONDITIONAL, NULL },
	EITHER("[bx|bxj|bxns|bxaut|tbb|tbh]", "", KIND_JUMP, INDIRECT, NULL),
	EITHER(LOAD_MULTIPLE, WIDE, KIND_JUMP, INDIRECT, lists_pc),
	EITHER("ldr[|t]", WIDE, KIND_JUMP, INDIRECT, writes_pc),
	EITHER(ARITHMETIC, "", KIND_JUMP, INDIRECT, writes_pc),

	/* The loops of Armv8.1-M. Its "branch future" hints only announce a branch. */
	{ "[le|letp|wls|wlstp.8|wlstp.16|wlstp.32|wlstp.64]", KIND_JUMP, CONDITIONAL,
	  counts_in_lr },
	{ "le", KIND_JUMP, 0, NULL },

	{ "nop" ANY_CONDITION WIDE, KIND_NOP, 0, NULL },
	{ "mov" ANY_CONDITION, KIND_NOP, 0, moves_to_itself },

	{ "undefined", KIND_INVALID, 0, NULL },
};

/*
 *	ldr	r0, [pc, #8]	@ 11010 <pump+0x10>
 *
 * Other comments give an immediate in hex, as in "ldrex r0, [pc, #1020] @ 0x3fc", so the
 * address must lie where the operand says.
 */
static struct slice literal_operand(const struct insn *insn, uint64_t address)
{
	const char *open = slice_find_last(insn->operands, '[');

	if (!open || !slice_ends_with(insn->operands, "]"))
		return (struct slice){ 0 };

	const struct slice inside = slice_between(open + 1, slice_end(insn->operands) - 1);
	struct slice digits = operand_at(inside, 1);
	const bool backward = slice_take(&digits, "#-");
	uint64_t distance = 0;

	slice_take(&digits, "#");
	slice_take_number(&digits, &distance);

	const uint32_t base = (uint32_t)(backward ? address + distance : address - distance);

	if (!is_register(operand_at(inside, 0), pc) || digits.length ||
	    (base != (uint32_t)(insn->address + 8) &&
	     base != (uint32_t)(insn->address / 4 * 4 + 4)))
		return (struct slice){ 0 };
	return slice_between(open, slice_end(insn->operands));
}

static struct slice pc_relative_operand(const struct insn *insn)
{
	struct place place = { 0 };

	/* "<UNPREDICTABLE>" is a second comment, and no name. */
	if (slice_ends_with(insn->comment, "<UNPREDICTABLE>") ||
	    slice_starts_with(insn->operands, "<invalid reg"))
		return (struct slice){ 0 };
	insn_comment_address(insn, &place);
	return literal_operand(insn, place.address);
}

/*
 *	ldr	r0, [pc, #28]	@ (124 <limit>)
 *	add	r0, pc, #40	@ (adr r0, 124 <limit>)
 *
 * GNU brackets the address of a 16-bit Thumb instruction.
 */
static void find_bracketed_place(struct insn *insn)
{
	struct slice note = slice_trim_start(slice_skip(insn->comment, 1));
	struct place place;
	struct slice span;

	if (!slice_take(&note, "(") || !slice_ends_with(note, ")"))
		return;
	note = without_file_offset(slice_head(note, note.length - 1));
	if (!operands_end_in_address(note, &place, &span))
		return;
	insn->replaced = slice_starts_with(note, "adr ") ? operand_at(insn->operands, 2) :
							   literal_operand(insn, place.address);
	if (insn->replaced.length)
		insn->place = place;
}

/*
 *	lsl	pc, lr	@ <illegal shifter operand>
 *	vldr	<invalid reg 3>, [r0]
 *	vhadd.u<illegal width 64>	d0, d1, d2
 *	ldr??.w	r0, [lr, #1]
 *
 * GNU gave up midway.
 */
static bool is_half_decoded(const struct insn *insn)
{
	return slice_find(insn->comment, "<illegal shifter operand>") ||
	       slice_starts_with(insn->operands, "<invalid reg") ||
	       slice_ends_with(insn->name, "<illegal") || slice_find(insn->name, "??");
}

/* GNU prints bxns and blxns with no condition. A branch ends its block: "itte ne" has 3 rows. */
static bool ends_conditional_block(const struct insn *insn)
{
	for (size_t length = 1; length <= 4 && length <= insn->index; length++) {
		const struct insn opener = function_insn(insn->function, insn->index - length);

		if (slice_starts_with(opener.name, "it"))
			return opener.name.length == length + 1 && !slice_is(opener.operands, "al");
	}
	return false;
}

/* "adr r1, #12 <drain+0x9>": LLVM counts from the wrong place, so the name goes. */
static void drop_false_name(struct insn *insn)
{
	const char *name = slice_find(insn->operands, " <");

	if (name)
		insn->operands = slice_between(insn->operands.text, name);
}

static void make_invalid(struct insn *insn)
{
	/* "<invalid reg 3>" was taken for the start of a name, which hid the comment. */
	const char *marker = slice_find(insn->operands, "@");

	insn->kind = KIND_INVALID;
	insn->conditional = insn->indirect = false;
	if (!marker)
		return;
	insn->comment = slice_between(marker, slice_end(insn->text));
	insn->operands = slice_trim_end(slice_between(insn->operands.text, marker));
}

static void correct_kind(struct insn *insn)
{
	if (kind_is_branch(insn->kind) && slice_ends_with(insn->name, "xns"))
		insn->conditional = ends_conditional_block(insn);
	if (is_half_decoded(insn))
		make_invalid(insn);
}

static void find_place(struct insn *insn)
{
	if (slice_starts_with(insn->name, "adr"))
		drop_false_name(insn);
	if (insn->kind == KIND_OTHER && insn->comment.length && !insn->replaced.length)
		find_bracketed_place(insn);
}

/*
 *	ebfffffe 	bl	0 <drain>
 *	f7ff fffe 	bl	0 <drain>
 *
 * Reads how far from its row a branch leads, from the bytes as GNU objdump groups them. In an
 * object that is the addend, which the printed address hides. Any other column changes nothing.
 */
static void read_distance(const struct insn *insn, uint64_t *distance)
{
	struct slice bytes = insn->bytes;
	uint64_t first = 0, second = 0;

	if (insn->name.text[0] != 'b' ||
	    (bytes.length != strlen("ebfffffe") && bytes.length != strlen("f7ff fffe")))
		return;
	slice_take_hex(&bytes, &first);
	if (!bytes.length) {
		const uint64_t half = first >> 28 == 0xf ? first >> 23 & 2 : 0; /* of blx */

		*distance = 8 + sign_extend(first << 2, 26) + half;
		return;
	}
	if (!slice_take(&bytes, " ") || !slice_take_hex(&bytes, &second) || bytes.length)
		return;

	const uint64_t sign = first >> 10 & 1, j1 = second >> 13 & 1, j2 = second >> 11 & 1;
	const uint64_t low = (second & 0x7ff) << 1;
	const uint64_t far = sign << 24 | (j1 ^ sign ^ 1) << 23 | (j2 ^ sign ^ 1) << 22 |
			     (first & 0x3ff) << 12 | low;
	const uint64_t conditional = sign << 20 | j2 << 19 | j1 << 18 | (first & 0x3f) << 12 | low;

	*distance = 4 + (second & 0x5000 ? sign_extend(far, 25) : sign_extend(conditional, 21));
}

/* Thumb's blx leads to A32 code, and so counts from the row's 32-bit word. */
static uint64_t counted_from(const struct insn *insn)
{
	return slice_starts_with(insn->name, "blx") ? insn->address / 4 * 4 : insn->address;
}

/* Under a relocation GNU prints another address than the bytes lead to. */
static bool holds_placeholder(const struct insn *insn)
{
	uint64_t distance = insn->place.address - counted_from(insn);

	if (!insn_is_direct(insn))
		return false;
	if (!insn->bytes.length && insn_may_lead_to_other_section(insn))
		return true;
	read_distance(insn, &distance);
	return !distance || (uint32_t)(counted_from(insn) + distance) != insn->place.address;
}

/*
 *	b	8 <drain+0x8>			R_ARM_JUMP24 drain
 *	b	0xc <pump+0xc>  @ imm = #0x0	R_ARM_JUMP24 drain
 *
 * The addend is in the instruction. LLVM adds it to the row's address, and GNU to the symbol's
 * value, which is 0 for a section. GNU misnames a symbol of another section. Without the bytes,
 * "bl 18 <pump+0x18>" may then be g or g+8, and is unknown.
 */
static bool relocates(const struct insn *insn, const struct relocation *relocation,
		      struct place *place)
{
	const struct place *printed = &insn->place;
	const bool is_section = slice_starts_with(relocation->symbol, ".") &&
				!slice_starts_with(relocation->symbol, ".L");
	uint64_t addend = 0;

	if (!slice_starts_with(relocation->type, "R_") || slice_is(relocation->type, "R_ARM_NONE"))
		return false;
	if (!insn_is_direct(insn))
		return true;
	if (slice_find(insn->comment, "imm = #"))
		addend = printed->address - counted_from(insn);
	else if (is_section)
		addend = printed->address;
	else if (slice_equal(printed->symbol, relocation->symbol))
		addend = (uint64_t)printed->offset;
	else if (!insn->bytes.length && printed->address)
		*place = (struct place){ 0 };
	read_distance(insn, &addend);
	place->offset = (int64_t)sign_extend((uint64_t)place->offset + addend, 32);
	return true;
}

/* The bare name will do for big-endian code too: objdump prints each word as a number. */
static const struct arch_alias aliases[] = {
	{ "arm", 32, ORDER_LITTLE },
	{ "arm32", 32, ORDER_LITTLE },
	{ "armel", 32, ORDER_LITTLE },
	{ "armhf", 32, ORDER_LITTLE },
	{ "armv7l", 32, ORDER_LITTLE },
	{ "thumb", 32, ORDER_LITTLE },
	{ "armeb", 32, ORDER_BIG },
	{ "elf32-littlearm", 32, ORDER_LITTLE },
	{ "elf32-littlearm-fdpic", 32, ORDER_LITTLE },
	{ "elf32-bigarm", 32, ORDER_BIG },
	{ "elf32-bigarm-fdpic", 32, ORDER_BIG },
	{ NULL, 0, ORDER_UNKNOWN },
};

const struct arch arm_arch = {
	.name = "arm",
	.aliases = aliases,
	.elf_machines = { 40 },
	.tools = { .uname = "armv7l",
		   .objdump_names_placeholders = true,
		   .llvm_printed_distances = true },
	.shortest_insn = 2,
	.longest_insn = 4,
	.byte_groups = 1 | 2 | 4,
	.comment_markers = { "@", ";" }, /* older binutils use the second */
	.mnemonics = mnemonics,
	.mnemonic_count = ARRAY_SIZE(mnemonics),
	.hooks_need_all_rows = true,
	.correct_kind = correct_kind,
	.pc_relative_operand = pc_relative_operand,
	.find_place = find_place,
	.relocates = relocates,
	.holds_placeholder = holds_placeholder,
	.log = &arm_log,
	.bytes = &arm_bytes,
	.references = &arm_references,
};
