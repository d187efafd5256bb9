/* libiberty's demanglers. A foreign build has none, and leaves every name as it is. */
#ifndef RUNNER_INPUT_DEMANGLE_H
#define RUNNER_INPUT_DEMANGLE_H

#include "core/base/slice.h"

/* A C++ or Rust name as objdump -C shows it, or NULL for any other. The caller frees it. */
char *demangle(struct slice name);

#endif
