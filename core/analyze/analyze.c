#include "core/analyze/analyze.h"

#include "core/analyze/classify.h"
#include "core/analyze/notes.h"
#include "core/analyze/resolve.h"
#include "core/model/distance.h"
#include "core/model/operands.h"
#include "core/model/patch_sites.h"
#include "core/read/dialect/dialect.h"
#include "core/read/reader.h"
#include "core/read/wrapped.h"

static enum tool find_tool(const struct function *function, const struct lexicon *lexicon)
{
	const struct arch *arch = function->machine.arch;
	enum tool tool = TOOL_UNKNOWN;

	for (size_t row = 0; arch->tool_of && !tool && row < function->count; row++) {
		struct insn insn = function_insn(function, row);

		classify_kind(&insn, lexicon);
		tool = arch->tool_of(&insn);
	}
	return tool;
}

/* "jne <L0>", as llvm-objdump --symbolize-operands prints it. */
static bool has_name_for_target(const struct insn *insn)
{
	return kind_is_branch(insn->kind) && !insn->replaced.length &&
	       slice_ends_with(insn->operands, ">") &&
	       (insn->operands.text[0] == '<' || slice_find(insn->operands, ",  <") ||
		slice_find(insn->operands, ", <"));
}

/* "je", or "call 401000 <tank<int,"; but not "ldr.w pc, [r0, <undefined>]". */
static bool has_lost_target(const struct insn *insn)
{
	if (!insn->operands.length)
		return insn_is_direct(insn) && !insn->comment.length;
	if (!kind_is_branch(insn->kind) || insn->replaced.length ||
	    slice_ends_with(insn->operands, ">"))
		return false;

	const struct slice before = slice_before(insn->operands, " <");

	return before.length < insn->operands.length &&
	       operands_end_in_address(before, &(struct place){ 0 }, &(struct slice){ 0 });
}

/* "je\t-12 <pump+0x4>", "b.ne\t#20 <pump+0x24>". GNU has hex there, and on x86 no tab. */
static bool has_distance_for_target(const struct insn *insn)
{
	if (!kind_is_branch(insn->kind) ||
	    !insn->function->machine.arch->tools.llvm_printed_distances || !insn->operands.length)
		return false;

	const bool follows_tab = insn->function->machine.arch->tools.llvm_distances_are_bare &&
				 insn->operands.text[-1] == '\t';

	if ((!follows_tab && !memchr(insn->operands.text, '#', insn->operands.length) &&
	     !memchr(insn->operands.text, '-', insn->operands.length)) ||
	    !insn_trailing_name(insn).length)
		return false;

	struct slice last = insn_last_operand(insn);
	const bool is_signed = slice_take(&last, "#") || slice_starts_with(last, "-");

	return !slice_starts_with(last, "0x") && slice_is_distance(last, &(uint64_t){ 0 }) &&
	       (is_signed || follows_tab);
}

/* Packs what was decided into the row. That may move the function's text, so it comes last. */
static void store(struct function *function, const struct insn *insn)
{
	const struct buffer *text = &function->text;
	struct row *row = &function->rows[insn->index];

	row->operands = buffer_span(text, insn->operands);
	row->comment_length = (uint32_t)insn->comment.length;
	row->kind = (uint8_t)insn->kind;
	row->flags = (uint8_t)insn->flags;
	row->in_table = insn->in_table;
	row->conditional = insn->conditional;
	row->indirect = insn->indirect;
	row->relocated = insn->relocated;
	row->keeps_operands = insn->keeps_operands;
	if (!insn->replaced.length && !place_is_known(&insn->place))
		return;

	struct reference reference = { .address = insn->place.address,
				       .offset = insn->place.offset,
				       .section = insn->place_section,
				       .has_address = insn->place.has_address };

	if (insn->replaced.length)
		reference.replaced = buffer_span(text, insn->replaced);
	reference.symbol = function_keep(function, insn->place.symbol);
	*LIST_ADD(&function->references) = reference;
	row->reference = (uint32_t)function->references.count;
}

