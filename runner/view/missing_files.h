/* Tells the reader of a page, who sees no warning, which of a recording's files were not found. */
#ifndef RUNNER_VIEW_MISSING_FILES_H
#define RUNNER_VIEW_MISSING_FILES_H

#include "core/base/output.h"
#include "runner/view/catalog_profile.h"

void missing_files_write(struct output *output, const struct catalog_profile *profile);

#endif
