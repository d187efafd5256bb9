/* The arithmetic, the names and the lanes under core/profile/. */
#include "core/profile/count.h"
#include "core/profile/names.h"
#include "core/render/gutter.h"
#include "tests/unit/support.h"

START_TEST(ratios_round_to_even_and_never_overflow)
{
	ck_assert_uint_eq(scaled_ratio(1, 10000, 3), 3333);
	ck_assert_uint_eq(scaled_ratio(2, 10000, 3), 6667);
	ck_assert_uint_eq(scaled_ratio(1, 10000, 800), 12);
	ck_assert_uint_eq(scaled_ratio(3, 10000, 800), 38);
	ck_assert_uint_eq(scaled_ratio(7, 100, 2), 350);
	ck_assert_uint_eq(scaled_ratio(1, 10000, 0), 0);
	ck_assert_uint_eq(scaled_ratio(UINT64_MAX - 1, 10000, UINT64_MAX), 10000);
	ck_assert_uint_eq(scaled_ratio(UINT64_MAX / 3, 10000, UINT64_MAX), 3333);
	ck_assert_uint_eq(scaled_ratio(UINT64_MAX, 100, 2), UINT64_MAX);
}
END_TEST

START_TEST(stems_are_what_perf_prints)
{
	static const char *const names[][2] = {
		{ "memcpy@@GLIBC_2.14", "memcpy" },
		{ "memcpy@plt", "memcpy@plt" },
		{ "drain.cold", "drain.cold" },
		{ "Pump::run(void (*)(int)) const &", "Pump::run" },
		{ "Pump::run(int) [clone .isra.0] [clone .cold]", "Pump::run" },
		{ "Pump::operator()(int)", "Pump::operator()" },
		{ "Pump::operator()", "Pump::operator()" },
		{ "bool operator< <int>(A, A)", "operator< <int>" },
		{ "std::pair<int, int> (anonymous namespace)::f<1, 2>()",
		  "(anonymous namespace)::f<1, 2>" },
		{ "run(int)::{lambda()#1}::operator()() const",
		  "run(int)::{lambda()#1}::operator()" },
		{ "<Pump as Drop>::drop::h0123456789abcdef", "<Pump as Drop>::drop" },
		{ "main.(*Pump).Run", "main.(*Pump).Run" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		assert_slice(name_stem(slice_of(names[i][0])), names[i][1]);
}
END_TEST

static bool keys_agree(const char *a, const char *b)
{
	struct buffer first = { 0 }, second = { 0 };

	name_set_key(&first, slice_of(a));
	name_set_key(&second, slice_of(b));

	const bool agree = slice_equal(buffer_slice(&first), buffer_slice(&second));

	buffer_free(&first);
	buffer_free(&second);
	return agree;
}

START_TEST(demanglers_agree_on_a_key)
{
	ck_assert(keys_agree("n::run(int) (.constprop.0)", "n::run"));
	ck_assert(keys_agree("void f<A<int>>(int) (.cold)", "f<A<int> >"));
	ck_assert(keys_agree("run()::'lambda'(int)::operator()(int) const",
			     "run()::{lambda(int)#1}::operator()"));
	ck_assert(keys_agree("f<main::'lambda0'()>", "f<main::{lambda()#2}>"));
	ck_assert(keys_agree("_$LT$a..Pump$u20$as$u20$Drop$GT$::drop::h0123456789abcdef (.llvm.7)",
			     "<a::Pump as Drop>::drop"));
	ck_assert(!keys_agree("f<main::'lambda'()>", "f<main::{lambda()#2}>"));
	ck_assert(!keys_agree("f<int>", "f<long>"));
	ck_assert(!keys_agree("drain", "drain.cold"));
	ck_assert(!keys_agree("drain", "drain@plt"));
}
END_TEST

/* A function whose row i jumps to row targets[i], or with a negative one does not jump. */
static const struct function *jumping(const int *targets, size_t count)
{
	static struct function function;

	function_reset(&function);
	function_keep(&function, slice_of(""));
	while (function.count < count) {
		function_reserve_row(&function);
		function.rows[function.count++] = (struct row){ 0 };
	}
	for (size_t i = 0; i < count; i++) {
		const struct reference edge = { .target_row = (uint32_t)targets[i] };

		if (targets[i] < 0)
			continue;
		*LIST_ADD(&function.references) = edge;
		function.rows[i].reference = (uint32_t)function.references.count;
		function.rows[i].local = function.rows[targets[i]].labelled = true;
	}
	return &function;
}

static bool lines_clash(const struct jump_line *a, const struct jump_line *b)
{
	const bool encloses = a->first <= b->first && b->last <= a->last &&
			      b->last - b->first < a->last - a->first;

	return (a->first <= b->last && b->first <= a->last && a->lane == b->lane) ||
	       (encloses && a->lane < b->lane);
}

START_TEST(lines_nest_and_never_share_a_cell)
{
	enum {
		ROWS = 6,
		FUNCTIONS = 7 * 7 * 7 * 7 * 7 * 7, /* all that have so many rows */
	};
	int targets[ROWS];

	for (int code = 0; code < FUNCTIONS; code++) {
		for (int i = 0, rest = code; i < ROWS; i++, rest /= ROWS + 1)
			targets[i] = rest % (ROWS + 1) - 1;

		const struct function *function = jumping(targets, ROWS);
		struct lanes lanes;
		bool fine = true;

		lanes_assign(&lanes, function);
		for (uint32_t i = 0; fine && i < ROWS; i++) {
			const struct jump_line *own = &lanes.lines[targets[i] < 0 ? 0 : targets[i]];

			fine = targets[i] < 0 || (own->used && own->first <= i && i <= own->last &&
						  own->lane < lanes.count);
			for (uint32_t j = 0; j < ROWS; j++)
				fine &= i == j || !lanes.lines[i].used || !lanes.lines[j].used ||
					!lines_clash(&lanes.lines[i], &lanes.lines[j]);
		}
		lanes_free(&lanes);
		if (!fine)
			ck_abort_msg("function %d", code);
	}
}
END_TEST

START_TEST(lines_past_the_limit_share_the_outermost_lane)
{
	enum {
		ROWS = 2 * (LANE_LIMIT + 10)
	};
	int targets[ROWS];
	struct lanes lanes;

	for (int i = 0; i < ROWS; i++)
		targets[i] = i < ROWS / 2 ? ROWS - 1 - i : -1;

	const struct function *function = jumping(targets, ROWS);

	lanes_assign(&lanes, function);
	ck_assert_uint_eq(lanes.count, LANE_LIMIT);
	ck_assert_uint_eq(lanes.lines[ROWS - 1].lane, LANE_LIMIT - 1);
	lanes_free(&lanes);
}
END_TEST

START_TEST(the_gutter_joins_jumps_to_one_row)
{
	static const int targets[] = { 3, 3, -1, 5, 3, -1, 6 };
	const struct function *function = jumping(targets, ARRAY_SIZE(targets));
	struct buffer out = { 0 };
	struct gutter gutter;

	gutter_start(&gutter, function);
	for (size_t row = 0; row < function->count; row++) {
		gutter_add_row(&out, &gutter, function, row);
		buffer_add_char(&out, '\n');
	}
	ck_assert_str_eq(buffer_string(&out), " ┌─ \n"
					      " ├─ \n"
					      " │  \n"
					      "┌┼> \n"
					      "│└─ \n"
					      "└─> \n"
					      " ─> \n");
	gutter_free(&gutter);
	buffer_free(&out);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, ratios_round_to_even_and_never_overflow);
	tcase_add_test(tests, stems_are_what_perf_prints);
	tcase_add_test(tests, demanglers_agree_on_a_key);
	tcase_add_test(tests, lines_nest_and_never_share_a_cell);
	tcase_add_test(tests, lines_past_the_limit_share_the_outermost_lane);
	tcase_add_test(tests, the_gutter_joins_jumps_to_one_row);
}
