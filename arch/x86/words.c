/* x86 as objdump words it, in AT&T and Intel syntax. */
#include "arch/x86/x86.h"
#include "core/base/choices.h"
#include "core/model/distance.h"
#include "core/model/operands.h"
#include "core/model/symbols.h"

#define CONDITION "[o|no|b|ae|e|ne|be|a|s|ns|p|np|l|ge|le|g]"
#define HINT "[|,pt|,pn]"
#define SIZE "[|w|l|d|q]" /* older binutils, -M suffix and LLVM spell out the operand size */

/* "call 401000 <drain>", but not "call *0x402000" or "call rax". A bare "call" was cut short. */
static bool is_direct(const struct insn *insn)
{
	return !insn->operands.length ||
	       (hex_value(insn->operands.text[0]) >= 0 &&
		(slice_ends_with(insn->operands, ">") || insn_ends_in_address(insn)));
}

/* "xchg %ax,%ax" is the two-byte nop. With %eax it would clear the upper half. */
static bool exchanges_ax_with_itself(const struct insn *insn)
{
	struct slice first = operand_at(insn->operands, 0);

	if (!slice_equal(first, operand_at(insn->operands, 1)))
		return false;
	slice_take(&first, "%");
	return slice_is(first, "ax") || slice_is(first, "rax");
}

/* "lcall (bad)", "xbegin 401000,(bad)": a form of the opcode that no processor has. */
static bool has_bad_operand(const struct insn *insn)
{
	return slice_starts_with(insn->operands, "(bad)") ||
	       slice_ends_with(insn->operands, "(bad)");
}

#define LONG_MODE_ENTRIES 3

static const struct mnemonic mnemonics[] = {
	{ "[call|lcall|jmp|ljmp|xbegin]" SIZE, KIND_INVALID, 0, has_bad_operand },

	{ "call" SIZE, KIND_CALL, 0, is_direct },
	{ "[call|lcall]" SIZE, KIND_CALL, INDIRECT, NULL },
	{ "[ret|lret|retf]" SIZE, KIND_RET, 0, NULL },

	{ "jmp" SIZE, KIND_JUMP, 0, is_direct },
	{ "[jmp|ljmp]" SIZE, KIND_JUMP, INDIRECT, NULL },
	{ "j" CONDITION SIZE HINT, KIND_JUMP, CONDITIONAL, NULL },
	{ "j[|e|r]cxz" HINT, KIND_JUMP, CONDITIONAL, NULL },
	{ "loop[|e|ne]" SIZE HINT, KIND_JUMP, CONDITIONAL, NULL },
	{ "xbegin" SIZE, KIND_JUMP, CONDITIONAL, NULL },

	{ "nop[|w|l|d|q|/reserved]", KIND_NOP, 0, NULL },
	{ "xchg[|w|q]", KIND_NOP, 0, exchanges_ax_with_itself },

	{ "[lock|xacquire|xrelease]", KIND_OTHER, PREFIX, NULL },
	{ "rep[|z|nz|e|ne]", KIND_OTHER, PREFIX, NULL },
	{ "[bnd|notrack]", KIND_OTHER, PREFIX, NULL },
	{ "[cs|ds|es|fs|gs|ss]", KIND_OTHER, PREFIX, NULL },
	{ "[addr|data][16|32]", KIND_OTHER, PREFIX, NULL },

	/* The last LONG_MODE_ENTRIES are not in i386's table. */
	{ "jmpabs", KIND_JUMP, 0, NULL }, /* see read_absolute_target() */
	{ "rex[|64]", KIND_OTHER, PREFIX, NULL },
	{ "rex.[|W][|R][|X][|B]", KIND_OTHER, PREFIX, NULL },
};

/*
 *	orb    $0x2,0xff7(%rip)        # 402004 <tally+0x4>
 *	mov    eax,DWORD PTR [rip+0xff7]        # 402000 <tally>
 */
static struct slice pc_relative_operand(const struct insn *insn)
{
	const struct slice operands = insn->operands;
	const char *ip = slice_find(operands, "ip");

	if (!ip || ip - operands.text < 2)
		return (struct slice){ 0 };

	const struct slice rest = slice_between(ip, slice_end(operands));
	const char *close = slice_find(rest, "]");

	if (ip[-2] == '[' && close)
		return slice_between(ip - 1, close);
	if (ip - operands.text < 3 || ip[-3] != '(' || !slice_starts_with(rest, "ip)"))
		return (struct slice){ 0 };

	const char *start = ip - 3;

	while (start > operands.text && (hex_value(start[-1]) >= 0 || strchr("x-", start[-1])))
		start--;
	return slice_between(start, ip + strlen("ip)"));
}

/*
 *	movq	%gs:0x7eff(%rip), %rax
 *	mov	rax, qword ptr gs:[rip - 0x10]
 *
 * After a segment, as for the kernel's per-CPU variables, LLVM gives no address in a comment.
 */
