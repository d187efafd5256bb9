#include "core/analyze/ways_in.h"

#include "core/model/bounds.h"
#include "core/model/branches.h"
#include "core/model/references.h"

/* A function, or the nameless code between two. */
struct piece {
	struct bounds bounds;
	bool is_function; /* a symbol or a frame gives its size */
	bool is_cold_part;
	bool has_computed_jump;
	bool has_other_part;
	bool is_needed; /* a wanted function branches to it */
	bool is_searched;
};

/* Two pieces that are parts of one function, since one jumps into the middle of the other. */
struct link {
	size_t from;
	size_t to;
};

struct search {
	struct image *image;
	const struct reference_rules *rules;
	struct targets wanted; /* none for all */
	struct code code;
	ARRAY_OF(struct piece) pieces; /* as ways_in are sorted */
	ARRAY_OF(struct link) links;
	uint64_t callees[1021]; /* by remainder: starts of a linked file's pieces, lately called */
};

static bool is_wanted(const struct search *search, uint64_t address)
{
	return !search->wanted.count || targets_overlap(search->wanted, address, address);
}

static void add_pieces(struct search *search, uint32_t index)
{
	const struct image *image = search->image;
	const struct section *section = image_section(image, index);
	const struct symbol_span symbols = image_symbols(image, index);

	for (uint64_t at = section->address; at - section->address < section->size;) {
		const struct bounds bounds = image_function_at(image, index, at);
		const struct symbol *symbol = symbols_covering(symbols, at);
		/* The PLT may have one frame for all its stubs. */
		const bool is_sized = symbol && symbol->size && !slice_find(section->name, "plt");

		*LIST_ADD(&search->pieces) = (struct piece){
			{ index, at, bounds.end },
			.is_function = is_sized,
			.is_cold_part = symbol && slice_find(symbol->name, ".cold"),
		};
		if (bounds.end <= at)
			break;
		at = bounds.end;
	}
}

/* A linked file's sections are one address space, whatever their order. */
static struct piece *find_piece(const struct search *search, uint32_t section, uint64_t address)
{
	struct piece *pieces = search->pieces.items;
	const bool by_section = search->image->is_relocatable;
	size_t count = 0;

	COUNT_LEADING(count, search->pieces.count, at,
		      by_section && pieces[at].bounds.section != section ?
			      pieces[at].bounds.section < section :
			      pieces[at].bounds.start <= address);
	return count && bounds_contain(pieces[count - 1].bounds, address) &&
			       (!by_section || pieces[count - 1].bounds.section == section) ?
		       &pieces[count - 1] :
		       NULL;
}

/* In an object, a branch to another section has a relocation, which counts from its own place. */
static uint32_t relocate(const struct search *search, uint32_t section, struct code_branch *branch)
{
	const struct image_relocation *relocation = NULL;

	if (!search->image->is_relocatable ||
	    !image_relocations(search->image, section, branch->address,
			       search->image->machine.arch->shortest_insn == 4 ? 4 : branch->size,
			       &relocation))
		return section;
	branch->target +=
		relocation->target -
		(branch->is_absolute ? 0 :
				       relocation->address + search->rules->relocated_branch_bias);
	return relocation->target_section;
}

/* Where functions share a global pointer, a tail call skips the two rows that set it up. */
static bool joins_parts(const struct search *search, const struct code_branch *branch,
			const struct piece *to)
{
	const uint64_t offset = branch->target - to->bounds.start;

	return branch->kind != BRANCH_CALL &&
	       (to->is_cold_part || branch->kind == BRANCH_CONDITIONAL ||
		(offset && !(search->rules->global_register && offset == 8)));
}

static void add_branch(struct search *search, struct piece *from, struct code_branch branch)
{
	const uint32_t section = relocate(search, from->bounds.section, &branch);

	/* The listing may cut nameless code into several functions, so its own jumps are kept. */
	if (from->is_function && section == from->bounds.section &&
	    bounds_contain(from->bounds, branch.target))
		return;

	uint64_t *callee = &search->callees[branch.target % ARRAY_SIZE(search->callees)];

	if (branch.kind == BRANCH_CALL && *callee && *callee == branch.target)
		return;

	struct piece *to = is_wanted(search, branch.target) || is_wanted(search, branch.address) ?
				   find_piece(search, section, branch.target) :
				   NULL;

	if (!to)
		return;
	if (branch.target == to->bounds.start && !search->image->is_relocatable)
		*callee = branch.target;
	if (branch.target != to->bounds.start)
		image_add_way_in(search->image, section, branch.target,
				 section == from->bounds.section ? WAY_JUMP : WAY_ROW)
			->from = branch.address;
	if (from->is_function && to->is_function && joins_parts(search, &branch, to))
		*LIST_ADD(&search->links) = (struct link){ (size_t)(from - search->pieces.items),
							   (size_t)(to - search->pieces.items) };
}

