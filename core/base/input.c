#include "core/base/input.h"

#include "core/base/choices.h"
#include "core/base/clean.h"
#include "core/base/markup.h"

enum {
	READ_SIZE = 64 * 1024,
	LONGEST_TAG = 16,
};

static size_t read_slice(void *context, char *into, size_t size, struct error *error)
{
	struct slice *text = context;
	const size_t count = size < text->length ? size : text->length;

	(void)error;
	if (count)
		memcpy(into, text->text, count);
	*text = slice_skip(*text, count);
	return count;
}

struct stream stream_of_slice(struct slice *text)
{
	return (struct stream){ read_slice, text };
}

#define PERF_DATA "this is a perf.data file, not text; give its name to annotate or browse"
#define MACH_O "this is a Mach-O file; pipe it through llvm-objdump -d -r"

/* Looks at the first bytes for the things that people pass by mistake. */
static bool check_is_text(struct slice head, struct error *error)
{
	static const struct {
		const char *magic;
		const char *message;
	} mistakes[] = {
		{ "\xff\xfe", "this is UTF-16; convert it with iconv -f UTF-16 -t UTF-8" },
		{ "\xfe\xff", "this is UTF-16; convert it with iconv -f UTF-16 -t UTF-8" },
		{ "\177ELF", "this is an ELF file, not text; give its name as the FILE argument" },
		{ "!<arch>", "this is an archive, not text; give its name as the FILE argument" },
		{ "PERFILE2", PERF_DATA },
		{ "2ELIFREP", PERF_DATA },
		{ "\xcf\xfa\xed\xfe", MACH_O },
		{ "\xce\xfa\xed\xfe", MACH_O },
		{ "\xca\xfe\xba\xbe", MACH_O },
		{ "\x1f\x8b", "this is compressed with gzip; pipe it through zcat" },
		{ "\3757zXZ", "this is compressed with xz; pipe it through xzcat" },
		{ "\x28\xb5\x2f\xfd", "this is compressed with zstd; pipe it through zstdcat" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(mistakes); i++)
		if (slice_starts_with(head, mistakes[i].magic))
			return error_set(error, 0, "%s", mistakes[i].message);
	/* A program, or an object for x86_64, arm64 or i386. */
	if (choices_match("MZ|\x64\x86|\x64\xaa|\x4c\x01", head, AT_START) &&
	    memchr(head.text, 0, head.length < 20 ? head.length : 20))
		return error_set(error, 0,
				 "this is a PE or COFF file; pipe it through objdump -d -r");
	if (head.length >= 2 && !head.text[0] != !head.text[1] &&
	    (head.length < 4 || (!head.text[0] == !head.text[2] && !head.text[1] == !head.text[3])))
		return error_set(
			error, 0,
			"this looks like UTF-16; convert it with iconv -f UTF-16%s -t UTF-8",
			head.text[0] ? "LE" : "BE");
	return true;
}

static bool refill(struct input *input, struct error *error)
{
	struct buffer *window = &input->window;

	if (input->start) {
		input->window_offset += input->start;
		window->length -= input->start;
		input->searched -= input->start;
		memmove(window->text, window->text + input->start, window->length);
		input->start = 0;
	}
	buffer_reserve(window, READ_SIZE);

	const bool was_plain = input->plain || !window->length ||
			       (window->length < 256 && clean_is_plain(buffer_slice(window)));
	char *into = window->text + window->length;
	const size_t count = input->stream.read(input->stream.context, into, READ_SIZE, error);

	window->length += count;
	input->ended = count == 0;
	input->plain = was_plain && clean_is_plain((struct slice){ into, count });
	/* A tag may have been cut by the end of the last read. */
	input->has_markup |= markup_is_in(slice_between(
		into - (into - window->text < LONGEST_TAG ? into - window->text : LONGEST_TAG),
		into + count));
	/* This one has no rare character, but then it ends every line. */
	input->has_markup |= !input->line_number && slice_find(buffer_slice(window), "<br>");
	if (error_is_set(error))
		return false;
	return input->line_number || check_is_text(buffer_slice(window), error);
}

/* Moves `searched` to the next line end, or to the end of the window. */
static bool find_line_end(struct input *input)
{
	const struct slice window = buffer_slice(&input->window);
	size_t at = input->searched;

	if (at == window.length)
		return false;
	if (input->after_return && window.text[at] == '\n')
		input->start = ++at;
	input->after_return = false;
	if (input->plain) {
		const char *end = memchr(window.text + at, '\n', window.length - at);

		at = end ? (size_t)(end - window.text) : window.length;
	} else {
		while (at < window.length && window.text[at] != '\n' && window.text[at] != '\r')
			at++;
	}
	input->searched = at;
	return at < window.length;
}

bool input_next(struct input *input, struct slice *line, struct error *error)
{
	bool complete = false;

	for (;;) {
		complete = find_line_end(input);
		if (input->searched - input->start > INPUT_LINE_LIMIT)
			return error_set(error, input->line_number + 1,
					 "this line is longer than the limit of %d MiB",
					 INPUT_LINE_LIMIT >> 20);
		if (complete || input->ended)
			break;
		if (!refill(input, error))
			return false;
	}
	if (!complete && input->searched == input->start)
		return false;

	*line = (struct slice){ input->window.text + input->start, input->searched - input->start };
	if (complete)
		input->after_return = input->window.text[input->searched++] == '\r';
	input->start = input->searched;
	input->line_number++;
	if (input->plain)
		return true;
	input->cleaned.length = 0;
	clean_add(&input->cleaned, *line);
	*line = buffer_slice(&input->cleaned);
	return true;
}

struct span input_ahead(const struct input *input)
{
	const size_t left = input->window.length - input->start;

	return (struct span){ (uint32_t)input->start,
			      input->plain && !input->has_markup ? (uint32_t)left : 0 };
}

void input_skip(struct input *input, size_t length, uint64_t lines)
{
	input->searched = input->start += length;
	input->line_number += lines;
}

void input_free(struct input *input)
{
	buffer_free(&input->window);
	buffer_free(&input->cleaned);
}

struct slice input_unquote(struct slice line)
{
	size_t margin = 0;

	while (margin < line.length && (is_blank(line.text[margin]) || line.text[margin] == '>'))
		margin++;
	return slice_skip(line, margin);
}
