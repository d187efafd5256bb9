/*
 * xanno replay: what perf runs in objdump's place, once for each function.
 *
 *	replay -- --start-address=0x... --stop-address=0x... -d --no-show-raw-insn -C ./stub-7
 */
#include "runner/subject/perf/replay.h"

#include "core/base/memory.h"
#include "runner/os/file.h"
#include "runner/os/text.h"
#include "runner/subject/subject.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

const char replay_script[] =
	"#!/bin/sh\n"
	"# Stands in for objdump: prints the rows that perf asks for.\n"
	"for word; do\n"
	"\tcase $word in\n"
	"\t--start-address=*) start=${word#*=0x} ;;\n"
	"\t--stop-address=*) stop=${word#*=0x} ;;\n"
	"\t--no-show-raw-insn) bare=1 ;;\n"
	"\t-l | -S) above=$above$word ;;\n"
	"\tesac\n"
	"done\n"
	"word=${" FILE_VARIABLE ":-$word}\n"
	"echo \"$word 0x$start\" >>\"${" NOTE_VARIABLE ":-/dev/null}\"\n"
	"exec awk -F '\\t' -v start=\"$start:\" -v stop=\"$stop:\" -v bare=\"$bare\" -v above=\"$above\" '\n"
	"\t$1 < start || $1 >= stop { next }\n"
	"\t$2 ~ /^-/ { if (index(above, $2)) print substr($0, length($1 $2) + 3); next }\n"
	"\tbare || $2 == \"\" { sub(/\\t[^\\t]*/, \"\") }\n"
	"\t{ at = $1; sub(/^0*/, \"\", at); printf \"%9s%s\\n\", at == \":\" ? \"0:\" : at, substr($0, 18) }\n"
	"' \"$word" ROWS_SUFFIX "\"\n";

static void add_line(struct buffer *out, uint64_t address, const char *column)
{
	buffer_printf(out, "%016" PRIx64 ":\t%s", address, column);
}

static void add_row(struct buffer *out, const struct function *function, size_t row)
{
	const uint64_t address = function->rows[row].address;
	const struct position position = function_position(function, row);

	if (position.row == row && position.file.length) {
		struct slice file = function_text(function, position.file);

		/* perf knows a position by its leading slash, which a corpus leaves out. */
		slice_take(&file, "/");
		add_line(out, address, "-l\t");
		buffer_printf(out, "/%.*s:%" PRIu32 "\n", SLICE_ARGS(file), position.line);
	}
	for (struct slice source = function_text(function, position.source); source.length;) {
		add_line(out, address, "-S\t");
		buffer_add(out, take_line(&source));
		buffer_add_char(out, '\n');
	}
	add_line(out, address, "");
	for (struct slice bytes = slice_trim(function_text(function, function->rows[row].bytes));
	     bytes.length;) {
		buffer_add(out, slice_take_word(&bytes));
		buffer_add_char(out, ' ');
	}
	buffer_add_char(out, '\t');
	buffer_add(out, row_words(function, row));
	buffer_add_char(out, '\n');
}

void replay_write_rows(const char *folder, struct perf_function *const *functions, size_t count)
{
	struct buffer text = { 0 };

	for (size_t i = 0; i < count; i++) {
		const struct function *function = &functions[i]->annotation.function;

		for (size_t row = 0; row < function->count; row++)
			if (row_has_words(function, row))
				add_row(&text, function, row);
	}
	file_replace(PATH_OF("%s%s" ROWS_SUFFIX, folder, functions[0]->binary->path),
		     buffer_slice(&text));
	buffer_free(&text);
}

bool replay_was_asked(struct slice notes, const struct perf_function *function)
{
	char *note = xasprintf("%s 0x%016" PRIx64 "\n", function->binary->path,
			       function->annotation.function.start);
	const bool is_there = slice_find(notes, note) != NULL;

	free(note);
	return is_there;
}

