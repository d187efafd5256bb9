/* Turns the places that `perf script` prints into a profile's sites. */
#ifndef CORE_PROFILE_SCRIPT_SITES_H
#define CORE_PROFILE_SCRIPT_SITES_H

#include "core/profile/profile.h"
#include "core/profile/script_line.h"

/* Start one with script_sites_start(). */
struct script_sites {
	struct profile *profile;
	struct table files; /* by name */
};

void script_sites_start(struct script_sites *sites, struct profile *profile);
void script_sites_free(struct script_sites *sites);

/* From --show-mmap-events. Later samples then have offsets in the file, where those are sure. */
void script_sites_add_mapping(struct script_sites *sites, const struct mapping_line *mapping);

struct site script_site(struct script_sites *sites, const struct location *location);

#endif
