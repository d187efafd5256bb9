#include "runner/input/listing_file.h"

#include "arch/registry.h"
#include "core/analyze/analyze.h"
#include "core/base/memory.h"
#include "core/judge/bytes.h"
#include "core/read/symbol_text.h"
#include "runner/input/disassembly.h"
#include "runner/input/image_tables.h"
#include "runner/input/lazy_ways.h"
#include "runner/os/file.h"
#include "runner/os/stdin.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

struct listing_file {
	struct listing_request request;
	const char *name;
	struct input_file input;
	struct image image;
	struct buffer tables; /* what the image borrows from, if it came in that form */
	struct log_listing log;
	struct stream stream;
	struct disassembly *disassembly; /* NULL for a listing */
	struct listing_options options;
	struct reader *reader; /* NULL once its reading has been reported on */
	struct segments segments;
	struct lazy_ways ways;
	struct analyzer analyzer;
	struct error error;
	struct error image_warning;
	bool has_function;
};

static bool symbols_file_read(struct symbols *symbols, const char *path)
{
	struct error error = { 0 };
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0) {
		error_set(&error, 0, "%s", strerror(errno));
	} else {
		symbols_read_text(symbols, arch_registry, stream_of_fd(&fd), &error);
		close(fd);
	}
	if (error_is_set(&error))
		complain_about(path, &error);
	return !error_is_set(&error);
}

static bool read_separate_image(struct listing_file *file, const struct listing_request *request)
{
	struct error error = { 0 };
	struct input_file input;

	if (input_file_open(&input, request->image_path, &error) && input_file_is_elf(&input)) {
		disassembly_read_image(request, request->image_path, &input, &file->image,
				       &file->image_warning, &error);
	} else if (!error_is_set(&error)) {
		if (slice_is(input_file_head(&input), IMAGE_TABLES_MAGIC))
			stream_read_all(input_file_stream(&input), &file->tables, &error);
		if (!image_tables_read(&file->image, buffer_slice(&file->tables)))
			error_set(&error, 0, "this is no ELF file");
	}
	input_file_close(&input);
	return !error_is_set(&error) ||
	       error_set(&file->error, 0, "--image %s: %s", request->image_path, error.message);
}

static bool read_image(struct listing_file *file, const struct listing_request *request)
{
	const bool is_elf = input_file_is_elf(&file->input);

	if (is_elf && request->image_path && !input_file_is_core(&file->input))
		return error_set(&file->error, 0,
				 "--image is for a listing, and this is an ELF file");
	if (is_elf)
		return disassembly_read_image(request, request->path, &file->input, &file->image,
					      &file->image_warning, &file->error);
	if (request->image_path && !listing_file_log(file))
		return read_separate_image(file, request);
	image_index(&file->image);
	return true;
}

static bool open_input(struct listing_file *file, const struct listing_request *request)
{
	struct symbols *symbols = &file->image.symbols;

	if (!input_file_take(&file->input, request->input, request->path, &file->error))
		return false;
	file->stream = input_file_stream(&file->input);
	symbols_sort(symbols);
	if (!input_file_is_elf(&file->input))
		file->stream = log_listing_open(&file->log, file->stream, request,
						symbols_in(symbols, 0), &file->error);
	/* A log's addresses are only offsets, to which the symbols would give wrong names. */
	if (listing_file_log(file))
		symbols->count = 0;
	return !error_is_set(&file->error) && read_image(file, request);
}

