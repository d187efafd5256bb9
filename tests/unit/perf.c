/* perf must be blamed for each wrong meaning, and for no choice of style. All rows are typed. */
#include "arch/registry.h"
#include "core/base/memory.h"
#include "runner/input/arch_names.h"
#include "runner/os/cleanup.h"
#include "runner/subject/perf/join.h"
#include "runner/subject/perf/stub.h"
#include "tests/unit/support.h"

#include <inttypes.h>

/* What perf printed for the first function of a listing. */
struct printed {
	const char *stdio2;
	const char *stdio; /* NULL for the right rows, and then no row has samples */
	bool is_bytes_only;
};

static struct slice right_stdio(const struct function *function, struct arena *arena)
{
	struct buffer text = { 0 };

	for (size_t i = 0; i < function->count; i++)
		buffer_printf(&text, " 0.00 : %" PRIx64 ": %.*s\n", function->rows[i].address,
			      SLICE_ARGS(row_words(function, i)));

	const struct slice kept = arena_copy(arena, buffer_slice(&text));

	buffer_free(&text);
	return kept;
}

static void read_functions(struct perf_functions *functions, const char *arch, const char *listing)
{
	struct slice text = slice_of(listing);
	struct listing *reader = listing_open(
		stream_of_slice(&text),
		&(struct listing_options){ arch_registry,
					   arch ? machine_named(arch) : (struct machine){ 0 },
					   .keep_source = true });

	for (struct function *function; (function = listing_next(reader, &(struct error){ 0 }));)
		perf_function_copy(functions, function);
	listing_close(reader);
	ck_assert_uint_gt(functions->count, 0);
}

/* The causes of the faults in the first function's rows, as in "none no-arrow none". */
static const char *faults_in(const char *arch, const char *listing, struct printed printed)
{
	static struct buffer names;
	struct binary *binary = xcalloc(1, sizeof(*binary));
	struct perf_functions functions = { 0 };
	struct records records = { 0 };
	struct arena arena = { 0 };

	read_functions(&functions, arch, listing);
	binary->path = xstrdup("/stub-1");
	stub_write(binary, scratch_folder(), functions.items, functions.count,
		   (struct symbol_span){ 0 });

	struct perf_function *function = functions.items[0];

	function->printed[VIEW_STDIO2] = slice_of(printed.stdio2);
	function->printed[VIEW_STDIO] = printed.stdio ?
						slice_of(printed.stdio) :
						right_stdio(&function->annotation.function, &arena);
	function->sample_count = printed.stdio ? function->sample_count : 0;
	function->annotation.input.is_bytes_only = printed.is_bytes_only;
	if (join_rows(function, &arena))
		verify_free_text(&(struct record_sink){ .records = &records },
				 &function->annotation);
	names.length = 0;
	for (size_t i = 0; i < records.count; i++)
		buffer_printf(&names, "%s%s", i ? " " : "", fault_name(records.items[i].fault));
	for (size_t i = 0; i < functions.count; i++)
		perf_function_free(functions.items[i]);
	free((void *)functions.items);
	records_free(&records);
	binary_free(binary);
	arena_free(&arena);
	return buffer_string(&names);
}

static const char *faults_of(const char *arch, const char *listing, const char *stdio2)
{
	return faults_in(arch, listing, (struct printed){ .stdio2 = stdio2 });
}

