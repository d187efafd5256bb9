/*
 * How code may be entered, other than at a function's start or from its own rows. The pass over
 * registers sees one function at a time, so this searches the whole image beforehand.
 */
#ifndef CORE_ANALYZE_WAYS_IN_H
#define CORE_ANALYZE_WAYS_IN_H

#include "core/model/branches.h"

/*
 * Adds the jumps between functions and the labels that data points at, finds the functions that
 * never return, and sets `knows_ways_in`. The image must be indexed, and must have the ways that
 * only its format tells, such as landing pads.
 *
 * If some functions are given, the result may hold for those alone, which takes a fraction of the
 * time. Returns whether it holds for all.
 */
bool image_find_ways_in(struct image *image, struct targets functions);

#endif