static bool start_reading(struct listing_file *file, const struct listing_request *request)
{
	struct listing_options options = {
		.registry = arch_registry,
		.machine = request->machine,
		.image = &file->image,
		.keep_source = request->source || request->any_source,
	};
	const struct image *image = &file->image;

	if (!open_input(file, request))
		return false;
	if (image->machine.bits &&
	    (!options.machine.arch || options.machine.arch == image->machine.arch))
		options.machine = image->machine;
	if (image->machine.bits && !options.machine.arch)
		return error_set(
			&file->error, 0,
			"unknown architecture (ELF machine %u); 'xanno --help' lists the known ones",
			image->elf_machine);
	if (input_file_is_elf(&file->input)) {
		file->disassembly = disassembly_start(
			request, file->input.copy ? file->input.copy : request->path, image,
			options.machine.arch, &file->error);
		if (!file->disassembly)
			return false;
		file->stream = file->disassembly->stream;
		options.has_relocations = true;
		options.object = (file->input.copy && !image->is_archive) || image->is_live ?
					 file->input.name :
					 NULL;
	}
	if (request->row_scan)
		file->stream = row_scan_watch(request->row_scan, file->stream);
	file->options = options;
	file->reader = reader_open(file->stream, &options);
	return true;
}

struct listing_file *listing_file_open(const struct listing_request *request)
{
	struct listing_file *file = xcalloc(1, sizeof(*file));

	file->name = path_label(request->path);
	file->request = *request;
	if ((!request->symbols_path ||
	     symbols_file_read(&file->image.symbols, request->symbols_path)) &&
	    start_reading(file, request))
		return file;
	listing_file_close(file);
	return NULL;
}

/* objdump may print an instruction's bytes in another order than the file's. */
static unsigned int checksum(const uint8_t *bytes, size_t count)
{
	unsigned int sum = 0;

	while (count--)
		sum += (bytes[count] + 1U) * (bytes[count] + 1U);
	return sum;
}

/* Another build would give wrong names. A running kernel has patched a few of its rows. */
static bool fits_image(const struct function *function, const struct image *image)
{
	size_t same = 0, others = 0;

	for (const struct row *row = function->rows; row < function->rows + function->count;
	     row++) {
		const uint32_t section = image->is_relocatable ?
						 function->section_index :
						 image_section_at(image, row->address);
		struct encoding listed = { 0 };

		if (!hex_column_read(function_text(function, row->bytes), ORDER_LITTLE, &listed))
			listed.length = 0;

		const uint8_t *bytes = image_bytes(image, section, row->address, listed.length);

		*(bytes && checksum(bytes, listed.length) == checksum(listed.bytes, listed.length) ?
			  &same :
			  &others) += 1;
	}
	return others <= same + 1 && (same || function->count < 2);
}

struct function *listing_file_read(struct listing_file *file, struct error *error)
{
	if (listing_file_log(file))
		return log_listing_next(&file->log, file->reader, error);

	if (!file->has_function && file->ways.wanted.count)
		lazy_ways_find(&file->ways, &file->image, NULL);

	struct function *function = reader_next(file->reader, error);

	if (!function && !file->has_function && file->disassembly)
		file->disassembly->explain_empty(file->disassembly, error);
	if (function && file->disassembly)
		file->disassembly->add_source(file->disassembly, function, &file->request);
	if (function)
		lazy_ways_find(&file->ways, &file->image, function);
	file->has_function = true;
	if (!function || !file->request.image_path || fits_image(function, &file->image))
		return function;
	error_set(error, function->input_line,
		  "%s has other code here; --image takes the file that the listing was made from",
		  file->request.image_path);
	return NULL;
}

void listing_file_fail(struct listing_file *file, const struct error *error)
{
	file->error = *error;
}

bool listing_file_analyze(const struct listing_file *file, struct analyzer *analyzer,
			  struct function *function, struct error *error)
{
	struct error warning = { 0 };

	if (!analyze(analyzer, function, &file->image, error))
		return false;
	if (!function->is_unfollowed || file->request.error)
		return true;
	error_set(
		&warning, 0,
		"warning: %.*s at 0x%" PRIx64
		" is too large or tangled to follow its registers, so it lacks some names and jump tables",
		SLICE_ARGS(function->name.length ? slice_cut(function_name(function), 80) :
						   slice_of("the code")),
		function->start);
	complain_about(file->name, &warning);
	return true;
}

