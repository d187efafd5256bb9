#include "runner/input/samples_file.h"

#include "core/base/clean.h"
#include "core/base/memory.h"
#include "core/profile/script.h"
#include "runner/os/child.h"
#include "runner/os/file.h"
#include "runner/os/message.h"
#include "runner/os/stdin.h"
#include "runner/os/text.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct perf_script {
	const char *program;
	struct child child;
	struct outcome outcome;
};

/* What a perf.data file starts with. One that was written to a pipe has no more than its size. */
struct data_header {
	uint8_t magic[8];
	uint8_t size[8];
	uint8_t sections[56];
	uint8_t features[32];
};

enum feature {
	FEATURE_BUILD_ID = 2,
	FEATURE_BRANCH_STACK = 15,
	FEATURE_AUXTRACE = 18,
};

/* The magic is a number, so a big-endian machine writes it backwards. */
static bool is_big_endian(const struct data_header *header)
{
	return memcmp(header->magic, "2ELIFREP", sizeof(header->magic)) == 0;
}

static bool read_file_header(int fd, struct data_header *header)
{
	*header = (struct data_header){ 0 };
	return pread(fd, header, sizeof(*header), 0) > 0 &&
	       (memcmp(header->magic, "PERFILE2", sizeof(header->magic)) == 0 ||
		is_big_endian(header));
}

/* perf record writes a folder with --threads or --kcore. */
static bool read_header(int fd, struct data_header *header)
{
	const int inside = openat(fd, "data", O_RDONLY | O_CLOEXEC);
	const bool is_data = read_file_header(inside >= 0 ? inside : fd, header);

	if (inside >= 0)
		close(inside);
	return is_data;
}

static bool lists_features(const struct data_header *header)
{
	return header->size[is_big_endian(header) ? 7 : 0] >= sizeof(*header);
}

static bool has_feature(const struct data_header *header, enum feature feature)
{
	/* The bits are in longs. Bit 6 of the first is always set, which shows their width. */
	const uint8_t *bits = header->features;
	const unsigned int last = bits[3] & 1 << 6 ? 3 : 7;

	return lists_features(header) &&
	       (bits[is_big_endian(header) ? last - feature / 8 : feature / 8] >> feature % 8 & 1);
}

static void blame_perf(const struct perf_script *script, struct error *error)
{
	char *ending = outcome_describe(&script->outcome);

	error_set(error, 0, "%s script %s; %s", script->program, ending,
		  script->outcome.ending == ENDING_NOT_STARTED ?
			  "install perf, name one with --perf, or give the output of perf script" :
			  "run perf script where the file was recorded, and give its output");
	free(ending);
}

static size_t read_script(void *context, char *into, size_t size, struct error *error)
{
	struct perf_script *script = context;
	const size_t count = child_read(&script->child, into, size, &script->outcome);

	if (!count && !outcome_succeeded(&script->outcome))
		blame_perf(script, error);
	return count;
}

static const char *const perf_environment[] = { "LC_ALL=C", "DEBUGINFOD_URLS=", NULL };

static void read_build_ids(struct profile *profile, const char *program, const char *path,
			   struct error *error)
{
	struct strvec argv = { 0 };
	struct buffer clean = { 0 };
	struct outcome outcome;

	strvec_add(&argv, program);
	strvec_add(&argv, "buildid-list");
	strvec_addf(&argv, "--input=%s", path);
	child_run(&(struct task){ .argv = argv.items, .environment = perf_environment }, &outcome);
	if (!outcome_succeeded(&outcome)) {
		char *ending = outcome_describe(&outcome);

		error_set(error, 0, "%s buildid-list %s", program, ending);
		free(ending);
	}
	clean_add(&clean, buffer_slice(&outcome.out));
	for (struct slice rest = buffer_slice(&clean); rest.length;) {
		struct slice line = take_line(&rest);
		const struct slice id = slice_take_word(&line);

		profile_add_build_id(profile, slice_trim(line), id, error);
	}
	buffer_free(&clean);
	outcome_free(&outcome);
	strvec_free(&argv);
}

static void read_perf_data(struct profile *profile, const struct samples_request *request,
			   const struct data_header *header, struct error *warning,
			   struct error *error)
{
	struct perf_script script = { .program = request->perf ? request->perf : "perf" };
	struct strvec argv = { 0 };

	strvec_add(&argv, script.program);
	strvec_split(&argv, "script --hide-call-graph --show-mmap-events -F");
	/* Without this feature, branch entries are the call stack of --call-graph lbr. */
	profile->was_recorded_with_branches = has_feature(header, FEATURE_BRANCH_STACK);
	strvec_addf(&argv, "+period,+ip,+sym,+symoff,+dso%s",
		    profile->was_recorded_with_branches || !lists_features(header) ?
			    ",+brstacksym" :
			    "");
	if (has_feature(header, FEATURE_AUXTRACE))
		strvec_add(&argv, "--itrace=i");
	if (request->keep_mangled)
		strvec_add(&argv, "--no-demangle");
	strvec_addf(&argv, "--input=%s", request->path);
	child_start_piped(&script.child,
			  &(struct task){ .argv = argv.items, .environment = perf_environment });
	profile_read_script(profile, (struct stream){ read_script, &script }, warning, error);
	if (script.child.pid)
		child_stop(&script.child, &script.outcome);
	/* Without this feature, perf would list the ids that the files have today. */
	if (!error_is_set(error) && has_feature(header, FEATURE_BUILD_ID))
		read_build_ids(profile, script.program, request->path, error);
	warning->line = error->line = 0; /* they are lines of no file */
	outcome_free(&script.outcome);
	strvec_free(&argv);
}

bool is_recording(const char *path)
{
	/* Opening a named pipe would take what its writer sends. */
	const int fd = !path_is_stdin(path) && (file_is_regular(path) || folder_exists(path)) ?
			       open(path, O_RDONLY | O_CLOEXEC) :
			       -1;
	const bool is_data = fd >= 0 && read_header(fd, &(struct data_header){ 0 });

	if (fd >= 0)
		close(fd);
	return is_data;
}

bool samples_file_read(struct profile *profile, const struct samples_request *request)
{
	struct data_header header;
	struct error warning = { 0 };
	struct error error = { 0 };
	int fd = path_is_stdin(request->path) ? STDIN_FILENO :
						open(request->path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		error_set(&error, 0, "%s", strerror(errno));
	else if (!path_is_stdin(request->path) && read_header(fd, &header))
		read_perf_data(profile, request, &header, &warning, &error);
	else
		profile_read_script(profile, stream_of_fd(&fd), &warning, &error);
	if (fd > STDIN_FILENO)
		close(fd);
	if (error_is_set(&error) || error_is_set(&warning))
		complain_about(path_label(request->path), error_is_set(&error) ? &error : &warning);
	return !error_is_set(&error);
}
