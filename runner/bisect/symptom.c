#include "runner/bisect/symptom.h"

#include "core/base/memory.h"
#include "runner/os/file.h"
#include "runner/os/text.h"
#include "runner/report/unified.h"

enum {
	DIFF_LINES_SHOWN = 40,
	LONGEST_COMPARED = 400, /* bytes of a row, in a distance */
};

/* How BAD differs from GOOD on one input. */
struct input_symptom {
	bool was_seen; /* in some commit */
	char *failure; /* or NULL */
	struct changes changes;
	bool is_of_text; /* those are of lines, and not of records */
	size_t lines;
};

static void add_fault(struct buffer *out, const struct record *record)
{
	if (!record->fault)
		return;
	buffer_printf(out, "%s: ", fault_name(record->fault));
	example_add(out, NULL, record, record, QUOTE_TEXT);
	buffer_add_char(out, '\n');
}

/* A subject without text has its faults diffed: "no-arrow: pump+0x4: 'notrack jmp *%rax'". */
static void add_text(struct buffer *out, const struct job *job, bool exact)
{
	if (job->has_text)
		buffer_add(out, buffer_slice(&job->outcome.out));
	for (size_t i = 0; !job->has_text && i < job->records.count; i++) {
		const struct record *record = &job->records.items[i];

		if (exact && record->text_row.line.length)
			buffer_printf(out, "%.*s%.*s\n", SLICE_ARGS(record->text_row.above),
				      SLICE_ARGS(record->text_row.line));
		if (exact && record->text_row.other_line.length)
			buffer_printf(out, "%.*s\n", SLICE_ARGS(record->text_row.other_line));
		add_fault(out, record);
	}
	for (size_t i = 0; i < job->records.of_views.count; i++) {
		const struct record *record = &job->records.of_views.items[i];

		if (exact || record->is_always_exact)
			buffer_add(out, record->text_row.above);
		add_fault(out, record);
	}
}

static void add_diff(struct buffer *out, const struct job *good, const struct job *job, bool exact)
{
	struct buffer old = { 0 }, new = { 0 };

	add_text(&old, good, exact);
	add_text(&new, job, exact);
	if (job->state == JOB_DONE && !slice_equal(buffer_slice(&old), buffer_slice(&new)))
		unified_diff(out, PATH_OF("good/%s", good->name), buffer_slice(&old),
			     PATH_OF("bad/%s", good->name), buffer_slice(&new));
	buffer_free(&old);
	buffer_free(&new);
}

/* --match looks at the line of each group of changes, and at the changed lines of the output. */
static bool change_matches(const regex_t *match, struct changes *changes, const struct job *good,
			   const struct job *job)
{
	struct buffer text = { 0 }, diff = { 0 };
	bool matches = false;

	add_diff(&diff, good, job, changes->exact);

	struct slice rest = buffer_slice(&diff);

	take_line(&rest); /* the two labels */
	take_line(&rest);
	changes_print(changes, true, &text);
	buffer_add(&text, rest);
	for (rest = buffer_slice(&text); rest.length && !matches;) {
		const struct slice line = take_line(&rest);

		/* These start an example, a line of context, a hunk and diff's own remark. */
		matches = line.length && !strchr(" @\\", line.text[0]) && match_line(match, line);
	}
	buffer_free(&text);
	buffer_free(&diff);
	return matches;
}

static bool matches(const struct symptom *symptom, const struct job *good, const struct job *job)
{
	struct changes changes = { .exact = symptom->exact };

	if (job->state != JOB_DONE)
		return job->failure && match_line(symptom->match, slice_of(job->failure));

	const bool shows = compare_outputs(&changes, good, job) &&
			   change_matches(symptom->match, &changes, good, job);

	changes_free(&changes);
	return shows;
}

/* What a refusal goes on to say may be reworded, or hold a process's number. */
static char *failure_of(const struct job *job)
{
	return xslicedup((struct slice){
		job->failure, strcspn(job->failure, job->state == JOB_REFUSED ? ":" : "") });
}

static struct changes changes_of(const struct symptom *symptom, const struct job *good,
				 const struct job *job, bool of_text)
{
	struct changes changes = { symptom->exact, .examples = SIZE_MAX };

	if (of_text)
		changes_add_texts(&changes, "text", NULL, buffer_slice(&good->outcome.out),
				  buffer_slice(&job->outcome.out));
	else
		compare_outputs(&changes, good, job);
	return changes;
}

