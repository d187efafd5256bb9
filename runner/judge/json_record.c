/*
 * Every judged row comes through here, and jansson would take most of verify's time to build its
 * trees. So this walks the members itself, and gives jansson only the values that are not plain.
 */
#include "runner/judge/json_record.h"

#include "core/base/vector.h"
#include "core/judge/notes.h"
#include "runner/os/message.h"
#include "runner/os/text.h"

#include <inttypes.h>
#include <jansson.h>

enum type {
	TYPE_TEXT,
	TYPE_BYTES, /* text that is not cleaned */
	TYPE_ADDRESSES,
	TYPE_ADDRESS, /* "0x401000" */
	TYPE_KIND,
	TYPE_FLAG,
	TYPE_NUMBER,
	TYPE_COUNT, /* a number of 32 bits */
};

#define KEY(name, type, member)                                                                    \
	{                                                                                          \
		{ name, sizeof(name) - 1 }, type, offsetof(struct record, member),                 \
			sizeof(((struct record *)0)->member)                                       \
	}

/* In the order in which xanno writes them. */
static const struct key {
	struct slice name;
	enum type type;
	size_t offset;
	size_t size;
} keys[] = {
	KEY("function", TYPE_TEXT, function),
	KEY("address", TYPE_ADDRESS, address),
	KEY("offset", TYPE_NUMBER, offset),
	KEY("object", TYPE_TEXT, object),
	KEY("section", TYPE_TEXT, section),
	KEY("mnemonic", TYPE_TEXT, mnemonic),
	KEY("operands", TYPE_TEXT, operands),
	KEY("kind", TYPE_KIND, kind),
	KEY("conditional", TYPE_FLAG, conditional),
	KEY("indirect", TYPE_FLAG, indirect),
	KEY("target", TYPE_ADDRESS, target.address),
	KEY("symbol", TYPE_TEXT, target.symbol),
	KEY("symbol_offset", TYPE_NUMBER, target.offset),
	KEY("ref", TYPE_ADDRESS, ref.address),
	KEY("ref_symbol", TYPE_TEXT, ref.symbol),
	KEY("ref_offset", TYPE_NUMBER, ref.offset),
	KEY("slot", TYPE_TEXT, slot),
	KEY("callee", TYPE_TEXT, callee),
	KEY("string", TYPE_BYTES, string),
	KEY("acts_as", TYPE_TEXT, acts_as),
	KEY("targets", TYPE_ADDRESSES, targets),
	KEY("local", TYPE_FLAG, local),
	KEY("jump_sources", TYPE_COUNT, jump_sources),
	KEY("marked", TYPE_FLAG, marked),
	KEY("patched", TYPE_FLAG, patched),
	KEY("report", TYPE_COUNT, report),
	KEY("unsure", TYPE_FLAG, unsure),
	KEY("file", TYPE_TEXT, file),
	KEY("line", TYPE_COUNT, line),
};

_Static_assert(ARRAY_SIZE(keys) <= 32, "a set of keys has one bit for each");

static inline bool take_mark(struct slice *rest, char mark)
{
	if (rest->length && rest->text[0] != mark)
		*rest = slice_trim_start(*rest);
	if (!rest->length || rest->text[0] != mark)
		return false;
	*rest = slice_skip(*rest, 1);
	return true;
}

/* The caller drops the value, which is NULL if there is none. */
static json_t *take_any(struct slice *rest)
{
	json_error_t end;
	json_t *value = json_loadb(
		rest->text, rest->length,
		JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, &end);

	die_if_out_of_memory();
	if (value)
		*rest = slice_skip(*rest, (size_t)end.position);
	return value;
}

/* Where the next quote, backslash or tab is; in clean text, nothing else can end a plain string. */
static inline size_t plain_length(struct slice text)
{
	static const bool stops[256] = { ['"'] = true, ['\\'] = true, ['\t'] = true };
	size_t length = 0;

	for (; length + sizeof(vector) <= text.length; length += sizeof(vector)) {
		const vector block = vector_load(text.text + length);
		const uint32_t found =
			vector_bits((block == '"') | (block == '\\') | (block == '\t'));

		if (found)
			return length + (size_t)__builtin_ctz(found);
	}
	while (length < text.length && !stops[(uint8_t)text.text[length]])
		length++;
	return length;
}

__attribute__((noinline)) static bool take_escaped_string(struct slice *rest, struct slice *text,
							  struct arena *arena)
{
	json_t *value = take_any(rest);

	/* An escape such as \u001b got past the cleaning of the line. */
	*text = keep_clean(arena,
			   (struct slice){ json_string_value(value), json_string_length(value) });
	json_decref(value);
	return value != NULL;
}

static inline __attribute__((always_inline)) bool
take_string(struct slice *rest, struct slice *text, struct arena *arena)
{
	struct slice inside = *rest;

	if (!take_mark(&inside, '"'))
		return false;
	*text = slice_head(inside, plain_length(inside));
	if (text->length == inside.length || inside.text[text->length] != '"')
		return take_escaped_string(rest, text, arena);
	*rest = slice_skip(inside, text->length + 1);
	return true;
}

