#include "core/judge/census.h"

#include <stdlib.h>

static void add_row(struct census *census, uint64_t address)
{
	*LIST_ADD(&census->rows) = (struct census_row){ census->line, address };
}

/*
 *	401000:	48 89 e5             	mov    %rsp,%rbp
 *
 * Source text can look like anything, so a line counts only if it has an address, bytes, a tab and
 * a mnemonic, and its address is where the bytes before it ended. The row that a debugger or
 * decodecode points at counts in any case.
 */
static void note_line(struct census *census)
{
	struct slice rest = slice_trim_start((struct slice){ census->head, census->head_length });
	uint64_t address = 0;
	size_t digits = 0;

	census->line++;
	census->head_length = 0;
	if (slice_take(&rest, "=> 0x") || slice_take(&rest, "->  0x")) {
		if (slice_take_hex(&rest, &address))
			add_row(census, address);
		return;
	}
	if (!slice_take_hex(&rest, &address))
		return;
	if (slice_take(&rest, ":*\t")) {
		add_row(census, address);
		return;
	}
	if (!(slice_take(&rest, ":\t") || slice_take(&rest, ": ")))
		return;
	for (; rest.length && (rest.text[0] == ' ' || hex_value(rest.text[0]) >= 0);
	     rest = slice_skip(rest, 1))
		digits += rest.text[0] != ' ';
	if (!digits || digits % 2 || (rest.length && rest.text[0] != '\t'))
		return;

	const bool follows = address == census->next_address;

	census->next_address = address + digits / 2;
	if (follows && rest.length >= 2 && is_letter(rest.text[1]))
		add_row(census, address);
}

static void add_to_line(struct census *census, const char *start, const char *end)
{
	const size_t room = sizeof(census->head) - census->head_length;
	const size_t length = (size_t)(end - start) < room ? (size_t)(end - start) : room;

	memcpy(census->head + census->head_length, start, length);
	census->head_length += length;
}

static size_t read_watched(void *context, char *into, size_t size, struct error *error)
{
	struct census *census = context;
	const size_t count = census->source.read(census->source.context, into, size, error);
	const char *start = into;

	if (!count && census->head_length)
		note_line(census);
	for (const char *at = into; at < into + count; at++) {
		if (*at > '\r' || (*at != '\n' && *at != '\r'))
			continue;
		add_to_line(census, start, at);
		if (*at == '\r' || !(at > into ? at[-1] == '\r' : census->after_return))
			note_line(census);
		start = at + 1;
	}
	add_to_line(census, start, into + count);
	census->after_return = count && into[count - 1] == '\r';
	return count;
}

struct stream census_watch(struct census *census, struct stream source)
{
	census->source = source;
	return (struct stream){ read_watched, census };
}

bool census_take(struct census *census, uint64_t last_line, struct census_row *row)
{
	struct census_row *rows = census->rows.items;

	if (census->taken && census->taken >= census->rows.count / 2) {
		census->rows.count -= census->taken;
		memmove(rows, rows + census->taken, census->rows.count * sizeof(*rows));
		census->taken = 0;
	}
	if (census->taken == census->rows.count || rows[census->taken].input_line > last_line)
		return false;
	*row = rows[census->taken++];
	return true;
}

void census_free(struct census *census)
{
	free(census->rows.items);
}
