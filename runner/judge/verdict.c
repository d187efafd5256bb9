#include "runner/judge/verdict.h"

#include "core/base/memory.h"
#include "core/judge/judge.h"
#include "core/judge/places.h"
#include "core/model/arch.h"
#include "runner/os/message.h"
#include "runner/os/text.h"

#include <inttypes.h>

enum {
	NAME_WIDTH = 160,
	EXAMPLE_WIDTH = 200,	    /* a symbol's name may be 100 KB long */
	FINDING_LIMIT = 500,	    /* where each finding is printed */
	SCORECARD_LIMIT = 20 * 1000 /* where most are only named */
};

static struct score *score_of(struct verdict *verdict, const struct arch *arch)
{
	for (size_t i = verdict->scores.count; i--;)
		if (verdict->scores.items[i].arch == arch)
			return &verdict->scores.items[i];
	LIST_ADD(&verdict->scores)->arch = arch;
	return &verdict->scores.items[verdict->scores.count - 1];
}

static void add_finding(struct verdict *verdict, const char *listing, const struct record *record)
{
	const bool is_scored = record_is_scored(record);
	struct buffer buffer = { 0 };
	size_t i = 0;

	if (record->fault == FAULT_CRASHED && record->text_row.quote.length)
		buffer_printf(&buffer, "in %.*s", SLICE_ARGS(record->text_row.quote));
	else if (fault_is_of_function(record->fault))
		record_add_title(&buffer, record, NAME_WIDTH);
	else
		text_add_brief(&buffer, is_scored ? record->mnemonic : record->name, NAME_WIDTH);

	const char *name = buffer_string(&buffer);

	while (i < verdict->findings.count &&
	       !(is_of_same_cause(&verdict->findings.items[i].example, record) &&
		 strcmp(verdict->findings.items[i].name, name) == 0))
		i++;
	if (i == verdict->findings.count && i < (is_scored ? SCORECARD_LIMIT : FINDING_LIMIT))
		LIST_ADD(&verdict->findings)->name = xstrdup(name);
	if (i < verdict->findings.count) {
		struct finding *finding = &verdict->findings.items[i];

		if (!finding->count++ ||
		    (finding->example.is_other_dialect && !record->is_other_dialect)) {
			free(finding->listing);
			finding->listing = xstrdup(listing);
			finding->example = *record;
			record_keep(&finding->example, &verdict->text);
		}
		finding->in_other_dialects += record->is_other_dialect;
	}
	buffer_free(&buffer);
}

static void add_to_view(struct verdict *verdict, const struct record *record)
{
	size_t i = 0;

	/* A main view has such records only for the faults of its columns. */
	if (!record->fault && !record->text_row.above.length)
		return;
	while (i < verdict->views.count && verdict->views.items[i].name != record->view)
		i++;

	struct view_score *score =
		i < verdict->views.count ? &verdict->views.items[i] : LIST_ADD(&verdict->views);

	score->name = record->view;
	score->functions += record->starts_function;
	score->faults += !record->starts_function;
	score->failures += record->starts_function && record_counts_as_wrong(record);
	score->skipped += record->fault == FAULT_UNSUPPORTED;
}

void verdict_add(struct verdict *verdict, const char *listing, const struct record *record)
{
	if (!record->arch)
		return;
	score_add(&verdict->total, record);
	if (record->view)
		add_to_view(verdict, record);
	else
		score_add(score_of(verdict, record->arch), record);
	if (record_counts_as_wrong(record))
		add_finding(verdict, listing, record);
}

void score_add_all(struct score *score, const struct score *more)
{
	score->functions += more->functions;
	for (size_t i = 0; i < EVIDENCE_COUNT; i++)
		score->rows[i] += more->rows[i];
	score->branches += more->branches;
	score->right_branches += more->right_branches;
	score->placeholders += more->placeholders;
	for (size_t i = 0; i < FAULT_COUNT; i++)
		score->faults[i] += more->faults[i];
	for (size_t i = 0; i < ARRAY_SIZE(score->exempt); i++)
		score->exempt[i] += more->exempt[i];
	score->wrong += more->wrong;
}

