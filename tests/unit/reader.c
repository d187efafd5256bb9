/* The reader: which lines are rows, and where functions begin and end. The listings are typed. */
#include "tests/unit/support.h"

#define PUMP "0000000000401000 <pump>:\n"

static const struct example {
	const char *arch;
	const char *listing;
	const char *expected;
} examples[] = {
	/* Mnemonics that are hex too. */
	{ "s390", "  10:\tad\t%f0,0(%r1)\n  14: 6a 00 10 00 ad %f0,0(%r1)\n",
	  ":\n0 ad %f0,0(%r1)\n4 ad %f0,0(%r1)\n" },
	{ "x86_64", "  10: fadd st,st(1)\n", ":\n0 fadd st,st(1)\n" },

	{ "sparc", "  10: 02 80 00 11 be 17\n", ":\n0 be 17 [jump 0x54]\n" },
	{ "powerpc", "  10: 48 00 00 12 ba 16\n", ":\n0 ba 16 [jump labelled local 0x10]\n" },

	/* Labels in assembly source, with and without the rows' bytes. */
	{ "x86_64",
	  "0000000000000000 <f>:\nf:\n0:\tnop\n   0:\tnop\n1:\tdec %edi\n   1:\tdec    %edi\n"
	  "2:\tjnz 1b\n   3:\tjne    1 <f+0x1>\nadd:\tret\n   5:\tret\n",
	  "f:\n0 nop [nop]\n1 dec %edi [other labelled]\n3 jne 1 <f+0x1> [jump local 0x1 f+1]\n5 ret [ret]\n" },
	{ "x86_64", "0000000000000000 <f>:\n0:\tnop\n   0:\t90\tnop\n1:\tret\n   1:\tc3\tret\n",
	  "f:\n0 nop [nop]\n1 ret [ret]\n" },
	{ "x86_64",
	  "f:\n0:\tnop\n0000000000000000 <f> nop\n1:\tret\n0000000000000001 <f+0x1> ret\n",
	  "f:\n0 nop [nop]\n1 ret [ret]\n" },

	/* Headings in a comment. */
	{ "x86_64",
	  PUMP "  401000:\tnop\n/*\n\n0000000000409000 <decoy>:\nDisassembly of section .decoy:\n"
	       "x:     file format elf64-s390\n*/\n  401001:\tjmp    401000 <pump>\n",
	  "pump:\n0 nop [nop labelled]\n1 jmp 401000 <pump> [jump local 0x401000 pump+0]\n" },

	/* Aliases, local labels, and a function that is all zeros. */
	{ "arm64",
	  "0000000000400ff0 <zeros>:\n\t...\n\n0000000000401000 <$x>:\n" PUMP
	  "0000000000401000 <alias>:\n  401000:\tnop\n\n0000000000401004 <.L2>:\n"
	  "  401004:\tb\t401004 <.L2>\n",
	  "pump:\n0 nop [nop]\n4 b 401004 <.L2> [jump labelled local 0x401004 .L2+0]\n" },

	{ "riscv", PUMP "  401000:\tnop\n\n0000000000401004 <$xrv64i2p0>:\n  401004:\tret\n",
	  "pump:\n0 nop [nop]\n4 ret [ret]\n" },
	{ "ppc64",
	  PUMP "  401000:\tnop\n\n0000000000401004 <.L2>:\n  401004:\tnop\n\n"
	       "0000000000401008 <.Lookup>:\n  401008:\tblr\n",
	  "pump:\n0 nop [nop]\n4 nop [nop]\n.Lookup:\n0 blr [ret]\n" },

	/* An excerpt keeps its offsets. What lies outside it has no label to go to. */
	{ "x86_64",
	  "0000000000401010 <pump+0x10>:\n  401010:\tjne    401000 <pump>\n  401012:\tjmp    401010 <pump+0x10>\n",
	  "pump:\n10 jne 401000 <pump> [jump labelled 0x401000 pump+0]\n"
	  "12 jmp 401010 <pump+0x10> [jump local 0x401010 pump+16]\n" },

	/* The gap between two excerpts belongs to neither. */
	{ "x86_64",
	  PUMP "  401000:\tjmp    401800 <other>\n\n0000000000402000 <drain>:\n  402000:\tret\n",
	  "pump:\n0 jmp 401800 <other> [jump 0x401800 other+0]\ndrain:\n0 ret [ret]\n" },

	/* A jump into elided zeros is local, and has no row to label. */
	{ "x86_64",
	  PUMP
	  "  401000:\teb 04\tjmp    401006 <pump+0x6>\n\t...\n\n0000000000401020 <drain>:\n  401020:\tc3\tret\n",
	  "pump:\n0 jmp 401006 <pump+0x6> [jump local 0x401006 pump+6]\ndrain:\n0 ret [ret]\n" },

	/* The very top of the address space. */
	{ "x86_64", "fffffffffffffffe:\teb fe\tjmp    0xfffffffffffffffe\n",
	  ":\n0 jmp 0xfffffffffffffffe [jump labelled local 0xfffffffffffffffe]\n" },

	/* An object among the code, whose characters spell an instruction. */
	{ "x86_64", "  401000:\t72 65 74                 ret\n", ":\n0 (data) 72 65 74 [data]\n" },
	{ "x86_64", "  3a: 68 69        hi\n\n000000000000003c <g>:\n; ret\n  3c:      \tretq\n",
	  ":\n0 (data) 68 69 [data]\ng:\n0 retq [ret]\n" },

	/* LLVM 14 steps through what it cannot decode a byte at a time. */
	{ "sparc", "       0: 91           \tta\t%icc, 5\n       1: ba           \tta\t%icc, 5\n",
	  ":\n0 ta %icc, 5\n1 ta %icc, 5\n" },

	/* A section that ends within an instruction. */
	{ "s390", "  10:\t07 fe\tbr\t%r14\n  12:\tAddress 0x14 is out of bounds.\n",
	  ":\n0 br %r14 [ret]\n2 Address 0x14 is out of bounds. [invalid]\n" },

	/* --insn-width=2 repeats half of each word. */
	{ "arm64", " 968:\td503201f \tnop\n 96a:\t03c0d503 \n 96c:\td65f03c0 \tret\n",
	  ":\n0 nop [nop]\n4 ret [ret]\n" },

	/* --prefix-addresses, where a name's end must be found among its own brackets. */
	{ "x86_64",
	  "0000000000401000 <int operator-<T*>(T*)> jmp    0000000000401002 <A<int>::operator>>(int)>\n"
	  "0000000000401002 <A<int>::operator>>(int)> nop\n"
	  "0000000000401003 <A<int>::operator>>(int)+0x1> (File Offset: 0x1003) c3 \tret\n"
	  "0000000000401004 <operator> ret\n",
	  "int operator-<T*>(T*):\n0 jmp 0000000000401002 <A<int>::operator>>(int)> "
	  "[jump 0x401002 A<int>::operator>>(int)+0]\n"
	  "A<int>::operator>>(int):\n0 nop [nop]\n1 ret [ret]\noperator:\n0 ret [ret]\n" },

	/* Relocations: under -w, after wrapped bytes, and beside one that fills an immediate. */
	{ "x86_64",
	  "   0:\te8 00 00 00 00\tcall   5 <f+0x5>\t1: R_X86_64_PLT32\tdrain-0x4\n"
	  "   5:\t48 c7 05 00 00 00 00 \tmovq   $0x0,0x0(%rip)        # 10 <f+0x10>\n   c:\t00 00 00 00 \n"
	  "\t\t\t8: R_X86_64_PC32\thook-0x8\n\t\t\tc: R_X86_64_32S\tspill\n",
	  ":\n0 call 5 <f+0x5> [call drain+0]\n5 movq $0x0,0x0(%rip) [other hook+0]\n" },

	/* An auipc's relocation names the row that uses its register, and not any row after it. */
	{ "riscv64",
	  "   0:\tauipc\ta5,0x0\n\t\t\t0: R_RISCV_PCREL_HI20\ttally\n   4:\tbeqz\ta0,8 <.L2>\n   8:\tret\n",
	  ":\n0 auipc a5,0x0 [other tally+0]\n4 beqz a0,8 <.L2> [jump local 0x8 .L2+0]\n8 ret [ret labelled]\n" },

	/* Each file of a listing names its own machine, and a file may have a name that is hex. */
	{ NULL,
	  "face:     file format elf64-x86-64\n\n" PUMP "  401000:\tbsr    %eax,%ebx\n\n"
	  "cafe:     file format elf64-alpha\n\n" PUMP "  401000:\tbsr\tra,401000 <pump>\n",
	  "pump:\n0 bsr %eax,%ebx\npump:\n0 bsr ra,401000 <pump> [call 0x401000 pump+0]\n" },

	/* Translated notes, in French and in Chinese. */
	{ NULL,
	  "a：     文件格式 elf64-x86-64\n\n.text 节的反汇编：\n\n"
	  "0000000000401000 <pump> (Offset dans le fichier : 0x1000):\n"
	  "  401000:\tjne    401000 <pump> (文件偏移量：0x1000)\n",
	  "pump:\n0 jne 401000 <pump> [jump labelled local 0x401000 pump+0]\n" },
};

