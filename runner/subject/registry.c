/* The kinds of subject, and how the command line names one. */
#include "core/base/memory.h"
#include "runner/os/options.h"
#include "runner/subject/subject.h"

/* Returns the kind of subject that the text names, and leaves in it what follows the colon. */
static const struct subject_ops *take_kind(struct slice *text)
{
	static const struct subject_ops *const programs[] = { &xanno_ops, &perf_ops, &json_ops };

	for (size_t i = 0; i < ARRAY_SIZE(programs); i++) {
		struct slice rest = *text;

		if (slice_take(&rest, programs[i]->kind) && slice_take(&rest, ":")) {
			*text = rest;
			return programs[i];
		}
	}
	return slice_is(*text, self_ops.kind) ? &self_ops : NULL;
}

bool subject_is_named_by(const char *text)
{
	return take_kind(&(struct slice){ text, strlen(text) }) != NULL;
}

struct subject subject_parse(const char *text)
{
	struct slice rest = slice_of(text);
	struct subject subject = { .ops = take_kind(&rest), .parallel = 1 };

	if (!subject.ops)
		die("unknown subject '%s'; use self, xanno:CMD, json:CMD or perf:PROG", text);
	subject.name = xstrdup(text);
	if (subject.ops == &self_ops)
		return subject;
	if (subject.ops->takes_arguments && !strvec_split(&subject.command, rest.text))
		die("subject '%s' has a quote that is not closed", text);
	if (!subject.ops->takes_arguments && rest.length)
		strvec_add(&subject.command, rest.text);
	if (!subject.command.count)
		die("subject '%s' names no program", text);
	return subject;
}

static void check_option(const char *name, const char *value, bool is_taken, const char *taker)
{
	if (value && (!is_taken || !*value))
		usage_error("--%s needs %s", name, is_taken ? "a name" : taker);
}

void subjects_take_terms(struct subject *first, struct subject *second,
			 const char *const texts[TERM_COUNT])
{
	for (enum term term = 0; term < TERM_COUNT; term++)
		if (texts[term] && !first->ops->takes_terms &&
		    !(second->ops && second->ops->takes_terms))
			usage_error("--%s needs a subject json:CMD", term_names[term]);
	terms_free(&first->terms);
	first->terms = terms_parse(texts, "--objdump-flags");
	terms_free(&second->terms);
	second->terms = terms_parse(texts, "--objdump-flags");
}

bool subject_choose_disassembler(struct subject *subject, const struct subject_options *options)
{
	static const char *const names[] = { NULL, "llvm", "capstone" };

	if (subject->ops->has_disassemblers)
		subject->disassembler = names[options->disassembler];
	return subject->ops->has_disassemblers;
}

struct subject subject_of(const struct subject_options *options)
{
	if (options->name && options->perf)
		usage_error("--subject and --perf each name the subject; give one");

	char *text = options->perf ? xasprintf("%s:%s", perf_ops.kind, options->perf) :
				     xstrdup(options->name ? options->name : self_ops.kind);
	struct subject subject = subject_parse(text);

	free(text);
	check_option("baseline", options->baseline, subject.ops != &self_ops,
		     "--perf, or another subject than self");
	check_option("keep", options->keep, subject.ops->can_keep, "--perf");
	subjects_take_terms(&subject, &subject, options->terms);
	if (!subject_choose_disassembler(&subject, options) && options->disassembler)
		usage_error("--disassembler needs --perf");
	subject.keep = options->keep;
	subject.seconds = options->seconds;
	subject.parallel = options->jobs;
	return subject;
}
