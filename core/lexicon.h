/* An architecture's mnemonic table, spelled out and hashed. */
#ifndef CORE_LEXICON_H
#define CORE_LEXICON_H

#include "core/arch.h"

/* No mnemonic in a table is longer. */
enum {
	MNEMONIC_LIMIT = 23
};

/* One whole mnemonic of one row. */
struct spelling {
	char name[MNEMONIC_LIMIT];
	uint8_t length;
	const struct mnemonic *row;
	const struct spelling *next; /* the same name in a later row */
};

/* The descriptor must outlive the lexicon. Returns NULL when memory runs out. */
struct lexicon *lexicon_new(const struct arch *arch);
void lexicon_free(struct lexicon *lexicon);

/* The first row's entry for this name, or NULL. The name needs slack after it (chunk.h). */
const struct spelling *lexicon_find(const struct lexicon *lexicon, struct slice name);

/* Whether there is one, for a name of under eight bytes that is given as a chunk. */
bool lexicon_has_short(const struct lexicon *lexicon, uint64_t name);

#endif