void verdict_add_scores(struct verdict *verdict, const struct verdict *more)
{
	score_add_all(&verdict->total, &more->total);
	for (size_t i = 0; i < more->scores.count; i++)
		score_add_all(score_of(verdict, more->scores.items[i].arch),
			      &more->scores.items[i]);
}

void verdict_free(struct verdict *verdict)
{
	for (size_t i = 0; i < verdict->findings.count; i++) {
		free(verdict->findings.items[i].name);
		free(verdict->findings.items[i].listing);
	}
	free(verdict->findings.items);
	free(verdict->scores.items);
	free(verdict->views.items);
	arena_free(&verdict->text);
}

void finding_add_row(struct buffer *out, const struct record *record)
{
	buffer_printf(out, "%" PRIx64 ":  ", record->address);
	if (record->fault == FAULT_STRAY_ROW) {
		text_add_brief(out, record->text_row.text, EXAMPLE_WIDTH);
		return;
	}
	text_add_brief(out, record->bytes, EXAMPLE_WIDTH);
	buffer_add_string(out, "  ");
	text_add_brief(out, record->words, EXAMPLE_WIDTH);
}

static void add_fields(struct buffer *out, const struct record *record)
{
	buffer_add_string(out, record->local ? "local " : "");
	record_add_kind(out, record);
	if (record->target.has_address)
		buffer_printf(out, " to 0x%" PRIx64, record->target.address);
}

/* The bytes speak to these faults, and the record's detail to the others. */
static bool is_of_meaning(const struct record *record)
{
	return record->evidence == EVIDENCE_FOUND &&
	       !(record->detail.length && record->fault != FAULT_ARROW_OR_OFFSET);
}

void finding_add_answer(struct buffer *out, const struct record *record)
{
	const struct place *place = record_place(record);

	if (record->fault == FAULT_LOST_ROW) {
		buffer_add_string(out, "nothing");
	} else if (record->fault == FAULT_FUNCTION && record->fault_is_in_text) {
		text_add_brief(out, record->text_row.title, EXAMPLE_WIDTH);
	} else if (record->fault == FAULT_JUMP_COUNT) {
		buffer_printf(out, "%" PRIu64,
			      record->fault_is_in_text ? record->text_row.count :
							 record->jump_sources);
	} else if (record->fault == FAULT_NO_LABEL || record->fault == FAULT_FALSE_LABEL) {
		record_add_text(out, record, EXAMPLE_WIDTH);
	} else if (record->fault_is_in_text) {
		text_add_brief(out, record->text_row.text, EXAMPLE_WIDTH);
	} else if (record->fault == FAULT_LOST_OPERAND) {
		buffer_printf(out, "%.*s ", SLICE_ARGS(record->mnemonic));
		text_add_brief(out, record->operands, EXAMPLE_WIDTH);
	} else if (record->fault == FAULT_FUNCTION) {
		text_add_brief(out, record->function, EXAMPLE_WIDTH);
		buffer_printf(out, "+0x%" PRIx64, record->offset);
	} else if (record->fault == FAULT_POSITION) {
		buffer_printf(out, "%.*s:%" PRIu32, SLICE_ARGS(record->file), record->line);
	} else if (record->fault == FAULT_WRONG_NAME) {
		spell_place(out, place);
	} else if (record->fault == FAULT_ADDRESS) {
		buffer_printf(out, "0x%" PRIx64, place->address);
	} else {
		add_fields(out, record);
	}
}

void finding_add_right(struct buffer *out, const struct record *record)
{
	const struct meaning *meaning = &record->meaning;

	if (!is_of_meaning(record)) {
		text_add_brief(out, record->detail, EXAMPLE_WIDTH);
		return;
	}
	add_fields(out, &(struct record){ .kind = meaning->kind,
					  .conditional = meaning->conditional,
					  .indirect = meaning->indirect,
					  .local = judge_is_local(record, meaning),
					  .target = { .has_address = meaning_is_direct(meaning),
						      .address = meaning->target } });
}

/* Either reader may be the one that lags, and a contributor has most often just changed the other.
 */
