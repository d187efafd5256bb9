/* The judge must catch each way in which words can be wrong, and nothing else. */
#include "runner/judge/verify.h"
#include "tests/unit/support.h"

struct judged {
	struct raw_function function;
	struct record record;
};

/* A listing of one row, with this build's record of it. Valid until the next call. */
static struct judged read_row(const char *arch, const char *listing)
{
	static struct records records;
	struct function *function = first_function(arch, listing);

	records_free(&records);
	verify_function(&(struct record_sink){ .records = &records }, function,
			&(struct image){ 0 });
	ck_assert_uint_eq(records.count, 1);
	return (struct judged){ raw_function_of(function), records.items[0] };
}

/* Judges the record again, after a test has changed it. */
static enum fault fault_of(struct judged *row)
{
	static struct arena details;

	judge_function(&row->function, &(struct image){ 0 }, &(struct text_style){ 0 },
		       &row->record, &details);
	return row->record.fault;
}

static enum fault fault_if_shown(struct judged *row, const char *line)
{
	row->record.text_row = text_row_parse(slice_of(line));
	row->record.text_row.title = slice_of("pump:");
	return fault_of(row);
}

#define AT "0000000000001000 <pump>:\n    1000:\t"

static const struct {
	const char *arch, *listing;
	enum fault fault;
} wrong_words[] = {
	{ "x86_64", AT "74 fe\tje     1000 <pump>\n", FAULT_NONE },
	{ "x86_64", AT "74 fe\tjz     1000 <pump>\n", FAULT_KIND },
	{ "x86_64", AT "74 fe\tjmp    1000 <pump>\n", FAULT_CONDITION },
	{ "x86_64", AT "74 fe\tje     1001 <pump+0x1>\n", FAULT_TARGET },
	{ "x86_64", AT "ff e0\tjmp    1000 <pump>\n", FAULT_INDIRECT },
	{ "x86_64", AT "f3 90\tnop\n", FAULT_KIND },
	{ "x86_64", AT "0f 1c 00\tnopl   (%rax)\n", FAULT_NONE },
	{ "x86_64", AT "0f 1c 00\tcldemote (%rax)\n", FAULT_NONE },
	{ "x86_64", AT "0f 1f 00\tcldemote (%rax)\n", FAULT_KIND },
	{ "x86_64",
	  AT "e8 00 00 00 00\tcall   1005 <pump+0x5>\n\t\t\t1001: R_X86_64_PLT32\tdrain-0x4\n",
	  FAULT_NONE },
	{ "arm64", AT "94000000 \tb\t1000 <pump>\n", FAULT_KIND },
	{ "s390", AT "07 fe       \tbr\t%r1\n", FAULT_KIND },
	{ "alpha", AT "00 00 e0 c3 \tbr\t1000 <pump>\n", FAULT_TARGET },
};

START_TEST(wrong_words_are_caught)
{
	const struct judged row = read_row(wrong_words[_i].arch, wrong_words[_i].listing);

	ck_assert_int_eq(row.record.fault, wrong_words[_i].fault);
}

START_TEST(an_invented_target_is_caught)
{
	struct judged row = read_row("alpha", AT "00 40 5b 6b \tjsr\tra,(t12),1004 <pump+0x4>\n");

	ck_assert_int_eq(fault_of(&row), FAULT_NONE);
	row.record.target = place_at(0x1004);
	ck_assert_int_eq(fault_of(&row), FAULT_TARGET);
}

START_TEST(a_function_does_not_hold_its_end)
{
	struct judged row = read_row("x86_64", AT "eb 00\tjmp    1002 <pump+0x2>\n");

	ck_assert_int_eq(fault_of(&row), FAULT_NONE);
	row.record.local = true;
	ck_assert_int_eq(fault_of(&row), FAULT_LOCAL);
}

START_TEST(only_the_fields_of_a_record_are_judged)
{
	struct judged row = read_row("x86_64", AT "74 10\tje     1012 <drain>\n");

	row.record = (struct record){ .kind = KIND_JUMP, .fields = FIELDS_OF_JSON };
	ck_assert_int_eq(fault_of(&row), FAULT_CONDITION);
	row.record.fields = FIELD_KIND | FIELD_TARGET;
	ck_assert_int_eq(fault_of(&row), FAULT_TARGET);
	row.record.fields = FIELD_KIND;
	ck_assert_int_eq(fault_of(&row), FAULT_NONE);
	row.record.fields = 0; /* the subject left the row out */
	ck_assert_int_eq(fault_of(&row), FAULT_LOST_ROW);
}