/* No branch leaves it but a call, and control cannot run past its last row. */
static bool never_returns(const struct piece *piece, const struct code *code)
{
	const struct code_branch *last =
		code->branches.count ? &code->branches.items[code->branches.count - 1] : NULL;

	if (!piece->is_function || !last || last->kind == BRANCH_CONDITIONAL ||
	    last->address + last->size != piece->bounds.end)
		return false;
	for (const struct code_branch *branch = code->branches.items; branch <= last; branch++)
		if (branch->kind == BRANCH_COMPUTED || branch->kind == BRANCH_LEAVES ||
		    (branch->kind < BRANCH_CALL && !bounds_contain(piece->bounds, branch->target)))
			return false;
	return true;
}

static struct code *code_of(struct search *search, const struct piece *piece)
{
	struct code *code = &search->code;

	code->address = piece->bounds.start;
	code->size = (size_t)(piece->bounds.end - piece->bounds.start);
	code->bytes = image_bytes(search->image, piece->bounds.section, code->address, code->size);
	code->branches.count = 0;
	return code;
}

static void search_piece(struct search *search, struct piece *piece)
{
	struct image *image = search->image;
	struct code *code = code_of(search, piece);

	piece->is_searched = true;
	if (code->bytes)
		search->rules->find_branches(code);
	for (size_t i = 0; i < code->branches.count; i++) {
		piece->has_computed_jump |= code->branches.items[i].kind == BRANCH_COMPUTED;
		if (code->branches.items[i].kind <= BRANCH_CALL)
			add_branch(search, piece, code->branches.items[i]);
	}
	/* In an object, a jump to an undefined symbol looks like one to the next row. */
	if (!image->is_relocatable && never_returns(piece, code))
		*LIST_ADD(&image->noreturn_functions) = code->address;
}

/* What bears on a function is its own code, that which it branches to, and that which enters it. */
static void search_around(struct search *search)
{
	const struct targets wanted = search->wanted;
	struct piece *const first = search->pieces.items, *const end = first + search->pieces.count;

	for (struct piece *piece = first; piece < end; piece++) {
		if (!targets_overlap(wanted, piece->bounds.start, piece->bounds.end - 1))
			continue;
		search_piece(search, piece);
		for (size_t i = 0; i < search->code.branches.count; i++) {
			struct piece *to =
				find_piece(search, 0, search->code.branches.items[i].target);

			if (to)
				to->is_needed = true;
		}
	}
	for (struct piece *piece = first; piece < end; piece++)
		if (!piece->is_searched && code_of(search, piece)->bytes &&
		    (piece->is_needed || search->rules->may_branch_to(&search->code, wanted)))
			search_piece(search, piece);
	if (search->image->noreturn_functions.count)
		qsort(search->image->noreturn_functions.items,
		      search->image->noreturn_functions.count, sizeof(uint64_t),
		      compare_numbers_at);
}

static void add_way_anywhere(const struct search *search, const struct piece *piece)
{
	image_add_way_in(search->image, piece->bounds.section, piece->bounds.start, WAY_ANYWHERE);
}

/* The table of a switch in one part of a function may have cases in the other. */
static void add_ways_between_parts(const struct search *search)
{
	for (size_t i = 0; i < search->links.count; i++) {
		struct piece *from = &search->pieces.items[search->links.items[i].from];
		struct piece *to = &search->pieces.items[search->links.items[i].to];

		from->has_other_part = to->has_other_part = true;
		if (from->has_computed_jump)
			add_way_anywhere(search, to);
		if (to->has_computed_jump)
			add_way_anywhere(search, from);
	}
	for (size_t i = 0; i < search->pieces.count; i++) {
		const struct piece *piece = &search->pieces.items[i];

		if (piece->is_cold_part)
			image_add_way_in(search->image, piece->bounds.section, piece->bounds.start,
					 WAY_COLD_PART);
		/* With no jump to it or from it, only a table can lead there. */
		if (piece->is_cold_part && !piece->has_other_part)
			add_way_anywhere(search, piece);
	}
}

static void add_label(struct search *search, uint32_t section, uint64_t address)
{
	/* Where no instruction can start at an odd address, that bit selects an instruction set. */
	if (search->image->machine.arch->shortest_insn > 1)
		address &= ~(uint64_t)1;

	const struct piece *piece =
		is_wanted(search, address) ? find_piece(search, section, address) : NULL;

	if (piece && address != piece->bounds.start)
		image_add_way_in(search->image, section, address, WAY_ROW);
}

