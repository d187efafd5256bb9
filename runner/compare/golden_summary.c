/*
 * A golden is only text, so what the parser once thought is gone. But each row of it either is
 * still true of today's record or is not, and if all are then only the formatter moved.
 */
#include "runner/compare/golden_summary.h"

#include "core/base/memory.h"
#include "core/render/cells.h"
#include "runner/compare/compare.h"
#include "runner/os/file.h"

/* The stage that a difference is blamed on. A later one outranks an earlier. */
enum stage {
	STAGE_NONE,
	STAGE_UNKNOWN,
	STAGE_FORMATTER,
	STAGE_PARSER,
};

static const char *const conclusions[] = {
	[STAGE_UNKNOWN] = "The text cannot tell whether the parser or only the formatter moved.",
	[STAGE_FORMATTER] =
		"Only the formatter moved: the goldens agree with what the parser reads.",
	[STAGE_PARSER] = "The parser moved, or its input did: rows are read differently.",
};

/* One row of a golden, and today's record of it. */
struct golden_row {
	struct changes *changes;
	const char *case_name;
	const struct text_row *was;
	const struct record *record;
	struct buffer scratch;
};

static bool note(struct golden_row *row, enum cause cause, enum trend trend, const char *what)
{
	struct record was = *row->record;

	was.text_row = *row->was;
	changes_add_pair(row->changes, &(struct change){ cause, trend, what, false },
			 row->case_name, &was, row->record, QUOTE_ROW);
	return true;
}

static bool has_bytes(const struct golden_row *row)
{
	return row->record->evidence == EVIDENCE_FOUND;
}

static bool arrow_was_right(const struct golden_row *row)
{
	const struct record *record = row->record;
	const struct meaning *meaning = &record->meaning;

	return has_bytes(row) &&
	       row->was->arrow == arrow_for(meaning->kind, judge_is_local(record, meaning),
					    record->address, meaning->target);
}

static enum trend trend_of(const struct golden_row *row, bool was_right)
{
	if (!has_bytes(row) || was_right == (row->record->fault == FAULT_NONE))
		return TREND_UNKNOWN;
	return was_right ? TREND_REGRESSED : TREND_FIXED;
}

static const char *kind_shown(const struct golden_row *row)
{
	const struct text_row *was = row->was;

	if (!was->arrow)
		return slice_is(text_row_instruction(was), "nop") ? "nop" : "no branch";
	if (arrow_was_right(row))
		return kind_name(row->record->meaning.kind);
	if (was->arrow == ARROW_OUT)
		return "call or jump";
	return was->arrow == ARROW_BACK ? "ret" : "jump";
}

static bool note_kind(struct golden_row *row, bool was_right)
{
	row->scratch.length = 0;
	buffer_printf(&row->scratch, "%s → %s", kind_shown(row), kind_name(row->record->kind));
	return note(row, CAUSE_KIND, trend_of(row, was_right), buffer_string(&row->scratch));
}

static bool arrow_disagrees(struct golden_row *row)
{
	const struct record *record = row->record;
	const enum arrow was = row->was->arrow;
	const bool was_right = arrow_was_right(row);

	if (was == record_arrow(record))
		return false;
	if (record->kind != KIND_JUMP || record->indirect || !was || was == ARROW_BACK)
		return note_kind(row, was_right);
	if (record->local && was != ARROW_OUT)
		return note(row, CAUSE_TARGET, trend_of(row, was_right), "moved");
	return note(row, CAUSE_TARGET, trend_of(row, was_right),
		    record->local ? "outside → local" : "local → outside");
}

static bool is_name_character(char c)
{
	return is_letter(c) || is_digit(c) || (c && strchr("_+-.@", c));
}

/* Whether `name` stands in `text` as a whole. */
static bool mentions(struct slice text, const char *name)
{
	const size_t length = strlen(name);

	for (const char *at, *from = text.text;
	     (at = slice_find(slice_between(from, slice_end(text)), name)); from = at + 1)
		if ((at == text.text || !is_name_character(at[-1])) &&
		    (at + length == slice_end(text) || !is_name_character(at[length])))
			return true;
	return false;
}

static bool local_target_disagrees(struct golden_row *row, struct slice operands)
{
	const uint64_t origin = row->record->address - row->record->offset;

	if (text_ends_in_offset(operands, row->record->target.address - origin))
		return false;

	const bool was_right = text_ends_in_offset(operands, row->record->meaning.target - origin);

	return note(row, CAUSE_TARGET, trend_of(row, was_right), "moved");
}

