/* xanno verify: holds what a subject reads in objdump's words against the bytes. */
#include "core/base/memory.h"
#include "runner/commands/subject_options.h"
#include "runner/os/stdin.h"

/* Adds a file's counts. Returns false, after printing why, if the bytes judged none of its rows. */
static bool add_counts(struct buffer *out, const struct job *job)
{
	const struct score *score = &job->score;
	const char *why = "objdump took every row for data; check its options and the architecture";

	buffer_printf(out, "%s: ", job->name);
	score_print(score, out);
	if (job->trace.trace && trace_check_why_unused(&job->trace)) {
		complain("%s: %s", job->name, trace_check_why_unused(&job->trace));
		return false;
	}
	if (job->trace.trace) {
		buffer_printf(out, "%s: ", job->name);
		trace_check_print(&job->trace, out);
	}
	if (score->placeholders)
		complain(
			"%s: warning: this listing of an object was made without -r; placeholders, which are not judged: %zu",
			job->name, (size_t)score->placeholders);
	if (score->rows[EVIDENCE_FOUND])
		return true;
	if (score->rows[EVIDENCE_NO_MACHINE])
		why = "the width or the byte order is unknown; give --arch a name that tells both, such as objdump's file format";
	else if (score->rows[EVIDENCE_NO_BYTES])
		why = "the listing has no raw bytes; make it again without --no-show-raw-insn";
	else if (score->rows[EVIDENCE_UNDECODED])
		why = "the bytes make no instruction of this architecture; check --arch";
	complain("%s: nothing to judge: %s", job->name, why);
	return false;
}

static void print_json(const struct subject *subject, const struct jobs *jobs,
		       const struct verdict *verdict)
{
	struct report *report = report_start();

	report_scores(report, subject->name, subject->version, verdict);
	report_open(report, "files", '[');
	for (const struct job *job = jobs->items; job < jobs->items + jobs->count; job++) {
		report_open(report, NULL, '{');
		report_string(report, "name", job->name);
		report_flag(report, "judged", job->is_judged);
		report_score(report, &job->score);
		if (job->trace.trace)
			trace_check_report(&job->trace, report);
		report_close(report, '}');
	}
	report_close(report, ']');
	report_findings(report, verdict);
	report_print(report);
}

static enum status run(int argc, char **argv)
{
	struct subject_options options = { 0 };
	struct input_options input = { 0 };
	unsigned int format = REPORT_TEXT;
	const char *trace_path = NULL;
	const struct opt table[] = {
		{ "trace", 0, "FILE", "also hold the notes against this record of a run",
		  .string = &trace_path },
		FORMAT_OPTION(&format),
		INPUT_OPTIONS(&input),
		SUBJECT_OPTIONS(&options),
		KEEP_OPTION(&options),
		JOBS_OPTION(&options.jobs),
		{ 0 },
	};
	const struct operands files = parse_options(&verify_command, argc, argv, table);
	struct subject subject = subject_of(&options);
	struct verdict verdict = { 0 };
	struct buffer counts = { 0 };
	struct jobs jobs = { 0 };
	struct trace trace = { 0 };
	bool troubled = false;

	if (trace_path && subject.ops->is_scored)
		usage_error("--trace needs an xanno as the subject, since only that writes notes");
	if (trace_path)
		trace_load(&trace, trace_path);
	for (size_t i = 0; i < files.count; i++) {
		*LIST_ADD(&jobs) = (struct job){ .file = input_request(&input, files.items[i]),
						 .name = path_label(files.items[i]),
						 .verdict = &verdict };
		jobs.items[i].file.jobs = options.jobs;
		jobs.items[i].trace.trace = trace_path ? &trace : NULL;
	}
	subject_read(&subject, &jobs, 0);
	for (size_t i = 0; i < jobs.count; i++)
		troubled |= job_complain(&jobs.items[i]);
	for (size_t i = 0; i < jobs.count && !subject.ops->is_scored; i++)
		troubled |= jobs.items[i].is_judged && !add_counts(&counts, &jobs.items[i]);
	if (format == REPORT_JSON)
		print_json(&subject, &jobs, &verdict);

	const enum status status = format == REPORT_JSON ?
					   subject_conclude(&subject, &verdict, troubled) :
					   subject_report(&subject, &verdict, &counts, troubled);

	buffer_free(&counts);
	jobs_free(&jobs);
	trace_free(&trace);
	verdict_free(&verdict);
	subject_free(&subject);
	return status;
}

const struct command verify_command = {
	.name = "verify",
	.operands = "FILE...",
	.min_operands = 1,
	.max_operands = SIZE_MAX,
	.summary = "judge the annotation of a listing or ELF file by its bytes",
	.details =
		"Decodes each instruction's bytes, and compares its kind, condition, target,\n"
		"locality and formatted row with what was read from objdump's words. FILE is a\n"
		"listing with raw bytes, an ELF file, or - for stdin. The exit status is 1 for a\n"
		"disagreement, and otherwise 2 if a file had nothing to judge.\n"
		"--trace takes what scripts/record-trace wrote of a run of FILE, an ELF file.\n"
		"It judges the rows of a perf or a json:CMD too, and prints a scorecard.\n",
	.main = run,
};
