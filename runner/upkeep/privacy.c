#include "runner/upkeep/privacy.h"

#include "core/base/clean.h"
#include "core/read/line.h"
#include "runner/system/child.h"
#include "runner/system/file.h"
#include "runner/system/memory.h"
#include "runner/system/message.h"
#include "runner/system/text.h"

#include <errno.h>
#include <unistd.h>

static bool is_one_of(char c, const char *set)
{
	return c && strchr(set, c);
}

/*
 * The length of the folders that the text starts with, if it starts with a path:
 *
 *	ann@box:~/src/pump$ objdump -d /home/ann/src/pump/a.out
 */
static size_t folders_length(struct slice text)
{
	size_t length = 0;
	size_t slashes = 0;

	if (slice_starts_with(text, "//") || slice_starts_with(text, "/*") ||
	    !(slice_starts_with(text, "/") || slice_starts_with(text, "~/") ||
	      slice_starts_with(text, "../")))
		return 0;
	for (size_t i = 0; i < text.length && !is_one_of(text.text[i], " \t\r\n\"'"); i++) {
		if (text.text[i] == '/') {
			length = i + 1;
			slashes++;
		}
	}
	return slashes > 1 ? length : 0;
}

static void add_prose(struct buffer *out, struct slice text)
{
	for (bool starts_word = true; text.length; text = slice_skip(text, 1)) {
		text = slice_skip(text, starts_word ? folders_length(text) : 0);
		if (!text.length)
			break;
		buffer_add_char(out, text.text[0]);
		starts_word = is_one_of(text.text[0], " \t\"'`(<[=:");
	}
}

/*
 * The folders in a line that holds one whole path, blanks and all:
 *
 *	/home/ann/my pump/a.out:     file format elf64-x86-64
 *	/home/ann/my pump/pump.c:12
 *	inlined by /home/ann/my pump/pump.c:30 (main)
 *	In archive /home/ann/my pump/libpump.a:
 */
static struct slice folders_of(const struct line *line)
{
	struct slice path = input_unquote(line->whole);

	if (slice_take(&path, "inlined by ") || slice_take(&path, "In archive "))
		path.length =
			slice_find(path, ":") ? (size_t)(slice_find(path, ":") - path.text) : 0;
	else if (line->type == LINE_FILE || line->type == LINE_POSITION)
		path = line->name;
	else
		path.length = 0;

	const char *slash = slice_find_last(path, '/');

	return slash ? slice_between(path.text, slash + 1) : (struct slice){ 0 };
}

static void add_line(struct buffer *out, struct slice raw, const struct arch *arch,
		     struct buffer *cleaned)
{
	const struct slice text = without_line_end(raw);
	struct line line;

	cleaned->length = 0;
	clean_add(cleaned, text);
	line_parse(&line, buffer_slice(cleaned), arch);

	const struct slice folders = folders_of(&line);

	if (folders.length && !slice_is(folders, "./")) {
		buffer_add(out, slice_between(cleaned->text, folders.text));
		/* A bare name might no longer read as a position. */
		buffer_add_string(out, line.type == LINE_POSITION ? "./" : "");
		buffer_add(out,
			   slice_between(slice_end(folders), slice_end(buffer_slice(cleaned))));
		buffer_add(out, slice_skip(raw, text.length));
	} else if (line.type == LINE_ROW || line.type == LINE_HEADING) {
		buffer_add(out, raw);
	} else {
		add_prose(out, raw);
	}
}

void privacy_add_listing(struct buffer *out, struct slice listing, const struct arch *arch)
{
	struct buffer cleaned = { 0 };

	while (listing.length)
		add_line(out, take_raw_line(&listing), arch, &cleaned);
	buffer_free(&cleaned);
}

static bool holds(const struct buffer *bytes, const char *text)
{
	return bytes->length && memmem(bytes->text, bytes->length, text, strlen(text));
}

/* A folder as short as /lib or /usr is nobody's own, and every program names it. */
static bool holds_folder(const struct buffer *bytes, const char *folder)
{
	return folder && *folder && strchr(folder + 1, '/') && holds(bytes, folder);
}

static bool names_a_folder(const struct buffer *bytes, const char *path)
{
	char *beside = realpath(path, NULL);
	char *here = realpath(".", NULL);

	if (beside)
		*strrchr(beside, '/') = '\0';

	const bool found = holds(bytes, "/home/") || holds(bytes, "/root/") ||
			   holds(bytes, "/Users/") || holds(bytes, "/tmp/") ||
			   holds_folder(bytes, getenv("HOME")) || holds_folder(bytes, beside) ||
			   holds_folder(bytes, here);

	free(beside);
	free(here);
	return found;
}

static void read_whole(const char *path, struct buffer *bytes)
{
	bytes->length = 0;
	if (!file_read(path, bytes))
		die("%s: %s", path, strerror(errno));
}

static char *strip_debug(const char *path)
{
	struct words argv = { 0 };
	struct outcome outcome;
	char *trouble = NULL;

	words_split(&argv, "objcopy -D --strip-debug -R .gnu_debuglink -R .gnu_debugaltlink");
	words_add(&argv, path);
	child_run(&(struct task){ .argv = argv.items }, &outcome);
	if (!outcome_succeeded(&outcome))
		trouble = xstrdup("objcopy could not remove its debug information");
	outcome_free(&outcome);
	words_free(&argv);
	return trouble;
}

char *privacy_copy_object(const char *path, const char *copy)
{
	struct buffer bytes = { 0 };
	char *trouble = NULL;

	read_whole(path, &bytes);
	file_replace(copy, buffer_slice(&bytes));
	/* Debug sections may be compressed, so they are not searched but removed. */
	if (holds(&bytes, "debug_") || holds(&bytes, ".gnu_debug") ||
	    names_a_folder(&bytes, path)) {
		trouble = strip_debug(copy);
		read_whole(copy, &bytes);
	}
	if (!trouble && names_a_folder(&bytes, path))
		trouble = xstrdup("its data names one of your folders");
	buffer_free(&bytes);
	return trouble;
}
