/* xanno reduce: finds the smallest listing that still shows a fault. */
#include "core/base/memory.h"
#include "runner/commands/subject_options.h"
#include "runner/compare/match.h"
#include "runner/compare/outputs.h"
#include "runner/os/file.h"
#include "runner/os/stdin.h"
#include "runner/os/text.h"
#include "runner/reduce/excerpt.h"
#include "runner/reduce/faults.h"

#include <unistd.h>

enum {
	SHORTEST_WAIT = 2 /* seconds, for a subject that hung on the whole listing */
};

struct reduce_options {
	const char *against; /* any of these may be NULL */
	const char *test;
	const char *match;
	const char *output;
	const char *script;
	struct input_options input;
	struct subject_options subject;
};

struct reduction {
	const char *name; /* of the input */
	struct fault_finder finder;
	struct found_fault fault;
	size_t whole_length;
	unsigned int whole_seconds; /* to scale with the text; 0 to leave the limit alone */
};

/* Returns false after printing why there is none. */
static bool choose_fault(struct reduction *reduction, const regex_t *match, struct slice text)
{
	struct faults faults = faults_find(&reduction->finder, text);
	size_t i = 0;

	while (i < faults.count && !match_line(match, slice_of(faults.items[i].what)))
		i++;
	if (i < faults.count) {
		reduction->fault = faults.items[i];
		faults.items[i].what = NULL;
	} else if (faults.count) {
		complain("%s: no fault matches; the first of %zu is: %s", reduction->name,
			 faults.count, faults.items[0].what);
	} else if (faults.restyled) {
		char *hint = restyled_hint(faults.restyled);

		complain("%s: there is nothing to reduce: %s", reduction->name, hint);
		free(hint);
	} else {
		error_set(&faults.trouble, 0, "%s, so there is nothing to reduce",
			  reduction->finder.against.ops ?
				  "the two subjects agree" :
				  "it shows no crash and no failed verification");
		complain_about(reduction->name, &faults.trouble);
	}
	faults_free(&faults);
	return reduction->fault.what != NULL;
}

static void set_time_limit(struct reduction *reduction, unsigned int seconds)
{
	reduction->finder.subject.seconds = reduction->finder.against.seconds = seconds;
}

static bool shows_fault(void *context, struct slice text)
{
	struct reduction *reduction = context;
	bool shows = false;

	if (reduction->whole_seconds)
		set_time_limit(reduction,
			       (unsigned int)((uint64_t)(reduction->whole_seconds - SHORTEST_WAIT) *
					      text.length / reduction->whole_length) +
				       SHORTEST_WAIT);

	struct faults faults = faults_find(&reduction->finder, text);

	for (size_t i = 0; i < faults.count && !shows; i++) {
		shows = strcmp(faults.items[i].what, reduction->fault.what) == 0 &&
			faults.items[i].is_local == reduction->fault.is_local;
		if (shows)
			reduction->fault.line = faults.items[i].line;
	}
	faults_free(&faults);
	return shows;
}

/* Each try that still hangs costs the whole time limit, so a smaller text gets a shorter one. */
static void shrink(struct reduction *reduction, struct excerpt *excerpt, struct buffer *result)
{
	const unsigned int seconds = reduction->finder.subject.seconds ?
					     reduction->finder.subject.seconds :
					     DEFAULT_TIME_LIMIT;

	if (reduction->fault.is_hang && seconds > SHORTEST_WAIT)
		reduction->whole_seconds = seconds;
	excerpt_shrink(excerpt, reduction->fault.line, shows_fault, reduction);
	excerpt_write(excerpt, result);
	reduction->whole_seconds = 0;
	set_time_limit(reduction, seconds);
}

static void deliver(const char *path, struct slice result)
{
	if (path && strcmp(path, "-") != 0)
		file_overwrite(path, result);
	else if (isatty(STDOUT_FILENO))
		print_clean(stdout, result);
	else if (!fd_write_all(STDOUT_FILENO, result))
		die_of_stdout();
}

/* The script is for the listing that was tried last. */
static void write_script(struct fault_finder *finder, const struct found_fault *fault,
			 const char *name)
{
	const char *path = CANDIDATE_PATH;
	struct job old = { path, finder->arch, .name = path, .view = DEFAULT_VIEW };
	const struct script_request request = { path,
						finder->arch,
						fault->what,
						fault->line,
						finder->against.ops ? &old.records : NULL,
						finder->exact,
						fault->view };
	struct buffer script = { 0 };

	if (finder->against.ops)
		outputs_get(&finder->against, &(struct jobs){ &old, 1, 1 }, 0);
	finder->subject.ops->write_script(&finder->subject, &request, &script);
	file_overwrite(name, buffer_slice(&script));
	file_make_executable(name);
	buffer_free(&script);
	job_free(&old);
}

static enum status reduce(struct reduction *reduction, const struct reduce_options *options,
			  struct excerpt *excerpt, struct slice text)
{
	struct buffer result = { 0 };

	reduction->whole_length = text.length;
	reduction->finder.subject.only_view = reduction->finder.against.only_view =
		reduction->fault.view ? reduction->fault.view : "";
	shrink(reduction, excerpt, &result);

	const bool is_steady = shows_fault(reduction, buffer_slice(&result));

