/* core/recording/address_space.h, against an array with an entry for each address. */
#include "core/recording/address_space.h"
#include "tests/unit/support.h"

enum {
	ADDRESSES = 200,
	SPACES = 2000,
};

static uint32_t next_random(uint32_t *state, uint32_t below)
{
	*state = *state * 1664525 + 1013904223;
	return (*state >> 8) % below;
}

START_TEST(every_space_keeps_its_mappings_whatever_is_made_from_it)
{
	static uint32_t model[SPACES][ADDRESSES];
	static struct address_space *spaces[SPACES];
	struct space_pool pool = { 0 };
	uint32_t state = 1;
	size_t wrong = 0;

	for (uint32_t i = 1; i < SPACES; i++) {
		const uint32_t from = i - 1 - (i % 8 ? 0 : next_random(&state, i));
		const uint32_t start = next_random(&state, ADDRESSES - 20);
		const uint32_t end = start + next_random(&state, 20);
		const uint32_t mapping = i % 5 ? i : 0;

		spaces[i] = address_space_with(&pool, spaces[from], start, end, mapping);
		for (uint32_t address = 0; address < ADDRESSES; address++)
			model[i][address] =
				address >= start && address < end ? mapping : model[from][address];
	}
	for (uint32_t i = 0; i < SPACES; i++)
		for (uint32_t address = 0; address < ADDRESSES; address++)
			wrong += address_space_find(spaces[i], address) != model[i][address];
	ck_assert_uint_eq(wrong, 0);
	space_pool_free(&pool);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, every_space_keeps_its_mappings_whatever_is_made_from_it);
}
