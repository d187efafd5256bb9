#include "core/analyze/lexicon.h"

#include "core/base/buffer.h"

#include <assert.h>

/* What objdump prints where there is no instruction, on any machine. */
static const struct mnemonic common_entries[] = {
	{ ".[byte|short|hword|2byte|word|long|4byte|quad|dword|8byte]", KIND_DATA, 0, NULL },
	{ "[(bad)|<unknown>|<illegal>|.inst|.insn]", KIND_INVALID, 0, NULL },
	{ "Address", KIND_INVALID, 0, NULL }, /* Address 0x1000 is out of bounds. */
};

static void append(struct spelling *spelling, const char *text, size_t length)
{
	assert(length <= (size_t)MNEMONIC_LIMIT - spelling->length);
	memcpy(spelling->name + spelling->length, text, length);
	spelling->length = (uint8_t)(spelling->length + length);
}

/* Adds `stem` followed by each expansion of `pattern`. Recurses once for each bracket. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void expand(struct lexicon *lexicon, struct spelling stem, const char *pattern)
{
	const size_t literal = strcspn(pattern, "[");
	const char *close = strchr(pattern, ']');

	append(&stem, pattern, literal);
	if (!close) {
		lexicon->spellings = array_reserve(lexicon->spellings, &lexicon->capacity,
						   lexicon->count, sizeof(stem));
		lexicon->spellings[lexicon->count++] = stem;
		return;
	}
	for (const char *choice = pattern + literal + 1; choice <= close;) {
		const size_t length = strcspn(choice, "|]");
		struct spelling longer = stem;

		append(&longer, choice, length);
		expand(lexicon, longer, close + 1);
		choice += length + 1;
	}
}

static void add_entries(struct lexicon *lexicon, const struct mnemonic *entries, size_t count)
{
	for (size_t i = 0; i < count; i++)
		expand(lexicon, (struct spelling){ .entry = &entries[i] }, entries[i].spellings);
}

static void build_index(struct lexicon *lexicon)
{
	uint32_t size = 1024;

	while (size < lexicon->count * 8)
		size *= 2;
	lexicon->slots = xcalloc(size, sizeof(*lexicon->slots));
	lexicon->mask = size - 1;
	/* Backwards, so that each chain comes out in the table's order. */
	for (size_t i = lexicon->count; i > 0; i--) {
		struct spelling *spelling = &lexicon->spellings[i - 1];
		const uint64_t head = chunk_load(spelling->name);
		struct lexicon_slot *slot = lexicon_slot(
			lexicon, (struct slice){ spelling->name, spelling->length }, head);

		spelling->next = slot->first;
		*slot = (struct lexicon_slot){ head, spelling };
	}
}

struct lexicon *lexicon_new(const struct arch *arch)
{
	struct lexicon *lexicon = xcalloc(1, sizeof(*lexicon));

	add_entries(lexicon, arch->mnemonics, arch->mnemonic_count);
	add_entries(lexicon, common_entries, ARRAY_SIZE(common_entries));
	build_index(lexicon);
	return lexicon;
}

void lexicon_free(struct lexicon *lexicon)
{
	if (!lexicon)
		return;
	free(lexicon->spellings);
	free(lexicon->slots);
	free(lexicon);
}
