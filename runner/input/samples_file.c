#include "runner/input/samples_file.h"

#include "core/profile/script.h"
#include "core/recording/recording.h"
#include "runner/input/decompressor.h"
#include "runner/input/input_file.h"
#include "runner/os/child.h"
#include "runner/os/cleanup.h"
#include "runner/os/file.h"
#include "runner/os/message.h"
#include "runner/os/stdin.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* perf record writes a folder with --threads or --kcore. */
bool samples_file_open(struct input_file *input, const char *path, struct error *error)
{
	char *inside = xasprintf("%s/data", path_label(path));
	const bool is_folder = !path_is_stdin(path) && file_is_regular(inside);

	if (input_file_open(input, is_folder ? inside : path, error) && is_folder &&
	    !input_file_is_recording(input))
		error_set(error, 0, "the file 'data' in this folder is no recording");
	free(inside);
	return !error_is_set(error);
}

/* A folder has a file for each processor, so only the one that is being read is open. */
struct thread_files {
	struct strvec paths;
	size_t open_index;
	int fd;
};

struct thread_file {
	struct thread_files *all;
	size_t index;
};

static bool read_at(void *context, uint64_t offset, char *into, size_t size, struct error *error)
{
	const int *fd = context;

	for (ssize_t count = 0; size;
	     into += count, offset += (size_t)count, size -= (size_t)count) {
		count = pread(*fd, into, size, (off_t)offset);
		if (count <= 0)
			return error_set(error, 0, "%s",
					 count ? strerror(errno) : "it shrank while it was read");
	}
	return true;
}

static bool read_thread_file(void *context, uint64_t offset, char *into, size_t size,
			     struct error *error)
{
	const struct thread_file *file = context;
	struct thread_files *all = file->all;

	if (all->fd < 0 || all->open_index != file->index) {
		if (all->fd >= 0)
			close(all->fd);
		all->open_index = file->index;
		all->fd = open(all->paths.items[file->index], O_RDONLY | O_CLOEXEC);
	}
	if (all->fd < 0)
		return error_set(error, 0, "%s: %s", all->paths.items[file->index],
				 strerror(errno));
	return read_at(&all->fd, offset, into, size, error);
}

static void list_thread_files(struct strvec *paths, const char *folder)
{
	struct strvec names = { 0 };

	if (!path_is_stdin(folder) && folder_exists(folder))
		folder_list(folder, &names);
	for (size_t i = 0; i < names.count; i++) {
		struct slice name = slice_of(names.items[i]);

		if (slice_take(&name, "data.") && slice_take_decimal(&name, &(uint64_t){ 0 }) &&
		    !name.length)
			strvec_addf(paths, "%s/%s", folder, names.items[i]);
	}
	strvec_free(&names);
}

/* Returns whether it has a hardware trace. */
static bool read_recording(struct profile *profile, const char *path, struct input_file *input,
			   struct error *warning, struct error *error)
{
	struct thread_files threads = { .fd = -1 };
	struct stat status = { 0 };

	list_thread_files(&threads.paths, path);

	struct recording_file *files = xcalloc(1 + threads.paths.count, sizeof(*files));
	struct thread_file *contexts = xcalloc(threads.paths.count, sizeof(*contexts));
	struct recording recording = { files, 1 + threads.paths.count, zstd_decompressor(), false };

	if (fstat(input->fd, &status) != 0)
		error_set(error, 0, "%s", strerror(errno));
	files[0] = (struct recording_file){ read_at, &input->fd, (uint64_t)status.st_size };
	for (size_t i = 0; i < threads.paths.count; i++) {
		if (stat(threads.paths.items[i], &status) != 0)
			error_set(error, 0, "%s: %s", threads.paths.items[i], strerror(errno));
		contexts[i] = (struct thread_file){ &threads, i };
		files[1 + i] = (struct recording_file){ read_thread_file, &contexts[i],
							(uint64_t)status.st_size };
	}
	if (!error_is_set(error))
		profile_read_recording(profile, &recording, warning, error);
	if (threads.fd >= 0)
		close(threads.fd);
	strvec_free(&threads.paths);
	free(contexts);
	free(files);
	return recording.has_trace && !error_is_set(error);
}

/* perf writes a copy with samples in the trace's place. If it cannot, any others count. */
static void decode_trace(struct profile *profile, const char *perf, const char *path,
			 struct error *warning, struct error *error)
{
	static const char *const environment[] = { "LC_ALL=C", "DEBUGINFOD_URLS=", NULL };
	const unsigned int an_hour = 3600;
	char *decoded = xasprintf("%s/decoded", scratch_folder());
	struct strvec argv = { 0 };
	struct outcome outcome;

	strvec_add(&argv, perf);
	strvec_split(&argv, "inject --itrace=i");
	strvec_addf(&argv, "--input=%s", path);
	strvec_addf(&argv, "--output=%s", decoded);
	child_run(&(struct task){ argv.items, .environment = environment, .seconds = an_hour },
		  &outcome);
	if (outcome_succeeded(&outcome)) {
		struct input_file input;

		profile_free(profile);
		profile_start(profile);
		if (samples_file_open(&input, decoded, error))
			read_recording(profile, decoded, &input, warning, error);
		input_file_close(&input);
	} else {
		char *ending = outcome_describe(&outcome);

		error_set(profile->event_count ? warning : error, 0,
			  "%sonly perf can decode this hardware trace, and %s inject %s; "
			  "name one that can with --perf",
			  profile->event_count ? "warning: " : "", perf, ending);
		free(ending);
	}
	outcome_free(&outcome);
	strvec_free(&argv);
	free(decoded);
}

bool samples_file_read(struct profile *profile, const char *path, struct input_file *input,
		       const char *perf)
{
	struct error warning = { 0 };
	struct error error = { 0 };
	struct input_file own = { .fd = -1 };

	profile_start(profile);
	if (input || samples_file_open(input = &own, path, &error)) {
		if (!input_file_is_recording(input))
			profile_read_script(profile, input_file_stream(input), &warning, &error);
		else if (read_recording(profile, path, input, &warning, &error))
			decode_trace(profile, perf ? perf : "perf",
				     input->copy ? input->copy : path, &warning, &error);
	}
	input_file_close(&own);
	if (error_is_set(&warning) && !error_is_set(&error))
		complain_about(path_label(path), &warning);
	if (!profile->event_count)
		error_set(&error, 0, "this recording has no samples");
	if (error_is_set(&error))
		complain_about(path_label(path), &error);
	return !error_is_set(&error);
}
