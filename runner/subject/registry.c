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

static struct subject parse(const char *text, const struct subject_options *options)
{
	static const char *const disassemblers[] = { NULL, "llvm", "capstone" };
	struct slice rest = slice_of(text);
	struct subject subject = { .ops = take_kind(&rest),
				   .name = xstrdup(text),
				   .keep = options->keep,
				   .seconds = options->seconds,
				   .parallel = options->jobs };

	if (!subject.ops)
		die("unknown subject '%s'; use self, xanno:CMD, json:CMD or perf:PROG", text);
	if (subject.ops == &self_ops)
		return subject;
	if (subject.ops->takes_arguments && !strvec_split(&subject.command, rest.text))
		die("subject '%s' has a quote that is not closed", text);
	if (!subject.ops->takes_arguments && rest.length)
		strvec_add(&subject.command, rest.text);
	if (!subject.command.count)
		die("subject '%s' names no program", text);
	if (subject.ops->has_disassemblers)
		subject.disassembler = disassemblers[options->disassembler];
	return subject;
}

static void check_option(const char *name, const char *value, bool is_taken, const char *taker)
{
	if (value && (!is_taken || !*value))
		usage_error("--%s needs %s", name, is_taken ? "a name" : taker);
}

void subjects_of(const struct subject_options *options, const char *other, struct subject *first,
		 struct subject *second)
{
	const char *perf = other ? "perf:PROG on a side" : "--perf";

	if (options->name && options->perf)
		usage_error("--subject and --perf each name the subject; give one");

	char *text = options->perf ? xasprintf("%s:%s", perf_ops.kind, options->perf) :
				     xstrdup(options->name ? options->name : self_ops.kind);

	*first = parse(text, options);
	free(text);
	if (other)
		*second = parse(other, options);

	const struct subject_ops *a = first->ops, *b = other ? second->ops : a;

	check_option("baseline", options->baseline, a != &self_ops,
		     "--perf, or another subject than self");
	check_option("keep", options->keep, a->can_keep || b->can_keep, perf);
	if (options->disassembler && !a->has_disassemblers && !b->has_disassemblers)
		usage_error("--disassembler needs %s", perf);
	for (enum term term = 0; term < TERM_COUNT; term++)
		if (options->terms[term] && !a->takes_terms && !b->takes_terms)
			usage_error("--%s needs a subject json:CMD", term_names[term]);
	first->terms = terms_parse(options->terms, "--objdump-flags");
	if (other)
		second->terms = terms_parse(options->terms, "--objdump-flags");
}

struct subject subject_of(const struct subject_options *options)
{
	struct subject subject;

	subjects_of(options, NULL, &subject, NULL);
	return subject;
}