static void add_readers_hint(struct buffer *out, const struct record *record)
{
	const char *folder = record->arch->folder ? record->arch->folder : record->arch->name;

	if (record->evidence != EVIDENCE_FOUND || record->fault_is_in_text ||
	    !judge_fields(record, record, record->fields))
		return;
	buffer_printf(out,
		      "\n  the first is from arch/%s/words.c, the second from arch/%s/bytes.c\n  ",
		      folder, folder);
	if (record->kind != KIND_OTHER && record->meaning.kind == KIND_OTHER)
		buffer_add_string(out, "for a new instruction, decode its format in bytes.c too");
	else if (record->kind == KIND_OTHER)
		buffer_add_string(out, "for a new spelling, add it to the table in words.c");
	else
		buffer_add_string(out, "the ISA manual tells which to mend");
}

static void print_finding(const struct finding *finding, struct buffer *out)
{
	const struct record *record = &finding->example;

	buffer_printf(out, "%s %s: %s in %" PRIu64 " %s%s\n  %s", record->arch->name, finding->name,
		      fault_phrase(record->fault), finding->count,
		      fault_is_of_function(record->fault) ? "function" : "row",
		      plural(finding->count), finding->listing);
	if (record->input_line)
		buffer_printf(out, ":%" PRIu64, record->input_line);
	buffer_add_string(out, ": ");
	if (record->fault == FAULT_FIGURE) {
		buffer_printf(out, "%.*s\n", SLICE_ARGS(record->detail));
		return;
	}
	finding_add_row(out, record);
	if (fault_is_of_function(record->fault)) {
		buffer_printf(out, "\n  the subject %.*s", SLICE_ARGS(record->detail));
	} else if (record->fault == FAULT_RUN) {
		buffer_printf(out, "\n  in %.*s, %.*s", SLICE_ARGS(record->function),
			      SLICE_ARGS(record->detail));
	} else if (record->fault == FAULT_UNKNOWN_ADDRESS) {
		buffer_add_string(out, "\n  it needs an entry in the mnemonic table, "
				       "and a format in the byte decoder if it branches");
	} else if (record->fault != FAULT_STRAY_ROW) {
		buffer_add_string(out,
				  record->fault_is_in_text ? "\n  shown as:  " : "\n  read as:   ");
		finding_add_answer(out, record);
		if (is_of_meaning(record) || record->detail.length)
			buffer_add_string(out, is_of_meaning(record) ? "\n  bytes say: " :
								       "\n  should be: ");
		finding_add_right(out, record);
		add_readers_hint(out, record);
	}
	buffer_add_char(out, '\n');
}

void verdict_print_findings(const struct verdict *verdict, struct buffer *out)
{
	uint64_t left = verdict->total.wrong;

	for (size_t i = 0; i < verdict->findings.count; i++) {
		print_finding(&verdict->findings.items[i], out);
		left -= verdict->findings.items[i].count;
	}
	if (left)
		buffer_printf(out, "and %" PRIu64 " more row%s with other mnemonics\n", left,
			      plural(left));
}

void score_print(const struct score *score, struct buffer *out)
{
	static const char *const reasons[EVIDENCE_COUNT] = {
		[EVIDENCE_NOT_CODE] = "data or invalid",
		[EVIDENCE_NO_BYTES] = "without bytes",
		[EVIDENCE_NO_MACHINE] = "of unknown width or byte order",
		[EVIDENCE_UNDECODED] = "with bytes that do not decode",
	};
	const uint64_t judged = score->rows[EVIDENCE_FOUND];
	const char *separator = " (";
	uint64_t unjudged = 0;

	for (size_t i = EVIDENCE_FOUND + 1; i < EVIDENCE_COUNT; i++)
		unjudged += score->rows[i];
	buffer_printf(out,
		      "%" PRIu64 " instruction%s judged (%" PRIu64 " branch%s), %" PRIu64
		      " not judged",
		      judged, plural(judged), score->branches, score->branches == 1 ? "" : "es",
		      unjudged);
	for (size_t i = EVIDENCE_FOUND + 1; i < EVIDENCE_COUNT; i++) {
		if (score->rows[i]) {
			buffer_printf(out, "%s%" PRIu64 " %s", separator, score->rows[i],
				      reasons[i]);
			separator = ", ";
		}
	}
	buffer_add_string(out, unjudged ? "), " : ", ");
	if (score->wrong)
		buffer_printf(out, "%" PRIu64 " disagreement%s\n", score->wrong,
			      plural(score->wrong));
	else
		buffer_add_string(out, "no disagreement\n");
}
