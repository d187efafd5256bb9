/* The functions of a catalog that a view shows, as it shows them. */
#ifndef RUNNER_VIEW_SELECTION_H
#define RUNNER_VIEW_SELECTION_H

#include "runner/view/catalog.h"

/* Both must outlive the selection. Only the functions that can be shown are disassembled. */
struct selection *selection_open(struct catalog *catalog, const struct view *view);

/*
 * The next function, valid until the next call; or NULL at the end and on an error. They come
 * unsorted, except under --top.
 */
const struct entry *selection_next(struct selection *selection);

/* The last function that --top takes, or NULL if that leaves none out. */
const struct entry *selection_coldest(const struct selection *selection);

/*
 * If the view shows every function of one file just as it is, the caller may read that file in
 * place of selection_next(), and must note each function. Otherwise this returns NULL.
 */
struct listing_file *selection_take_file(struct selection *selection);
void selection_note(struct selection *selection, const struct function *function);

/* After the last function: prints the warnings, and returns false after printing an error. */
bool selection_close(struct selection *selection);

#endif
