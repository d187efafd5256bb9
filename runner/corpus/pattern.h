/* What a user types to select cases. */
#ifndef RUNNER_CORPUS_PATTERN_H
#define RUNNER_CORPUS_PATTERN_H

#include <stdbool.h>

/*
 * Turns a glob, an architecture's alias or the path of a folder under ROOT/corpus or ROOT/golden
 * into a glob on ARCH/CASE. The caller frees it.
 */
char *pattern_parse(const char *root, const char *text);

/* `name` is "ARCH/CASE". A name always matches itself, even one with brackets in it. */
bool pattern_matches(const char *pattern, const char *name);

#endif