static bool has_uncommented_segment(const struct insn *insn)
{
	return !insn->comment.length && insn->kind != KIND_NOP && slice_find(insn->operands, ":") &&
	       pc_relative_operand(insn).length;
}

/* GNU has no blank after a comma. */
static enum tool tool_of(const struct insn *insn)
{
	const struct slice rest = slice_skip(insn->operands, operand_at(insn->operands, 0).length);

	if (slice_starts_with(rest, ", ") || has_uncommented_segment(insn))
		return TOOL_LLVM;
	return slice_starts_with(rest, ",") ? TOOL_GNU : TOOL_UNKNOWN;
}

static void find_segment_place(struct insn *insn)
{
	if (!insn->size || insn->replaced.length || insn->kind == KIND_NOP ||
	    !slice_find(insn->operands, ":"))
		return;

	const struct slice operand = pc_relative_operand(insn);
	struct slice rest = operand;
	uint64_t distance = 0;

	if (!operand.length || slice_find(operand, "eip"))
		return;

	const bool is_negative = slice_take(&rest, "rip - ");

	slice_take(&rest, "rip + ");
	slice_take_distance(&rest, &distance);
	insn->replaced = operand;
	insn->place = (struct place){
		.has_address = true,
		.address = insn->address + insn->size + (is_negative ? 0 - distance : distance),
	};
}

/* "jmpabs $0x401000", "jmpabs $-0x7f000000": the target is an immediate, and may be signed. */
static void read_absolute_target(struct insn *insn)
{
	struct slice text = insn->operands;
	uint64_t value = 0;

	slice_take(&text, "$");

	const bool negative = slice_take(&text, "-");

	if (!slice_take_number(&text, &value))
		return;
	insn->place = place_at(negative ? 0 - value : value);
	insn->replaced = insn->operands;
}

static bool is_absolute_jump(const struct insn *insn)
{
	return insn->kind == KIND_JUMP && slice_is(insn->name, "jmpabs");
}

static void find_place(struct insn *insn)
{
	if (is_absolute_jump(insn))
		read_absolute_target(insn);
}

/*
 *	5:	mov    0x0(%rip),%eax    # b <sweep+0xb>	7: IMAGE_REL_AMD64_REL32 level
 *
 * COFF and Mach-O keep the addend in the field, and count from the end of that, or with "REL32_4"
 * from 4 bytes on. Where Mach-O names a section, the field is already right.
 */
static bool relocates_without_elf(const struct insn *insn, const struct relocation *relocation,
				  struct place *place)
{
	const struct slice type = relocation->type;
	const uint64_t beyond =
		slice_find(type, "REL32_") ? (uint64_t)hex_value(*(slice_end(type) - 1)) : 0;

	place->offset =
		(int64_t)sign_extend(insn->place.address - relocation->address - 4 - beyond, 32);
	place->symbol = symbol_without_version(place->symbol);
	return choices_match("REL32|DISP32|PC32|BRANCH|SIGNED|GOT|TLV", type, ANYWHERE) &&
	       !slice_find(type, "UNSIGNED") &&
	       !choices_match("__text|__data|__const|__cstring|__bss|__literal", place->symbol,
			      AT_START);
}

/* The field counts from the end of the instruction, so a call of drain says "drain-0x4". */
static bool relocates(const struct insn *insn, const struct relocation *relocation,
		      struct place *place)
{
	const struct slice type = relocation->type;
	const uint64_t field_size = slice_ends_with(type, "PC8") ? 1 : 4;
	uint64_t end = insn->address + insn->size;

	if (insn->function->machine.is_not_elf)
		return relocates_without_elf(insn, relocation, place);
	if (is_absolute_jump(insn))
		return true;
	/* In "movq $tally,0x0(%rip)", these fill the immediate. */
	if (!slice_starts_with(type, "R_") || slice_ends_with(type, "_32") ||
	    slice_ends_with(type, "_32S") || slice_ends_with(type, "_NONE"))
		return false;
	/* An empty field points at the end of its instruction. */
	if (!insn->size)
		end = insn_is_direct(insn) ? relocation->address + field_size : insn->place.address;
	place->offset = (int64_t)((uint64_t)place->offset + (end - relocation->address));
	return true;
}

static bool fuses(const struct insn *first, const struct insn *jump)
{
	static const char *const names[] = { "cmp", "test", "add", "sub", "and", "inc", "dec" };

	if (!jump->conditional || jump->name.text[0] != 'j' || slice_find(jump->name, "cxz") ||
	    first->mnemonic.length != first->name.length)
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		struct slice suffix = first->name;

		if (slice_take(&suffix, names[i]) &&
		    (!suffix.length || (suffix.length == 1 && strchr("bwlq", suffix.text[0]))))
			return true;
	}
	return false;
}

/* Unoptimised code from clang 18 and older has a frame pointer, and no jump of two bytes. */
static bool may_have_only_long_jumps(const struct insn *insn)
{
	const struct function *function = insn->function;
	const size_t window = 64;

	for (size_t row = insn->index > window ? insn->index - window : 0;
	     row < function->count && row < insn->index + window; row++)
		if (function->rows[row].size == 2 &&
		    slice_starts_with(function_text(function, function->rows[row].text), "j"))
			return false;
	return slice_ends_with(function_text(function, function->rows[0].text), "ebp");
}