START_TEST(reads)
{
	ck_assert_str_eq(records_of(examples[_i].arch, examples[_i].listing, NULL),
			 examples[_i].expected);
}
END_TEST

static const struct example complaints[] = {
	{ "x86_64", "", "error: 0: no instructions here" },
	{ NULL, "Dear all,\nadd: s += n;\n", "error: 0: no instructions here" },
	{ NULL, PUMP "  401000:\tret\n", "error: 2: no 'file format' line names the architecture" },
	{ NULL, "\na:     file format elf32-vax\n" PUMP "  401000:\tret\n",
	  "error: 2: unknown architecture in file format 'elf32-vax'" },
	{ "x86_64", "\n<pump>:\n\tret\n", "error: 2: this listing has no addresses" },
	{ "x86_64", PUMP "  401000:\tjmp\t <L0>\n<L0>:\n  401002:\tretq\n",
	  "error: 3: names stand in for jump targets; make the listing without --symbolize-operands" },
	{ "x86_64", PUMP "  401000:\tjmp\t <drain+0x4>\n", "without --symbolize-operands" },
	{ "x86_64", "0000000000401000 <a<b> ret\n",
	  "error: 1: cannot tell where this symbol's name ends" },
	{ "x86_64",
	  "\xff\xfe"
	  "a",
	  "error: 0: this is UTF-16" },
	{ "x86_64", PUMP "  401000:\tc3\tret\n  401004:\t%eax\n",
	  "warning: 3: this line looks like" },
	{ "x86_64", "\x1f\x8b\x08", "error: 0: this is compressed with gzip" },
	{ "x86_64", PUMP "  401000:\tret\nand then, in the other one:\n   20:\tnop\n",
	  "warning: 4: this line looks like an instruction" },
};