/* In a file that may be moved, only what can be written holds addresses. */
static void add_labels_in_data(struct search *search, uint32_t index)
{
	const struct image *image = search->image;
	const struct section *section = image_section(image, index);
	const uint64_t first = search->pieces.items[0].bounds.start;
	const uint64_t range = search->pieces.items[search->pieces.count - 1].bounds.end - first;
	const size_t size = image->machine.bits / 8;

	if (!section->is_mapped || !section->bytes || (section->is_read_only && !image->is_fixed) ||
	    choices_match(".rel|.dyn|.eh_frame|.gcc_except_table", section->name, AT_START))
		return;

	const struct code data = { .bytes = section->bytes };
	const size_t high = image->machine.order == ORDER_BIG ? 0 : 4;

	for (size_t at = (size_t)(0 - section->address) % size; at + size <= section->size;
	     at += size) {
		const uint64_t word =
			size == 4 ?
				code_word(&data, at, image->machine.order) :
				(uint64_t)code_word(&data, at + high, image->machine.order) << 32 |
					code_word(&data, at + 4 - high, image->machine.order);

		if (word - first < range)
			add_label(search, 0, word);
	}
}

/* A switch's table is read-only, and is found from its jump. */
static void add_labels_of_object(struct search *search)
{
	const struct image *image = search->image;

	for (size_t i = 0; i < image->relocations.count; i++) {
		const struct image_relocation *relocation = &image->relocations.items[i];
		const struct slice name = image_section(image, relocation->section)->name;

		if (choices_match(".data|.toc|__jump_table", name, AT_START))
			add_label(search, relocation->target_section,
				  image_relocation_target(image, relocation));
	}
}

static void add_labels(struct search *search)
{
	const struct image *image = search->image;

	if (image->is_relocatable)
		add_labels_of_object(search);
	for (uint32_t index = 1; !image->is_relocatable && index <= image->sections.count; index++)
		if (!image_section(image, index)->is_code)
			add_labels_in_data(search, index);
	/* Another file may enter at a global symbol. */
	for (size_t i = 0; i < image->symbols.count; i++) {
		const struct symbol *symbol = &image->symbols.items[i];

		if (symbol->outer->address != symbol->address && symbol->binding != BINDING_LOCAL)
			add_label(search, symbol->section, symbol->address);
	}
	/* A static key's other path may be in its function's cold part. */
	for (size_t i = 0; i < image->static_keys.count; i++) {
		const struct static_key *key = &image->static_keys.items[i];

		if (!image->is_relocatable)
			image_add_way_in(search->image, 0, key->target, WAY_JUMP)->from =
				key->address;
	}
}

/* Drops the ways that lead to a function's start, which is a way in anyway. */
static void take_given_ways(struct search *search)
{
	struct image *image = search->image;
	size_t kept = 0;

	for (size_t i = 0; i < image->ways_in.count; i++) {
		const struct way_in way = image->ways_in.items[i];
		struct piece *piece = way.kind == WAY_COLD_PART || is_wanted(search, way.address) ?
					      find_piece(search, way.section, way.address) :
					      NULL;

		if (piece && way.kind == WAY_COLD_PART)
			piece->is_cold_part |=
				piece->is_function && way.address == piece->bounds.start;
		else if (piece && (way.kind == WAY_ANYWHERE || way.address != piece->bounds.start))
			image->ways_in.items[kept++] = way;
	}
	image->ways_in.count = kept;
}

bool image_find_ways_in(struct image *image, struct targets functions)
{
	struct search search = { image, reference_rules_of(image->machine.arch),
				 .code.machine = image->machine };
	const bool is_whole =
		!functions.count || image->is_relocatable || !search.rules->may_branch_to;

	for (uint32_t i = 0; i < image->sections.count; i++) {
		const struct section *section =
			image->is_relocatable ? &image->sections.items[i] : image->by_address[i];

		if (section->is_code)
			add_pieces(&search, (uint32_t)(section - image->sections.items) + 1);
	}
	if (!search.pieces.count)
		return true;
	if (!is_whole)
		search.wanted = functions;
	take_given_ways(&search);
	add_labels(&search);
	if (!is_whole)
		search_around(&search);
	for (size_t i = 0; is_whole && i < search.pieces.count; i++)
		search_piece(&search, &search.pieces.items[i]);
	add_ways_between_parts(&search);
	image_sort_ways_in(image);
	image->knows_ways_in = !search.code.is_unread;
	free(search.code.branches.items);
	free(search.pieces.items);
	free(search.links.items);
	return is_whole;
}