static bool operands_disagree(struct golden_row *row, struct slice operands)
{
	const struct record *record = row->record;
	const struct place *place = record_place(record);
	const char *false_name = slice_find(record->operands, " <");

	if (record->local)
		return local_target_disagrees(row, operands);
	row->scratch.length = 0;
	cell_add_place(&row->scratch, place);
	if (place_is_known(place) && mentions(operands, buffer_string(&row->scratch)))
		return false;
	if (!place_is_known(place) && equal_but_for_blanks(operands, record->operands))
		return false;
	/* A name does not tell its address, so the golden gets the benefit of the doubt. */
	if (row->record->fault == FAULT_TARGET || row->record->fault == FAULT_INDIRECT)
		return note(row, CAUSE_TARGET, TREND_REGRESSED,
			    place_is_known(place) ? "moved" : "lost");
	if (place_is_known(place) || false_name)
		return note(row, CAUSE_SYMBOL, TREND_UNKNOWN, "another name");
	return note(row, CAUSE_SPELLING, TREND_UNKNOWN, "operands");
}

static bool instruction_disagrees(struct golden_row *row)
{
	const struct record *record = row->record;
	const bool is_truly_nop = has_bytes(row) && record->meaning.kind == KIND_NOP;
	struct slice was = text_row_instruction(row->was), mnemonic = record->mnemonic;

	if (slice_is(was, "nop"))
		return record->kind != KIND_NOP && note_kind(row, is_truly_nop);
	row->scratch.length = 0;
	while (slice_take_word(&mnemonic).length) {
		if (row->scratch.length)
			buffer_add_char(&row->scratch, ' ');
		buffer_add(&row->scratch, slice_take_word(&was));
	}
	if (!slice_equal(buffer_slice(&row->scratch), record->mnemonic)) {
		buffer_printf(&row->scratch, " → %.*s", SLICE_ARGS(record->mnemonic));
		return note(row, CAUSE_SPELLING, TREND_UNKNOWN, buffer_string(&row->scratch));
	}
	if (record->kind == KIND_NOP)
		return note_kind(row, !is_truly_nop);
	return operands_disagree(row, slice_trim_start(was));
}

/* `before` is the record above, or NULL. */
static bool title_disagrees(struct golden_row *row, const struct record *before)
{
	const struct record *record = row->record;
	const struct slice title = row->was->title;
	const bool continues = before && slice_equal(before->function, record->function) &&
			       before->address < record->address && before->offset < record->offset;

	if (continues != !title.length)
		return note(row, CAUSE_SYMBOL, TREND_UNKNOWN, "the function starts elsewhere");
	if (continues || (record->function.length ? slice_equal(slice_head(title, title.length - 1),
								record->function) :
						    slice_starts_with(title, "0x")))
		return false;
	return note(row, CAUSE_SYMBOL, TREND_UNKNOWN, "in a function of another name");
}

static uint64_t note_row_count(struct changes *changes, const char *case_name, size_t was,
			       size_t now)
{
	const struct change change = { CAUSE_LAYOUT, TREND_UNKNOWN,
				       now > was ? "rows added" : "rows dropped", false };
	const size_t count = now > was ? now - was : was - now;

	for (size_t i = 0; i < count; i++) {
		struct change_group *group = changes_add(changes, &change, case_name);

		if (!group->example.length)
			buffer_printf(&group->example, "%s: %zu rows are now %zu", case_name, was,
				      now);
	}
	return count;
}

/* Notes the rows of a golden that today's records contradict, and returns how many there are. */
static uint64_t compare_with_golden(struct changes *changes, const struct job *job,
				    struct slice golden, struct records *today)
{
	const size_t count = today->count;
	struct text_rows was = text_rows_parse(golden, &today->text, &(struct error){ 0 });
	struct text_rows now = text_rows_parse(buffer_slice(&job->outcome.out), &today->text,
					       &(struct error){ 0 });
	struct golden_row row = { .changes = changes, .case_name = job->case_name };
	uint64_t contradicted = note_row_count(changes, job->case_name, was.count, count);