/* Each stands at 1000, in a function that has a hlt at 1010 and ends where drain starts. */
static const struct {
	const char *arch, *objdump, *perf, *cause;
} rows[] = {
	{ "x86_64", "jne 1010 <pump+0x10>", "↓ jne 10", "none" },
	{ "x86_64", "jne 1010 <pump+0x10>", "↓ jne 1010", "raw-target" },
	{ "x86_64", "jne 1010 <pump+0x10>", "↓ jne 1010 <pump+0x10>", "raw-target" },
	{ "x86_64", "jne 1010 <pump+0x10>", "↓ jne 11", "wrong-target" },
	{ "x86_64", "jne 1010 <pump+0x10>", "↑ jne 10", "wrong-target" },
	{ "x86_64", "jne 1010 <pump+0x10>", "↓ je 10", "lost-operand" },
	{ "x86_64", "jne 1010 <pump+0x10>", "← jne 10", "wrong-arrow" },
	{ "x86_64", "loop 1010 <pump+0x10>", "loop 1010 <pump+0x10>", "no-arrow" },
	{ "x86_64", "jmp 1020 <drain>", "→ jmp drain", "none" },
	{ "x86_64", "jmp 1020 <drain>", "↓ jmp 20", "false-local" },
	{ "x86_64", "jmp 1023 <drain+0x3>", "→ jmp drain", "lost-offset" },
	{ "x86_64", "jmp 0x9000", "→ jmp 8000", "bare-offset" },
	{ "x86_64", "call 0x9000", "→ call *9000", "none" },
	{ "x86_64", "jmp 1000 <pump>", "0: ↑ jmp 0", "none" },
	{ "x86_64", "jmp 1000 <pump>", "0: ↓ jmp 0", "wrong-target" },
	{ "x86_64", "call 1020 <drain>", "→ call 1020", "lost-name" },
	{ "x86_64", "call 1020 <drain>", "→ call *1020", "lost-name" },
	{ "x86_64", "call 1023 <drain+0x3>", "→ call 0x1023", "lost-name" },
	{ "x86_64", "call 1020 <drain>", "→ call 1020 <drain>", "raw-target" },
	{ "x86_64", "call *0x1020", "→ call drain", "lost-indirection" },
	{ "x86_64", "call *0x1020", "→ call *drain", "none" },
	{ "x86_64", "call 2000 <*ABS*+0x1020@plt>", "→ call drain@plt", "none" },
	{ "x86_64", "call 2000 <*ABS*+0x1020@plt>", "→ call pump@plt", "wrong-target" },
	{ "x86_64", "incl 0x9(%rip) # 2000 <tab>", "incl 0x9(%rip)", "lost-name" },
	{ "x86_64", "incl 0x9(%rip) # 2000 <tab>", "incl 0x9(%rip) # 2000 <tab>", "none" },

	/* Past its return, drain may have ended, and only the real file would tell. */
	{ "x86_64", "jmp 1028 <drain+0x8>", "→ jmp drain", "none" },
	{ "x86_64", "jmp 1028 <drain+0x8>", "→ jmp 28", "none" },
	{ "x86_64", "jmp 1028 <drain+0x8>", "→ jmp pump", "wrong-target" },

	{ "x86_64", "call 1020 <drain>", "→ call rain", "wrong-target" },
	{ "x86_64", "call 1020 <drain>", "→ call undrain", "wrong-target" },
	{ "x86_64", "call 1020 <drain>", "↓ call drain", "wrong-arrow" },
	{ "x86_64", "call ff0 <pump+0xfffffffffffffff0>", "→ call pump+0xfffffffffffffff0",
	  "none" },
	{ "x86_64", "call ff0 <pump+0xfffffffffffffff0>", "→ call pump-0x10", "none" },
	{ "x86_64", "call *0x1000(,%rax,8)", "→ call pump", "false-target" },
	{ "x86_64", "call *0x9000", "→ call *9000", "none" },
	{ "x86_64", "jmp *%rax", "↓ jmp *%rax", "false-target" },
	{ "x86_64", "ret", "→ ret", "wrong-arrow" },
	{ "x86_64", "syscall", "→ syscall", "none" },
	{ "powerpc", "sc", "→ sc", "none" },
	{ "mips", "sc v0,0(a0)", "→ sc v0,0(a0)", "false-arrow" }, /* store conditional */
	{ "x86_64", "push %rax", "→ push %rax", "false-arrow" },
	{ "x86_64", "push %rax", "nop", "lost-operand" },
	{ "x86_64", "nopl 0x0(%rax)", "nop", "none" },
	{ "x86_64", "imul $0x18,0x9(%rip),%eax # 2000 <tab>", "imul $0x18,tab,%eax", "none" },
	{ "x86_64", "imul $0x18,0x9(%rip),%eax # 2000 <tab>", "imul $0x18,tab", "lost-operand" },
	{ "x86_64", "incl 0x9(%rip) # 2000 <tab<int>::v>", "incl tab<int", "wrong-name" },
	{ "x86_64", "incl 0x9(%rip) # 2004 <tab+0x4>", "incl tab", "wrong-name" },
	{ "x86_64", "leaq 0x9(%rip), %rdi # 0x2000", "leaq 0x9(%rip),%rdi", "none" },
	{ "arm64", "adrp x2, 2000 <tab+0x8>", "adrp x2, tab+0x8", "none" },
	{ "arm64", "cbz x2, 1020 <drain>", "→ cbz drain", "lost-operand" },
	{ "arm64", "b.ne 1000 <pump>", "0: ↑ b.ne #0", "none" },
	{ "arm64", "b.ne 1000 <pump>", "0: ↑ b.ne #4", "wrong-target" },
	{ "arm64", "b.ne 1010 <pump+0x10>", "↓ b.ne #10", "wrong-target" },
	{ "s390", "brasl %r14,1020 <drain>", "→ brasl drain", "none" },
	{ "s390", "clijh %r1,6,1010 <pump+0x10>", "→ clijh %r1,6,1010 <pump+0x10>", "not-local" },
	{ "s390", "clijh %r1,10,1010 <pump+0x10>", "↓ clijh %r1,10,6", "wrong-target" },
	{ "powerpc", "bcl 20,4*cr7+so,1020 <drain>", "→ bcl drain", "none" },
	{ "powerpc", "bcl 4,4*cr7+eq,1020 <drain>", "→ bcl drain", "lost-operand" },
	{ "csky", "jsri 0x1020 // 1020 <drain>", "→ jsri drain", "none" },
	{ "csky", "jsri 0x1020 // 1020 <drain>", "→ jsri pump", "wrong-target" },
};

