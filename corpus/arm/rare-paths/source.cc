/* Each function is run on both its paths. What holds on only the common one must not be shown. */
#define OPAQUE __attribute__((noinline, visibility("hidden")))
#define HOLD(value) asm volatile("" ::"r"(value)) /* It must be in a register here. */
#define BARRIER() asm volatile("" ::: "memory")

extern "C" {
struct setting {
	long uses, level;
};
static volatile setting normal, fallback;
static volatile int last;

#ifdef __EXCEPTIONS
extern void *stdout, *stderr;
int fputs(const char *text, void *file) noexcept;
void _exit(int status) noexcept;
#else
/* Without a libc. */
void *stdout, *stderr;
OPAQUE int fputs(const char *text, void *) { return last = *text; }
static void _exit(int) { asm volatile("li.w $a0, 0; li.w $a7, 93; syscall 0"); }
#endif

OPAQUE void fast() { last = 1; }
OPAQUE void slow() { last = 2; }
/* Other files could replace these, so the compiler knows nothing of them. */
__attribute__((weak)) void work() {}
__attribute__((weak, cold)) void warn() {}
__attribute__((weak)) void panic() {} /* It returns, whatever its name suggests. */

#ifdef __EXCEPTIONS
__attribute__((weak)) void may_throw(int bad)
{
	if (bad)
		throw 1;
}

OPAQUE long after_catch(int bad)
{
	volatile setting *chosen = &normal;
	void (*step)() = fast;

	try {
		may_throw(bad);
	} catch (...) {
		chosen = &fallback, step = slow;
	}
	step();
	return chosen->level;
}
#endif

OPAQUE long after_cold_part(int bad)
{
	volatile setting *chosen = &normal;
	void (*step)() = fast;

	if (bad)
		warn(), chosen = &fallback, step = slow;
	work();
	step();
	return chosen->level;
}

#ifndef __clang__
__attribute__((optimize("Os")))
#endif
OPAQUE long after_panic(int bad)
{
	volatile setting *chosen = &normal;

	HOLD(chosen);
	if (bad) {
		chosen = &fallback;
		HOLD(chosen);
		panic();
	}
	work();
	return chosen->level;
}

OPAQUE long computed_goto(const volatile char *next)
{
	static void *const steps[] = { &&use, &&swap, &&end };
	volatile setting *chosen = &normal;

use:
	work();
	chosen->level = 0;
	goto *steps[int(*next++)];
swap:
	chosen = &fallback;
	work();
	goto *steps[int(*next++)];
end:
	return chosen->level;
}

/* The first table is shorter than its mask allows, and the second comes right after it. */
OPAQUE void two_tables(unsigned int first, unsigned int second)
{
	switch (first & 7) {
	case 0: last = 10; break;
	case 1: normal.uses = 11; break;
	case 2: BARRIER(); break;
	case 3: fallback.uses = 13; break;
	case 4: last = last; break;
	default: __builtin_unreachable();
	}
	switch (second) {
	case 0: fast(); break;
	case 1: slow(); break;
	case 2: work(); break;
	case 3: fputs("to the output\n", stdout); break;
	case 4: fputs("to the errors\n", stderr); break;
	}
}

#if defined __i386__ || defined __x86_64__
__attribute__((force_align_arg_pointer))
#endif
void _start()
{
	static const char program[] = { 1, 0, 0, 2 };

	for (volatile int i = 0; i < 5; i = i + 1) {
#ifdef __EXCEPTIONS
		after_catch(i & 1);
#endif
		after_cold_part(i & 1);
		after_panic(i & 1);
		computed_goto(program + i % 4);
		two_tables(i, i);
	}
	_exit(0);
}
}