	if (is_steady) {
		deliver(options->output, buffer_slice(&result));
		complain("kept %zu of %zu lines for: %s", count_lines(buffer_slice(&result)),
			 count_lines(text), reduction->fault.what);
		if (options->script)
			write_script(&reduction->finder, &reduction->fault, options->script);
		/* Only the subject's run on the result is kept. */
		reduction->finder.subject.keep = options->subject.keep;
		if (reduction->finder.subject.keep)
			shows_fault(reduction, buffer_slice(&result));
	} else {
		complain(
			"%s: the fault comes and goes on the same input, so it cannot be reduced: %s",
			reduction->name, reduction->fault.what);
	}
	buffer_free(&result);
	return is_steady ? STATUS_OK : STATUS_TROUBLE;
}

static void choose_subjects(struct fault_finder *finder, const struct reduce_options *options)
{
	subjects_of(&options->subject, options->against, &finder->subject, &finder->against);
	finder->subject.keep = finder->against.keep = NULL;
	if (options->test &&
	    (options->against || options->subject.name || options->subject.perf || options->match))
		usage_error("--test decides alone; give no subject and no --match");
	if (options->test && (!strvec_split(&finder->test, options->test) || !finder->test.count))
		usage_error("--test needs a command, with its quotes closed");
	if (options->script && (!*options->script || !finder->subject.ops->write_script))
		usage_error("--script needs a file's name, and --perf");
	if (options->subject.keep && !finder->subject.ops->can_keep)
		usage_error("--keep needs --perf");
	if (finder->exact && !options->against)
		usage_error("--exact needs --against, for a text to differ from");
}

/* Under --objdump-flags, what is reduced is the judge's listing, which has the bytes. */
static bool read_input(struct reduction *reduction, const struct listing_request *request,
		       struct buffer *text, struct error *error)
{
	const struct terms *terms = &reduction->finder.subject.terms;
	const char *object = reduction->finder.object = object_path(request->path);
	struct excerpt plain = { 0 };

	if (!listing_read_text(request, text, error))
		return false;
	if (!object && !terms_need_no_object(terms))
		return error_set(error, 0, NEEDS_OBJECT);
	if (!object || !terms->objdump_flags.count)
		return true;

	const char *path = CANDIDATE_PATH;

	excerpt_open(&plain, buffer_slice(text), request->machine.arch);
	if (plain.arch &&
	    terms_disassemble(terms,
			      (struct object_listing){ object, plain.arch, request->objdump, true },
			      path, error))
		xfile_read(path, text);
	excerpt_free(&plain);
	return !error_is_set(error);
}

static enum status run(int argc, char **argv)
{
	struct reduce_options options = { 0 };
	struct reduction reduction = { 0 };
	const struct opt table[] = {
		{ "against", 0, "SUBJECT", "the fault is a difference from this subject",
		  .string = &options.against },
		EXACT_OPTION(&reduction.finder.exact),
		{ "test", 0, "'CMD ARGS'",
		  "the fault shows while CMD ARGS FILE exits with status 0",
		  .string = &options.test },
		{ "match", 0, "REGEX", "of several faults, keep the first that is so described",
		  .string = &options.match },
		{ "output", 'o', "FILE", "write the listing to FILE, not to stdout",
		  .string = &options.output },
		{ "script", 0, "FILE",
		  "also write a shell script that tests any perf for the fault",
		  .string = &options.script },
		INPUT_OPTIONS(&options.input),
		SUBJECT_OPTIONS(&options.subject),
		KEEP_OPTION(&options.subject),
		JOBS_OPTION(&options.subject.jobs),
		{ 0 },
	};
	const char *path = parse_options(&reduce_command, argc, argv, table).items[0];
	struct listing_request request = input_request(&options.input, path);
	regex_t *match = match_compile(options.match);
	enum status status = STATUS_TROUBLE;
	struct excerpt excerpt = { 0 };
	struct buffer text = { 0 };
	struct error error = { 0 };

	reduction.name = path_label(path);
	reduction.finder.arch = options.input.arch;
	choose_subjects(&reduction.finder, &options);
	request.jobs = reduction.finder.subject.parallel;
	if (read_input(&reduction, &request, &text, &error)) {
		excerpt_open(&excerpt, buffer_slice(&text), request.machine.arch);
		if (!reduction.finder.arch && excerpt.arch)
			reduction.finder.arch = excerpt.arch->name;
		if (choose_fault(&reduction, match, buffer_slice(&text)))
			status = reduce(&reduction, &options, &excerpt, buffer_slice(&text));
	} else {
		complain_about(reduction.name, &error);
	}
	excerpt_free(&excerpt);
	buffer_free(&text);
	free(reduction.fault.what);
	free(reduction.finder.object);
	strvec_free(&reduction.finder.test);
	subject_free(&reduction.finder.against);
	subject_free(&reduction.finder.subject);
	match_free(match);
	return status;
}

const struct command reduce_command = {
	.name = "reduce",
	.operands = "FILE",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "shrink a listing to the few lines that still show a fault",
	.details = "FILE is a listing, an ELF file, or - for stdin. The fault is the subject's\n"
		   "crash, hang or first failed verification; or a difference, with --against; or\n"
		   "whatever --test looks for. The result is made of FILE's own lines, ready for\n"
		   "'xanno add'.\n",
	.main = run,
};
