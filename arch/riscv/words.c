/* RISC-V as objdump words it. */
#include "arch/riscv/riscv.h"
#include "core/base/bits.h"
#include "core/model/arch.h"
#include "core/model/distance.h"
#include "core/model/operands.h"
#include "core/model/references.h"
#include "core/model/symbols.h"

static bool is_zero(struct slice name)
{
	return slice_is(name, "zero") || slice_is(name, "x0");
}

/* Splits "20(ra)", "-0x8(t1)" or a bare "a5", and returns the register. */
static struct slice split_offset(struct slice operand, uint64_t *offset)
{
	*offset = 0;
	if (slice_take_distance(&operand, offset) && slice_ends_with(operand, ")") &&
	    slice_take(&operand, "("))
		operand.length--;
	return operand;
}

static bool goes_to_ra(const struct insn *insn)
{
	uint64_t offset = 0;
	const struct slice base = split_offset(insn_last_operand(insn), &offset);

	return !offset && (slice_is(base, "ra") || slice_is(base, "x1"));
}

/* "jalr zero,0(a5)". A lone operand is the base, and the link is then ra. */
static bool drops_link(const struct insn *insn)
{
	return is_zero(insn_bare_operand(insn, 0)) && insn_bare_operand(insn, 1).length;
}

static bool returns(const struct insn *insn)
{
	return drops_link(insn) && goes_to_ra(insn);
}

/* "addi zero,zero,0", "c.addi zero,0" and "c.nop". With another number they are hints. */
static bool changes_nothing(const struct insn *insn)
{
	uint64_t number = 0;

	return !insn->operands.length ||
	       (is_zero(operand_at(insn->operands, 0)) &&
		slice_is_distance(insn_last_operand(insn), &number) && !number &&
		(!operand_at(insn->operands, 2).length || is_zero(operand_at(insn->operands, 1))));
}

static const struct mnemonic mnemonics[] = {
	{ "[ret|cm.popret|cm.popretz]", KIND_RET, 0, NULL },
	{ "c.jr", KIND_RET, 0, goes_to_ra },
	{ "jalr", KIND_RET, 0, returns },

	{ "[j|c.j]", KIND_JUMP, 0, NULL },
	{ "jal", KIND_JUMP, 0, drops_link },
	{ "b[eq|ne|lt|ge|gt|le|ltu|geu|gtu|leu|eqz|nez|ltz|gez|gtz|lez]", KIND_JUMP, CONDITIONAL,
	  NULL },
	{ "c.b[eqz|nez]", KIND_JUMP, CONDITIONAL, NULL },
	{ "[jr|c.jr|cm.jt]", KIND_JUMP, INDIRECT, NULL },
	{ "jalr", KIND_JUMP, INDIRECT, drops_link },

	{ "[jal|c.jal]", KIND_CALL, LINK_FIRST, NULL },
	{ "[jalr|c.jalr]", KIND_CALL, INDIRECT | LINK_FIRST, NULL },
	{ "cm.jalt", KIND_CALL, INDIRECT, NULL }, /* the operand is an index, as cm.jt's is */

	{ "[nop|c.nop|addi|c.addi]", KIND_NOP, 0, changes_nothing },
};

/*
 *	4:	beqz	a0,8 <.L2>
 *			4: R_RISCV_RVC_BRANCH	.L2
 *
 * The linker may shorten code, so even a jump within a function has a relocation. LLVM's assembler
 * leaves it pointing at itself, and GNU's fills it in. GNU's jal can also reach a label in another
 * section; the printed address is then in the wrong one, where hardly ever a label stands.
 */
static bool is_filled_in(const struct insn *insn, const struct relocation *relocation)
{
	const struct arch *arch = insn->function->machine.arch;
	const struct place *printed = &insn->place;

	if (!symbol_is_label(arch, relocation->symbol) || printed->address == insn->address)
		return false;
	return !slice_is(relocation->type, "R_RISCV_JAL") ||
	       (symbol_is_label(arch, printed->symbol) && !printed->offset);
}

