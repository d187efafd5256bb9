/* Finds a recording's offsets (see enum dso_kind) in the image of the file that ran. */
#ifndef CORE_PROFILE_CODE_MAP_H
#define CORE_PROFILE_CODE_MAP_H

#include "core/model/image.h"
#include "core/profile/heat.h"
#include "core/profile/profile.h"

struct code_map {
	const struct image *image;
	uint64_t shift; /* added to an offset, before that is looked up */
	ARRAY_OF(struct code_range) ranges;
};

void code_map_open(struct code_map *map, const struct image *image, const struct dso *dso);
void code_map_close(struct code_map *map);

/* Sets the place's section and address, or returns false if no code of the image is there. */
bool code_map_find(const struct code_map *map, const struct site *site, struct placed_site *place);

/*
 * Whether a running kernel's image has the dso at the addresses where it was sampled. It is not so
 * after a reboot, or for what was loaded or unloaded between the recording and the copy.
 */
bool live_image_holds(const struct image *image, const struct profile *profile, uint32_t dso);

/*
 * Gives the dso's sites the names and addresses that they have in the image, as perf script would.
 * They can then be matched with a listing or an object file, which has no offsets.
 */
void profile_name_sites(struct profile *profile, uint32_t dso, const struct image *image);

#endif
