#include "runner/view/missing_files.h"

#include "core/base/memory.h"
#include "core/render/page/page.h"

void missing_files_write(struct output *output, const struct catalog_profile *profile)
{
	ARRAY_OF(struct missing_file) missing = { 0 };

	for (size_t i = 0; i < profile->recorded.count; i++) {
		const struct recorded_file *file = &profile->recorded.items[i];

		if (!file->path)
			*LIST_ADD(&missing) = (struct missing_file){
				profile_dso(&profile->profile, file->dso)->name, file->reason,
				file->totals
			};
	}
	if (missing.count)
		page_write_missing(output, missing.items, missing.count,
				   &(struct heat){ profile->profile.events,
						   profile->profile.event_count,
						   .percent_type = profile->view->percent_type });
	free(missing.items);
}