	for (size_t i = 0; was.count == count && i < count; i++) {
		const struct text_row *is = now.count == count ? &now.items[i] : NULL;

		row.was = &was.items[i];
		row.record = &today->items[i];
		if (is)
			today->items[i].text_row = *is;
		if (!is || !equal_but_for_blanks(is->text, row.was->text))
			contradicted += arrow_disagrees(&row) || instruction_disagrees(&row);
		if (!is || !slice_equal(is->title, row.was->title))
			contradicted += title_disagrees(&row, i ? &today->items[i - 1] : NULL);
	}
	buffer_free(&row.scratch);
	free(was.items);
	free(now.items);
	return contradicted;
}

/* Whether a view's rows are laid out as the default view's are. */
static bool has_default_rows(const struct strvec *flags)
{
	for (size_t i = 0; flags && i < flags->count; i++) {
		const struct slice flag = slice_of(flags->items[i]);

		if (slice_starts_with(flag, "-") && !slice_starts_with(flag, "--symbols") &&
		    !slice_starts_with(flag, "--function") && !slice_starts_with(flag, "--labels"))
			return false;
	}
	return true;
}

static bool read_json(struct records *records, const struct job *job, struct slice json)
{
	const struct listing_request request = job_request(job);
	struct records parsed = { 0 };
	struct error error = { 0 };
	const bool is_read = records_add_json(&parsed, json, &error);

	/* --symbols and --function cut other functions than the bare listing has. */
	if (!is_read || (job->flags && has_default_rows(job->flags))) {
		*records = parsed;
		return is_read;
	}
	verify_listing(&(struct record_sink){ .records = records }, &request, &parsed, &error);
	records_free(&parsed);
	return true;
}

static enum stage compare_meaning(struct changes *changes, const struct job *job,
				  struct slice golden, const struct job *json)
{
	struct records today = { 0 }, then = { 0 };
	const bool is_read =
		!json->failure && read_json(&today, job, buffer_slice(&json->outcome.out));
	enum stage stage = STAGE_UNKNOWN;

	if (is_read && has_default_rows(job->flags))
		stage = compare_with_golden(changes, job, golden, &today) ? STAGE_PARSER :
									    STAGE_FORMATTER;
	else if (is_read && read_json(&then, job, golden))
		stage = compare_records(changes, job->case_name, &then, &today) ? STAGE_PARSER :
										  STAGE_FORMATTER;
	records_free(&today);
	records_free(&then);
	return stage;
}

static void compare_lines(struct changes *changes, const struct job *job, struct slice golden)
{
	char *what = xasprintf("the %s view", job->view);

	changes_add_texts(changes,
			  slice_find(golden, "\r\n") ? "CRLF line ends in the golden" : what,
			  job->case_name, golden, buffer_slice(&job->outcome.out));
	free(what);
}

void golden_summary_add(struct buffer *out, const struct goldens *goldens, const struct jobs *jobs,
			const struct subject *subject)
{
	size_t *differing = xcalloc(jobs->count, sizeof(*differing));
	enum stage overall = STAGE_NONE, of_listing = STAGE_NONE;
	struct changes changes = { 0 };
	struct buffer golden = { 0 };
	struct jobs jsons = { 0 };

	for (size_t i = 0; i < jobs->count; i++) {
		const struct job *job = &jobs->items[i];

		golden.length = 0;
		if (job->failure || !file_read(goldens->items[i].path, &golden) ||
		    slice_equal(buffer_slice(&golden), buffer_slice(&job->outcome.out)))
			continue;
		differing[jsons.count] = i;
		*LIST_ADD(&jsons) = job_as_json(job);
	}
	subject_run(subject, &jsons);

	/* A listing's other views repeat what its first has shown, so a row counts once. */
	for (size_t i = 0; i < jsons.count; i++) {
		const struct job *job = &jobs->items[differing[i]];
		const bool is_first = !i || job->path != jsons.items[i - 1].path;

		xfile_read(goldens->items[differing[i]].path, &golden);
		if (is_first || of_listing != STAGE_PARSER)
			of_listing = compare_meaning(&changes, job, buffer_slice(&golden),
						     &jsons.items[i]);
		if (is_first && of_listing != STAGE_PARSER)
			compare_lines(&changes, job, buffer_slice(&golden));
		if (of_listing > overall)
			overall = of_listing;
	}
	if (overall != STAGE_NONE) {
		changes_print(&changes, false, out);
		buffer_printf(out, "%s\n\n", conclusions[overall]);
	}
	changes_free(&changes);
	jobs_free(&jsons);
	buffer_free(&golden);
	free(differing);
}
