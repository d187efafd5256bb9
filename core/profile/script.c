#include "core/profile/script.h"

#include "core/profile/branch_stack.h"
#include "core/profile/script_sites.h"

#include <inttypes.h>

/*
 * A sample is one line, or a line and then a frame on each line up to an empty one. So a line
 * waits in `header` until the next shows which it is.
 */
struct script {
	struct profile *profile;
	struct input input;
	struct error *error;
	struct script_sites sites;
	struct branch_stack stack;
	ARRAY_OF(struct taken_branch) branches;

	struct buffer header;
	struct script_line sample; /* `header`, read as a line that stands alone */
	uint64_t header_line;	   /* 0 while no sample is open */
	bool has_chain;
	struct buffer frame; /* the one where the sample fell */
	uint64_t frame_address;
	bool frame_is_inlined;

	/* What its header says. */
	bool has_no_branches;
	bool has_branches;
	bool filters_branches;

	bool has_headers; /* so a frame without one is the rest of a broken chain */
	bool has_place;
	uint64_t skipped;
	uint64_t first_skipped;
	uint64_t first_guessed;
};

static void skip_line(struct script *script, uint64_t line_number)
{
	if (!script->skipped++)
		script->first_skipped = line_number;
}

static bool is_inlined(const struct location *location)
{
	return slice_is(location->dso, "inlined");
}

static void read_chained_sample(struct script *script)
{
	struct script_line frame;

	script_line_parse(&script->sample, buffer_slice(&script->header), true);
	script_line_parse(&frame, buffer_slice(&script->frame), false);
	script->sample.location = frame.location;
	script->sample.location.in_chain = true;
	script->sample.location.is_inlined = is_inlined(&frame.location);
	if (is_inlined(&frame.location))
		script->sample.location.dso = (struct slice){ 0 };
}

static bool close_sample(struct script *script)
{
	const struct script_line *sample = &script->sample;
	const uint64_t line_number = script->header_line;

	if (!line_number)
		return true;
	if (script->has_chain)
		read_chained_sample(script);
	script->header_line = 0;
	script->has_chain = false;
	if (!sample->location.has_address && !sample->has_time) {
		skip_line(script, line_number);
		return true;
	}
	script->has_headers |= sample->has_time || sample->event.length;
	script->has_place |= sample->location.has_address;
	if (sample->period_guessed && !script->first_guessed)
		script->first_guessed = line_number;

	struct site site = script_site(&script->sites, &sample->location);

	return profile_find_event(script->profile, sample->event, &site.event, script->error) &&
	       profile_add_sample(script->profile, &site, sample->period, script->error);
}

/* The first frame counts, or where that is inlined, the function that it was inlined in. */
static void add_frame(struct script *script, struct slice text, const struct location *frame)
{
	if (!script->header_line) {
		script->header.length = 0;
		script->header_line = script->input.line_number;
	}
	if (script->has_chain &&
	    !(script->frame_is_inlined && frame->address == script->frame_address)) {
		script->frame_is_inlined = false;
		return;
	}
	buffer_set(&script->frame, text);
	script->frame_address = frame->address;
	script->frame_is_inlined = is_inlined(frame);
	script->has_chain = true;
}

static bool continues_sample(const struct script *script, const struct script_line *line)
{
	return line->is_frame || (line->is_bare && script->header_line &&
				  (script->sample.has_time || script->sample.event.length));
}

static bool holds_call_stack(const struct script *script)
{
	if (script->has_branches)
		return false;
	return script->has_no_branches || branch_stack_is_of_calls(&script->stack);
}

/* What stands before the first branch, whose name follows it without a blank. */
static struct slice without_branches(const struct branch_stack *stack)
{
	const struct slice name = stack->items[0].from.symbol;
	struct slice head = stack->head;

	if (slice_has_suffix(head, name))
		head.length -= name.length;
	return slice_trim_end(head);
}

/* What --header says of the recording. */
static void add_comment(struct script *script, struct slice comment)
{
	script->has_no_branches |= slice_starts_with(comment, "# missing features:") &&
				   slice_find(comment, " BRANCH_STACK");
	script->has_branches |= slice_is(comment, "# contains samples with branch stack");

	/* "branch_sample_type = USER|ANY_CALL" */
	const char *filter = slice_find(comment, "branch_sample_type = ");

	if (filter && slice_starts_with(comment, "# event")) {
		const struct slice kinds =
			slice_before(slice_between(filter, slice_end(comment)), ",");

		script->filters_branches |=
			!slice_ends_with(kinds, "ANY") && !slice_find(kinds, "ANY|");
	}
}

static bool count_branches(struct script *script, struct slice event_name)
{
	uint8_t event = 0;

	script->branches.count = 0;
	for (size_t i = 0; i < script->stack.count; i++) {
		struct taken_branch *taken = LIST_ADD(&script->branches);

		taken->from = script_site(&script->sites, &script->stack.items[i].from);
		taken->to = script_site(&script->sites, &script->stack.items[i].to);
		taken->cycles = script->stack.items[i].cycles;
	}
	return profile_find_event(script->profile, event_name, &event, script->error) &&
	       profile_add_branches(script->profile, event, script->branches.items,
				    script->branches.count, !script->filters_branches,
				    script->error);
}

