// Seeds: corpus/*/*/case.ini
#include "tests/fuzz/fuzz.h"

#include "core/base/memory.h"
#include "runner/corpus/case.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct corpus_case target = { .folder = xstrdup("/case") };
	struct error error;

	LIST_ADD(&target.listings)->name = xstrdup("gnu-2.40");
	case_parse_settings(&target, (struct slice){ (const char *)data, size }, &error);
	for (size_t i = 0; i < target.views.count; i++) {
		const struct strvec *flags = &target.views.items[i].flags;

		for (size_t j = 0; j < flags->count; j++)
			require(slice_starts_with(slice_of(flags->items[j]), "--") &&
				!slice_starts_with(slice_of(flags->items[j]), "--objdump"));
	}
	case_free(&target);
	return 0;
}
