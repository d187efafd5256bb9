/* One of a catalog's files. */
#ifndef RUNNER_VIEW_CATALOG_FILE_H
#define RUNNER_VIEW_CATALOG_FILE_H

#include "runner/view/catalog_profile.h"

struct catalog_file {
	uint32_t number;
	struct listing_request request;
	const struct recorded_file *recorded; /* NULL unless it is one of a recording's files */
	struct slice dso;		      /* the recording's name for it, or empty */

	struct listing_file *listing; /* NULL until it is first needed, and if it is unreadable */
	bool is_unreadable;
	struct file_samples samples;

	/* For the next pass. If it is wanted and has no parts, it is read whole. */
	bool is_wanted;
	struct parts parts;
	bool has_restarted;
	bool is_listed; /* by catalog_list() */
	bool is_spent;	/* it is not indexed, and has been read */
};

#endif
