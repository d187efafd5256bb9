#include "runner/judge/trace_check.h"

#include "core/judge/notes.h"
#include "runner/input/demangle.h"
#include "runner/os/message.h"
#include "runner/report/json_report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <zlib.h>

#define FOR_EACH_FACT(fact, facts)                                                                 \
	for (const struct fact *(fact) = (facts).items; (fact) != (facts).end; (fact)++)

enum testimony {
	SILENT,
	CONFIRMED,
	CONTRADICTED,
};

/* One row that ran. A contradiction is described in `detail`. */
struct hearing {
	const struct trace *trace;
	const struct record *record;
	struct facts facts;
	struct buffer *detail;
};

void trace_check_image(struct trace_check *check, const struct image *image)
{
	if (check->fit != TRACE_WITHOUT_FILE || !image->sections.count)
		return;

	const uint32_t index = image_find_section(image, 0, slice_of(".text"), 0);
	const struct section *text = index ? image_section(image, index) : NULL;
	const uLong crc = text && text->bytes ? crc32_z(0, text->bytes, text->size) : 0;

	check->fit = crc == check->trace->text_crc ? TRACE_OF_THIS_FILE : TRACE_OF_OTHER_FILE;
}

static bool has_name(struct slice words, struct slice name)
{
	bool is_found = false;

	while (words.length && !is_found) {
		const struct slice word = slice_take_word(&words);
		char *demangled = demangle(word);

		is_found = slice_equal(word, name) || (demangled && slice_is(name, demangled));
		free(demangled);
	}
	return is_found;
}

static bool is_only(const struct fact *fact, uint64_t address)
{
	uint64_t seen = 0;

	return word_is_hex(fact->words, &seen) && seen == address;
}

/* Adds "0x4020 and 0x4040", with "an address outside the file" for "?". */
static void add_addresses(struct buffer *out, struct slice words)
{
	for (const char *joint = ""; words.length; joint = " and ") {
		const struct slice word = slice_take_word(&words);

		if (slice_is(word, "?"))
			buffer_printf(out, "%ssomething outside the file", joint);
		else
			buffer_printf(out, "%s0x%.*s", joint, SLICE_ARGS(word));
	}
}

/* "cmp $0x404040,%rax" need not use its address. The bytes judge such a row. */
static bool spells_address(struct slice words, uint64_t address)
{
	while (words.length) {
		uint64_t number = 0;

		slice_take(&words, "0x");
		if (!slice_take_hex(&words, &number))
			words = slice_skip(words, 1);
		else if (number == address)
			return true;
	}
	return false;
}

/* In "table-8(,%rdi,8)" the address is right, and the variable that lies there is not. */
static bool misses_variable(const struct hearing *hearing)
{
	const struct slice name = symbol_without_version(hearing->record->ref.symbol);

	FOR_EACH_FACT (fact, hearing->facts) {
		if (fact->kind == FACT_INSIDE && table_find(&hearing->trace->symbols, name) &&
		    !has_name(fact->words, name)) {
			buffer_printf(hearing->detail,
				      "it is named after %.*s, and the row used %.*s",
				      SLICE_ARGS(name), SLICE_ARGS(slice_before(fact->words, " ")));
			return true;
		}
	}
	return false;
}

static enum testimony hear_ref(const struct hearing *hearing)
{
	const struct record *record = hearing->record;
	const struct fact *used = NULL;
	bool is_confirmed = false;

	FOR_EACH_FACT (fact, hearing->facts) {
		if (fact->kind != FACT_AT && fact->kind != FACT_VALUE)
			continue;
		is_confirmed |= is_only(fact, record->ref.address);
		used = used ? used : fact;
	}
	if (!is_confirmed && (!used || !spells_address(record->words, record->ref.address))) {
		if (!used)
			return SILENT;
		buffer_printf(hearing->detail, "its ref is 0x%" PRIx64 ", and the row used ",
			      record->ref.address);
		add_addresses(hearing->detail, used->words);
		return CONTRADICTED;
	}
	return misses_variable(hearing) ? CONTRADICTED : is_confirmed ? CONFIRMED : SILENT;
}

static enum testimony hear_slot(const struct hearing *hearing)
{
	const struct slice name = hearing->record->slot;
	enum testimony testimony = SILENT;

	FOR_EACH_FACT (fact, hearing->facts) {
		if (fact->kind != FACT_HOLDS || !table_find(&hearing->trace->symbols, name))
			continue;
		if (!has_name(fact->words, name)) {
			buffer_printf(hearing->detail,
				      "its slot is %.*s, and the row loaded %s%.*s",
				      SLICE_ARGS(name), fact->words.length ? "&" : "something else",
				      SLICE_ARGS(slice_before(fact->words, " ")));
			return CONTRADICTED;
		}
		testimony = CONFIRMED;
	}
	return testimony;
}

/* A conditional branch that went on to the next row says nothing. */
static bool is_taken(const struct fact *fact, const struct record *record)
{
	return fact->kind == FACT_TO || (fact->kind == FACT_NEXT && !record->meaning.conditional);
}

static enum testimony hear_callee(const struct hearing *hearing)
{
	const struct slice callee = hearing->record->callee;
	enum testimony testimony = SILENT;

