/* Reads one line of xanno's JSON format. */
#ifndef RUNNER_JUDGE_JSON_RECORD_H
#define RUNNER_JUDGE_JSON_RECORD_H

#include "core/base/arena.h"
#include "core/base/buffer.h"
#include "core/judge/record.h"

/*
 * Fills a zeroed record from a clean line, which it borrows; a string with escapes goes into the
 * arena. Returns false unless the line is an object with an address and a kind, each known key at
 * most once, and a value of the right type for each.
 */
bool json_record_parse(struct record *record, struct slice line, struct arena *arena);

/* What a report quotes of a row that has none of the judged keys. */
#define LEFT_OUT "(left out)"

/* The rest takes a set of keys as a mask. This gives a key's bit, or 0 for an unknown name. */
uint32_t json_key_named(struct slice name);

/*
 * As json_record_parse(), for another parser's row. Only the address and the wanted keys are read,
 * and null counts as left out. `text_row` quotes what it gave.
 * On failure, `*bad_key` names the one at fault, or is empty.
 */
bool json_record_parse_keys(struct record *record, struct slice line, uint32_t wanted,
			    struct arena *arena, struct slice *bad_key);
void json_record_copy_keys(struct record *to, const struct record *from, uint32_t wanted);

/* Adds "kind=jump target=0x401000". */
void json_record_describe(struct buffer *out, const struct record *record, uint32_t wanted);

#endif
