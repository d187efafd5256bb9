/* Checks regen's new listings against their bytes and the old listings, before any is written. */
#include "core/base/memory.h"
#include "runner/compare/compare.h"
#include "runner/compare/pairs.h"
#include "runner/corpus/update/regen.h"
#include "runner/judge/verify.h"
#include "runner/os/file.h"

#include <inttypes.h>

PRINTF_LIKE(2, 3) static void add_error(struct regen *regen, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *line = xvasprintf(format, arguments);
	va_end(arguments);
	regen->error_count++;
	strvec_add_once(&regen->errors, line);
	free(line);
}

static const char *folder_of(const struct arch *arch)
{
	return arch->folder ? arch->folder : arch->name;
}

static void ask_for_mnemonic(struct regen *regen, const struct arch *arch, struct slice name,
			     const struct meaning *meaning, const char *doubt)
{
	static const char *const kinds[] = { [KIND_OTHER] = "OTHER",
					     [KIND_CALL] = "CALL",
					     [KIND_RET] = "RET",
					     [KIND_JUMP] = "JUMP",
					     [KIND_NOP] = "NOP" };
	static const char *const flags[] = { "0", "CONDITIONAL", "INDIRECT",
					     "CONDITIONAL | INDIRECT" };

	add_error(regen, "arch/%s/words.c needs a row { \"%.*s\", KIND_%s, %s, NULL }%s",
		  folder_of(arch), SLICE_ARGS(name), kinds[meaning->kind],
		  flags[meaning->conditional + 2 * meaning->indirect], doubt);
}

/* The bytes say what a row is; where there are none, the older listing does. */
static void check_row(struct regen *regen, const struct arch *arch, const struct pair *pair)
{
	const struct record *old = pair->old, *new = pair->new;
	const struct slice name = new->name;

	if (new->evidence == EVIDENCE_FOUND) {
		const enum fault fault = new->fault;

		if (fault == FAULT_KIND || fault == FAULT_INDIRECT || fault == FAULT_CONDITION)
			ask_for_mnemonic(regen, arch, name, &new->meaning, "");
		else if (fault == FAULT_TARGET)
			add_error(
				regen,
				"arch/%s/words.c: the row for \"%.*s\" finds a wrong target, or this objdump prints one",
				folder_of(arch), SLICE_ARGS(name));
	} else if (old && kind_is_branch(old->kind) && kind_is_code(new->kind) &&
		   old->kind != new->kind) {
		ask_for_mnemonic(regen, arch, name,
				 &(struct meaning){ .kind = old->kind,
						    .conditional = old->conditional,
						    .indirect = old->indirect },
				 ", unless this objdump decodes it wrongly");
	}
}

/* Each objdump has its own rule for when zeros become "...". */
static bool may_be_elided(const struct record *record)
{
	static const uint8_t zeros[LONGEST_ENCODING];

	return record->evidence != EVIDENCE_FOUND ||
	       memcmp(record->encoding.bytes, zeros, sizeof(zeros)) == 0;
}

/* Whether an old row is not even part of `last`, the new row before it, which may be NULL. */
static bool is_lost(const struct record *row, const struct record *last, const struct arch *arch)
{
	if (!kind_is_branch(row->kind) &&
	    (!kind_is_code(row->kind) || may_be_elided(row) || (last && last->kind == KIND_DATA)))
		return false;
	return !last || row->address - last->address >= (last->evidence == EVIDENCE_FOUND ?
								 last->encoding.length :
								 arch->longest_insn);
}

static void check_rows(struct regen *regen, const struct capture *capture,
		       const struct records *old, const struct records *new)
{
	const struct pairs pairs = pair_records(old, new);
	const struct arch *arch = capture->machine.arch;
	const struct record *lost = NULL;
	const struct record *last = NULL;

	for (size_t i = 0; i < pairs.count; i++) {
		const struct pair *pair = &pairs.items[i];

		if (pair->new) {
			last = pair->new;
			check_row(regen, arch, pair);
		} else if (!lost && is_lost(pair->old, last, arch)) {
			lost = pair->old;
		}
	}
	if (lost && !regen->incomplete++)
		regen->first_gap =
			xasprintf("%s/%s has no row for the %.*s at 0x%" PRIx64 " of %s",
				  capture->corpus_case->name, capture->listing.name,
				  SLICE_ARGS(lost->mnemonic), lost->address, capture->base->name);
	free(pairs.items);
}

static bool has_bytes(const struct records *records)
{
	for (size_t i = 0; i < records->count; i++)
		if (records->items[i].bytes.length)
			return true;
	return false;
}

static void load(struct records *records, const char *path, const struct capture *capture)
{
	if (!verify_listing(&(struct record_sink){ .records = records },
			    &(struct listing_request){ .path = path, .machine = capture->machine },
			    NULL, NULL))
		give_up();
}

static void check_text(struct regen *regen, struct capture *capture, bool replace)
{
	const char *name = PATH_OF("%s/%s", capture->corpus_case->name, capture->listing.name);
	struct records old = { 0 };
	struct records new = { 0 };

	capture_verify(capture, name, name, &regen->judged);
	load(&new, capture->listing.path, capture);
	if (!replace) {
		load(&old, capture->base->path, capture);
		compare_records(&regen->changes, capture->corpus_case->name, &old, &new);
	}
	check_rows(regen, capture, &old, &new);
	if (has_bytes(&old) && !has_bytes(&new))
		add_error(regen,
			  "%s prints no bytes to judge it by, where the versions on record do",
			  capture->objdump.name);
	records_free(&old);
	records_free(&new);
}

/* A sum that grows with each reason not to record a listing. */
static uint64_t count_faults(const struct regen *regen)
{
	return regen->judged.total.wrong + regen->error_count + regen->incomplete +
	       changes_of_meaning(&regen->changes);
}

bool regen_check(struct regen *regen, bool replace)
{
	const struct capture *example = NULL;
	size_t stale = 0;

	for (size_t i = 0; i < regen->captures.count; i++) {
		struct capture *capture = &regen->captures.items[i];
		const uint64_t before = count_faults(regen);

		if (capture->state == CAPTURE_NEW)
			check_text(regen, capture, replace);
		if (capture->stale && !stale++)
			example = capture;
		if (regen->keeps_going &&
		    (count_faults(regen) > before || (capture->stale && !replace)))
			regen_fail_case(regen, capture->corpus_case, "for the faults below");
	}
	if (regen->incomplete)
		add_error(regen, "%s; rows are missing from %zu listing%s", regen->first_gap,
			  regen->incomplete, plural(regen->incomplete));
	if (example && !replace)
		add_error(
			regen,
			"%s is on record with other text in %zu listing%s, such as %s/%s; if the object was rebuilt, give --replace",
			example->objdump.name, stale, plural(stale), example->corpus_case->name,
			example->stale->name);
	return !count_faults(regen);
}