START_TEST(complains)
{
	assert_has(records_of(complaints[_i].arch, complaints[_i].listing, NULL),
		   complaints[_i].expected);
}
END_TEST

START_TEST(keeps_source_and_positions)
{
	const struct function *function = first_function(
		"x86_64", "> $ objdump -dSl a\n> " PUMP "> pump():\n> /my src/a.c:3\n> {\n"
			  "> \tn--;\n>   401000:\tdec    %edi\n>   401002:\tnop\n"
			  "> a.h:7 (discriminator 2)\n> inlined by a.c:4 (pump)\n> b.c:99\n"
			  ">   401003:\tret\n");

	ck_assert_uint_eq(function->count, 3);
	assert_slice(function_text(function, function_position(function, 0).source), "{\n\tn--;\n");
	assert_slice(function_text(function, function_position(function, 1).source), "");
	assert_slice(function_text(function, function_position(function, 1).file), "/my src/a.c");
	ck_assert_uint_eq(function_position(function, 1).line, 3);
	assert_slice(function_text(function, function_position(function, 2).file), "a.h");
	assert_slice(function_text(function, function_position(function, 2).source), "b.c:99\n");
}
END_TEST

START_TEST(a_position_ends_with_its_function)
{
	assert_has(
		annotated_json(
			"x86_64",
			PUMP "a.c:3\n  401000:\tnop\n\n0000000000401001 <drain>:\n  401001:\tret\n",
			NULL),
		"\"line\":3}\n{\"function\":\"drain\",\"address\":\"0x401001\",\"offset\":0,\"mnemonic\":\"ret\",\"kind\":\"ret\"}\n");
}
END_TEST

