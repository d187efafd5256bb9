/* Each row is a letter, which is also its address. */
#include "runner/judge/align.h"
#include "tests/unit/support.h"

enum {
	LONGEST = 12
};

struct letter {
	uint64_t address;
};

static bool are_same(const void *context, size_t old, size_t new)
{
	const char *const *texts = context;

	return texts[0][old] == texts[1][new];
}

/* Spells "a-b+c*": a pair, a dropped row, an added one and a changed one. Valid until next time. */
static const char *edits_of(struct alignment alignment, const char *const *texts, size_t *count)
{
	static struct buffer out;
	size_t old = 0, new = 0;

	out.length = *count = 0;
	for (size_t i = 0; i < alignment.count; i++) {
		const struct index_pair at = alignment.items[i];

		ck_assert(at.old == UNPAIRED ? at.new != UNPAIRED : at.old == old++);
		ck_assert(at.new == UNPAIRED || at.new == new ++);
		if (at.new == UNPAIRED)
			buffer_printf(&out, "-%c", texts[0][at.old]);
		else if (at.old == UNPAIRED)
			buffer_printf(&out, "+%c", texts[1][at.new]);
		else
			buffer_printf(&out, "%c",
				      are_same(texts, at.old, at.new) ? texts[0][at.old] : '*');
		*count += at.old == UNPAIRED || at.new == UNPAIRED ||
			  !are_same(texts, at.old, at.new);
	}
	ck_assert(!texts[0][old] && !texts[1][new]);
	free(alignment.items);
	return buffer_string(&out);
}

static const char *by_text(const char *old, const char *new, size_t *count)
{
	const char *const texts[] = { old, new };

	return edits_of(align_by_text(strlen(old), strlen(new), are_same, texts), texts, count);
}

static const char *by_address(const char *old, const char *new)
{
	const char *const texts[] = { old, new };
	struct letter rows[2][LONGEST];

	for (size_t side = 0; side < 2; side++)
		for (size_t i = 0; texts[side][i]; i++)
			rows[side][i].address = (uint8_t)texts[side][i];
	return edits_of(align_by_address(ADDRESSES_OF(struct letter, rows[0], strlen(old)),
					 ADDRESSES_OF(struct letter, rows[1], strlen(new)),
					 are_same, texts),
			texts, &(size_t){ 0 });
}

static const struct {
	const char *old, *new, *edits;
} merges[] = {
	{ "", "", "" },
	{ "ab", "", "-a-b" },
	{ "abcd", "abbcd", "ab+bcd" },
	{ "bcde", "bcade", "bc+ade" },
	{ "abcd", "azbcd", "a+zbcd" },
	{ "abcd", "acbcd", "a+cbcd" },
	{ "acez", "abdz", "a+b-c+d-ez" },
	/* Two sections, whose addresses start again. */
	{ "abcabcd", "ababcd", "ab-cabcd" },
	{ "abcdeabcde", "ebc", "-a-b-c-de-abc-d-e" },
};

START_TEST(a_stray_row_shifts_no_other)
{
	ck_assert_str_eq(by_address(merges[_i].old, merges[_i].new), merges[_i].edits);
}
END_TEST

START_TEST(a_changed_row_stays_paired)
{
	ck_assert_str_eq(by_text("aab", "xab", &(size_t){ 0 }), "*ab");
	ck_assert_str_eq(by_text("abcdef", "acdexf", &(size_t){ 0 }), "a-bcde+xf");
}
END_TEST

/* The textbook's recurrence. */
static size_t edit_distance(const char *old, const char *new)
{
	size_t table[LONGEST + 1][LONGEST + 1] = { { 0 } };

	for (size_t i = 0; i <= strlen(old); i++) {
		for (size_t j = 0; j <= strlen(new); j++) {
			size_t least =
				i && j ? table[i - 1][j - 1] + (old[i - 1] != new[j - 1]) : i + j;

			if (i && table[i - 1][j] < least)
				least = table[i - 1][j] + 1;
			if (j && table[i][j - 1] < least)
				least = table[i][j - 1] + 1;
			table[i][j] = least;
		}
	}
	return table[strlen(old)][strlen(new)];
}

START_TEST(texts_get_the_fewest_edits)
{
	uint64_t state = 1;

	for (int round = 0; round < 500; round++) {
		char texts[2][LONGEST + 1] = { { 0 } };
		size_t count = 0;

		for (size_t side = 0; side < 2; side++)
			for (uint32_t i = random_below(&state, LONGEST + 1); i; i--)
				texts[side][i - 1] = "abc"[random_below(&state, 3)];
		by_text(texts[0], texts[1], &count);
		ck_assert_uint_eq(count, edit_distance(texts[0], texts[1]));
		by_address(texts[0], texts[1]);
	}
}
END_TEST

START_TEST(a_long_gap_costs_only_its_rows)
{
	char *old = xasprintf("ab%2000scd", "");
	size_t count = 0;

	by_text(old, "abcd", &count);
	ck_assert_uint_eq(count, 2000);
	free(old);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, a_stray_row_shifts_no_other, 0, ARRAY_SIZE(merges));
	tcase_add_test(tests, a_changed_row_stays_paired);
	tcase_add_test(tests, texts_get_the_fewest_edits);
	tcase_add_test(tests, a_long_gap_costs_only_its_rows);
}