START_TEST(a_lost_operand_is_caught)
{
	struct judged row = read_row("arm64", AT "36680002 \ttbz\tw2, #13, 1000 <pump>\n");

	ck_assert_int_eq(fault_if_shown(&row, "0: ↑ tbz w2, #13, 0"), FAULT_NONE);
	ck_assert_int_eq(fault_if_shown(&row, "0: ↑ tbz w2, 0"), FAULT_LOST_OPERAND);
	ck_assert_int_eq(fault_if_shown(&row, "0: ↑ tbz w22, #13, 0"), FAULT_LOST_OPERAND);
	ck_assert_int_eq(fault_if_shown(&row, "0: ↑ tb w2, #13, 0"), FAULT_LOST_OPERAND);
	ck_assert_int_eq(fault_if_shown(&row, "0: ↑ tbz 0"), FAULT_LOST_OPERAND);
}

START_TEST(only_a_direct_call_may_drop_its_link_register)
{
	struct judged row = read_row("s390", AT "a7 e5 00 00 \tbras\t%r14,1000 <pump>\n");

	ck_assert_int_eq(fault_if_shown(&row, "→ bras pump"), FAULT_NONE);
	row = read_row("s390", AT "0d e1       \tbasr\t%r14,%r1\n");
	ck_assert_int_eq(fault_if_shown(&row, "→ basr %r1"), FAULT_LOST_OPERAND);
}

START_TEST(a_wrong_arrow_or_offset_is_caught)
{
	struct judged row = read_row("x86_64", AT "eb ff\tjmp    1001 <pump+0x1>\n");

	ck_assert_int_eq(fault_if_shown(&row, "0: ↓ jmp 0+1"), FAULT_NONE);
	ck_assert_int_eq(fault_if_shown(&row, "0: ↑ jmp 0+1"), FAULT_ARROW_OR_OFFSET);
	ck_assert_int_eq(fault_if_shown(&row, "0: ↓ jmp 0"), FAULT_ARROW_OR_OFFSET);
	row = read_row("x86_64", AT "0f bd c0\tbsr    %eax,%eax\n");
	ck_assert_int_eq(fault_if_shown(&row, "  bsr %eax,%eax"), FAULT_NONE);
	ck_assert_int_eq(fault_if_shown(&row, "→ bsr %eax,%eax"), FAULT_ARROW_OR_OFFSET);
}

START_TEST(padding_is_no_fault)
{
	struct judged row = read_row("x86_64", AT "74 fe\tje     1000 <pump>\n");

	ck_assert_int_eq(fault_if_shown(&row, "0:↑je 0"), FAULT_NONE);
	ck_assert_int_eq(fault_if_shown(&row, "    0:\t↑   je\t\t0   "), FAULT_NONE);
}

START_TEST(only_objdump_may_call_a_row_invalid)
{
	struct judged row = read_row("arm64", AT "b4000000 \tcbz\tx0, 1000 <pump>\n");

	row.record.kind = KIND_INVALID;
	ck_assert_int_eq(fault_of(&row), FAULT_KIND);
	row = read_row("arm64", AT "cbz\tx0, 1000 <pump>\n");
	row.record.kind = KIND_INVALID;
	ck_assert_int_eq(fault_of(&row), FAULT_KIND);
	row = read_row("arm64", AT "b4000000 \t.word\t0xb4000000\n");
	ck_assert_int_eq(fault_of(&row), FAULT_NONE);
	row.record.kind = KIND_OTHER;
	ck_assert_int_eq(fault_of(&row), FAULT_KIND);
}

START_TEST(a_name_is_objdumps_own)
{
	struct judged row = read_row("x86_64", AT "e8 fb 0f 00 00\tcall   2000 <drain+0x8>\n");

	ck_assert_int_eq(fault_if_shown(&row, "→ call drain+0x8"), FAULT_NONE);
	ck_assert_int_eq(fault_if_shown(&row, "→ call drain+0x80"), FAULT_WRONG_NAME);
	ck_assert_int_eq(fault_if_shown(&row, "→ call 0x2000"), FAULT_WRONG_NAME);
	row.record.fields = FIELDS_OF_JSON;
	row.record.target.symbol = slice_of("drai");
	ck_assert_int_eq(fault_of(&row), FAULT_WRONG_NAME);
	row.record.target = place_at(0x2000);
	ck_assert_int_eq(fault_of(&row), FAULT_WRONG_NAME);
}

START_TEST(a_placeholder_is_no_target)
{
	struct judged row = read_row(
		"x86_64", AT
		"e8 00 00 00 00\tcall   1005 <pump+0x5>\n\t\t\t1001: R_X86_64_PLT32\tdrain-0x4\n");

	row.record.fields = FIELDS_OF_JSON;
	row.record.target.offset = -4;
	ck_assert_int_eq(fault_of(&row), FAULT_WRONG_NAME);
	row.record.target = (struct place){ true, 0x1005, slice_of("pump"), 5 };
	ck_assert_int_eq(fault_of(&row), FAULT_TARGET);
}

