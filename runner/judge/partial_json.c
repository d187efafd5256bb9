/*
 * The judge takes whole records. So the parser's keys are laid over this build's reading of each
 * row, and a fault counts only if it is one of those keys'.
 */
#include "runner/judge/partial_json.h"

#include "core/base/memory.h"
#include "runner/judge/json_record.h"
#include "runner/os/options.h"
#include "runner/os/text.h"

/* When the judge has nothing to go by, and a key must equal this build's. */
enum when_compared {
	COMPARE_NEVER = 0,
	COMPARE_WITHOUT_BYTES = 1 << 0,
	COMPARE_IF_LEFT_OUT = 1 << 1, /* to the judge, no name is never a wrong name */
	COMPARE_ALWAYS = 1 << 2,      /* the judge counts jumps by the parser's own targets */
};

/* The gravest first. */
static const struct judged_key {
	const char *name;
	enum fault fault;
	unsigned int comparison; /* a mask */
} judged_keys[] = {
	{ "kind", FAULT_KIND, COMPARE_WITHOUT_BYTES },
	{ "indirect", FAULT_INDIRECT, COMPARE_WITHOUT_BYTES },
	{ "conditional", FAULT_CONDITION, COMPARE_WITHOUT_BYTES },
	{ "target", FAULT_TARGET, COMPARE_WITHOUT_BYTES },
	{ "local", FAULT_LOCAL, COMPARE_WITHOUT_BYTES },
	{ "mnemonic", FAULT_LOST_OPERAND, COMPARE_NEVER },
	{ "operands", FAULT_LOST_OPERAND, COMPARE_NEVER },
	{ "symbol", FAULT_WRONG_NAME, COMPARE_IF_LEFT_OUT },
	{ "symbol_offset", FAULT_WRONG_NAME, COMPARE_NEVER },
	{ "ref", FAULT_ADDRESS, COMPARE_WITHOUT_BYTES | COMPARE_IF_LEFT_OUT },
	{ "ref_symbol", FAULT_WRONG_NAME, COMPARE_IF_LEFT_OUT },
	{ "ref_offset", FAULT_WRONG_NAME, COMPARE_NEVER },
	{ "slot", FAULT_WRONG_NAME, COMPARE_IF_LEFT_OUT },
	{ "callee", FAULT_WRONG_NAME, COMPARE_IF_LEFT_OUT },
	{ "acts_as", FAULT_KIND, COMPARE_IF_LEFT_OUT },
	{ "jump_sources", FAULT_JUMP_COUNT, COMPARE_ALWAYS },
	{ "function", FAULT_FUNCTION, COMPARE_ALWAYS },
	{ "offset", FAULT_FUNCTION, COMPARE_ALWAYS },
	{ "file", FAULT_POSITION, COMPARE_ALWAYS },
	{ "line", FAULT_POSITION, COMPARE_ALWAYS },
};

/* A row that the parser gave and the listing lacks. */
struct stray {
	size_t before; /* the index of the listing's next row */
	struct record record;
};

struct judging {
	const struct record_sink *sink;
	uint32_t keys;
	unsigned int kinds;
	uint32_t bits[ARRAY_SIZE(judged_keys)]; /* 0 for a key that is not among those */
	struct records answers;
	struct records own;
	struct records merged; /* the same rows; `fields` is 0 in one that the parser left out */
	ARRAY_OF(struct stray) strays;
	size_t next, next_stray;
	struct buffer answer, right;
};

void keys_add_names(struct buffer *out, uint32_t keys)
{
	const size_t start = out->length;

	for (size_t i = 0; i < ARRAY_SIZE(judged_keys); i++)
		if (keys & json_key_named(slice_of(judged_keys[i].name)))
			buffer_printf(out, "%s%s", out->length > start ? "," : "",
				      judged_keys[i].name);
}

static _Noreturn void die_of_key(struct slice name)
{
	struct buffer names = { 0 };

	keys_add_names(&names, UINT32_MAX);
	usage_error("--keys takes %s, not '%.*s'", buffer_string(&names), SLICE_ARGS(name));
}

uint32_t keys_parse(const char *list)
{
	uint32_t keys = 0;

	do {
		const struct slice name = { list, strcspn(list, ",") };
		size_t i = 0;

		while (!slice_is(name, judged_keys[i].name))
			if (++i == ARRAY_SIZE(judged_keys))
				die_of_key(name);
		keys |= json_key_named(name);
		list += name.length;
	} while (*list++);
	return keys;
}

static bool claims_kind(const struct judging *judging, enum kind kind)
{
	return !judging->kinds || judging->kinds >> kind & 1;
}

static bool gives_kinds(const struct judging *judging)
{
	return judging->keys & json_key_named(slice_of("kind"));
}