START_TEST(a_row_is_judged_by_its_meaning)
{
	char *listing = xasprintf("00001000 <pump>:\n 1000:\t%s\n 1010:\thlt\n 101f:\tf4 \thlt\n\n"
				  "00001020 <drain>:\n 1020:\thlt\n 1024:\tret\n 1028:\thlt\n",
				  rows[_i].objdump);
	char *printed = xasprintf("%s\n   10:  hlt\nhlt\n", rows[_i].perf);
	struct slice faults = slice_of(faults_of(rows[_i].arch, listing, printed));
	const struct slice first = slice_take_word(&faults);

	assert_slice(first, rows[_i].cause);
	free(listing);
	free(printed);
}

#define LOOP                                                                                       \
	"00001000 <pump>:\n 1000:\tpush %rax\n 1001:\tpop %rax\n 1002:\tjne 1001 <pump+0x1>\n"     \
	" 1004:\tret\n 1005:\tnop\n"

static const struct {
	const char *perf, *causes;
} functions[] = {
	{ "push %rax\n1: pop %rax\n↑ jne 1\n← ret\nnop\n", "none none none none none" },
	{ "Percent    push %rax  \n  0.00 1:   pop %rax\n\n ↑ jne 1\n ← ret\n",
	  "none none none none none" },
	{ "push %rax\npop %rax\n↑ jne 1\n← ret\n", "none no-label none none none" },
	{ "push %rax\n2: pop %rax\n↑ jne 1\n← ret\n", "none false-label none none none" },
	{ "0: push %rax\n1: pop %rax\n↑ jne 1\n← ret\n", "false-label none none none none" },
	{ "0: push %rax\npop %rax\n↑ jne 0\n← ret\n", "none none wrong-target none none" },
	{ "1: pop %rax\n↑ jne 1\n← ret\nnop\n", "lost-row none none none none" },
	{ "push %rax\n", "none lost-row lost-row lost-row none" },
	{ "push %rax\nhlt\n1: pop %rax\n↑ jne 1\n← ret\nnop\n",
	  "none wrong-source none none none" },
	{ "\n", "" },
};

