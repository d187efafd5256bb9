#include "runner/corpus/case.h"

#include "core/base/memory.h"
#include "runner/os/file.h"
#include "runner/os/text.h"
#include "runner/view/view.h"

#include <errno.h>
#include <ini.h>

/* The state of reading one case.ini. */
struct parse {
	struct corpus_case *target;
	struct input input;
	struct buffer section; /* inih cuts its own copy of the name at 49 characters */
	struct error error;
};

bool case_name_is_valid(const char *name)
{
	return is_made_of(name, "_.+-") && !strchr(".+-", *name);
}

struct case_listing *case_find_listing(const struct corpus_case *corpus_case, const char *name)
{
	for (size_t i = 0; i < corpus_case->listings.count; i++)
		if (strcmp(corpus_case->listings.items[i].name, name) == 0)
			return &corpus_case->listings.items[i];
	return NULL;
}

struct slice case_comment_of(struct slice value)
{
	char quote = '\0';

	for (size_t i = 0; i < value.length; i++) {
		const char c = value.text[i];

		if (i && is_blank(value.text[i - 1]) && (c == ';' || (c == '#' && !quote)))
			return slice_skip(value, slice_trim_end(slice_head(value, i)).length);
		if (c == quote)
			quote = '\0';
		else if (!quote && (c == '\'' || c == '"'))
			quote = c;
		else if (c == '\\' && quote != '\'')
			i++;
	}
	return (struct slice){ 0 };
}

/* "cc -T ./link.ld -o object" names the file link.ld. */
static void note_files(struct strvec *files, const char *text)
{
	static const char separators[] = " \t'\"/=,;<>|&()";

	for (size_t length; *(text += strspn(text, separators)); text += length) {
		length = strcspn(text, separators);
		strvec_addf(files, "%.*s", (int)length, text);
	}
}

#define REFUSE(parse, ...) error_set(&(parse)->error, (parse)->input.line_number, __VA_ARGS__)

static bool split(struct parse *parse, struct strvec *args, const char *value)
{
	return strvec_split(args, value) || REFUSE(parse, "a quote is not closed");
}

static bool set_case_key(struct parse *parse, const char *key, const char *value)
{
	struct slice digits = slice_of(value);
	uint64_t format = 0;

	if (strcmp(key, "build") == 0)
		note_files(&parse->target->named_files, value);
	if (strcmp(key, "shows") == 0 || strcmp(key, "build") == 0)
		return true; /* for people, and for `make corpus` */
	if (strcmp(key, "format") != 0)
		return REFUSE(parse, "unknown key '%s'; a case has format, shows and build", key);
	if (!slice_take_decimal(&digits, &format) || digits.length || format < 1)
		return REFUSE(parse, "format is a number, such as %d, not '%s'", CASE_FORMAT,
			      value);
	if (format > CASE_FORMAT)
		return REFUSE(parse, "this xanno reads format %d, not '%s'; use a newer one",
			      CASE_FORMAT, value);
	return true;
}

static bool set_listing_key(struct parse *parse, const char *name, const char *key,
			    const char *value)
{
	static const char *const origins[] = { "", "captured", "edited", "typed" };
	struct case_listing *listing = case_find_listing(parse->target, name);

	if (!listing)
		return REFUSE(parse,
			      "there is no file %s" LISTING_SUFFIX
			      "; restore it or remove its section",
			      name);
	if (strcmp(key, "tools") == 0)
		return split(parse, &listing->tools, value);
	if (strcmp(key, "flags") == 0)
		return split(parse, &listing->flags, value);
	if (strcmp(key, "origin") != 0)
		return REFUSE(parse, "unknown key '%s'; a listing has tools, flags and origin",
			      key);
	for (listing->origin = ORIGIN_CAPTURED; listing->origin <= ORIGIN_TYPED; listing->origin++)
		if (strcmp(value, origins[listing->origin]) == 0)
			return true;
	return REFUSE(parse, "origin is captured, edited or typed, not '%s'", value);
}