static bool take_bytes(struct slice *rest, struct slice *text, struct arena *arena)
{
	json_t *value = take_any(rest);
	const bool is_string = json_is_string(value);

	*text = arena_copy(arena,
			   (struct slice){ json_string_value(value), json_string_length(value) });
	json_decref(value);
	return is_string;
}

static bool take_addresses(struct slice *rest, struct slice *inside)
{
	const char *close = take_mark(rest, '[') ? slice_find(*rest, "]") : NULL;

	if (!close)
		return false;

	struct slice left = *inside = slice_between(rest->text, close);

	*rest = slice_between(close + 1, slice_end(*rest));
	while (take_target(&left, &(uint64_t){ 0 }))
		continue;
	return !slice_trim_start(left).length;
}

static inline bool take_number(struct slice *rest, uint64_t *number)
{
	const bool is_negative = take_mark(rest, '-');

	if (slice_starts_with(*rest, "0") && rest->length > 1 && is_digit(rest->text[1]))
		return false;
	if (!slice_take_decimal(rest, number))
		return false;
	*number = is_negative ? 0 - *number : *number;
	return true;
}

static bool kind_named(struct slice name, enum kind *kind)
{
#pragma GCC unroll 8
	for (enum kind each = KIND_OTHER; each <= KIND_INVALID; each++) {
		*kind = each;
		if (slice_is(name, kind_name(each)))
			return true;
	}
	return false;
}

static inline __attribute__((always_inline)) bool take_value(struct slice *rest, enum type type,
							     void *member, struct arena *arena)
{
	struct slice text;
	uint64_t number = 0;

	switch (type) {
	case TYPE_TEXT:
		return take_string(rest, member, arena);
	case TYPE_BYTES:
		return take_bytes(rest, member, arena);
	case TYPE_ADDRESSES:
		return take_addresses(rest, member);
	case TYPE_ADDRESS:
		return take_string(rest, &text, arena) && slice_take(&text, "0x") &&
		       slice_take_hex(&text, member) && !text.length;
	case TYPE_KIND:
		return take_string(rest, &text, arena) && kind_named(text, member);
	case TYPE_FLAG:
		*rest = slice_trim_start(*rest);
		*(bool *)member = slice_take(rest, "true");
		return *(bool *)member || slice_take(rest, "false");
	case TYPE_NUMBER:
		return take_number(rest, member);
	default:
		if (!take_number(rest, &number) || number > UINT32_MAX)
			return false;
		*(uint32_t *)member = (uint32_t)number;
		return true;
	}
}

/* Starts after the key before, where the next one usually is. */
static const struct key *find_key(struct slice name, const struct key *before)
{
	const struct key *key = before;

	do {
		key = key + 1 < keys + ARRAY_SIZE(keys) ? key + 1 : keys;
		if (slice_equal(name, key->name))
			return key;
	} while (key != before);
	return NULL;
}

/* `seen` has a bit for each key, and `offset` is that of its member. */
static inline bool has_key(uint32_t seen, size_t offset)
{
	bool has = false;

#pragma GCC unroll 32
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		has |= keys[i].offset == offset && (seen >> i & 1);
	return has;
}

static inline uint32_t bit_of(const struct key *key)
{
	return UINT32_C(1) << (key - keys);
}

static inline void note_places(struct record *record, uint32_t seen)
{
	record->target.has_address = has_key(seen, offsetof(struct record, target.address));
	record->ref.has_address = has_key(seen, offsetof(struct record, ref.address));
}

static inline bool skip_value(struct slice *rest)
{
	json_t *value = take_any(rest);

	json_decref(value);
	return value != NULL;
}

/* The state of reading one object. */
struct members {
	uint32_t wanted; /* any other key may have any value */
	bool takes_null;
	uint32_t seen;
	struct slice bad_key;
};

static bool take_object(struct record *record, struct slice line, struct members *members,
			struct arena *arena)
{
	const struct key *before = &keys[ARRAY_SIZE(keys) - 1];
	struct slice name;

	if (!take_mark(&line, '{'))
		return false;
	do {
		if (!take_string(&line, &name, arena) || !take_mark(&line, ':'))
			return false;

		const struct key *key = find_key(name, before);

		if (!key || !(members->wanted & bit_of(key)) ||
		    (members->takes_null && slice_starts_with(slice_trim_start(line), "null"))) {
			if (!skip_value(&line))
				return false;
			continue;
		}
		if (members->seen & bit_of(key) ||
		    !take_value(&line, key->type, (char *)record + key->offset, arena)) {
			members->bad_key = key->name;
			return false;
		}
		members->seen |= bit_of(before = key);
	} while (take_mark(&line, ','));
	note_places(record, members->seen);
	return take_mark(&line, '}') && !slice_trim_start(line).length &&
	       has_key(members->seen, offsetof(struct record, address));
}

/*
 * xanno writes its keys in the table's order and with no blanks, and then each needs only one
 * comparison with a constant. Returns false for any other line.
 */