START_TEST(a_placeholder_without_its_relocation_has_no_place)
{
	struct judged row = read_row("x86_64", "tub.o:     file format elf64-x86-64\n" AT
					       "e8 00 00 00 00\tcall   1005 <pump+0x5>\n");

	row.record.fields = FIELDS_OF_JSON;
	ck_assert_int_eq(fault_of(&row), FAULT_NONE);
	row.record.target = (struct place){ true, 0x1005, slice_of("pump"), 5 };
	ck_assert_int_eq(fault_of(&row), FAULT_TARGET);
	row.record.target.has_address = false;
	ck_assert_int_eq(fault_of(&row), FAULT_WRONG_NAME);
}

START_TEST(nothing_lies_past_a_stub)
{
	struct judged row = read_row("x86_64", AT "e8 fb 00 00 00\tcall   1100 <free@plt+0xd0>\n");

	row.record.fields = FIELDS_OF_JSON;
	ck_assert_int_eq(fault_of(&row), FAULT_NONE);
	row.record.target = (struct place){ true, 0x1100, slice_of("free@plt"), 0xd0 };
	ck_assert_int_eq(fault_of(&row), FAULT_WRONG_NAME);
}

START_TEST(a_distance_is_no_address)
{
	struct judged row = read_row("arm64", AT "10000080 \tadr\tx0, #16\n");

	ck_assert_int_eq(fault_of(&row), FAULT_NONE);
	row.record.ref.address = 16;
	ck_assert_int_eq(fault_of(&row), FAULT_ADDRESS);
}

START_TEST(the_scan_has_the_rows_whatever_the_line_ends)
{
	struct slice text = slice_of(
		"1:\tdec %eax\r\n  10:\t90 \tnop\r\n  11:\tc3 \tret\r  99:\tde ad\tsource\n  20:\t90 \tnop\n  21: c3 \tret");
	struct row_scan row_scan = { 0 };
	struct input input = { .stream = row_scan_watch(&row_scan, stream_of_slice(&text)) };
	struct scanned_row row;

	for (struct slice line; input_next(&input, &line, &(struct error){ 0 });)
		continue;
	ck_assert(!row_scan_take(&row_scan, 2, &row));
	ck_assert(row_scan_take(&row_scan, 6, &row) && row.input_line == 3 && row.address == 0x11);
	ck_assert(row_scan_take(&row_scan, 6, &row) && row.input_line == 6 && row.address == 0x21);
	ck_assert(!row_scan_take(&row_scan, UINT64_MAX, &row));
	input_free(&input);
	row_scan_free(&row_scan);
}

static bool is_unknown(const char *listing)
{
	return read_row("arm64", listing).record.fault == FAULT_UNKNOWN_ADDRESS;
}

START_TEST(an_address_that_neither_reader_knows_is_reported)
{
	ck_assert(is_unknown(AT "56000000 \tleap\tx0, 1000 <pump>\n"));
	ck_assert(is_unknown(AT "56000000 \tleap\t0x1000 <pump>, x0\n"));
	ck_assert(!is_unknown(AT "56000000 \tleap\tx0, <reserved>\n"));
	ck_assert(!is_unknown(AT "56000000 \tleap\tx0, (a1, a0 << 2)\n"));
	ck_assert(!is_unknown(AT "10000000 \tadr\tx0, 1000 <pump>\n"));
}

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, wrong_words_are_caught, 0, ARRAY_SIZE(wrong_words));
	tcase_add_test(tests, an_invented_target_is_caught);
	tcase_add_test(tests, a_function_does_not_hold_its_end);
	tcase_add_test(tests, only_the_fields_of_a_record_are_judged);
	tcase_add_test(tests, a_lost_operand_is_caught);
	tcase_add_test(tests, only_a_direct_call_may_drop_its_link_register);
	tcase_add_test(tests, a_wrong_arrow_or_offset_is_caught);
	tcase_add_test(tests, only_objdump_may_call_a_row_invalid);
	tcase_add_test(tests, a_name_is_objdumps_own);
	tcase_add_test(tests, a_placeholder_is_no_target);
	tcase_add_test(tests, a_placeholder_without_its_relocation_has_no_place);
	tcase_add_test(tests, nothing_lies_past_a_stub);
	tcase_add_test(tests, a_distance_is_no_address);
	tcase_add_test(tests, the_scan_has_the_rows_whatever_the_line_ends);
	tcase_add_test(tests, padding_is_no_fault);
	tcase_add_test(tests, an_address_that_neither_reader_knows_is_reported);
}