START_TEST(labels_and_rows_are_counted)
{
	ck_assert_str_eq(faults_of("x86_64", LOOP, functions[_i].perf), functions[_i].causes);
}

#define WITH_SOURCE                                                                                \
	"00001000 <pump>:\n/p.c:7\nint pump(void)\n{\n 1000:\tpush %rax\n 1001:\tpop %rax\n"       \
	"/p.c:8\n3.14 }\n 1002:\tret\n"
#define STDIO2(first, second, source)                                                              \
	"Percent int pump(void)\n {\n" first " push %rax\n" second " pop %rax\n" source            \
	"\n 59.55 ← ret\n"
#define STDIO(number, second)                                                                      \
	" : 6 int pump(void)\n : " number " {\n 32.58 : 1000: push %rax\n" second                  \
	"\n : 8 3.14 }\n 59.55 : 1002: ret\n"
#define RIGHT_STDIO2 STDIO2("32.58", "7.87", "3.14 }")
#define RIGHT_STDIO STDIO("7", "7.87 : 1001: pop %rax")

/* The three rows have periods of 29, 7 and 53. */
static const struct {
	const char *stdio2, *stdio, *causes;
} margins[] = {
	{ RIGHT_STDIO2, RIGHT_STDIO, "none none none" },
	{ STDIO2("16.29", "7.87", "3.14 }"), RIGHT_STDIO, "wrong-percent none none" },
	{ STDIO2("", "32.58", "3.14 }"), RIGHT_STDIO, "wrong-percent wrong-percent none" },
	{ STDIO2("32.58", "7.87", ""), RIGHT_STDIO, "none none lost-source" },
	{ STDIO2("32.58", "7.87", "}"), RIGHT_STDIO, "none none wrong-source" },
	{ RIGHT_STDIO2, STDIO("7", "0.00 : 1001: pop %rax"), "none wrong-percent none" },
	{ RIGHT_STDIO2, STDIO("7", "7.87 : 1: pop %rax"), "none stdio-address none" },
	{ RIGHT_STDIO2, STDIO("7", "7.87 : 1001: pop %rbx"), "none stdio-words none" },
	{ RIGHT_STDIO2, STDIO("7", ""), "none stdio-words none" },
	{ RIGHT_STDIO2, STDIO("8", "7.87 : 1001: pop %rax"), "wrong-line-number none none" },
};

START_TEST(percents_addresses_and_source_are_judged)
{
	ck_assert_str_eq(
		faults_in("x86_64", WITH_SOURCE,
			  (struct printed){ margins[_i].stdio2, .stdio = margins[_i].stdio }),
		margins[_i].causes);
}

static const struct {
	const char *objdump, *perf, *cause;
} respellings[] = {
	{ "mov %rax,%rbx", "movq %rax, %rbx", "none" },
	{ "mov %rax,%rbx", "movq %rbx, %rax", "lost-operand" },
	{ "mov %rax,%rbx", "addq %rax, %rbx", "lost-operand" },
	{ "sete %al", "setne %al", "lost-operand" },
	{ "setl %al", "setle %al", "lost-operand" },
	{ "seta %al", "setae %al", "lost-operand" },
	{ "cmpl $0xffffffff,0x0(%rax,%rbx,1)", "cmpl $-1, (%rax, %rbx)", "none" },
	{ "cmpl $0xffffffff,0x0(%rax,%rbx,1)", "cmpl $-2, (%rax, %rbx)", "lost-operand" },
	{ "mov 0x10(%rax,%rbx,8),%ecx", "movl 16(%rax,%rbx,8), %ecx", "none" },
	{ "mov 0x10(%rax,%rbx,8),%ecx", "movl 16(%rax,%rbx,0), %ecx", "lost-operand" },
	{ "mov %fs:0x28,%rax", "movq 0x28, %rax", "lost-operand" },
	{ "rep stos %rax,%es:(%rdi)", "rep stosq %rax, (%rdi)", "none" },
	{ "rep stos %rax,%es:(%rdi)", "stosq %rax, (%rdi)", "lost-operand" },
	{ "lock incl (%rax)", "incl (%rax)", "lost-operand" },
	{ "xchg %rax,%rbx", "xchgq %rbx, %rax", "none" },
	{ "cmpltps %xmm1,%xmm0", "cmpps $1, %xmm1, %xmm0", "none" },
	{ "incl 0x9(%rip) # 2000 <tab>", "incl 9(%rip)", "none" },
	{ "incl 0x9(%rip) # 2000 <tab>", "incl other", "wrong-name" },
};