	FOR_EACH_FACT (fact, hearing->facts) {
		struct slice names = fact->words;
		const struct slice address = slice_take_word(&names);

		if (!is_taken(fact, hearing->record) ||
		    !table_find(&hearing->trace->symbols, callee))
			continue;
		testimony = CONFIRMED;
		if (has_name(names, callee))
			continue;
		buffer_printf(hearing->detail, "its callee is %.*s, and the row went to ",
			      SLICE_ARGS(callee));
		if (names.length)
			buffer_add(hearing->detail, slice_take_word(&names));
		else
			add_addresses(hearing->detail, address);
		return CONTRADICTED;
	}
	return testimony;
}

static bool goes_to(const struct fact *fact, uint64_t target)
{
	return is_only(&(struct fact){ .words = slice_before(fact->words, " ") }, target);
}

static bool has_case(struct slice targets, const struct fact *fact)
{
	for (uint64_t target = 0; take_target(&targets, &target);)
		if (goes_to(fact, target))
			return true;
	return false;
}

static bool was_taken(const struct hearing *hearing, uint64_t target)
{
	FOR_EACH_FACT (fact, hearing->facts)
		if ((fact->kind == FACT_TO || fact->kind == FACT_NEXT) && goes_to(fact, target))
			return true;
	return false;
}

static enum testimony hear_targets(const struct hearing *hearing)
{
	struct slice targets = hearing->record->targets;
	enum testimony testimony = SILENT;

	FOR_EACH_FACT (fact, hearing->facts) {
		if (!is_taken(fact, hearing->record))
			continue;
		testimony = CONFIRMED;
		if (has_case(targets, fact))
			continue;
		buffer_add_string(hearing->detail, "its targets lack ");
		add_addresses(hearing->detail, slice_before(fact->words, " "));
		buffer_add_string(hearing->detail, ", where the row went");
		return CONTRADICTED;
	}
	for (uint64_t target = 0;
	     hearing->trace->takes_every_case && take_target(&targets, &target);) {
		if (was_taken(hearing, target))
			continue;
		buffer_printf(hearing->detail,
			      "its targets have 0x%" PRIx64
			      ", and a run of every case never went there",
			      target);
		return CONTRADICTED;
	}
	return testimony;
}

/* Most notes may be left out. But where the address is known, its string is there to be read. */
static bool lacks_string(const struct hearing *hearing)
{
	const struct record *record = hearing->record;

	FOR_EACH_FACT (fact, hearing->facts) {
		if (fact->kind == FACT_STRING && record->ref.has_address &&
		    !record->string.length && is_only(fact, record->ref.address)) {
			buffer_add_string(hearing->detail,
					  "it has no string, and the row took the address of one");
			return true;
		}
	}
	return false;
}

const struct record *trace_check_record(struct trace_check *check, const struct record *record)
{
	static enum testimony (*const hear[NOTE_KEY_COUNT])(
		const struct hearing *) = { hear_ref, hear_slot, hear_callee, hear_targets };
	const struct hearing hearing = { check->trace, record,
					 trace_facts(check->trace, record->address),
					 &check->detail };
	const bool is_noted[NOTE_KEY_COUNT] = { record->ref.has_address, record->slot.length != 0,
						record->callee.length != 0,
						record->targets.length != 0 };
	bool is_false = false;

	if (check->fit != TRACE_OF_THIS_FILE || hearing.facts.items == hearing.facts.end)
		return record;
	check->rows++;
	check->detail.length = 0;
	for (enum note_key key = 0; key < NOTE_KEY_COUNT && !is_false; key++) {
		const enum testimony testimony = is_noted[key] ? hear[key](&hearing) : SILENT;

		check->witnessed[key] += testimony != SILENT;
		check->unwitnessed += is_noted[key] && testimony == SILENT;
		is_false = testimony == CONTRADICTED;
	}
	if (record->fault || !(is_false || lacks_string(&hearing)))
		return record;
	check->accused = *record;
	check->accused.fault = FAULT_RUN;
	check->accused.detail = buffer_slice(&check->detail);
	return &check->accused;
}

void trace_check_free(struct trace_check *check)
{
	buffer_free(&check->detail);
}

const char *trace_check_objection(const struct trace_check *check)
{
	if (check->fit == TRACE_WITHOUT_FILE)
		return "a trace is held against the ELF file that ran, and not against a listing";
	if (check->fit == TRACE_OF_OTHER_FILE)
		return "the trace is of another build; record it again";
	return check->rows ? NULL : "no row of the trace is in the listing";
}

static const char *const key_names[NOTE_KEY_COUNT] = { "ref", "slot", "callee", "targets" };

void trace_check_print(const struct trace_check *check, struct buffer *out)
{
	uint64_t sum = 0;

	for (enum note_key key = 0; key < NOTE_KEY_COUNT; key++)
		sum += check->witnessed[key];
	buffer_printf(out, "%" PRIu64 " row%s ran, with %" PRIu64 " note%s witnessed", check->rows,
		      plural(check->rows), sum, plural(sum));
	for (enum note_key key = 0; key < NOTE_KEY_COUNT; key++)
		buffer_printf(out, "%s%" PRIu64 " %s", key ? ", " : " (", check->witnessed[key],
			      key_names[key]);
	buffer_printf(out, ") and %" PRIu64 " not\n", check->unwitnessed);
}

void trace_check_report(const struct trace_check *check, struct report *report)
{
	report_open(report, "trace", '{');
	report_number(report, "rows", check->rows);
	for (enum note_key key = 0; key < NOTE_KEY_COUNT; key++)
		report_number(report, key_names[key], check->witnessed[key]);
	report_number(report, "unwitnessed", check->unwitnessed);
	report_close(report, '}');
}