/* Returns whether the row is a direct jump within the function. */
static bool link_jump(struct function *function, struct row *jump)
{
	if (jump->kind != KIND_JUMP || jump->indirect || !jump->reference)
		return false;

	struct reference *target = &function->references.items[jump->reference - 1];

	if (!target->has_address || !function_contains(function, target->address))
		return false;
	jump->local = true;
	target->target_row = (uint32_t)function_row_at(function, target->address);

	struct row *landing = &function->rows[target->target_row];

	landing->labelled |= row_covers(landing, target->address);
	landing->jump_sources += landing->address == target->address;
	return true;
}

/* From the last row up, since each search finds the last site in a range. */
static void mark_patched_rows(struct function *function, const struct image *image)
{
	for (size_t count = function->count; count && image->patch_sites.count;) {
		const struct row *last = &function->rows[count - 1];
		const uint64_t start = function->rows->address;
		const struct patch_site *site =
			image_patch_site(image, function->section_index, start,
					 last->address - start + (last->size ? last->size : 1));

		if (!site)
			return;

		const size_t index = function_row_at(
			function, site->address + (site->size ? site->size - 1 : 0));

		count = index < count ? index : count - 1;

		struct row *row = &function->rows[count];

		row->patched =
			image_patch_site(image, function->section_index, row->address, row->size);
	}
}

static void link_cases(struct function *function)
{
	uint32_t target = 0;

	for (size_t row = 0; function->targets.count && row < function->count; row++) {
		for (size_t cursor = 0; !function->rows[row].local &&
					function_next_edge(function, row, &cursor, &target);) {
			function->rows[target].labelled = true;
			function->rows[target].jump_sources++;
		}
	}
}

bool analyze(struct analyzer *analyzer, struct function *function, const struct image *image,
	     struct error *error)
{
	const struct arch *arch = function->machine.arch;

	if (analyzer->arch != arch) {
		analyzer_free(analyzer);
		*analyzer = (struct analyzer){ arch, .lexicon = lexicon_new(arch) };
	}
	classify_split(function, analyzer->lexicon);

	const struct symbol_span symbols = image_symbols(image, function->section_index);
	const bool is_llvm = find_tool(function, analyzer->lexicon) == TOOL_LLVM;
	const bool needs_all_rows = arch->hooks_need_all_rows || is_llvm;

	for (size_t row = 0, relocation = 0; row < function->count; row++) {
		while (relocation < function->relocations.count &&
		       function->relocations.items[relocation].row < row)
			relocation++;

		const bool is_relocated = relocation < function->relocations.count &&
					  function->relocations.items[relocation].row == row;

		/* Most rows are neither branches nor references, and there is nothing to decide. */
		if (!function->rows[row].in_table && !function->rows[row].comment_length &&
		    !needs_all_rows && !is_relocated)
			continue;

		struct insn insn = function_insn(function, row);

		classify_kind(&insn, analyzer->lexicon);
		classify_place(&insn);
		if (arch->find_place)
			arch->find_place(&insn);
		if (is_llvm)
			arch->find_llvm_place(&insn);
		if (has_name_for_target(&insn))
			return error_set(error, insn.input_line, SYMBOLIZED_OPERANDS);
		if (has_lost_target(&insn))
			return error_set(error, insn.input_line, WRAPPED_ROW);
		if (has_distance_for_target(&insn))
			return error_set(error, insn.input_line, OLD_LLVM);
		if (function->report.is_unplaced && !insn_is_direct(&insn)) {
			insn.place = (struct place){ 0 };
			insn.replaced.length = 0;
		}
		if (place_is_known(&insn.place) || is_relocated)
			resolve_place(&insn, image, symbols);
		store(function, &insn);
		if (!link_jump(function, &function->rows[row]))
			notes_add_to_row(function, image, row);
	}
	mark_patched_rows(function, image);
	notes_add(function, image, &analyzer->effects);
	link_cases(function);
	return true;
}

void analyzer_free(struct analyzer *analyzer)
{
	lexicon_free(analyzer->lexicon);
	effect_cache_free(&analyzer->effects);
	*analyzer = (struct analyzer){ 0 };
}