/*
 *	e8 00 00 00 00	call   9 <pump+0x9>	an empty field leads to the next row
 *	e8 fc ff ff ff	call   5 <pump+0x5>	i386 ELF keeps the addend in it
 *
 * On i386 a place in another section may so come out as any address ahead. A real call to the next
 * row learns where that is. A real jump that is near has two bytes, give or take some padding.
 */
static bool holds_placeholder(const struct insn *insn)
{
	const struct machine *machine = &insn->function->machine;
	const uint64_t distance = insn_wrap(insn, insn->place.address - insn->address);
	const uint64_t size = insn->size ? insn->size : insn->conditional ? 6 : 5;

	if (!insn_is_direct(insn))
		return choices_match("0x0(|(%rip)|[rip+0x0]|[rip]", insn->replaced, AT_START);
	if (size < 5)
		return false;
	if (strcmp(machine->arch->name, "i386") != 0 || machine->is_not_elf)
		return distance == size;
	if (distance == size - 4)
		return true;
	if (insn->kind == KIND_CALL)
		return distance != size && insn->place.offset > 0;
	return distance <= INT32_MAX && distance > size - 4 &&
	       (insn_has_odd_target(insn) ||
		(distance < 112 && insn->size && insn->name.text[0] == 'j' &&
		 !may_have_only_long_jumps(insn)));
}

static const struct arch_alias x86_64_aliases[] = {
	{ "x86_64", 64, ORDER_LITTLE },
	{ "x86-64", 64, ORDER_LITTLE },
	{ "amd64", 64, ORDER_LITTLE },
	{ "elf64-x86-64", 64, ORDER_LITTLE },
	{ "elf64-x86-64-freebsd", 64, ORDER_LITTLE },
	{ "elf32-x86-64", 64, ORDER_LITTLE }, /* x32 runs 64-bit code */
	{ NULL, 0, ORDER_UNKNOWN },
};

const struct arch x86_64_arch = {
	.name = "x86_64",
	.folder = "x86",
	.aliases = x86_64_aliases,
	.elf_machines = { 62 },
	.tools = { .uname = "x86_64",
		   .llvm_printed_distances = true,
		   .llvm_distances_are_bare = true },
	.shortest_insn = 1,
	.longest_insn = 15,
	.byte_groups = 1,
	.comment_markers = { "#", ";" },
	.mnemonics = mnemonics,
	.mnemonic_count = ARRAY_SIZE(mnemonics),
	.pc_relative_operand = pc_relative_operand,
	.find_place = find_place,
	.tool_of = tool_of,
	.find_llvm_place = find_segment_place,
	.relocates = relocates,
	.fuses = fuses,
	.holds_placeholder = holds_placeholder,
	.bytes = &x86_bytes,
	.references = &x86_64_references,
	.log = &x86_64_log,
	.patch_tables = x86_patch_tables,
};

/*
 *	0:	call   1 <pump+0x1>	1: R_386_PC32 drain
 *
 * The addend is in the field, so the printed target is as far from the field as the real one is
 * from the symbol.
 */
static bool i386_relocates(const struct insn *insn, const struct relocation *relocation,
			   struct place *place)
{
	if (insn->function->machine.is_not_elf)
		return relocates_without_elf(insn, relocation, place);
	place->offset = (int64_t)sign_extend(
		(uint64_t)place->offset + insn->place.address - relocation->address, 32);
	return slice_starts_with(relocation->type, "R_") &&
	       !slice_ends_with(relocation->type, "_NONE");
}

static const struct arch_alias i386_aliases[] = {
	{ "i386", 32, ORDER_LITTLE },	    { "i486", 32, ORDER_LITTLE },
	{ "i586", 32, ORDER_LITTLE },	    { "i686", 32, ORDER_LITTLE },
	{ "elf32-i386", 32, ORDER_LITTLE }, { "elf32-i386-freebsd", 32, ORDER_LITTLE },
	{ NULL, 0, ORDER_UNKNOWN },
};

const struct arch i386_arch = {
	.name = "i386",
	.folder = "x86",
	.aliases = i386_aliases,
	.elf_machines = { 3 },
	.tools = { .uname = "i686",
		   .llvm_printed_distances = true,
		   .llvm_distances_are_bare = true },
	.shortest_insn = 1,
	.longest_insn = 15,
	.byte_groups = 1,
	.comment_markers = { "#", ";" },
	.mnemonics = mnemonics,
	.mnemonic_count = ARRAY_SIZE(mnemonics) - LONG_MODE_ENTRIES,
	.hooks_need_all_rows = true,
	.correct_kind = x86_mark_padding,
	.relocates = i386_relocates,
	.fuses = fuses,
	.holds_placeholder = holds_placeholder,
	.bytes = &x86_bytes,
	.references = &i386_references,
	.log = &i386_log,
};
