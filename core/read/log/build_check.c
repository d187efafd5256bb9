#include "core/read/log/build_check.h"

#include "core/base/choices.h"

enum {
	PAGE_MASK = 0xfff,
	SHORTEST_FOUND = 8, /* bytes */
};

/* A log has its code as numbers, which the file has in its own byte order. */
static size_t add_bytes(struct buffer *out, const struct log_report *report,
			const struct image *image)
{
	struct log_report ordered = *report;

	ordered.machine.order = image->machine.order;
	return log_report_add_bytes(out, &ordered);
}

static bool may_differ(const struct function *function, const struct image *image, size_t row)
{
	const struct insn insn = function_insn(function, row);
	const uint32_t section = image_section_at(image, insn.place.address);

	/* Where no table of patched sites is known, any branch may be one. */
	if (function->rows[row].patched || insn.kind == KIND_NOP ||
	    (kind_is_branch(insn.kind) && !image->patch_sites.count))
		return true;
	/* Per-CPU variables lie at 0, and do not move with the code. */
	if (insn.place.has_address && section && !image_section(image, section)->address)
		return true;
	return function_relocation(function, row, 0, &(struct relocation){ 0 }) ||
	       choices_match(function->machine.arch->log->rewritten_rows, insn.text, ANYWHERE);
}

bool log_code_fits(const struct log_report *report, const struct function *function,
		   const struct image *image, uint64_t address)
{
	if (log_report_lack(report))
		return true;
	if (report->machine.arch != function->machine.arch)
		return false;

	struct buffer logged = { 0 };
	const uint64_t first = address - add_bytes(&logged, report, image);
	const uint32_t section = function->section_index;
	size_t same = 0, others = 0;
	bool fits = true;

	for (size_t at = 0; fits && at < logged.length; at++) {
		const uint8_t *byte = image_bytes(image, section, first + at, 1);
		const size_t row = function_row_at(function, first + at);

		if (!byte || !row_covers(&function->rows[row], first + at))
			continue;
		*(*byte == (uint8_t)logged.text[at] ? &same : &others) += 1;
		fits = *byte == (uint8_t)logged.text[at] || may_differ(function, image, row);
	}
	buffer_free(&logged);
	return fits && same >= others / 4;
}

bool log_code_find(const struct log_report *report, const struct image *image, uint64_t *address)
{
	if (log_report_lack(report) || image->is_relocatable ||
	    report->machine.arch != image->machine.arch)
		return false;

	struct buffer logged = { 0 };
	const size_t before = add_bytes(&logged, report, image);
	const uint64_t step = report->has_address ? PAGE_MASK + 1 : 1;
	size_t count = 0;

	for (size_t i = 0; i < image->sections.count; i++) {
		const struct section *section = &image->sections.items[i];

		/* A file is mapped by pages, so an address keeps its place in one. */
		for (uint64_t at = (report->address - section->address) % step;
		     section->is_code && at < section->size; at += step) {
			const size_t start = at < before ? before - (size_t)at : 0;
			const uint64_t room = section->size - at + before;
			const size_t end = room < logged.length ? (size_t)room : logged.length;

			if (end - start < SHORTEST_FOUND ||
			    memcmp(section->bytes + (at + start - before), logged.text + start,
				   end - start) != 0)
				continue;
			*address = section->address + at;
			count++;
		}
	}
	buffer_free(&logged);
	return count == 1;
}
