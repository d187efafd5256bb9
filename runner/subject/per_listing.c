#include "runner/subject/per_listing.h"

#include "core/base/memory.h"
#include "core/model/arch.h"
#include "runner/os/cleanup.h"
#include "runner/os/file.h"
#include "runner/os/progress.h"

struct arch_search {
	const char *name; /* NULL if the listing has several */
	bool has_begun;
};

/* Finds the name for --arch that tells the width and the byte order too. */
static void find_arch(void *context, const struct function *function, const struct image *image)
{
	const struct machine machine = function->machine;
	const struct arch_alias *alias = machine.arch->aliases;
	struct arch_search *search = context;

	(void)image;
	while (alias->name && (alias->bits != machine.bits || alias->order != machine.order))
		alias++;

	const char *name = alias->name ? alias->name : machine.arch->name;

	search->name = !search->has_begun || search->name == name ? name : NULL;
	search->has_begun = true;
}

/* The subject gets a user's file as a plain listing, which can be read more than once. */
static bool write_listing(struct job *job, struct strvec *paths)
{
	struct listing_request request = job->file;
	struct arch_search search = { 0 };
	struct buffer text = { 0 };

	strvec_addf(paths, "%s/verify-%zu.objdump", scratch_folder(), paths->count);
	if (listing_read_text(&request, &text, &job->error)) {
		job->path = request.path = paths->items[paths->count - 1];
		file_replace(job->path, buffer_slice(&text));
		listing_visit(&request, find_arch, &search, &job->error);
	}
	job->arch = search.name;
	buffer_free(&text);
	return !error_is_set(&job->error);
}

/* Runs each job as it is, and a default view as JSON too. Returns whether the subject hung. */
static bool read_batch(const struct subject *subject, struct job *jobs, size_t count,
		       unsigned int flags, records_taker *take_records)
{
	struct strvec paths = { 0 };
	struct jobs runs = { 0 };
	bool has_hung = false;

	for (struct job *job = jobs; job < jobs + count; job++) {
		if (job->file.path && !write_listing(job, &paths))
			continue;
		*LIST_ADD(&runs) = *job;
		if (!job->flags && subject->ops->has_views)
			*LIST_ADD(&runs) = job_as_json(job);
	}
	subject_run(subject, &runs);
	for (struct job *job = jobs, *run = runs.items; job < jobs + count; job++) {
		if (error_is_set(&job->error))
			continue;
		*job = *run++;
		if (!subject->ops->has_views) {
			take_records(subject, job, job, flags);
		} else if (!job->flags) {
			take_records(subject, job, run, flags);
			job_free(run++);
		}
		if (job->file.path)
			job->path = NULL;
		has_hung |= job->state == JOB_HUNG;
	}
	free(runs.items);
	strvec_free(&paths);
	return has_hung;
}

void read_per_listing(const struct subject *subject, struct jobs *jobs, unsigned int flags,
		      records_taker *take_records)
{
	struct progress progress = progress_start("annotating", jobs->count);
	const size_t batch = flags & READ_UNTIL_HANG ? (subject->parallel + 1) / 2 : jobs->count;

	for (size_t done = 0; done < jobs->count; done += batch) {
		const size_t left = jobs->count - done;

		progress_show(&progress, done);
		if (read_batch(subject, jobs->items + done, left < batch ? left : batch, flags,
			       take_records))
			break;
	}
	progress_end(&progress);
}