START_TEST(json_escapes_its_strings)
{
	ck_assert_str_eq(
		annotated_json(
			"x86_64",
			"0000000000000000 <a\"b\\c\xff>:\n   0:\trep\t\tjmp    0 <a\"b\\c\xff>\n",
			NULL),
		"{\"function\":\"a\\\"b\\\\c\xef\xbf\xbd\",\"address\":\"0x0\",\"offset\":0,\"mnemonic\":\"rep jmp\","
		"\"operands\":\"0 <a\\\"b\\\\c\xef\xbf\xbd>\",\"kind\":\"jump\",\"target\":\"0x0\","
		"\"symbol\":\"a\\\"b\\\\c\xef\xbf\xbd\",\"local\":true,\"jump_sources\":1}\n");
}
END_TEST

START_TEST(names_have_any_length_and_any_brackets)
{
	enum {
		LENGTH = 100 * 1000
	};
	struct buffer listing = { 0 };

	buffer_add_string(&listing, "  401000:\tcall   402000 <");
	for (size_t i = 0; i < LENGTH; i++)
		buffer_add_char(&listing, "< #,>+"[_i ? i % 6 : 0]);
	buffer_add_string(&listing, "x+0x8>\n");

	const struct insn call =
		function_insn(first_function("x86_64", buffer_string(&listing)), 0);

	ck_assert_uint_eq(call.place.symbol.length, LENGTH + 1);
	ck_assert_int_eq(call.place.offset, 8);
	ck_assert_uint_eq(call.place.address, 0x402000);
	buffer_free(&listing);
}
END_TEST

START_TEST(a_copy_outlives_its_function)
{
	struct function copy;
	struct relocation relocation;

	function_copy(
		&copy,
		first_function(
			"x86_64", PUMP
			"0000000000401000 <alias>:\na.c:3\ndrain();\n"
			"  401000:\tcall   401005 <pump+0x5>\n\t\t\t401001: R_X86_64_PLT32\tdrain-0x4\n"));
	first_function("x86_64", "0:\tret\n");
	assert_slice(function_name(&copy), "pump");
	assert_slice(function_alias(&copy, 0), "alias");
	assert_slice(function_insn(&copy, 0).place.symbol, "drain");
	assert_slice(function_text(&copy, function_position(&copy, 0).source), "drain();\n");
	ck_assert(function_relocation(&copy, 0, 0, &relocation));
	assert_slice(relocation.type, "R_X86_64_PLT32");
	function_free(&copy);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, reads, 0, ARRAY_SIZE(examples));
	tcase_add_loop_test(tests, complains, 0, ARRAY_SIZE(complaints));
	tcase_add_test(tests, keeps_source_and_positions);
	tcase_add_test(tests, a_position_ends_with_its_function);
	tcase_add_test(tests, a_copy_outlives_its_function);
	tcase_add_test(tests, json_escapes_its_strings);
	tcase_add_loop_test(tests, names_have_any_length_and_any_brackets, 0, 2);
}
