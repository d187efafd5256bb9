/* The shortcut and a fork give what the general reader gives, on every architecture's listings. */
#include "tests/shortcut.h"
#include "arch/registry.h"
#include "core/read/fork.h"
#include "runner/os/file.h"
#include "tests/unit/support.h"

#include <glob.h>

enum {
	FORKS = 4,
	DAMAGED_COPIES = 6,
	BYTES_PER_DAMAGE = 200,
};

static void damage(struct buffer *text, uint64_t *state)
{
	static const char specials[] = "\n\t :#.0afgz<";

	for (size_t i = 0; i < text->length / BYTES_PER_DAMAGE; i++)
		text->text[random_below(state, (uint32_t)text->length)] =
			specials[random_below(state, sizeof(specials) - 1)];
}

/*
 * Forks after the first function, at a random place further down. If the fork may take over there,
 * all that follows must be as from the first reader. Counts the forks that do.
 */
static bool fork_changes_nothing(struct slice text, const struct listing_options *options,
				 uint64_t *state, uint64_t *taken_over)
{
	const size_t start = random_below(state, (uint32_t)text.length);
	const size_t cut = start + random_below(state, 400);
	struct slice texts[] = { text, text, slice_skip(text, start) };
	struct reader *reader = reader_open(stream_of_slice(&texts[0]), options);
	struct reader *twin = reader_open(stream_of_slice(&texts[1]), options);
	struct buffer forked = { 0 }, unforked = { 0 };
	struct error error = { 0 };

	if (reader_next(twin, &error) && reader_next(reader, &error) && reader_can_fork(reader)) {
		struct reader_fork fork = fork_open(reader, stream_of_slice(&texts[2]), start);

		fork_skip_to(&fork, cut);
		while (reader_offset(reader) <= cut && reader_next(reader, &error))
			reader_next(twin, &error);
		*taken_over += fork_take_over(&fork, &reader);
	}
	add_raw_rest(&forked, reader);
	add_raw_rest(&unforked, twin);

	const bool is_same =
		error_is_set(&error) || slice_equal(buffer_slice(&forked), buffer_slice(&unforked));

	buffer_free(&forked);
	buffer_free(&unforked);
	return is_same;
}

START_TEST(is_equal_on_the_corpus_whole_and_damaged)
{
	struct listing_options options = { .registry = arch_registry, .keep_source = true };
	const char *arch = arch_registry[_i]->name;
	struct buffer pattern = { 0 }, text = { 0 };
	uint64_t state = 0, compared = 0, taken_over = 0;
	glob_t found;

	ck_assert(arch_find_name(arch_registry, slice_of(arch), &options.machine));
	buffer_printf(&pattern, "corpus/%s/*/*.objdump", arch);
	ck_assert_int_eq(glob(buffer_string(&pattern), 0, NULL, &found), 0);
	for (size_t i = 0; i < found.gl_pathc; i++, text.length = 0) {
		ck_assert(file_read(found.gl_pathv[i], &text));
		for (int fork = 0; fork < FORKS; fork++)
			ck_assert_msg(fork_changes_nothing(buffer_slice(&text), &options, &state,
							   &taken_over),
				      "%s, fork %d", found.gl_pathv[i], fork);
		for (int copy = 0; copy <= DAMAGED_COPIES; copy++, damage(&text, &state))
			ck_assert_msg(
				shortcut_changes_nothing(buffer_slice(&text), options, &compared),
				"%s, damaged %d times", found.gl_pathv[i], copy);
	}
	ck_assert_msg(compared > 100, "%s hardly takes the shortcut", arch);
	ck_assert_msg(taken_over, "no fork takes over on %s", arch);
	globfree(&found);
	buffer_free(&pattern);
	buffer_free(&text);
}
END_TEST

/* Typed. The second line of each has the first one's columns, and is no ordinary row. */
static const struct {
	const char *arch;
	const char *listing;
} lookalikes[] = {
	{ "x86_64",
	  "  401000:\t90        \tnop\n  401001:\t72 65 74  \tret\n  401004:\tc3        \tret\n" },
	{ "x86_64",
	  "  401000:\t90        \tnop\n  401001:\t72 zz 74  \tmov\n  401004:\tc3        \tret\n" },
	{ "x86_64",
	  "  401000:\t90        \tnop\n  401001:\t72  6574  \tmov\n  401004:\tc3        \tret\n" },
	{ "csky",
	  "    8000:\t6c03      \tmov r0, r0\n    8002:\t6c03 addc \tr0, r1\n    8004:\t783c      \trts\n" },
};

START_TEST(leaves_lookalikes_to_the_general_reader)
{
	struct listing_options options = { .registry = arch_registry };
	uint64_t compared = 0;

	ck_assert(arch_find_name(arch_registry, slice_of(lookalikes[_i].arch), &options.machine));
	ck_assert(shortcut_changes_nothing(slice_of(lookalikes[_i].listing), options, &compared));
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, is_equal_on_the_corpus_whole_and_damaged, 0,
			    (int)count_arches());
	tcase_add_loop_test(tests, leaves_lookalikes_to_the_general_reader, 0,
			    ARRAY_SIZE(lookalikes));
}