/* Under a call chain, the branches have a line of their own. */
static bool add_branches(struct script *script)
{
	struct script_line line;

	script_line_parse(&line, script->stack.head, false);
	if (branch_stack_has_file_offsets(&script->stack, &line.location))
		return error_set(script->error, 0,
				 "a branch has an offset in its file for an address, as brstackoff "
				 "prints it; run perf script with -F +brstacksym in its place");
	script_line_parse(&line, script->stack.head, true);
	if (script->has_chain && !line.has_time && !line.event.length)
		script_line_parse(&line, buffer_slice(&script->header), true);
	script->has_place = true;
	return close_sample(script) && count_branches(script, line.event);
}

/* "PERF_RECORD_COMM: ..." and the like, which the --show-*-events options add. */
static bool add_record(struct script *script, struct slice record)
{
	struct mapping_line mapping;

	if (!close_sample(script))
		return false;
	if (mapping_line_parse(&mapping, record))
		script_sites_add_mapping(&script->sites, &mapping);
	return true;
}

/* What -F srcline adds: "  pump.c:12", or "  my pump[1050]" where it knows no line. */
static bool is_source_note(struct slice text)
{
	const char *colon = slice_find_last(text, ':');
	struct slice rest = colon ? slice_between(colon + 1, slice_end(text)) : slice_head(text, 0);
	const char *bracket = slice_find_last(text, '[');
	uint64_t number = 0;

	if (slice_take_decimal(&rest, &number))
		return !rest.length || slice_is(rest, " (inlined)");
	return slice_ends_with(text, "]") && bracket &&
	       (bracket == text.text || bracket[-1] != ' ');
}

static bool add_line(struct script *script, struct slice text)
{
	const struct slice content = slice_trim_end(input_unquote(text));
	const char *record = slice_find(content, "PERF_RECORD_");
	struct script_line line;

	/* A sample that has no place yet may still get its chain. */
	if (!content.length)
		return (!script->has_chain && script->sample.has_time &&
			!script->sample.location.has_address) ||
		       close_sample(script);
	add_comment(script, content);
	if (slice_is(content, "#") || slice_starts_with(content, "# ") ||
	    slice_starts_with(content, "```") || script_line_is_aside(text))
		return true;
	if (record)
		return add_record(script, slice_between(record, slice_end(content)));
	if (branch_stack_parse(&script->stack, text)) {
		if (!holds_call_stack(script))
			return add_branches(script);
		text = without_branches(&script->stack);
		if (!input_unquote(text).length)
			return true;
	}
	script_line_parse(&line, text, false);
	if (line.is_frame && !script->header_line && script->has_headers) {
		skip_line(script, script->input.line_number);
		return true;
	}
	if (continues_sample(script, &line)) {
		add_frame(script, text, &line.location);
		return true;
	}
	if (script->header_line && !line.has_time && !line.location.has_offset &&
	    is_source_note(content))
		return true;
	if (!close_sample(script))
		return false;
	buffer_set(&script->header, text);
	script_line_parse(&script->sample, buffer_slice(&script->header), false);
	script->header_line = script->input.line_number;
	return true;
}

static bool conclude(const struct script *script, struct error *warning)
{
	if (!script->has_place && script->profile->event_count)
		return error_set(
			script->error, 0,
			"no sample has an address; run perf script with -F +ip,+sym,+symoff,+dso");
	if (!script->has_place && script->skipped)
		return error_set(
			script->error, script->first_skipped,
			"this is not a sample; give the output of perf script, with its ip field");
	if (!script->has_place)
		return error_set(
			script->error, 0,
			"there are no samples; give the output of perf script, or a perf.data file");
	if (script->first_guessed)
		error_set(warning, script->first_guessed,
			  "warning: a number that may be a thread's was taken for the period; "
			  "keep perf's blanks, or add the time field");
	if (script->skipped)
		error_set(warning, script->first_skipped,
			  "warning: skipped %" PRIu64 " line%s with no sample, starting here",
			  script->skipped, script->skipped == 1 ? "" : "s");
	return true;
}

bool profile_read_script(struct profile *profile, struct stream stream, struct error *warning,
			 struct error *error)
{
	struct script script = { profile, { .stream = stream }, error, .header_line = 0 };
	bool fine = true;

	script_sites_start(&script.sites, profile);
	for (struct slice text; fine && input_next(&script.input, &text, error);)
		fine = add_line(&script, text);
	if (!fine || (!error_is_set(error) && !close_sample(&script)))
		error->line = script.input.line_number;
	fine = !error_is_set(error) && conclude(&script, warning);
	input_free(&script.input);
	script_sites_free(&script.sites);
	free(script.branches.items);
	branch_stack_free(&script.stack);
	buffer_free(&script.header);
	buffer_free(&script.frame);
	return fine;
}
