/* The byte decoders, on encodings worked out from the manuals, and the hex column. */
#include "arch/registry.h"
#include "core/judge/judge.h"
#include "core/judge/sweep.h"
#include "tests/unit/support.h"

#include <inttypes.h>
#include <stdio.h>

/* Each stands at 0x1000. */
static const struct {
	const char *arch, *bytes, *meaning;
} encodings[] = {
	{ "x86_64", "e8 fb ef ff ff", "call 0" },
	{ "x86_64", "66 66 48 e8 08 00 00 00", "call 1010" },
	{ "x86_64", "3e 74 fd", "conditional jump 1000" },
	{ "x86_64", "0f 8f 00 01 00 00", "conditional jump 1106" },
	{ "x86_64", "e3 10", "conditional jump 1012" },
	{ "x86_64", "c7 f8 02 00 00 00", "conditional jump 1008" },
	{ "x86_64", "d5 00 a1 10 20 00 00 00 00 00 80", "jump 8000000000002010" },
	{ "x86_64", "3e ff e0", "indirect jump" },
	{ "x86_64", "ff 18", "indirect call" },
	{ "x86_64", "ff 30", "other" },
	{ "x86_64", "f3 c3", "ret" },
	{ "x86_64", "48 cb", "ret" },
	{ "x86_64", "48 cf", "other" },
	{ "x86_64", "66 90", "nop" },
	{ "x86_64", "66 87 c0", "nop" },
	{ "x86_64", "87 c0", "other" },
	{ "x86_64", "41 90", "other" },
	{ "x86_64", "f3 90", "other" },
	{ "x86_64", "f3 0f 1e fa", "other" },
	{ "x86_64", "66 2e 0f 1f 84 00 00 00 00 00", "nop" },
	{ "x86_64", "f0", "other" },
	{ "x86_64", "e8 00 00", "undecoded" },
	{ "arm64", "97fffc00", "call 0" },
	{ "arm64", "00 fc ff 97", "call 0" },
	{ "arm64", "54000041", "conditional jump 1008" },
	{ "arm64", "5400004f", "jump 1008" },
	{ "arm64", "b7ffffe0", "conditional jump ffc" },
	{ "arm64", "74023fe1", "conditional jump ffc" },
	{ "arm64", "d61f03c0", "indirect jump" },
	{ "arm64", "d73f0822", "indirect call" },
	{ "arm64", "d65f0020", "ret" },
	{ "arm64", "5500005f", "ret" },
	{ "arm64", "d69f03e0", "other" },
	{ "arm64", "d503201f", "nop" },
	{ "arm64", "d503203f", "other" },
	{ "arm64", "03c0", "undecoded" },
	{ "s390", "c0 e5 ff ff f8 00", "call 0" },
	{ "s390", "a7 f4 00 04", "jump 1008" },
	{ "s390", "c0 04 00 00 00 04", "nop" },
	{ "s390", "07 8e", "conditional ret" },
	{ "s390", "07 f1", "indirect jump" },
	{ "s390", "07 f0", "other" },
	{ "s390", "07 07", "nop" },
	{ "s390", "0b 0e", "indirect jump" },
	{ "s390", "0d 10", "other" },
	{ "s390", "b9 46 00 1e", "conditional indirect jump" },
	{ "s390", "ec 12 00 04 e0 76", "jump 1008" },
	{ "s390", "ec 12 00 04 10 76", "nop" },
	{ "s390", "ec 18 ff fe 05 7e", "conditional jump ffc" },
	{ "s390", "c0 e5 00 00", "undecoded" },
	{ "alpha", "ff fb 5f d3", "call 0" },
	{ "alpha", "00 00 a0 c3", "jump 1004" },
	{ "alpha", "01 00 e0 e7", "conditional jump 1008" },
	{ "alpha", "05 40 5b 6b", "indirect call" },
	{ "alpha", "00 00 fa 6b", "indirect jump" },
	{ "alpha", "01 80 e1 6b", "ret" },
	{ "alpha", "00 00 fe 2f", "nop" },
	{ "alpha", "00 04 ff 47", "other" },
	{ "ppc64", "4b ff f0 01", "call 0" },
	{ "ppc64le", "05 00 9f 42", "jump 1004" },
	{ "ppc64", "42 9f 00 09", "call 1008" },
	{ "ppc", "4d 9e 00 20", "conditional ret" },
	{ "ppc", "4e 80 00 21", "indirect call" },
	{ "riscv32", "2011", "call 1004" },
	{ "riscv64", "2505", "other" },
	{ "riscv64", "feb50ee3", "conditional jump ffc" },
	{ "riscv64", "82 80", "ret" },
	{ "riscv64", "0067", "undecoded" },
	{ "mipsel", "ff ff 11 04", "call 1000" },
	{ "mipseb", "04100001", "other" },
	{ "mipseb", "03200008", "indirect jump" },
	{ "mipseb", "41a2 0000", "undecoded" },
	{ "sparc64", "12 bf ff ff", "conditional jump ffc" },
	{ "sparc64", "00 80 00 04", "nop" },
	{ "sparc32", "81 c3 e0 0c", "ret" },
	{ "loongarch", "53ffffff", "jump ffc" },
	{ "loongarch", "4c000181", "indirect call" },
};