START_TEST(another_disassembler_is_judged_by_meaning)
{
	char *listing = xasprintf("00001000 <pump>:\n 1000:\t%s\n", respellings[_i].objdump);
	char *stdio2 = xasprintf("100.00 %s\n", respellings[_i].perf);
	char *stdio = xasprintf("100.00 : 1000: %s\n", respellings[_i].perf);

	ck_assert_str_eq(faults_in("x86_64", listing, (struct printed){ stdio2, stdio, true }),
			 respellings[_i].cause);
	free(listing);
	free(stdio2);
	free(stdio);
}

START_TEST(a_prefix_may_have_a_row_of_its_own)
{
	static const char whole[] = "00001000 <pump>:\n 1000:\tf0 ff 00 \tlock incl (%rax)\n";
	static const char apart[] =
		"00001000 <pump>:\n 1000:\tf0 \tlock\n 1001:\tff 00 \tincl (%rax)\n";
	const struct printed one = { "100.00 lock incl (%rax)\n",
				     "100.00 : 1000: lock incl (%rax)\n", true };
	const struct printed two = { "100.00 lock\n incl (%rax)\n",
				     "100.00 : 1000: lock\n 0.00 : 1001: incl (%rax)\n", true };

	ck_assert_str_eq(faults_in("x86_64", whole, two), "none");
	ck_assert_str_eq(faults_in("x86_64", apart, two), "none none");
	ck_assert_str_eq(faults_in("x86_64", apart, one), "none none");
}

START_TEST(objdumps_own_mistake_is_not_perfs)
{
	static const char listing[] = "p:     file format elf64-littleriscv\n\n"
				      "0000000000001000 <pump>:\n 1000:\t00001097 \tauipc\tra,0x1\n"
				      " 1004:\t015080e7 \tjalr\t21(ra) # 2015 <drain+0x15>\n";

	ck_assert_str_eq(faults_of(NULL, listing, "auipc ra,0x1\n→ jalr drain+0x15\n"),
			 "none none");
	ck_assert_str_eq(faults_of(NULL, listing, "auipc ra,0x1\n→ jalr drain+0x16\n"),
			 "none wrong-target");
}

START_TEST(the_bytes_overrule_the_words)
{
	static const char listing[] = "00001000 <pump>:\n 1000:\tc3 \tleap\n";

	ck_assert_str_eq(faults_of("x86_64", listing, "leap\n"), "no-arrow");
	ck_assert_str_eq(faults_of("x86_64", listing, "← leap\n"), "none");
}

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, a_row_is_judged_by_its_meaning, 0, ARRAY_SIZE(rows));
	tcase_add_loop_test(tests, labels_and_rows_are_counted, 0, ARRAY_SIZE(functions));
	tcase_add_loop_test(tests, percents_addresses_and_source_are_judged, 0,
			    ARRAY_SIZE(margins));
	tcase_add_loop_test(tests, another_disassembler_is_judged_by_meaning, 0,
			    ARRAY_SIZE(respellings));
	tcase_add_test(tests, a_prefix_may_have_a_row_of_its_own);
	tcase_add_test(tests, objdumps_own_mistake_is_not_perfs);
	tcase_add_test(tests, the_bytes_overrule_the_words);
}