bool replay_was_asked_last(struct slice notes, const struct perf_function *function)
{
	const char *end = notes.length ? memrchr(notes.text, '\n', notes.length - 1) : NULL;

	return replay_was_asked(end ? slice_between(end, slice_end(notes)) : notes, function);
}

struct request {
	uint64_t start;
	uint64_t stop;
	bool without_bytes;
	bool with_positions;
	bool with_source;
	const char *stub;
};

static struct request read_request(struct operands args)
{
	struct request request = { .stop = UINT64_MAX, .stub = getenv(FILE_VARIABLE) };

	if (!request.stub)
		request.stub = args.items[args.count - 1];
	for (size_t i = 0; i < args.count; i++) {
		struct slice arg = slice_of(args.items[i]);

		request.without_bytes |= slice_is(arg, "--no-show-raw-insn");
		request.with_positions |= slice_is(arg, "-l");
		request.with_source |= slice_is(arg, "-S");
		if (slice_take(&arg, "--start-address=0x"))
			slice_take_hex(&arg, &request.start);
		else if (slice_take(&arg, "--stop-address=0x"))
			slice_take_hex(&arg, &request.stop);
	}
	return request;
}

static void leave_note(const struct request *request)
{
	const char *path = getenv(NOTE_VARIABLE);
	const int fd = path ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666) : -1;

	if (fd >= 0) {
		dprintf(fd, "%s 0x%016" PRIx64 "\n", request->stub, request->start);
		close(fd);
	}
}

/* Returns false for a line that lies past what was asked for. */
static bool serve_line(struct buffer *out, const struct request *request, struct slice line)
{
	uint64_t address = 0;

	if (!slice_take_hex(&line, &address) || address >= request->stop ||
	    !slice_take(&line, ":\t"))
		return false;

	const char *tab = memchr(line.text, '\t', line.length);
	const struct slice words = tab ? slice_between(tab + 1, slice_end(line)) : line;

	if (!slice_starts_with(line, "-")) {
		buffer_add_hex(out, address, 8);
		buffer_add_string(out, ":\t");
		buffer_add(out, request->without_bytes || tab == line.text ? words : line);
	} else if (slice_starts_with(line, "-l") ? request->with_positions : request->with_source) {
		buffer_add(out, words);
	} else {
		return true;
	}
	buffer_add_char(out, '\n');
	return true;
}

/* Whether the line that holds this byte is for a lower address. */
static bool lies_before(struct slice lines, size_t at, uint64_t address)
{
	const char *end = at ? memrchr(lines.text, '\n', at) : NULL;
	struct slice line = end ? slice_between(end + 1, slice_end(lines)) : lines;
	uint64_t own = 0;

	return slice_take_hex(&line, &own) && own < address;
}

/* A library's lines take many megabytes, and each call wants a few. */
static struct slice map_lines(const char *path)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	const char *text = MAP_FAILED;
	struct stat status = { 0 };

	if (fd >= 0 && fstat(fd, &status) == 0)
		text = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (text == MAP_FAILED)
		die("%s: %s", path, strerror(errno));
	close(fd);
	return (struct slice){ text, (size_t)status.st_size };
}

static enum status run(int argc, char **argv)
{
	const struct request request =
		read_request(parse_options(&replay_command, argc, argv, &(struct opt){ 0 }));
	struct slice lines = map_lines(PATH_OF("%s" ROWS_SUFFIX, request.stub));
	struct buffer out = { 0 };
	size_t skipped = 0;

	leave_note(&request);
	COUNT_LEADING(skipped, lines.length, at, lies_before(lines, at, request.start));
	for (lines = slice_skip(lines, skipped); serve_line(&out, &request, take_line(&lines));)
		continue;
	if (!fd_write_all(STDOUT_FILENO, buffer_slice(&out)))
		die_of_stdout();
	buffer_free(&out);
	return STATUS_OK;
}

const struct command replay_command = {
	.name = "replay",
	.operands = "-- OBJDUMP-OPTION... STUB",
	.min_operands = 1,
	.max_operands = SIZE_MAX,
	.main = run,
};