static const char *decoded(struct machine machine, const char *bytes)
{
	static char text[64];
	const struct raw_row row = { .address = 0x1000,
				     .bytes = slice_of(bytes),
				     .text = slice_of("any"),
				     .rules = machine.arch->bytes->rules };
	struct decoder decoder = { .machine = machine };
	struct meaning meaning;

	if (judge_decode(&decoder, &row, &meaning) != EVIDENCE_FOUND)
		return "undecoded";

	const size_t length = (size_t)snprintf(
		text, sizeof(text), "%s%s%s", meaning.conditional ? "conditional " : "",
		meaning.indirect ? "indirect " : "", kind_name(meaning.kind));

	if (meaning_is_direct(&meaning))
		snprintf(text + length, sizeof(text) - length, " %" PRIx64, meaning.target);
	return text;
}

static struct machine machine_of(const char *name)
{
	struct machine machine;

	ck_assert(arch_find_name(arch_registry, slice_of(name), &machine));
	return machine;
}

START_TEST(encodings_mean_what_the_manuals_say)
{
	for (size_t i = 0; i < ARRAY_SIZE(encodings); i++) {
		const char *meaning = decoded(machine_of(encodings[i].arch), encodings[i].bytes);

		ck_assert_msg(strcmp(meaning, encodings[i].meaning) == 0, "%s %s is '%s', not '%s'",
			      encodings[i].arch, encodings[i].bytes, meaning, encodings[i].meaning);
	}
}

START_TEST(the_elf_header_changes_no_instruction)
{
	const struct machine x32 = { .arch = machine_of("x86_64").arch,
				     .bits = 32,
				     .order = ORDER_LITTLE };
	const struct machine big = { .arch = machine_of("arm64").arch,
				     .bits = 64,
				     .order = ORDER_BIG };

	ck_assert_str_eq(decoded(x32, "41 ff e0"), "indirect jump");
	ck_assert_str_eq(decoded(big, "d65f03c0"), "ret");
	ck_assert_str_eq(decoded(big, "c0 03 5f d6"), "ret");
}

START_TEST(a_reused_mips_opcode_needs_the_elf_flags)
{
	struct machine machine = machine_of("mipseb");

	ck_assert_str_eq(decoded(machine, "c8000001"), "undecoded");
	machine.has_elf_flags = true;
	machine.elf_flags = 0x70000000; /* release 2: lwc2 */
	ck_assert_str_eq(decoded(machine, "c8000001"), "other");
	machine.elf_flags = 0x90000000; /* release 6: bc */
	ck_assert_str_eq(decoded(machine, "c8000001"), "jump 1008");
}

START_TEST(nothing_is_judged_on_an_unknown_machine)
{
	const struct arch *arch = machine_of("x86_64").arch;

	ck_assert_str_eq(decoded((struct machine){ .arch = arch, .order = ORDER_LITTLE }, "c3"),
			 "undecoded");
	ck_assert_str_eq(decoded((struct machine){ .arch = arch, .bits = 64 }, "c3"), "undecoded");
}