static bool relocates(const struct insn *insn, const struct relocation *relocation,
		      struct place *place)
{
	const struct slice type = relocation->type;

	(void)place;
	return (slice_ends_with(type, "_JAL") || slice_ends_with(type, "_JUMP") ||
		slice_ends_with(type, "_BRANCH")) &&
	       !is_filled_in(insn, relocation);
}

/* The register that "jalr 20(ra)", "ld a0,16(a0)", "addi a0,a0,16" or "mv a0,a0" adds to. */
static struct slice base_register(const struct insn *insn, uint64_t *offset)
{
	const struct slice last = insn_last_operand(insn);

	if (insn->indirect || slice_is(insn->name, "mv") || slice_ends_with(last, ")"))
		return split_offset(last, offset);
	if ((slice_is(insn->name, "addi") || slice_is(insn->name, "add")) &&
	    slice_is_distance(last, offset))
		return operand_at(insn->operands, 1);
	return (struct slice){ 0 };
}

/* A pair's relocation stands under its auipc. */
static void relocate_pair(const struct insn *auipc, struct insn *second)
{
	struct relocation relocation;

	for (size_t i = 0; second->place.has_address &&
			   function_relocation(auipc->function, auipc->index, i, &relocation);
	     i++) {
		const struct slice type = relocation.type;

		if (slice_starts_with(type, "R_RISCV_CALL") ||
		    slice_is(type, "R_RISCV_PCREL_HI20")) {
			second->place = (struct place){ .symbol = relocation.symbol,
							.offset = relocation.addend };
			second->relocated = true;
		} else if (slice_ends_with(type, "_HI20")) { /* a GOT slot, with no address yet */
			second->place = (struct place){ 0 };
			second->replaced.length = 0;
		}
	}
}

/*
 *	auipc	ra,0x0
 *	jalr	20(ra) # 11014 <drain>
 *
 * The sum is worked out here because LLVM does not print it, and GNU's comment may rest on an
 * auipc or lui long overwritten. The comment supplies the name alone.
 */
static void join_pair(const struct insn *auipc, struct insn *insn)
{
	const struct slice set = operand_at(auipc->operands, 0);
	struct place commented;
	uint64_t upper = 0;
	uint64_t offset = 0;

	if (!set.length || is_zero(set) || !slice_equal(set, base_register(insn, &offset)) ||
	    !operand_number(auipc, 1, &upper) || insn->address != auipc->address + 4)
		return;

	const uint64_t sum = auipc->address + (sign_extend(upper, 20) << 12) + offset;

	insn_set_place(insn, insn_wrap(insn, insn->indirect ? sum & ~UINT64_C(1) : sum));
	insn->indirect = false;
	if (insn_comment_address(insn, &commented) && commented.address == insn->place.address)
		insn->place = commented;
	relocate_pair(auipc, insn);
}

static bool follows_auipc(const struct insn *insn)
{
	const struct function *function = insn->function;

	return insn->index &&
	       slice_is(function_text(function, function->rows[insn->index - 1].name), "auipc");
}

static void find_place(struct insn *insn)
{
	const struct function *function = insn->function;

	/* "jalr 0x10(a3) <pump+0x38>": LLVM guesses what the register holds. */
	if (insn->indirect || insn->kind == KIND_RET)
		insn->replaced = insn_trailing_name(insn);
	if (follows_auipc(insn)) {
		const struct insn auipc = function_insn(function, insn->index - 1);

		join_pair(&auipc, insn);
	}
}

/* The second row of a pair counts from the first. */
static bool holds_placeholder(const struct insn *insn)
{
	return insn->place.address == insn->address - (follows_auipc(insn) ? 4 : 0);
}

/* LLVM has a blank after a comma, and up to version 17 between bytes. */
static enum tool tool_of(const struct insn *insn)
{
	const struct slice before_name = slice_before(insn->operands, "<");