static bool is_only_layout(const struct changes *changes)
{
	for (enum cause cause = CAUSE_FAILURE; cause < CAUSE_LAYOUT; cause++)
		if (changes->by_cause[cause])
			return false;
	return true;
}

/* Layout is followed in the text, since a change of records would keep it from being compared. */
static void learn_input(struct symptom *symptom, struct input_symptom *input,
			const struct job *good, const struct job *bad)
{
	const struct slice text = buffer_slice(&bad->outcome.out);

	if (bad->failure)
		input->failure = failure_of(bad);
	if (bad->state != JOB_DONE)
		return;
	input->changes = changes_of(symptom, good, bad, false);
	symptom->restyled += input->changes.restyled;
	input->is_of_text = bad->has_text && is_only_layout(&input->changes) &&
			    !slice_equal(buffer_slice(&good->outcome.out), text);
	if (input->is_of_text) {
		changes_free(&input->changes);
		input->changes = changes_of(symptom, good, bad, true);
		input->lines = count_lines(text);
	}
}

/* Another view only repeats a listing's difference, in lines that other faults may change too. */
void symptom_learn(struct symptom *symptom, const struct jobs *bad)
{
	const char *reported = NULL;

	symptom->inputs = xcalloc(bad->count, sizeof(*symptom->inputs));
	for (size_t i = 0; i < bad->count; i++) {
		const struct job *job = &bad->items[i];

		if (reported != job->path)
			learn_input(symptom, &symptom->inputs[i], &symptom->good->items[i], job);
		if (!job->flags && symptom->inputs[i].changes.count)
			reported = job->path;
	}
}

void symptom_free(struct symptom *symptom)
{
	for (size_t i = 0; symptom->inputs && i < symptom->good->count; i++) {
		free(symptom->inputs[i].failure);
		changes_free(&symptom->inputs[i].changes);
	}
	free(symptom->inputs);
	match_free(symptom->match);
}

/* How many bytes must be inserted and deleted to turn one text into the other. */
static size_t distance(const char *a, const char *b)
{
	const size_t a_length = strnlen(a, LONGEST_COMPARED),
		     b_length = strnlen(b, LONGEST_COMPARED);
	size_t common[LONGEST_COMPARED + 1] = { 0 };

	for (size_t i = 0; i < a_length; i++)
		for (size_t j = 0, diagonal = 0; j < b_length; j++) {
			const size_t above = common[j + 1];

			common[j + 1] = a[i] == b[j]	  ? diagonal + 1 :
					above > common[j] ? above :
							    common[j];
			diagonal = above;
		}
	return a_length + b_length - 2 * common[b_length];
}

/*
 * Both BAD and a commit have changed one row of GOOD's. The commit has the symptom if its words are
 * on the way to BAD's, and may have it if it has all BAD's change and more.
 */
static enum presence presence_in_text(const struct changed_row *bad, const struct changed_row *row)
{
	const size_t to_bad = distance(bad->before, bad->after);
	const size_t to_row = distance(row->before, row->after);
	const size_t between = distance(row->after, bad->after);

	if (strcmp(row->after, bad->after) == 0 && strcmp(row->after, row->before) != 0)
		return SYMPTOM_SHOWN;
	if (*bad->after && to_row && to_bad == to_row + between &&
	    !equal_but_for_blanks(slice_of(row->before), slice_of(row->after)))
		return SYMPTOM_SHOWN;
	return !*row->after || (*bad->before && to_row == to_bad + between) ? SYMPTOM_HIDDEN :
									      SYMPTOM_ABSENT;
}

static bool is_same_change(const struct change *a, const struct change *b)
{
	return a->cause == b->cause && a->trend == b->trend && strcmp(a->what, b->what) == 0;
}

/* A row counts under its gravest cause alone, which hides the others. */
static enum presence presence_in_row(const struct change *wanted, const struct changed_row *bad,
				     const struct change *change, const struct changed_row *row)
{
	const bool is_same = is_same_change(wanted, change);

	if (is_same && (change->cause <= CAUSE_KIND || strcmp(row->before, row->after) == 0))
		return SYMPTOM_SHOWN;

	const enum presence presence = presence_in_text(bad, row);
	const bool may_hide =
		change->cause < wanted->cause || (is_same && change->cause != CAUSE_LAYOUT);

	return presence == SYMPTOM_ABSENT && may_hide ? SYMPTOM_HIDDEN : presence;
}

