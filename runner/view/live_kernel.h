/* The kernel's code in a folder of `perf record --kcore`, which stands in for its files. */
#ifndef RUNNER_VIEW_LIVE_KERNEL_H
#define RUNNER_VIEW_LIVE_KERNEL_H

#include "runner/input/listing_request.h"
#include "runner/view/recorded_files.h"

/* A zeroed one is that of a recording without kcore. */
struct live_kernel {
	char *kcore_path;
	char *kallsyms_path;
	ARRAY_OF(struct module_file) modules;
	struct recorded_file all; /* the sum of the files that it stands in for */
};

/* If there is a kcore and a sample in the kernel, returns true with a request for the kcore. */
bool live_kernel_find(struct live_kernel *kernel, const char *recording,
		      const struct profile *profile, const struct recorded_files *files,
		      struct listing_request *request);

/* Marks and sums the files whose code the image holds. */
void live_kernel_take_files(struct live_kernel *kernel, const struct image *image,
			    const struct profile *profile, struct recorded_files *files);
void live_kernel_free(struct live_kernel *kernel);

/* The recording's name for a section of a live image. */
struct slice live_kernel_dso(const struct image *image, uint32_t section);

#endif