/* Takes one option, and its value if it has one, off the front of `*args`. */
static bool add_view_flag(struct parse *parse, struct strvec *flags, char ***args)
{
	struct view unused;
	const struct opt table[] = { VIEW_OPTIONS(&unused), { 0 } };
	const char *flag = *(*args)++;
	const size_t length = strcspn(flag, "=");
	const char *value = flag[length] ? flag + length + 1 : NULL;
	const struct opt *opt = table;
	struct slice name = { flag, length };
	const bool is_long = slice_take(&name, "--");

	while (opt->name && !(is_long && slice_is(name, opt->name)))
		opt++;
	if (!opt->name)
		return REFUSE(parse, "'%s' is no option of a view; see docs/corpus.md", flag);
	if (opt->argument && !value && **args)
		value = *(*args)++;
	if (!opt->argument != !value)
		return REFUSE(parse, "--%s takes %s value", opt->name, value ? "no" : "a");
	if (value && strcmp(opt->argument, "FILE") == 0)
		strvec_add(&parse->target->named_files, value);
	if (strcmp(opt->name, "image") == 0)
		strvec_add(flags, "--debug-dir="); /* a golden never depends on what is installed */
	if (!value)
		strvec_add(flags, flag);
	else if (strcmp(opt->argument, "FILE") != 0)
		strvec_addf(flags, "--%s=%s", opt->name, value);
	else if (case_name_is_valid(value))
		strvec_addf(flags, "--%s=%s/%s", opt->name, parse->target->folder, value);
	else
		return REFUSE(parse, "--%s must name a file in the case's folder, not '%s'",
			      opt->name, value);
	return true;
}

/* Returns the view of this name, which is added if it is new. */
static struct case_view *view_named(struct corpus_case *target, struct slice name)
{
	for (size_t i = 0; i < target->views.count; i++)
		if (slice_is(name, target->views.items[i].name))
			return &target->views.items[i];

	struct case_view *view = LIST_ADD(&target->views);

	view->name = xslicedup(name);
	return view;
}

static bool set_view_key(struct parse *parse, const char *name, const char *key, const char *value)
{
	struct corpus_case *target = parse->target;
	struct case_view *view = view_named(target, slice_of(name));
	struct strvec args = { 0 };

	if (!case_name_is_valid(name) || strchr(name, '.') || strcmp(name, DEFAULT_VIEW) == 0)
		return REFUSE(parse, "a view cannot be called '%s'", name);
	if (strcmp(key, "listing") == 0) {
		if (view->listing)
			return REFUSE(
				parse,
				"view '%s' already has a listing; give this view another name",
				name);
		view->listing = xstrdup(value);
		return case_find_listing(target, value) ||
		       REFUSE(parse, "there is no file %s" LISTING_SUFFIX, value);
	}
	if (strcmp(key, "flags") != 0)
		return REFUSE(parse, "unknown key '%s'; a view has listing and flags", key);

	bool fine = split(parse, &args, value);

	for (char **arg = args.items; fine && arg && *arg;)
		fine = add_view_flag(parse, &view->flags, &arg);
	strvec_free(&args);
	return fine;
}

static bool set_key(struct parse *parse, const char *key, const char *value)
{
	const char *section = buffer_string(&parse->section);
	struct slice name = slice_of(section);

	if (!name.length)
		return set_case_key(parse, key, value);
	if (slice_take(&name, "listing "))
		return set_listing_key(parse, name.text, key, value);
	if (slice_take(&name, "view "))
		return set_view_key(parse, name.text, key, value);
	return REFUSE(parse, "unknown section [%s]; use [listing NAME] or [view NAME]", section);
}

/* inih takes only ";" for a comment after a value. */
static int take_entry(void *context, const char *cut_section, const char *key, const char *value)
{
	struct slice text = slice_of(value);

	(void)cut_section;
	text.length -= case_comment_of(text).length;

	char *bare = xslicedup(text);
	const bool fine = set_key(context, key, bare);

	free(bare);
	return fine;
}

/* inih does not tell of a section without keys, so an empty view would go unnoticed. */
static void note_section(struct parse *parse, struct slice line)
{
	const char *end = slice_find(line, "]");

	if (!end || !slice_take(&line, "["))
		return;
	line = slice_between(line.text, end);
	buffer_set(&parse->section, line);
	if (slice_take(&line, "view "))
		view_named(parse->target, line);
}

/* inih would cut a long line in two, and take an indented one for more of the last value. */
static char *next_line(char *into, int size, void *context)
{
	struct parse *parse = context;
	struct slice line;

	if (error_is_set(&parse->error) || !input_next(&parse->input, &line, &parse->error))
		return NULL;
	line = slice_trim(line);
	note_section(parse, line);
	if (snprintf(into, (size_t)size, "%.*s\n", SLICE_ARGS(line)) < size)
		return into;
	REFUSE(parse, "this line passes the limit of %d characters; repeat the key to go on",
	       size - 2);
	return NULL;
}

