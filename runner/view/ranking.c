#include "runner/view/ranking.h"

#include "core/base/memory.h"

struct ranked_function {
	struct function function;
	struct heat heat;
	uint32_t order;
};

static void drop(struct ranked_function *ranked)
{
	function_free(&ranked->function);
	heat_clear(&ranked->heat);
	free(ranked);
}

static bool is_hotter(const struct ranked_function *ranked, const struct match *match)
{
	const struct heat *heat = match->heat;
	const int order = counts_compare(ranked->heat.totals, heat->totals, heat->event_count,
					 heat->percent_type);

	return order ? order < 0 : ranked->order < match->order;
}

void ranking_add(struct ranking *ranking, const struct match *match)
{
	size_t rank = 0;

	COUNT_LEADING(rank, ranking->kept.count, at, is_hotter(ranking->kept.items[at], match));
	if (rank == ranking->most)
		return;

	struct ranked_function *ranked = xcalloc(1, sizeof(*ranked));

	function_copy(&ranked->function, match->function);
	heat_copy(&ranked->heat, match->heat, match->function->count);
	ranked->order = match->order;
	if (ranking->kept.count == ranking->most)
		drop(ranking->kept.items[--ranking->kept.count]);
	*LIST_ADD(&ranking->kept) = NULL; /* NOLINT(bugprone-sizeof-expression) */
	for (size_t i = ranking->kept.count - 1; i > rank; i--)
		ranking->kept.items[i] = ranking->kept.items[i - 1];
	ranking->kept.items[rank] = ranked;
}

bool ranking_next(struct ranking *ranking, struct match *match)
{
	if (ranking->given == ranking->kept.count)
		return false;

	const struct ranked_function *ranked = ranking->kept.items[ranking->given++];

	*match = (struct match){ &ranked->function, &ranked->heat, ranked->order };
	return true;
}

void ranking_free(struct ranking *ranking)
{
	for (size_t i = 0; i < ranking->kept.count; i++)
		drop(ranking->kept.items[i]);
	free(ranking->kept.items);
}