START_TEST(a_decoder_sees_only_the_row_just_before)
{
	struct decoder decoder = { .machine = machine_of("x86_64") };
	struct raw_row row = { .bytes = slice_of("66 90"),
			       .text = slice_of("any"),
			       .rules = decoder.machine.arch->bytes->rules };
	struct meaning meaning;

	judge_decode(&decoder, &row, &meaning);
	ck_assert_uint_eq(decoder.previous.length, 0);
	decoder.state = 7;
	row.address = 2;
	judge_decode(&decoder, &row, &meaning);
	ck_assert_uint_eq(decoder.previous.length, 2);
	ck_assert_uint_eq(decoder.state, 7);
	row.address = 8;
	judge_decode(&decoder, &row, &meaning);
	ck_assert_uint_eq(decoder.previous.length, 0);
	ck_assert_uint_eq(decoder.state, 0);
}

START_TEST(hex_groups_are_numbers_in_the_machines_order)
{
	struct encoding encoding = { 0 };

	ck_assert(hex_column_read(slice_of("f000 f801"), ORDER_LITTLE, &encoding));
	ck_assert_mem_eq(encoding.bytes, "\x00\xf0\x01\xf8", 4);
	ck_assert_uint_eq(encoding.length, 4);
	ck_assert_uint_eq(encoding.group, 2);
	ck_assert(hex_column_read(slice_of("03e00008"), ORDER_BIG, &encoding));
	ck_assert_mem_eq(encoding.bytes, "\x03\xe0\x00\x08", 4);
	ck_assert_uint_eq(encoding.group, 4);
	ck_assert(hex_column_read(slice_of("48 89"), ORDER_UNKNOWN, &encoding));
	ck_assert_mem_eq(encoding.bytes, "\x48\x89\x00\x00", 4);
}

START_TEST(a_bad_hex_column_is_refused)
{
	static const char *const columns[] = {
		"",	" ",  "c",
		"c3 9", "zz", "00000000 00000000 00000000 00000000 00000000 00000000 00",
	};
	struct encoding encoding = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(columns); i++)
		ck_assert(!hex_column_read(slice_of(columns[i]), ORDER_LITTLE, &encoding));
	ck_assert(!hex_column_read(slice_of("4770"), ORDER_UNKNOWN, &encoding));
}

static void enumerate(struct sweep *sweep)
{
	sweep_fields(sweep, 0xaa000000, 0x00000101);
	sweep_restart(sweep);
	sweep_numbers(sweep, (const uint32_t[]){ 0xf000, 0xf801 }, 2, 2);
}

START_TEST(a_sweep_lays_out_each_combination)
{
	const struct sweep_flavour flavour = { .enumerate = enumerate, .order = ORDER_BIG };
	struct sweep sweep;

	sweep_build(&sweep, &flavour);
	ck_assert_uint_eq(sweep.code.length, 20);
	ck_assert_mem_eq(sweep.code.text, "\xaa\0\0\0\xaa\0\0\1\xaa\0\1\0\xaa\0\1\1\xf0\0\xf8\1",
			 20);
	ck_assert_uint_eq(sweep.starts.count, 2);
	ck_assert_uint_eq(sweep.starts.items[1], 16);
	sweep_free(&sweep);
}

void add_tests(TCase *tests)
{
	tcase_add_test(tests, encodings_mean_what_the_manuals_say);
	tcase_add_test(tests, the_elf_header_changes_no_instruction);
	tcase_add_test(tests, a_reused_mips_opcode_needs_the_elf_flags);
	tcase_add_test(tests, nothing_is_judged_on_an_unknown_machine);
	tcase_add_test(tests, a_decoder_sees_only_the_row_just_before);
	tcase_add_test(tests, hex_groups_are_numbers_in_the_machines_order);
	tcase_add_test(tests, a_bad_hex_column_is_refused);
	tcase_add_test(tests, a_sweep_lays_out_each_combination);
}
