/* An architecture's mnemonic table, spelled out and hashed. */
#ifndef CORE_ANALYZE_LEXICON_H
#define CORE_ANALYZE_LEXICON_H

#include "core/model/arch.h"

/* No mnemonic in a table is longer. */
enum {
	MNEMONIC_LIMIT = 23
};

/* One whole mnemonic of one table entry. */
struct spelling {
	char name[MNEMONIC_LIMIT];
	uint8_t length;
	const struct mnemonic *entry;
	const struct spelling *next; /* the same name in a later entry */
};

struct lexicon_slot {
	uint64_t head;		      /* the name's first chunk */
	const struct spelling *first; /* NULL in an empty slot */
};

struct lexicon {
	struct spelling *spellings;
	size_t count;
	size_t capacity;
	struct lexicon_slot *slots;
	uint32_t mask;
};

/* The descriptor must outlive the lexicon. */
struct lexicon *lexicon_new(const struct arch *arch);
void lexicon_free(struct lexicon *lexicon);

/* The slot that holds this name, or the empty one where it would go. `head` is its first chunk. */
static inline struct lexicon_slot *lexicon_slot(const struct lexicon *lexicon, struct slice name,
						uint64_t head)
{
	for (uint32_t hash = (uint32_t)(head * UINT64_C(0x9e3779b97f4a7c15) >> 40);; hash++) {
		struct lexicon_slot *slot = &lexicon->slots[hash & lexicon->mask];
		const struct spelling *first = slot->first;

		if (!first || (slot->head == head &&
			       (name.length < 8 ||
				slice_equal(name, (struct slice){ first->name, first->length }))))
			return slot;
	}
}

/* The first spelling of a name, which is a span of `text`; or NULL. */
static inline const struct spelling *lexicon_find(const struct lexicon *lexicon,
						  const struct buffer *text, struct span name)
{
	return lexicon_slot(lexicon, buffer_part(text, name), buffer_chunk(text, name))->first;
}

#endif