static enum presence stronger(enum presence a, enum presence b)
{
	return a > b ? a : b;
}

static enum presence presence_in_group(const struct change_group *wanted,
				       const struct change_group *group)
{
	enum presence presence = SYMPTOM_ABSENT;

	/* Such a group tells of the whole input, as when its JSON cannot be read. */
	if (!group->kept.count)
		return is_same_change(&wanted->change, &group->change) ? SYMPTOM_SHOWN :
									 SYMPTOM_HIDDEN;
	for (size_t w = 0; w < wanted->kept.count && presence != SYMPTOM_SHOWN; w++)
		for (size_t i = 0; i < group->kept.count; i++) {
			const struct changed_row *bad = &wanted->kept.items[w],
						 *row = &group->kept.items[i];

			if (bad->line == row->line && strcmp(bad->before, row->before) == 0)
				presence = stronger(presence, presence_in_row(&wanted->change, bad,
									      &group->change, row));
		}
	return presence;
}

static enum presence find_changes(const struct symptom *symptom, const struct input_symptom *input,
				  const struct job *good, const struct job *job)
{
	struct changes changes = changes_of(symptom, good, job, input->is_of_text);
	const size_t lines = count_lines(buffer_slice(&job->outcome.out));
	enum presence presence = SYMPTOM_ABSENT;

	/* With lines of its own added or dropped, the text cannot be paired with BAD's. */
	if (input->is_of_text && lines != input->lines &&
	    lines != count_lines(buffer_slice(&good->outcome.out)))
		presence = SYMPTOM_HIDDEN;
	for (size_t w = 0; w < input->changes.count; w++)
		for (size_t i = 0; i < changes.count && presence != SYMPTOM_SHOWN; i++)
			presence = stronger(presence, presence_in_group(input->changes.items[w],
									changes.items[i]));
	changes_free(&changes);
	return presence;
}

static enum presence find_difference(const struct symptom *symptom,
				     const struct input_symptom *input, const struct job *good,
				     const struct job *job)
{
	if (job->state == JOB_DONE)
		return input->changes.count ? find_changes(symptom, input, good, job) :
					      SYMPTOM_ABSENT;

	char *failure = job->failure ? failure_of(job) : NULL;
	const bool is_same = failure && input->failure && strcmp(failure, input->failure) == 0;

	free(failure);
	if (is_same)
		return SYMPTOM_SHOWN;
	return input->failure || input->changes.count ? SYMPTOM_HIDDEN : SYMPTOM_ABSENT;
}

/* Why a job cannot show the symptom even if it is there, or NULL. */
static const char *why_hidden(const struct job *good, const struct job *job)
{
	if (job->state == JOB_NOT_RUN)
		return "not reached after a hang";
	if (!job->failure && score_failures(&job->score) && !score_failures(&good->score))
		return "the subject fails on a function";
	return job->failure;
}

enum presence symptom_find(struct symptom *symptom, size_t input, const struct job *job,
			   const char **why)
{
	struct input_symptom *known = &symptom->inputs[input];
	const struct job *good = &symptom->good->items[input];

	*why = why_hidden(good, job);
	if (!symptom->match) {
		if (!*why)
			*why = "another change stands where BAD's would show";
		return find_difference(symptom, known, good, job);
	}
	if (!matches(symptom, good, job))
		return known->was_seen && *why ? SYMPTOM_HIDDEN : SYMPTOM_ABSENT;
	known->was_seen = true;
	return SYMPTOM_SHOWN;
}

void symptom_describe(const struct symptom *symptom, const struct jobs *jobs, struct buffer *report)
{
	const struct jobs *good = symptom->good;
	struct changes changes = { .exact = symptom->exact };
	struct buffer diff = { 0 };

	failures_print(report, "it", jobs, good);
	compare_all_outputs(&changes, good, jobs);
	changes_print(&changes, false, report);
	for (size_t i = 0; i < good->count && !diff.length; i++)
		add_diff(&diff, &good->items[i], &jobs->items[i], symptom->exact);

	struct slice rest = buffer_slice(&diff);

	for (size_t i = 0; i < DIFF_LINES_SHOWN && rest.length; i++) {
		const struct slice line = take_line(&rest);

		buffer_printf(report, "%s%.*s\n", i ? "" : "\n", SLICE_ARGS(line));
	}
	if (rest.length)
		buffer_add_string(report, "...\n");
	buffer_free(&diff);
	changes_free(&changes);
}