struct function *listing_file_next(struct listing_file *file)
{
	struct function *function = listing_file_read(file, &file->error);

	return function && listing_file_analyze(file, &file->analyzer, function, &file->error) ?
		       function :
		       NULL;
}

struct segments *listing_file_segments(struct listing_file *file)
{
	/* Stdin need not start at its file's beginning. */
	if (file->disassembly || listing_file_log(file) || file->request.row_scan ||
	    file->input.fd == STDIN_FILENO || lseek(file->input.fd, 0, SEEK_CUR) < 0)
		return NULL;
	file->segments = (struct segments){ file->input.fd, .reader = &file->reader };
	return &file->segments;
}

void listing_file_read_text(struct listing_file *file, struct buffer *text)
{
	stream_read_all(file->stream, text, &file->error);
}

const char *listing_file_name(const struct listing_file *file)
{
	return file->name;
}

struct slice listing_file_object(const struct listing_file *file)
{
	return slice_of(!file->input.copy ? file->name : file->input.name ? file->input.name : "");
}

const struct image *listing_file_image(const struct listing_file *file)
{
	return &file->image;
}

const struct log_listing *listing_file_log(const struct listing_file *file)
{
	return file->log.log.reports.count ? &file->log : NULL;
}

bool listing_file_is_indexed(const struct listing_file *file)
{
	return file->disassembly && !file->image.is_archive && file->image.machine.arch;
}

void listing_file_restart(struct listing_file *file, const struct parts *parts)
{
	if (file->reader)
		reader_close(file->reader);
	lazy_ways_expect(&file->ways, &file->image, parts);
	file->disassembly->restart(file->disassembly, parts);
	file->reader = reader_open(file->stream, &file->options);
	file->has_function = false;
}

void listing_file_replace_source(struct listing_file *file, struct function *function,
				 const struct listing_request *wanted)
{
	function->positions.count = function->inlined_calls.count = 0;
	file->disassembly->forget_source(file->disassembly);
	file->disassembly->add_source(file->disassembly, function, wanted);
}

bool listing_file_warn_of_source(struct listing_file *file)
{
	return file->disassembly &&
	       file->disassembly->warn_of_source(file->disassembly, file->name);
}

bool listing_file_report(struct listing_file *file)
{
	struct error *quiet = file->request.error;

	/* For a judge, a row that was left out is more than a warning. */
	if (file->request.row_scan && file->reader)
		reader_drops_rows(file->reader, &file->error);

	const bool fine = !error_is_set(&file->error);

	if (!quiet && error_is_set(&file->image_warning))
		complain_about(file->request.image_path ? file->request.image_path : file->name,
			       &file->image_warning);
	if (quiet && !fine)
		error_set(quiet, file->error.line, "%s", file->error.message);
	else if (!fine || (!quiet && file->reader && reader_warning(file->reader, &file->error)))
		complain_about(file->name, &file->error);
	if (file->reader)
		reader_close(file->reader);
	file->reader = NULL;
	file->error = file->image_warning = (struct error){ 0 };
	return fine;
}

bool listing_file_close(struct listing_file *file)
{
	const bool fine = listing_file_report(file);

	analyzer_free(&file->analyzer);
	segments_free(&file->segments);
	lazy_ways_free(&file->ways);
	image_free(&file->image);
	if (file->disassembly)
		file->disassembly->close(file->disassembly);
	input_file_close(&file->input);
	buffer_free(&file->tables);
	log_listing_free(&file->log);
	free(file);
	return fine;
}

void listing_image_tables(const struct listing_request *request, struct buffer *tables)
{
	struct listing_file file = { 0 };

	if (!read_separate_image(&file, request))
		die("%s", file.error.message);
	image_tables_write(tables, &file.image);
	image_free(&file.image);
	buffer_free(&file.tables);
}
