#include "core/judge/row_scan.h"

#include "core/base/vector.h"

#include <stdlib.h>

enum {
	KEPT_ROWS = 64 * 1024
};

/* Passes over hex digits and blanks, and counts the digits. */
static struct slice skip_column(struct slice text, size_t *digits)
{
	for (size_t length = sizeof(vector); length == sizeof(vector);) {
		char padded[sizeof(vector)] = { 0 };
		const vector block = vector_load(text.length >= sizeof(vector) ?
							 text.text :
							 memcpy(padded, text.text, text.length));
		const vector is_hex =
			vector_in_range(block, '0', 10) | vector_in_range(block, 'a', 6);

		length = (size_t)__builtin_ctz(~vector_bits(is_hex | (block == ' ')));
		*digits += (size_t)__builtin_popcount(vector_bits(is_hex) & ((1U << length) - 1));
		text = slice_skip(text, length);
	}
	return text;
}

static void add_row(struct row_scan *scan, uint64_t address)
{
	*LIST_ADD(&scan->rows) = (struct scanned_row){ scan->line, address };
}

/*
 *	401000:	48 89 e5             	mov    %rsp,%rbp
 *
 * Source text can look like anything, so a line counts only if it has an address, bytes, a tab and
 * a mnemonic, and its address is where the bytes before it ended. The row that a debugger or
 * decodecode points at counts in any case.
 */
static void note_line(struct row_scan *scan, struct slice line)
{
	struct slice rest = slice_skip_padding(line);
	uint64_t address = 0;
	size_t digits = 0;

	scan->line++;
	scan->head_length = 0;
	if (slice_take(&rest, "=> 0x") || slice_take(&rest, "->  0x")) {
		if (slice_take_hex(&rest, &address))
			add_row(scan, address);
		return;
	}
	if (!slice_take_hex(&rest, &address))
		return;
	if (slice_take(&rest, ":*\t")) {
		add_row(scan, address);
		return;
	}
	if (!(slice_take(&rest, ":\t") || slice_take(&rest, ": ")))
		return;
	rest = skip_column(rest, &digits);
	if (!digits || digits % 2 || (rest.length && rest.text[0] != '\t'))
		return;

	const bool follows = address == scan->next_address;

	scan->next_address = address + digits / 2;
	if (follows && rest.length >= 2 && is_letter(rest.text[1]))
		add_row(scan, address);
}

static void add_to_line(struct row_scan *scan, const char *start, const char *end)
{
	const size_t room = sizeof(scan->head) - scan->head_length;
	const size_t length = (size_t)(end - start) < room ? (size_t)(end - start) : room;

	memcpy(scan->head + scan->head_length, start, length);
	scan->head_length += length;
}

/* Only a line that straddles two reads is copied. */
static void end_line(struct row_scan *scan, const char *start, const char *end)
{
	struct slice line = slice_between(start, end);

	if (scan->head_length) {
		add_to_line(scan, start, end);
		line = (struct slice){ scan->head, scan->head_length };
	}
	note_line(scan, slice_head(line, line.length < sizeof(scan->head) ? line.length :
									    sizeof(scan->head)));
}

static const char *find_byte(const char *start, const char *end, char byte)
{
	const char *found = memchr(start, byte, (size_t)(end - start));

	return found ? found : end;
}

static size_t read_watched(void *context, char *into, size_t size, struct error *error)
{
	struct row_scan *scan = context;
	const size_t count = scan->source.read(scan->source.context, into, size, error);
	const char *start = into, *const end = into + count;
	const char *feed = find_byte(start, end, '\n'), *carriage = find_byte(start, end, '\r');

	if (!count && scan->head_length)
		end_line(scan, into, into);
	for (const char *at; (at = feed < carriage ? feed : carriage) < end;) {
		if (*at == '\r' || !(at > into ? at[-1] == '\r' : scan->after_return))
			end_line(scan, start, at);
		start = at + 1;
		if (at == feed)
			feed = find_byte(start, end, '\n');
		else
			carriage = find_byte(start, end, '\r');
	}
	add_to_line(scan, start, into + count);
	scan->after_return = count && into[count - 1] == '\r';
	return count;
}

struct stream row_scan_watch(struct row_scan *scan, struct stream source)
{
	scan->source = source;
	return (struct stream){ read_watched, scan };
}

bool row_scan_take(struct row_scan *scan, uint64_t last_line, struct scanned_row *row)
{
	struct scanned_row *rows = scan->rows.items;

	if (scan->taken && scan->taken >= scan->rows.count / 2) {
		scan->rows.count -= scan->taken;
		memmove(rows, rows + scan->taken, scan->rows.count * sizeof(*rows));
		scan->taken = 0;
		/* After a huge function, its room is given back before the judge needs as much. */
		if (scan->rows.capacity > 4 * scan->rows.count + KEPT_ROWS) {
			scan->rows.capacity = scan->rows.count + KEPT_ROWS;
			scan->rows.items = rows =
				xreallocarray(rows, scan->rows.capacity, sizeof(*rows));
		}
	}
	if (scan->taken == scan->rows.count || rows[scan->taken].input_line > last_line)
		return false;
	*row = rows[scan->taken++];
	return true;
}

void row_scan_free(struct row_scan *scan)
{
	free(scan->rows.items);
}
