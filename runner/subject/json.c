/* Any other parser as a subject, behind a command that prints one JSON object for each row. */
#include "core/base/memory.h"
#include "core/model/arch.h"
#include "runner/input/arch_names.h"
#include "runner/judge/partial_json.h"
#include "runner/os/cleanup.h"
#include "runner/os/file.h"
#include "runner/subject/per_listing.h"

/* The judge's listing of a user's ELF file is made again too, so that both have the same words. */
static bool write_own_listing(const struct terms *terms, struct job *job, const char *object)
{
	struct object_listing request = { object, job->arch ? machine_named(job->arch).arch : NULL,
					  .objdump = job->file.objdump };

	job->own_listing = xasprintf("%s/own/%s", scratch_folder(), job->path);
	if (object && request.arch && !job->is_excerpt) {
		terms_disassemble(terms, request, job->own_listing, &job->error);
		request.is_for_judge = true;
		return !error_is_set(&job->error) &&
		       (job->object || terms_disassemble(terms, request, job->path, &job->error));
	}
	if (!object && !terms_need_no_object(terms))
		return error_set(&job->error, 0, NEEDS_OBJECT);

	struct buffer judges = { 0 }, own = { 0 };

	xfile_read(job->path, &judges);
	terms_adapt(terms, buffer_slice(&judges), &own);
	file_replace(job->own_listing, buffer_slice(&own));
	buffer_free(&judges);
	buffer_free(&own);
	return true;
}

static void tell_machine(struct job *job)
{
	struct listing_machine machine = job_find_machine(job);
	struct buffer modes = { 0 };

	job->error = (struct error){ 0 }; /* the judge will meet it again */
	for (size_t i = 0; i < machine.modes.count; i++)
		buffer_printf(&modes, "%s%s", i ? "," : "", machine.modes.items[i]);
	strvec_addf(&job->environment, "XANNO_ARCH=%s",
		    job->arch ? machine_named(job->arch).arch->name : "");
	strvec_addf(&job->environment, "XANNO_MACHINE=%s", machine.name ? machine.name : "");
	strvec_addf(&job->environment, "XANNO_MODE=%s", buffer_string(&modes));
	strvec_free(&machine.modes);
	buffer_free(&modes);
}

static bool prepare(const struct subject *subject, struct job *job)
{
	char *object = job->object ? realpath(job->object, NULL) : object_path(job->file.path);
	const bool is_ready = !subject->terms.objdump_flags.count ||
			      write_own_listing(&subject->terms, job, object);

	if (is_ready) {
		tell_machine(job);
		strvec_addf(&job->environment, "XANNO_OBJECT=%s", object ? object : "");
	}
	free(object);
	return is_ready;
}

static void judge(const struct subject *subject, struct job *job, const struct job *json,
		  unsigned int flags)
{
	const struct listing_request request = job_plain_request(job);
	const struct record_sink sink = job_sink(job, flags);

	if (job->state == JOB_NOT_STARTED) {
		error_set(&job->error, 0, "%s %s", subject->name, job->failure);
	} else if (job->failure) {
		job_count_failure(job, flags);
	} else {
		job->has_records = job->is_judged =
			verify_partial_json(&sink, &request, buffer_slice(&json->outcome.out),
					    subject->terms.claims, &job->error);
		if (!job->is_judged)
			job_fail(job, JOB_REFUSED, xstrdup(job->error.message));
	}
	buffer_free(&job->outcome.out);
}

const struct subject_ops json_ops = {
	.kind = "json",
	.make_arguments = "",
	.takes_arguments = true,
	.takes_terms = true,
	.is_scored = true,
	.read = read_per_listing,
	.prepare = prepare,
	.judge = judge,
};