	if ((insn->bytes.length > 2 && insn->bytes.text[2] == ' ') || slice_find(before_name, ", "))
		return TOOL_LLVM;
	return slice_find(before_name, ",") ? TOOL_GNU : TOOL_UNKNOWN;
}

/* "beqz a5, 16 <pump+0x20>": up to version 11 it prints a distance, in decimal. */
static void find_llvm_place(struct insn *insn)
{
	const struct slice last = insn_last_operand(insn);
	uint64_t distance = 0;

	if (insn_is_direct(insn) && !(insn->flags & INDIRECT) && !slice_find(last, "0x") &&
	    slice_is_distance(last, &distance))
		insn_set_place(insn, insn_wrap(insn, insn->address + distance));
}

/* Instructions are little-endian even where data is not. */
static const struct arch_alias aliases[] = {
	{ "riscv", 0, ORDER_LITTLE },
	{ "riscv32", 32, ORDER_LITTLE },
	{ "riscv64", 64, ORDER_LITTLE },
	{ "elf32-littleriscv", 32, ORDER_LITTLE },
	{ "elf64-littleriscv", 64, ORDER_LITTLE },
	{ "elf32-bigriscv", 32, ORDER_LITTLE },
	{ "elf64-bigriscv", 64, ORDER_LITTLE },
	{ NULL, 0, ORDER_UNKNOWN },
};

/* Whether the row gives its first operand a value, other than on the way out of the function. */
static bool sets_register(const struct insn *insn, struct slice name)
{
	return slice_equal(operand_at(insn->operands, 0), name) && !kind_is_branch(insn->kind) &&
	       !insn_is(insn, "sb|sh|sw|sd") &&
	       !(name.text[0] == 's' && slice_ends_with(insn->operands, "(sp)"));
}

/* "lui a5,0x12; lw a0,64(a5)", or what the linker makes of that: "lw a0,-1984(gp) # 12040". */
static bool guess_address(const struct insn *insn, struct guess *guess)
{
	const struct slice base = base_register(insn, &guess->number);
	const size_t window = 1024;
	struct place commented;

	guess->is_used = slice_ends_with(insn->operands, ")");
	if (slice_is(base, "gp") && insn_comment_address(insn, &commented)) {
		guess->address = commented.address;
		return guess->is_used = true;
	}
	while (base.length && guess->high_row-- && insn->index - guess->high_row < window) {
		const struct insn above = function_insn(insn->function, guess->high_row);
		uint64_t upper = 0;

		if (!sets_register(&above, base))
			continue;
		operand_number(&above, 1, &upper);
		guess->address = insn_wrap(insn, (sign_extend(upper, 20) << 12) + guess->number);
		return insn_is(&above, "lui");
	}
	return false;
}

static const struct reference_rules references = {
	.guess_address = guess_address,
	.relative_type = 3,
	.irelative_type = 58,
	.idle_relocations = "PCREL_LO12|CALL|_ADD|_SUB|_SET|_BRANCH|_JAL|_JUMP",
	.slot_relocations = "_GOT_HI20",
};

const struct arch riscv_arch = {
	.name = "riscv",
	.aliases = aliases,
	.elf_machines = { 243 },
	.mapping_prefix = "$xrv", /* "$xrv64i2p0" names the extensions too */
	/* objdump remembers the last lui or auipc of each register, for its comments. */
	.tools = { .uname = "riscv64", .objdump_remembers = true },
	.shortest_insn = 2,
	.longest_insn = 22,
	.byte_groups = 1 | 2 | 4 | 8,
	.comment_markers = { "#" },
	.mnemonics = mnemonics,
	.mnemonic_count = ARRAY_SIZE(mnemonics),
	.hooks_need_all_rows = true,
	.find_place = find_place,
	.tool_of = tool_of,
	.find_llvm_place = find_llvm_place,
	.relocates = relocates,
	.holds_placeholder = holds_placeholder,
	.log = &riscv_log,
	.bytes = &riscv_bytes,
	.references = &references,
};
