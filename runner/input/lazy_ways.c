#include "runner/input/lazy_ways.h"

#include "core/analyze/ways_in.h"

void lazy_ways_expect(struct lazy_ways *lazy, const struct image *image, const struct parts *parts)
{
	if (!image->ways_in_are_put_off || image->is_relocatable || lazy->wanted.count)
		return;
	for (size_t i = 0; i < parts->count; i++)
		*LIST_ADD(&lazy->wanted) = parts->items[i];
	parts_sort(&lazy->wanted, image);
}

void lazy_ways_find(struct lazy_ways *lazy, struct image *image, const struct function *function)
{
	const struct targets wanted = { lazy->wanted.items, lazy->wanted.count };
	const bool is_wanted =
		!function ? wanted.count != 0 :
			    targets_overlap(wanted, function->start, function->start) &&
				    targets_overlap(wanted, function->end - 1, function->end - 1);

	if (!image->ways_in_are_put_off || (is_wanted && lazy->is_partial))
		return;
	if (lazy->is_partial) {
		image->ways_in.count = image->noreturn_functions.count = 0;
		for (size_t i = 0; i < lazy->given.count; i++)
			*LIST_ADD(&image->ways_in) = lazy->given.items[i];
	}
	for (size_t i = 0; is_wanted && i < image->ways_in.count; i++)
		*LIST_ADD(&lazy->given) = image->ways_in.items[i];
	lazy->is_partial = !image_find_ways_in(image, is_wanted ? wanted : (struct targets){ 0 });
	image->ways_in_are_put_off = lazy->is_partial;
}

void lazy_ways_free(struct lazy_ways *lazy)
{
	free(lazy->wanted.items);
	free(lazy->given.items);
}