static bool take_own_object(struct record *record, struct slice line, struct arena *arena)
{
	uint32_t seen = 0;

#pragma GCC unroll 32
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		const size_t length = keys[i].name.length;

		if (line.length <= length + 4 || line.text[2] != keys[i].name.text[0] ||
		    memcmp(line.text + 2, keys[i].name.text, length) != 0 ||
		    memcmp(line.text + 2 + length, "\":", 2) != 0 ||
		    memcmp(line.text, seen ? ",\"" : "{\"", 2) != 0)
			continue;
		line = slice_skip(line, length + 4);
		if (!take_value(&line, keys[i].type, (char *)record + keys[i].offset, arena))
			return false;
		seen |= bit_of(&keys[i]);
		if (line.length == 1)
			break;
	}
	note_places(record, seen);
	return slice_is(line, "}") && has_key(seen, offsetof(struct record, address)) &&
	       has_key(seen, offsetof(struct record, kind));
}

bool json_record_parse(struct record *record, struct slice line, struct arena *arena)
{
	struct members members = { .wanted = UINT32_MAX };

	record->fields = FIELDS_OF_JSON;
	if (take_own_object(record, line, arena))
		return true;
	*record = (struct record){ .fields = FIELDS_OF_JSON };
	return take_object(record, line, &members, arena) &&
	       has_key(members.seen, offsetof(struct record, kind));
}

uint32_t json_key_named(struct slice name)
{
	const struct key *key = find_key(name, keys);

	return key ? bit_of(key) : 0;
}

/* xanno never writes these two keys, so they are not in the table. */
static enum exemption read_exemption(struct slice line)
{
	if (!choices_match("\"skipped\"|\"unknown\"", line, ANYWHERE))
		return EXEMPT_NOT;

	json_t *object = take_any(&line);
	const enum exemption exemption =
		json_is_true(json_object_get(object, "skipped")) ? EXEMPT_SKIPPED :
		json_is_true(json_object_get(object, "unknown")) ? EXEMPT_UNKNOWN :
								   EXEMPT_NOT;

	json_decref(object);
	return exemption;
}

bool json_record_parse_keys(struct record *record, struct slice line, uint32_t wanted,
			    struct arena *arena, struct slice *bad_key)
{
	struct members members = { wanted | json_key_named(slice_of("address")),
				   .takes_null = true };
	const bool is_read = take_object(record, line, &members, arena);
	struct buffer quote = { 0 };

	json_record_describe(&quote, record, members.seen & wanted);
	record->text_row.line = line;
	record->text_row.text =
		quote.length ? arena_copy(arena, buffer_slice(&quote)) : slice_of(LEFT_OUT);
	record->exemption = read_exemption(line);
	*bad_key = members.bad_key;
	buffer_free(&quote);
	return is_read;
}

void json_record_copy_keys(struct record *to, const struct record *from, uint32_t wanted)
{
	for (const struct key *key = keys; key < keys + ARRAY_SIZE(keys); key++)
		if (wanted & bit_of(key))
			memcpy((char *)to + key->offset, (const char *)from + key->offset,
			       key->size);
	if (has_key(wanted, offsetof(struct record, target.address)))
		to->target.has_address = from->target.has_address;
	if (has_key(wanted, offsetof(struct record, ref.address)))
		to->ref.has_address = from->ref.has_address;
}

/* Adds nothing for a value that the JSON would leave out. */
static void add_value(struct buffer *out, const struct record *record, const struct key *key)
{
	const void *member = (const char *)record + key->offset;
	const bool is_unset = (member == &record->target.address && !record->target.has_address) ||
			      (member == &record->ref.address && !record->ref.has_address);

	if (key->type == TYPE_TEXT)
		buffer_add(out, *(const struct slice *)member);
	else if (key->type == TYPE_ADDRESS && !is_unset)
		buffer_printf(out, "0x%" PRIx64, *(const uint64_t *)member);
	else if (key->type == TYPE_KIND)
		buffer_add_string(out, kind_name(*(const enum kind *)member));
	else if (key->type == TYPE_FLAG && *(const bool *)member)
		buffer_add_string(out, "true");
	else if (key->type == TYPE_NUMBER && *(const int64_t *)member)
		buffer_printf(out, "%" PRId64, *(const int64_t *)member);
	else if (key->type == TYPE_COUNT && *(const uint32_t *)member)
		buffer_add_decimal(out, *(const uint32_t *)member, 0);
}

void json_record_describe(struct buffer *out, const struct record *record, uint32_t wanted)
{
	const size_t start = out->length;

	for (const struct key *key = keys; key < keys + ARRAY_SIZE(keys); key++) {
		if (!(wanted & bit_of(key)))
			continue;

		const size_t before = out->length;

		buffer_printf(out, "%s%.*s=", before > start ? " " : "", SLICE_ARGS(key->name));

		const size_t value = out->length;

		add_value(out, record, key);
		if (out->length == value)
			out->length = before;
	}
}
