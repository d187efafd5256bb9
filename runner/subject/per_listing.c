#include "runner/subject/per_listing.h"

#include "core/base/memory.h"
#include "core/model/arch.h"
#include "runner/os/cleanup.h"
#include "runner/os/file.h"
#include "runner/os/progress.h"

struct machine_search {
	struct listing_machine *found;
	bool has_begun;
};

static void find_machine(void *context, const struct function *function, const struct image *image)
{
	const struct raw_function raw = raw_function_of(function);
	const struct arch_alias *alias = raw.machine.arch->aliases;
	struct machine_search *search = context;
	struct decoder decoder = { .machine = raw.machine };

	(void)image;
	while (alias->name &&
	       (alias->bits != raw.machine.bits || alias->order != raw.machine.order))
		alias++;

	const char *name = alias->name ? alias->name : raw.machine.arch->name;

	search->found->name = !search->has_begun || search->found->name == name ? name : NULL;
	search->has_begun = true;
	for (size_t i = 0; raw.machine.arch->bytes->rules->mode_of && i < raw.count; i++) {
		const struct raw_row row = raw_row_of(&raw, i);

		judge_decode(&decoder, &row, &(struct meaning){ 0 });
		if (decoder.row.length && row.rules->mode_of(&decoder))
			strvec_add_once(&search->found->modes, row.rules->mode_of(&decoder));
	}
}

struct listing_machine job_find_machine(struct job *job)
{
	const struct listing_request request = job_plain_request(job);
	struct listing_machine found = { 0 };

	listing_visit(&request, find_machine, &(struct machine_search){ &found, false },
		      &job->error);
	return found;
}

/* The subject gets a user's file as a plain listing, which can be read more than once. */
static bool write_listing(struct job *job, struct strvec *paths)
{
	struct listing_machine machine = { 0 };
	struct buffer text = { 0 };

	strvec_addf(paths, "%s/verify-%zu.objdump", scratch_folder(), paths->count);
	if (listing_read_text(&job->file, &text, &job->error)) {
		job->path = paths->items[paths->count - 1];
		file_replace(job->path, buffer_slice(&text));
		machine = job_find_machine(job);
	}
	job->arch = machine.name;
	strvec_free(&machine.modes);
	buffer_free(&text);
	return !error_is_set(&job->error);
}

/* Runs each job as it is, and a default view as JSON too. Returns whether the subject hung. */
static bool read_batch(const struct subject *subject, struct job *jobs, size_t count,
		       unsigned int flags)
{
	struct strvec paths = { 0 };
	struct jobs runs = { 0 };
	bool has_hung = false;

	for (struct job *job = jobs; job < jobs + count; job++) {
		if ((job->file.path && !write_listing(job, &paths)) ||
		    (subject->ops->prepare && !subject->ops->prepare(subject, job)))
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
			subject->ops->judge(subject, job, job, flags);
		} else if (!job->flags) {
			subject->ops->judge(subject, job, run, flags);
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

void read_per_listing(struct subject *subject, struct jobs *jobs, unsigned int flags)
{
	struct progress progress = progress_start("annotating", jobs->count);
	const size_t batch = flags & READ_UNTIL_HANG ? (subject->parallel + 1) / 2 : jobs->count;

	for (size_t done = 0; done < jobs->count; done += batch) {
		const size_t left = jobs->count - done;

		progress_show(&progress, done);
		if (read_batch(subject, jobs->items + done, left < batch ? left : batch, flags))
			break;
	}
	progress_end(&progress);
}
