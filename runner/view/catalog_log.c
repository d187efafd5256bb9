#include "runner/view/catalog_log.h"

#include "core/model/wanted.h"
#include "core/profile/names.h"
#include "core/read/log/build_check.h"

#include <inttypes.h>

/* Disassembles the function at an address. The result lasts until the file is read again. */
static struct function *load(const struct catalog_file *file, uint32_t section, uint64_t address)
{
	struct bounds bounds =
		image_function_at(listing_file_image(file->listing), section, address);
	struct function *function;

	listing_file_restart(file->listing, &(struct parts){ &bounds, .count = 1 });
	while ((function = listing_file_next(file->listing)))
		if (function->section_index == section && function_contains(function, address))
			break;
	return function;
}

static void fill(struct entry *entry, struct catalog_file *file, struct function *function)
{
	entry_copy(entry,
		   &(struct entry){
			   file, .order = function->report.number,
			   .bounds = { function->section_index, function->start, function->end },
			   .function = function },
		   0);
}

/* Whether the file is the vmlinux, or the module, that the log names. */
static bool is_meant(const struct catalog_file *file, const struct log_report *report)
{
	const struct image *image = listing_file_image(file->listing);

	if (report->module.length)
		return dso_fit(slice_of(file->request.path), report->module);
	return !image->is_relocatable && symbols_address_of(&image->symbols, "linux_banner");
}

/* Static functions share names, so the size and the code choose among them. */
static struct function *find_by_name(const struct catalog_file *file,
				     const struct log_report *report, uint64_t *address)
{
	const struct image *image = listing_file_image(file->listing);
	const struct wanted wanted = { report->function, report->offset, report->size,
				       .has_offset = true };

	for (size_t i = 0; i < image->symbols.count; i++) {
		const struct symbol *symbol = &image->symbols.items[i];
		const uint32_t section = slice_equal(symbol->name, report->function) ?
						 image_code_section_of(image, symbol) :
						 0;

		*address = symbol->address + report->offset;

		struct function *function = section && image_bytes(image, section, *address, 1) ?
						    load(file, section, *address) :
						    NULL;

		/* A module's last function reaches to the end of its pages, which no file tells. */
		if (function &&
		    (wanted_has_size(&wanted, function, image_symbols(image, section),
				     symbol->address) ||
		     (image->is_relocatable && !log_report_lack(report) &&
		      !symbols_above(image_symbols(image, section), symbol->address))) &&
		    log_code_fits(report, function, image, *address))
			return function;
	}
	return NULL;
}

static struct function *find(const struct catalog_file *file, const struct log_report *report,
			     uint64_t *address)
{
	const struct image *image = listing_file_image(file->listing);

	if (report->module.length && !image->is_relocatable)
		return NULL;
	if (log_report_has_place(report))
		return find_by_name(file, report, address);
	return log_code_find(report, image, address) ?
		       load(file, image_section_at(image, *address), *address) :
		       NULL;
}

/* Returns false if the fault is in none of the files, although one should have it. */
static bool place(struct entry *entry, const struct log_report *report,
		  struct catalog_file *const *files, size_t count)
{
	const struct catalog_file *meant = NULL;
	uint64_t address = 0;

	for (size_t i = 1; i < count; i++) {
		struct function *function = find(files[i], report, &address);

		if (function) {
			log_report_attach(report, function, function_row_at(function, address));
			fill(entry, files[i], function);
			return true;
		}
		if (log_report_has_place(report) && is_meant(files[i], report))
			meant = files[i];
	}
	if (meant)
		complain("%s:%" PRIu64
			 ": %s is not the build that ran: it has no %.*s of the size 0x%" PRIx64
			 "%s",
			 listing_file_name(files[0]->listing), report->input_line,
			 meant->request.path, SLICE_ARGS(report->function), report->size,
			 log_report_lack(report) ? "" : " with this code");
	return !meant;
}

bool log_entries_add(struct entries *entries, struct catalog_file *const *files, size_t count)
{
	struct listing_file *text = files[0]->listing;
	const struct log_listing *log = listing_file_log(text);
	bool fine = true;

	for (size_t i = 0; i < log->log.reports.count; i++) {
		const struct log_report *report = &log->log.reports.items[i];
		struct entry *entry = entries_add_new(entries);
		struct function *excerpt =
			error_is_set(&log->excerpts[i].lack) ? NULL : listing_file_next(text);

		fine &= place(entry, report, files, count);
		if (entry->function || !excerpt)
			continue;
		fill(entry, files[0], excerpt);
		if (log->excerpts[i].misfits_symbols)
			complain(
				"%s:%" PRIu64
				": warning: %s has no one %.*s of this size, so it names none of its callees",
				listing_file_name(text), report->input_line,
				files[0]->request.symbols_path, SLICE_ARGS(report->function));
	}
	return fine;
}
