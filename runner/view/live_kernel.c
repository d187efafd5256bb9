#include "runner/view/live_kernel.h"

#include "core/profile/code_map.h"
#include "runner/os/file.h"

bool live_kernel_find(struct live_kernel *kernel, const char *recording,
		      const struct profile *profile, const struct recorded_files *files,
		      struct listing_request *request)
{
	bool is_sampled = false;

	kernel->kcore_path = xasprintf("%s/kcore_dir/kcore", recording);
	kernel->kallsyms_path = xasprintf("%s/kcore_dir/kallsyms", recording);
	for (size_t i = 0; i < files->count; i++) {
		const struct recorded_file *file = &files->items[i];
		const struct dso *dso = profile_dso(profile, file->dso);

		is_sampled |= dso_is_in_kernel(dso);
		if (dso->kind == DSO_KERNEL)
			request->image_path = file->path;
		if (dso->kind == DSO_MODULE && file->path)
			*LIST_ADD(&kernel->modules) = (struct module_file){ dso->name, file->path };
	}
	request->path = kernel->kcore_path;
	request->symbols_path = kernel->kallsyms_path;
	request->modules = kernel->modules.items;
	request->module_count = kernel->modules.count;
	return is_sampled && file_is_regular(kernel->kcore_path);
}

void live_kernel_take_files(struct live_kernel *kernel, const struct image *image,
			    const struct profile *profile, struct recorded_files *files)
{
	for (size_t i = 0; i < files->count; i++) {
		struct recorded_file *file = &files->items[i];

		file->is_live = live_image_holds(image, profile, file->dso);
		if (profile_dso(profile, file->dso)->kind == DSO_BPF)
			file->reason = "a BPF program that kcore lacks";
		if (!file->is_live)
			continue;
		for (size_t event = 0; event < profile->event_count; event++)
			count_add(&kernel->all.totals[event], file->totals[event]);
	}
}

void live_kernel_free(struct live_kernel *kernel)
{
	free(kernel->kcore_path);
	free(kernel->kallsyms_path);
	free(kernel->modules.items);
}

struct slice live_kernel_dso(const struct image *image, uint32_t section)
{
	const struct slice name = section ? image_section(image, section)->name : slice_of(".text");

	return slice_is(name, ".text") ? slice_of(KERNEL_DSO) : name;
}