static void add_stray(struct judging *judging, const struct record *answer)
{
	if (answer->exemption || (gives_kinds(judging) && !claims_kind(judging, answer->kind)))
		return;

	const size_t before = judging->merged.count;
	const struct record *near = &judging->own.items[before - (before > 0)];
	struct stray *stray = LIST_ADD(&judging->strays);

	*stray = (struct stray){ before, *answer };
	stray->record.function = near->function;
	stray->record.offset = near->offset + answer->address - near->address;
	stray->record.mnemonic = stray->record.words = slice_of("(none)");
	stray->record.arch = near->arch;
	stray->record.start = near->start;
	stray->record.input_line = near->input_line;
	stray->record.fault = FAULT_STRAY_ROW;
	stray->record.detail = slice_of("no row");
	stray->record.fields = FIELD_PARTIAL_JSON;
}

static void merge_row(struct judging *judging, struct record *row, const struct record *answer)
{
	/* What follows from this build's kind does not follow from another. */
	if (gives_kinds(judging) && !kind_is_branch(answer->kind))
		row->conditional = row->indirect = false;
	json_record_copy_keys(row, answer, judging->keys);
	row->text_row = answer->text_row;
	row->exemption = answer->exemption;
	row->fields = FIELDS_OF_JSON | FIELD_PARTIAL_JSON;
}

static bool refuse_line(struct error *error, uint64_t number, struct slice line, struct slice key)
{
	struct buffer quote = { 0 };

	text_add_brief(&quote, line, 60);
	if (key.length)
		error_set(error, 0,
			  "line %zu of the subject's output has a \"%.*s\" unlike xanno's: %s",
			  (size_t)number, SLICE_ARGS(key), buffer_string(&quote));
	else
		error_set(
			error, 0,
			"line %zu of the subject's output is no JSON object with an \"address\": %s",
			(size_t)number, buffer_string(&quote));
	buffer_free(&quote);
	return false;
}

static bool parse_answers(struct records *answers, struct slice output, uint32_t keys,
			  struct error *error)
{
	output = keep_lines(&answers->text, output, error);
	for (uint64_t number = 1; output.length; number++) {
		const struct slice line = take_line(&output);
		struct record answer = { 0 };
		struct slice key;

		if (!slice_trim(line).length)
			continue;
		if (!json_record_parse_keys(&answer, line, keys, &answers->text, &key))
			return refuse_line(error, number, line, key);
		*LIST_ADD(answers) = answer;
	}
	return !error_is_set(error);
}

static bool is_in_section(const void *context, size_t row, size_t answer)
{
	const struct judging *judging = context;

	return agree_if_both_say(judging->own.items[row].section,
				 judging->answers.items[answer].section);
}

/* A parser may say in any one row that it skips a function. */
static void spread_skips(struct records *merged)
{
	for (size_t start = 0, end = 0; start < merged->count; start = end) {
		bool is_skipped = false;

		do
			is_skipped |= merged->items[end++].exemption == EXEMPT_SKIPPED;
		while (end < merged->count && !merged->items[end].starts_function);
		for (size_t i = start; is_skipped && i < end; i++)
			merged->items[i].exemption = EXEMPT_SKIPPED;
	}
}

static bool merge(struct judging *judging, struct slice output, struct error *error)
{
	const struct records *own = &judging->own, *answers = &judging->answers;

	if (!parse_answers(&judging->answers, output, judging->keys, error))
		return false;

	const struct alignment alignment =
		align_by_address(ADDRESSES_OF(struct record, own->items, own->count),
				 ADDRESSES_OF(struct record, answers->items, answers->count),
				 is_in_section, judging);

	for (size_t i = 0; i < alignment.count; i++) {
		const struct index_pair at = alignment.items[i];

		if (at.old == UNPAIRED) {
			add_stray(judging, &answers->items[at.new]);
			continue;
		}

		struct record *row = LIST_ADD(&judging->merged);

		*row = own->items[at.old];
		row->fields = 0;
		row->text_row = (struct text_row){ 0 };
		if (at.new != UNPAIRED)
			merge_row(judging, row, &answers->items[at.new]);
	}
	free(alignment.items);
	spread_skips(&judging->merged);
	return true;
}

static struct slice describe(struct buffer *text, const struct record *record, uint32_t keys)
{
	text->length = 0;
	json_record_describe(text, record, keys);
	return buffer_slice(text);
}

static bool differs_from_own(struct judging *judging, size_t key, const struct record *record,
			     const struct record *own)
{
	const unsigned int comparison = judged_keys[key].comparison;
	const bool lacks_bytes =
		record->evidence != EVIDENCE_FOUND && record->evidence != EVIDENCE_NOT_CODE;
	const bool must_equal =
		comparison & COMPARE_ALWAYS || (comparison & COMPARE_WITHOUT_BYTES && lacks_bytes);

	if (!judging->bits[key] || !(must_equal || comparison & COMPARE_IF_LEFT_OUT))
		return false;

	const struct slice answer = describe(&judging->answer, record, judging->bits[key]);

	return (must_equal || !answer.length) &&
	       !slice_equal(answer, describe(&judging->right, own, judging->bits[key]));
}

