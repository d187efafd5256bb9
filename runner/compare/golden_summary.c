/*
 * A golden is only text, so what the parser once thought is gone. But each row of it either is
 * still true of today's record, or tells how that record must have differed. If all are still true,
 * only the formatter moved.
 */
#include "runner/compare/golden_summary.h"

#include "core/base/memory.h"
#include "core/judge/text_format.h"
#include "core/render/cells.h"
#include "runner/compare/compare.h"
#include "runner/os/file.h"

#define REGRESSED_HINT                                                                             \
	"Regressed means that the bytes disagree. If the change is meant, teach bytes.c as well.\n"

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

/* Where a golden's row can have been right, it gets the benefit of the doubt. */
static void take_meaning(struct record *was)
{
	was->kind = was->meaning.kind;
	was->conditional = was->meaning.conditional;
	was->indirect = was->meaning.indirect;
	was->local = judge_is_local(was, &was->meaning);
	was->target = meaning_is_direct(&was->meaning) ? place_at(was->meaning.target) :
							 (struct place){ 0 };
}

static void take_arrow(struct record *was, bool is_nop)
{
	const enum arrow arrow = was->text_row.arrow;
	struct record right = *was;

	take_meaning(&right);
	if (was->evidence == EVIDENCE_FOUND && record_arrow(&right) == arrow &&
	    (right.kind == KIND_NOP) == is_nop) {
		*was = right;
	} else if (arrow && arrow != ARROW_BACK && was->kind == KIND_JUMP && !was->indirect) {
		if (arrow_is_local(arrow) && was->local)
			was->target.address = was->address + (arrow == ARROW_DOWN);
		was->local = arrow_is_local(arrow);
	} else {
		was->kind = arrow == ARROW_BACK ? KIND_RET :
			    arrow		? KIND_JUMP :
			    is_nop		? KIND_NOP :
						  KIND_OTHER;
		was->is_call_or_jump = arrow == ARROW_OUT;
		was->conditional = was->indirect = false;
	}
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

static void take_operands(struct record *was, struct slice operands)
{
	struct place *place = place_is_known(&was->ref) ? &was->ref : &was->target;
	const uint64_t origin = was->address - was->offset;
	struct buffer name = { 0 };

	cell_add_place(&name, place);
	if (was->local && !text_ends_in_offset(operands, place->address - origin)) {
		const bool was_right = text_ends_in_offset(operands, was->meaning.target - origin);

		place->address = was_right ? was->meaning.target : ~place->address;
	} else if (!was->local &&
		   !(place_is_known(place) ? mentions(operands, buffer_string(&name)) :
					     equal_but_for_blanks(operands, was->operands))) {
		if (was->fault == FAULT_TARGET || was->fault == FAULT_INDIRECT)
			take_meaning(was);
		else if (place_is_known(place))
			place->symbol = operands;
		else if (slice_find(was->operands, " <"))
			was->ref.symbol = operands;
		else
			was->operands = operands;
	}
	buffer_free(&name);
}

static void take_instruction(struct record *was)
{
	const struct slice text = text_row_instruction(&was->text_row);
	const bool is_nop = slice_is(text, "nop");
	struct slice operands = text;
	const bool has_mnemonic = is_nop || take_words(&operands, was->mnemonic);

	if (was->text_row.arrow != record_arrow(was) ||
	    (has_mnemonic && is_nop != (was->kind == KIND_NOP))) {
		take_arrow(was, is_nop);
	} else if (!has_mnemonic) {
		operands = text;
		while (slice_take_word(&was->mnemonic).length)
			slice_take_word(&operands);
		was->mnemonic = slice_between(text.text, operands.text);
	} else if (!is_nop) {
		take_operands(was, operands);
	}
}

/* A title is "pump:", or "0x401000:" above code without a name. */
static void take_title(struct record *was, bool starts_function)
{
	const struct slice title = was->text_row.title;

	if (starts_function == !title.length)
		was->offset = ~was->offset;
	else if (title.length && (was->function.length || !slice_starts_with(title, "0x")))
		was->function = slice_head(title, title.length - 1);
}

/* Today's record, changed in whatever the golden's row contradicts. */
static struct record record_of_golden(const struct records *today, size_t index,
				      const struct text_row *row)
{
	const struct record *now = &today->items[index];
	struct record was = *now;

	was.text_row = *row;
	if (!equal_but_for_blanks(row->text, now->text_row.text))
		take_instruction(&was);
	if (!slice_equal(row->title, now->text_row.title))
		take_title(&was, records_start_function(today, index));
	return was;
}

/* Notes the rows of a golden that today's records contradict, and returns how many there are. */
static uint64_t compare_with_golden(struct changes *changes, const struct job *job,
				    struct slice golden, struct records *today)
{
	const struct text_rows rows = text_rows_parse(golden, &today->text, &(struct error){ 0 });
	const struct alignment alignment = text_rows_align(&rows, today);
	const size_t count = today->count;
	struct record above = count ? today->items[0] : (struct record){ 0 };
	uint64_t contradicted = 0;

	/* Today's text is only quoted. If it differs by itself, that is the formatter's doing. */
	records_add_text(today, buffer_slice(&job->outcome.out), &(struct error){ 0 });
	for (size_t i = 0; i < count; i++)
		today->items[i].fields &= ~(unsigned int)FIELD_TEXT;
	for (size_t i = 0; i < alignment.count; i++) {
		const struct index_pair at = alignment.items[i];
		struct record was = above;
		struct pair pair = { at.old == UNPAIRED ? NULL : &was,
				     .new = at.new == UNPAIRED ? NULL : &today->items[at.new] };

		if (pair.old && pair.new) {
			was = record_of_golden(today, at.new, &rows.items[at.old]);
		} else if (pair.old) {
			was.operands = text_row_instruction(&rows.items[at.old]);
			was.mnemonic = slice_take_word(&was.operands);
		}
		if (pair.new)
			above = *pair.new;
		contradicted += compare_row(changes, job->case_name, pair);
	}
	free(alignment.items);
	free(rows.items);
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
		buffer_printf(out, "%s\n%s\n", conclusions[overall],
			      changes.by_trend[TREND_REGRESSED] ? REGRESSED_HINT : "");
	}
	changes_free(&changes);
	jobs_free(&jsons);
	buffer_free(&golden);
	free(differing);
}
