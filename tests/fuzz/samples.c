// Seeds: corpus/x86_64/profile/samples*
/* Any bytes as perf script's output, matched with a small listing and written in each format. */
#include "tests/fuzz/fuzz.h"

#include "arch/registry.h"
#include "core/analyze/listing.h"
#include "core/profile/match.h"
#include "core/profile/script.h"
#include "core/render/json.h"
#include "core/render/summary.h"
#include "core/render/text.h"

/* Its names are those of the corpus's samples files, which seed the fuzzer. */
static const char listing_text[] = "object:     file format elf64-x86-64\n"
				   "0000000000001000 <fold>:\n"
				   "/pump.c:5\n"
				   "  1000:\tmov %rdi,%rax\n"
				   "  100a:\tret\n"
				   "0000000000001010 <checksum>:\n"
				   "  1010:\tpush %r12\n"
				   "  1022:\tdec %rdx\n"
				   "  1035:\tjne 1022 <checksum+0x12>\n"
				   "  103a:\tcall 1000 <fold>\n"
				   "  104f:\tret\n"
				   "0000000000002000 <fold(int)>:\n"
				   "  2000:\tret\n"
				   "0000000000002010 <_ZN1n4foldEl>:\n"
				   "  2010:\tret\n";

/* A function's rows must add up to its total, and that to no more than the event's. */
static void check_sums(const struct match *match)
{
	const struct heat *heat = match->heat;

	for (size_t event = 0; event < heat->event_count; event++) {
		struct count sum = { 0 };

		for (size_t row = 0; row < match->function->count; row++)
			count_add(&sum, heat_count(heat, row, event));
		require(sum.hits == heat->totals[event].hits);
		require(sum.hits <= heat->events[event].total.hits);
		require(sum.period <= heat->events[event].total.period);
	}
}

static void write_match(struct output *output, struct summary *summary, const struct match *match)
{
	const struct margins margins = { { SHOW_PERCENT, true, false }, true, true, true };

	check_sums(match);
	text_write_view(output, match->function, match->heat, &(struct text_options){ 0 },
			&margins);
	json_write(output, match->function, match->heat);
	summary_add(summary, match->function, match->heat);
}

static void annotate(const struct profile *profile, bool has_bias)
{
	struct slice text = slice_of(listing_text);
	struct listing *listing = listing_open(
		stream_of_slice(&text), &(struct listing_options){ .registry = arch_registry });
	const struct image image = { .has_load_bias = has_bias };
	struct matcher *matcher = matcher_open(profile, &(struct match_options){ .image = &image });
	struct output output = { 0 };
	struct summary summary = { 0 };
	struct error error = { 0 };
	struct match match;

	require(listing && matcher);
	for (const struct function *function; (function = listing_next(listing, &error));)
		if (matcher_offer(matcher, function, &match))
			write_match(&output, &summary, &match);
	require(!error_is_set(&error));
	listing_close(listing);
	while (matcher_release(matcher, &match))
		write_match(&output, &summary, &match);
	summary_write_text(&output, &summary, &(struct heat_style){ .show = SHOW_PERIOD });
	for (unsigned int cursor = 0; matcher_warning(matcher, &cursor, &error);)
		continue;
	require_clean(buffer_slice(&output.buffer));
	summary_free(&summary);
	buffer_free(&output.buffer);
	matcher_close(matcher);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct slice text = { (const char *)data, size };
	struct error warning = { 0 };
	struct error error = { 0 };
	struct profile profile;

	profile_start(&profile);
	if (profile_read_script(&profile, stream_of_slice(&text), &warning, &error))
		annotate(&profile, size % 2);
	profile_free(&profile);
	return 0;
}