/* Without -r, a listing does not tell where a relocated row points, so any answer will do. */
static bool is_unknowable(enum fault fault, const struct record *own)
{
	return own->is_placeholder && (fault == FAULT_TARGET || fault == FAULT_LOCAL ||
				       fault == FAULT_ADDRESS || fault == FAULT_WRONG_NAME);
}

static enum fault fault_of_keys(struct judging *judging, const struct record *record,
				const struct record *own)
{
	for (size_t i = 0; i < ARRAY_SIZE(judged_keys); i++)
		if (!is_unknowable(judged_keys[i].fault, own) &&
		    (differs_from_own(judging, i, record, own) ||
		     (judging->bits[i] && record->fault == judged_keys[i].fault &&
		      judged_keys[i].comparison != COMPARE_ALWAYS)))
			return judged_keys[i].fault;
	return FAULT_NONE;
}

static void pass_strays_on(struct judging *judging, size_t before)
{
	for (; judging->next_stray < judging->strays.count &&
	       judging->strays.items[judging->next_stray].before <= before;
	     judging->next_stray++)
		sink_add(judging->sink, &judging->strays.items[judging->next_stray].record);
}

/* What would be right: this build's reading, unless the bytes contradict that too. */
static struct slice right_keys(struct judging *judging, struct record own)
{
	if (own.fault && own.evidence == EVIDENCE_FOUND) {
		own.kind = own.meaning.kind;
		own.conditional = own.meaning.conditional;
		own.indirect = own.meaning.indirect;
		own.local = judge_is_local(&own, &own.meaning);
		own.target.has_address = meaning_is_direct(&own.meaning) && !own.relocated;
		own.target.address = own.meaning.target;
	}
	return describe(&judging->right, &own, judging->keys).length ?
		       buffer_slice(&judging->right) :
		       slice_of(LEFT_OUT);
}

static void pass_on(void *context, const struct record *judged)
{
	struct judging *judging = context;
	const struct record *own = &judging->own.items[judging->next];
	struct record record = *judged;

	/* This build has lost the row itself, which is no fault of the parser's. */
	if (judging->next == judging->own.count || own->input_line != record.input_line)
		return;
	record.exemption = judging->merged.items[judging->next].exemption;
	pass_strays_on(judging, judging->next++);
	if (!record.exemption && !claims_kind(judging, own->meaning.kind) &&
	    !(record.fields && gives_kinds(judging) && claims_kind(judging, record.kind)))
		record.exemption = EXEMPT_UNCLAIMED;
	if (record.exemption)
		record.fault = FAULT_NONE;
	else if (record.fields)
		record.fault = fault_of_keys(judging, &record, own);
	if (!record.fields) {
		record.function = own->function;
		record.offset = own->offset;
		record.mnemonic = own->mnemonic;
		record.operands = own->operands;
	}
	record.fields |= FIELD_PARTIAL_JSON;
	record.meaning = own->meaning;
	record.detail = record.fault ? right_keys(judging, *own) : (struct slice){ 0 };
	sink_add(judging->sink, &record);
}

bool verify_partial_json(const struct record_sink *sink, const struct listing_request *request,
			 struct slice output, struct claims claims, struct error *error)
{
	struct judging judging = { sink, claims.keys, .kinds = claims.kinds };

	for (size_t i = 0; i < ARRAY_SIZE(judged_keys); i++)
		judging.bits[i] = claims.keys & json_key_named(slice_of(judged_keys[i].name));
	if (verify_listing(&(struct record_sink){ .records = &judging.own }, request, NULL,
			   error) &&
	    !judging.own.count)
		error_set(error, 0, "the listing has no row");
	if (!error_is_set(error) && merge(&judging, output, error) &&
	    verify_listing(&(struct record_sink){ .observe = pass_on, .context = &judging },
			   request, &judging.merged, error))
		pass_strays_on(&judging, SIZE_MAX);
	records_free(&judging.answers);
	records_free(&judging.own);
	records_free(&judging.merged);
	free(judging.strays.items);
	buffer_free(&judging.answer);
	buffer_free(&judging.right);
	return !error_is_set(error);
}

struct failure {
	const struct record_sink *sink;
	enum fault fault;
	struct slice reason;
};

static void pass_failure_on(void *context, const struct record *own)
{
	const struct failure *failure = context;
	struct record record = *own;

	record.fields = FIELD_PARTIAL_JSON;
	record.text_row = (struct text_row){ 0 };
	record.fault = failure->fault;
	record.detail = failure->reason;
	sink_add(failure->sink, &record);
}

bool verify_failure(const struct record_sink *sink, const struct listing_request *request,
		    enum fault fault, const char *reason, struct error *error)
{
	struct failure failure = { sink, fault, slice_of(reason) };

	return verify_listing(
		&(struct record_sink){ .observe = pass_failure_on, .context = &failure }, request,
		NULL, error);
}
