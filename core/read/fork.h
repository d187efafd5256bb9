/*
 * A second reader that starts further down in the same listing, so that the two can work side by
 * side. It assumes that the lines in between are plain rows and headings of one section. Source
 * text can imitate a heading, so what it reads counts only once the first reader has come to the
 * same place and found that true.
 */
#ifndef CORE_READ_FORK_H
#define CORE_READ_FORK_H

#include "core/read/reader.h"

struct reader_fork {
	struct reader *reader;
	uint64_t first_line; /* by its own count, where it starts to give functions */
	struct buffer assumed;
};

/* Whether the listing so far is objdump's of one linked file, with no text among its rows. */
bool reader_can_fork(const struct reader *reader);

/* How many bytes of the listing it has used. That is more than its last function took. */
uint64_t reader_offset(const struct reader *reader);

/* Swaps the function that it last gave for another, to read the next into. */
void reader_trade_memory(struct reader *reader, struct function *other);

/* The stream has the model's listing from `offset` on, which may be in the middle of a line. */
struct reader_fork fork_open(const struct reader *model, struct stream stream, uint64_t offset);

/* Drops functions until the reader is past `offset`. That takes a row or more before that place. */
void fork_skip_to(struct reader_fork *fork, uint64_t offset);

/*
 * If `*reader` stands where the fork started, and both have met nothing unusual, the fork's reader
 * takes its place and this returns true. Either way, the fork is closed.
 */
bool fork_take_over(struct reader_fork *fork, struct reader **reader);

void fork_close(struct reader_fork *fork);

#endif
