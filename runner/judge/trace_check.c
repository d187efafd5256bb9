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

enum finding {
	UNWITNESSED,
	CONFIRMED,
	CONTRADICTED,
};

/* One row that ran. A contradiction is described in `detail`. */
struct traced_row {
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

static bool is_only(struct slice words, uint64_t address)
{
	uint64_t seen = 0;

	return word_is_hex(words, &seen) && seen == address;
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
static bool misses_variable(const struct traced_row *row)
{
	const struct slice name = symbol_without_version(row->record->ref.symbol);

	FOR_EACH_FACT (fact, row->facts) {
		if (fact->kind == FACT_INSIDE && table_find(&row->trace->symbols, name) &&
		    !has_name(fact->words, name)) {
			buffer_printf(row->detail, "it is named after %.*s, and the row used %.*s",
				      SLICE_ARGS(name), SLICE_ARGS(slice_before(fact->words, " ")));
			return true;
		}
	}
	return false;
}

static enum finding check_ref(const struct traced_row *row)
{
	const struct record *record = row->record;
	const struct fact *used = NULL;
	bool is_confirmed = false;

	FOR_EACH_FACT (fact, row->facts) {
		if (fact->kind != FACT_AT && fact->kind != FACT_VALUE)
			continue;
		is_confirmed |= is_only(fact->words, record->ref.address);
		used = used ? used : fact;
	}
	if (!used)
		return UNWITNESSED;
	if (!is_confirmed && !spells_address(record->words, record->ref.address)) {
		buffer_printf(row->detail, "its ref is 0x%" PRIx64 ", and the row used ",
			      record->ref.address);
		add_addresses(row->detail, used->words);
		return CONTRADICTED;
	}
	return misses_variable(row) ? CONTRADICTED : is_confirmed ? CONFIRMED : UNWITNESSED;
}

static enum finding check_slot(const struct traced_row *row)
{
	const struct slice name = row->record->slot;
	enum finding finding = UNWITNESSED;

	FOR_EACH_FACT (fact, row->facts) {
		if (fact->kind != FACT_HOLDS || !table_find(&row->trace->symbols, name))
			continue;
		if (!has_name(fact->words, name)) {
			buffer_printf(row->detail, "its slot is %.*s, and the row loaded %s%.*s",
				      SLICE_ARGS(name), fact->words.length ? "&" : "something else",
				      SLICE_ARGS(slice_before(fact->words, " ")));
			return CONTRADICTED;
		}
		finding = CONFIRMED;
	}
	return finding;
}

/* A conditional branch that went on to the next row says nothing. */
static bool is_taken(const struct fact *fact, const struct record *record)
{
	return fact->kind == FACT_TO || (fact->kind == FACT_NEXT && !record->meaning.conditional);
}

static enum finding check_callee(const struct traced_row *row)
{
	const struct slice callee = row->record->callee;
	enum finding finding = UNWITNESSED;

	FOR_EACH_FACT (fact, row->facts) {
		struct slice names = fact->words;
		const struct slice address = slice_take_word(&names);

		if (!is_taken(fact, row->record) || !table_find(&row->trace->symbols, callee))
			continue;
		finding = CONFIRMED;
		if (has_name(names, callee))
			continue;
		buffer_printf(row->detail, "its callee is %.*s, and the row went to ",
			      SLICE_ARGS(callee));
		if (names.length)
			buffer_add(row->detail, slice_take_word(&names));
		else
			add_addresses(row->detail, address);
		return CONTRADICTED;
	}
	return finding;
}

static bool goes_to(const struct fact *fact, uint64_t target)
{
	return is_only(slice_before(fact->words, " "), target);
}

static bool has_case(struct slice targets, const struct fact *fact)
{
	for (uint64_t target = 0; take_target(&targets, &target);)
		if (goes_to(fact, target))
			return true;
	return false;
}

static bool was_taken(const struct traced_row *row, uint64_t target)
{
	FOR_EACH_FACT (fact, row->facts)
		if ((fact->kind == FACT_TO || fact->kind == FACT_NEXT) && goes_to(fact, target))
			return true;
	return false;
}

static enum finding check_targets(const struct traced_row *row)
{
	struct slice targets = row->record->targets;
	enum finding finding = UNWITNESSED;

	FOR_EACH_FACT (fact, row->facts) {
		if (!is_taken(fact, row->record))
			continue;
		finding = CONFIRMED;
		if (has_case(targets, fact))
			continue;
		buffer_add_string(row->detail, "its targets lack ");
		add_addresses(row->detail, slice_before(fact->words, " "));
		buffer_add_string(row->detail, ", where the row went");
		return CONTRADICTED;
	}
	for (uint64_t target = 0; row->trace->takes_every_case && take_target(&targets, &target);) {
		if (was_taken(row, target))
			continue;
		buffer_printf(row->detail,
			      "its targets have 0x%" PRIx64
			      ", and a run of every case never went there",
			      target);
		return CONTRADICTED;
	}
	return finding;
}

/* Most notes may be left out. But where the address is known, its string is there to be read. */
static bool lacks_string(const struct traced_row *row)
{
	const struct record *record = row->record;

	FOR_EACH_FACT (fact, row->facts) {
		if (fact->kind == FACT_STRING && record->ref.has_address &&
		    !record->string.length && is_only(fact->words, record->ref.address)) {
			buffer_add_string(row->detail,
					  "it has no string, and the row took the address of one");
			return true;
		}
	}
	return false;
}

static const struct {
	const char *name;
	enum finding (*check)(const struct traced_row *row);
} keys[NOTE_KEY_COUNT] = {
	[NOTE_REF] = { "ref", check_ref },
	[NOTE_SLOT] = { "slot", check_slot },
	[NOTE_CALLEE] = { "callee", check_callee },
	[NOTE_TARGETS] = { "targets", check_targets },
};

const struct record *trace_check_record(struct trace_check *check, const struct record *record)
{
	const struct traced_row row = { check->trace, record,
					trace_facts(check->trace, record->address),
					&check->detail };
	const bool is_noted[NOTE_KEY_COUNT] = { record->ref.has_address, record->slot.length != 0,
						record->callee.length != 0,
						record->targets.length != 0 };
	bool is_false = false;

	if (check->fit != TRACE_OF_THIS_FILE || row.facts.items == row.facts.end)
		return record;
	check->rows++;
	check->detail.length = 0;
	for (enum note_key key = 0; key < NOTE_KEY_COUNT && !is_false; key++) {
		const enum finding finding = is_noted[key] ? keys[key].check(&row) : UNWITNESSED;

		check->witnessed[key] += finding != UNWITNESSED;
		check->unwitnessed += is_noted[key] && finding == UNWITNESSED;
		is_false = finding == CONTRADICTED;
	}
	if (record->fault || !(is_false || lacks_string(&row)))
		return record;
	check->faulty = *record;
	check->faulty.fault = FAULT_RUN;
	check->faulty.detail = buffer_slice(&check->detail);
	return &check->faulty;
}

void trace_check_free(struct trace_check *check)
{
	buffer_free(&check->detail);
}

const char *trace_check_why_unused(const struct trace_check *check)
{
	if (check->fit == TRACE_WITHOUT_FILE)
		return "a trace is held against the ELF file that ran, and not against a listing";
	if (check->fit == TRACE_OF_OTHER_FILE)
		return "the trace is of another build; record it again";
	return check->rows ? NULL : "no row of the trace is in the listing";
}

void trace_check_print(const struct trace_check *check, struct buffer *out)
{
	uint64_t sum = 0;

	for (enum note_key key = 0; key < NOTE_KEY_COUNT; key++)
		sum += check->witnessed[key];
	buffer_printf(out, "%" PRIu64 " row%s ran, with %" PRIu64 " note%s witnessed", check->rows,
		      plural(check->rows), sum, plural(sum));
	for (enum note_key key = 0; key < NOTE_KEY_COUNT; key++)
		buffer_printf(out, "%s%" PRIu64 " %s", key ? ", " : " (", check->witnessed[key],
			      keys[key].name);
	buffer_printf(out, ") and %" PRIu64 " not\n", check->unwitnessed);
}

void trace_check_report(const struct trace_check *check, struct report *report)
{
	report_open(report, "trace", '{');
	report_number(report, "rows", check->rows);
	for (enum note_key key = 0; key < NOTE_KEY_COUNT; key++)
		report_number(report, keys[key].name, check->witnessed[key]);
	report_number(report, "unwitnessed", check->unwitnessed);
	report_close(report, '}');
}
