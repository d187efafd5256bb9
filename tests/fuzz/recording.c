// Seeds: corpus/*/profile/perf.data
/* Any bytes as a perf.data file. */
#include "tests/fuzz/fuzz.h"

#include "core/recording/recording.h"
#include "runner/input/decompressor.h"

static bool read_at(void *context, uint64_t offset, char *into, size_t size, struct error *error)
{
	const struct slice *file = context;

	(void)error;
	require(offset <= file->length && size <= file->length - offset);
	if (size)
		memcpy(into, file->text + offset, size);
	return true;
}

/* Each sample that an event counts is in one dso, and every name may go to a terminal. */
static void check_profile(const struct profile *profile)
{
	struct count sums[EVENT_LIMIT] = { 0 };

	for (uint32_t dso = 1; dso <= profile->dsos.count; dso++) {
		require_clean(profile_dso(profile, dso)->name);
		for (uint32_t number = 0; (number = profile_next_site(profile, dso, number));) {
			const struct site *site = profile_site(profile, number);

			count_add(&sums[site->event], site->count);
		}
	}
	for (size_t event = 0; event < profile->event_count; event++) {
		require_clean(profile->events[event].name);
		require(sums[event].hits == profile->events[event].total.hits);
		require(sums[event].period == profile->events[event].total.period);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct slice bytes = { (const char *)data, size };
	const struct recording_file file = { read_at, &bytes, size };
	struct recording recording = { &file, 1, zstd_decompressor(), false };
	struct error warning = { 0 };
	struct error error = { 0 };
	struct profile profile;

	profile_start(&profile);
	if (profile_read_recording(&profile, &recording, &warning, &error))
		check_profile(&profile);
	profile_free(&profile);
	return 0;
}