bool case_parse_settings(struct corpus_case *target, struct slice text, struct error *error)
{
	struct parse parse = { .target = target, .input = { .stream = stream_of_slice(&text) } };
	const int bad_line = ini_parse_stream(next_line, &parse, take_entry, &parse);

	input_free(&parse.input);
	buffer_free(&parse.section);
	*error = parse.error;
	if (bad_line)
		error_set(error, (uint64_t)bad_line, "expected 'key = value' or a [section]");
	for (size_t i = 0; i < target->views.count; i++)
		if (!target->views.items[i].listing)
			error_set(error, 0, "view '%s' names no listing; add 'listing = NAME'",
				  target->views.items[i].name);
	return !error_is_set(error);
}

static void find_listings(struct corpus_case *target)
{
	struct strvec files = { 0 };

	folder_list(target->folder, &files);
	for (size_t i = 0; i < files.count; i++) {
		struct slice name = slice_of(files.items[i]);

		if (slice_drop(&name, LISTING_SUFFIX))
			*LIST_ADD(&target->listings) = (struct case_listing){
				.name = xslicedup(name),
				.path = xasprintf("%s/%s", target->folder, files.items[i]),
			};
	}
	strvec_free(&files);
	if (!target->listings.count)
		die("%s: this case has no " LISTING_SUFFIX " file; add one or remove the folder",
		    target->folder);
}

/* Only such a view has notes for a trace to check. */
static bool has_image_view(const struct corpus_case *corpus_case)
{
	for (size_t i = 0; i < corpus_case->views.count; i++) {
		const struct strvec *flags = &corpus_case->views.items[i].flags;

		for (size_t j = 0; j < flags->count; j++)
			if (slice_starts_with(slice_of(flags->items[j]), "--image"))
				return true;
	}
	return false;
}

void case_load(struct corpus_case *corpus_case, const char *root, const char *name)
{
	const char *path = PATH_OF("%s/corpus/%s/case.ini", root, name);
	struct error error;

	*corpus_case = (struct corpus_case){
		.name = xstrdup(name),
		.arch = xslicedup(slice_between(name, strchr(name, '/'))),
		.folder = xasprintf("%s/corpus/%s", root, name),
	};
	find_listings(corpus_case);
	if (!file_read(path, &corpus_case->ini) && errno != ENOENT)
		die("%s: %s", path, strerror(errno));
	if (!case_parse_settings(corpus_case, buffer_slice(&corpus_case->ini), &error))
		die_about(path, &error);
	path = PATH_OF("%s/" TRACE_NAME, corpus_case->folder);
	if (has_image_view(corpus_case) && file_exists(path))
		trace_load(&corpus_case->trace, path);
	path = PATH_OF("%s/" OBJECT_NAME, corpus_case->folder);
	corpus_case->object = file_exists(path) ? xstrdup(path) : NULL;
}

bool case_uses_file(const struct corpus_case *corpus_case, const char *name)
{
	const struct slice file = slice_of(name);

	return slice_ends_with(file, LISTING_SUFFIX) || slice_is(file, "case.ini") ||
	       slice_is(file, OBJECT_NAME) || slice_is(file, SYMBOLS_NAME) ||
	       slice_starts_with(file, "source.") ||
	       (slice_is(file, TRACE_NAME) && corpus_case->trace.facts.count) ||
	       strvec_contains(&corpus_case->named_files, name);
}

void case_listing_free(struct case_listing *listing)
{
	free(listing->name);
	free(listing->path);
	strvec_free(&listing->tools);
	strvec_free(&listing->flags);
}

void case_free(struct corpus_case *corpus_case)
{
	for (size_t i = 0; i < corpus_case->listings.count; i++)
		case_listing_free(&corpus_case->listings.items[i]);
	for (size_t i = 0; i < corpus_case->views.count; i++) {
		struct case_view *view = &corpus_case->views.items[i];

		free(view->name);
		free(view->listing);
		strvec_free(&view->flags);
	}
	free(corpus_case->listings.items);
	free(corpus_case->views.items);
	free(corpus_case->name);
	free(corpus_case->arch);
	free(corpus_case->folder);
	free(corpus_case->object);
	buffer_free(&corpus_case->ini);
	trace_free(&corpus_case->trace);
	strvec_free(&corpus_case->named_files);
}
