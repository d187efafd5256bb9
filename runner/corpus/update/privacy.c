#include "runner/corpus/update/privacy.h"

#include "core/base/clean.h"
#include "core/base/memory.h"
#include "core/read/line.h"
#include "runner/os/child.h"
#include "runner/os/file.h"
#include "runner/os/text.h"

static bool is_one_of(char c, const char *set)
{
	return c && strchr(set, c);
}

/* A Windows path, such as C:\Users\ann\a.o, starts with a drive. */
static bool has_drive(struct slice text)
{
	return text.length > 2 && is_letter(text.text[0]) &&
	       slice_starts_with(slice_skip(text, 1), ":\\");
}

static bool starts_path(struct slice text)
{
	if (slice_starts_with(text, "//") || slice_starts_with(text, "/*"))
		return false;
	return slice_starts_with(text, "/") || slice_starts_with(text, "~/") ||
	       slice_starts_with(text, "../") || slice_starts_with(text, "$HOME/") ||
	       slice_starts_with(text, "file:///") || has_drive(text);
}

/*
 * The length of the folders that the text starts with, if it starts with a path. `before` is the
 * character before it: inside quotes, and after a backslash, a blank does not end the path.
 *
 *	ann@box:~/src/pump$ objdump -d "/home/ann/my pump/a.out" /home/ann/my\ pump/b.out
 */
static size_t folders_length(struct slice text, char before)
{
	const bool is_quoted = is_one_of(before, "\"'");
	const char separator = has_drive(text) ? '\\' : '/';
	size_t length = 0;
	size_t separators = 0;

	if (!starts_path(text))
		return 0;
	for (size_t i = 0; i < text.length && !is_one_of(text.text[i], "\t\r\n\"'"); i++) {
		const bool starts_another =
			text.text[i] == ' ' && starts_path(slice_skip(text, i + 1));

		if (starts_another ||
		    (text.text[i] == ' ' && !is_quoted && text.text[i - 1] != '\\'))
			break;
		if (text.text[i] == separator) {
			length = i + 1;
			separators++;
		}
	}
	return separators > 1 ? length : 0;
}

/* A path may start after a blank or punctuation, or after a flag, as in "-I/home/ann/include". */
static bool may_start_path(struct slice text, size_t at)
{
	return !at || is_one_of(text.text[at - 1], " \t\"'`(<>[=:") ||
	       (at > 2 && is_blank(text.text[at - 3]) && text.text[at - 2] == '-' &&
		is_letter(text.text[at - 1]));
}

static void add_prose(struct buffer *out, struct slice text)
{
	for (size_t at = 0; at < text.length; at++) {
		if (may_start_path(text, at))
			at += folders_length(slice_skip(text, at),
					     (char)(at ? text.text[at - 1] : ' '));
		if (at < text.length)
			buffer_add_char(out, text.text[at]);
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
	else if (!has_drive(path))
		path.length = 0;

	while (path.length && !is_one_of(path.text[path.length - 1], "/\\"))
		path.length--;
	return path;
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

/* A top folder such as /lib or /usr is not private, and every program names it. */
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

static bool strip_debug(const char *path)
{
	struct strvec argv = { 0 };
	struct outcome outcome;

	strvec_split(&argv, "objcopy -D --strip-debug -R .gnu_debuglink -R .gnu_debugaltlink");
	strvec_add(&argv, path);
	child_run(&(struct task){ .argv = argv.items }, &outcome);
	outcome_free(&outcome);
	strvec_free(&argv);
	return outcome_succeeded(&outcome);
}

const char *privacy_copy_object(const char *path, const char *copy, struct buffer *bytes)
{
	xfile_read(path, bytes);
	file_replace(copy, buffer_slice(bytes));
	/* Debug sections may be compressed, so they are not searched but removed. */
	if (holds(bytes, "debug_") || holds(bytes, ".gnu_debug") || names_a_folder(bytes, path)) {
		if (!strip_debug(copy))
			return "objcopy could not remove its debug information";
		xfile_read(copy, bytes);
	}
	return names_a_folder(bytes, path) ? "its data names one of your folders" : NULL;
}
