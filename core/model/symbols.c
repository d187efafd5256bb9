#include "core/model/symbols.h"

#include "core/base/choices.h"
#include "core/base/clean.h"

#include <stdlib.h>

/* "$x", "$d" and "$t.12" say what kind of bytes follow. */
static bool is_mapping_symbol(const struct arch *arch, struct slice name)
{
	return name.length >= 2 && name.text[0] == '$' && is_letter(name.text[1]) &&
	       (name.length == 2 || name.text[2] == '.' ||
		(arch->mapping_prefix && slice_starts_with(name, arch->mapping_prefix)));
}

bool symbol_is_label(const struct arch *arch, struct slice name)
{
	return slice_starts_with(name, ".L") || slice_starts_with(name, "$L") ||
	       is_mapping_symbol(arch, name);
}

bool symbol_is_no_name(const struct arch *arch, struct slice name)
{
	return slice_is(name, ".text") || is_mapping_symbol(arch, name);
}

bool symbol_is_section(struct slice name, struct slice section)
{
	return slice_equal(name, section) || slice_is(name, ".text") || slice_is(name, ".data") ||
	       slice_starts_with(name, ".text.");
}

/* No broad pattern will do: a kernel has functions such as __start_tty and __perf_event_start. */
bool symbol_is_marker(struct slice name)
{
	if (!slice_take(&name, "_"))
		return slice_starts_with(name, ".TOC.") &&
		       slice_is(symbol_without_version(name), ".TOC.");
	name = symbol_without_version(name);
	if (!slice_starts_with(name, "_"))
		return slice_starts_with(name, "bss_end") ||
		       choices_match(
			       "DYNAMIC|GLOBAL_OFFSET_TABLE_|PROCEDURE_LINKAGE_TABLE_|gp|gp_disp|"
			       "text|stext|etext|sinittext|einittext|sdata|edata|end",
			       name, WHOLE);

	const struct slice rest = slice_skip(name, 1); /* after "__" */

	return choices_match("gnu_local_gp|global_pointer$|GNU_EH_FRAME_HDR|FRAME_END__|TMC_END__|"
			     "etext|end__|bss_stop|init_begin|init_end|per_cpu_start|per_cpu_end|"
			     "per_cpu_load",
			     rest, WHOLE) ||
	       choices_match("start___|stop___|start_rodata|end_rodata|bss_start|bss_end", rest,
			     AT_START) ||
	       choices_match("text_start|text_begin|text_end|_array_start|_array_end|_thunk_array|"
			     "_thunk_start|_thunk_end",
			     name, AT_END);
}

bool symbol_is_stub(struct slice name)
{
	return slice_ends_with(name, "@plt") || slice_ends_with(name, "@mips16plt") ||
	       slice_ends_with(name, "@micromipsplt") || slice_starts_with(name, "__glink") ||
	       (name.length && is_digit(name.text[0]) && slice_find(name, ".plt_"));
}

struct slice symbol_without_version(struct slice name)
{
	return slice_before(name, "@");
}

/* "free@@GLIBC_2.2.5" gives "GLIBC_2.2.5", and leaves "free". */
static struct slice take_version(struct slice *name)
{
	struct slice version = slice_skip(*name, symbol_without_version(*name).length);

	name->length -= version.length;
	slice_take(&version, "@");
	slice_take(&version, "@");
	return version;
}

bool symbol_matches(struct slice name, struct slice wanted)
{
	const struct slice version = take_version(&name);
	const struct slice wanted_version = take_version(&wanted);

	/* Where functions have descriptors, the code of "pump" is ".pump". */
	if (!slice_starts_with(wanted, "."))
		slice_take(&name, ".");
	if (!wanted.length || !slice_has_prefix(name, wanted))
		return false;
	/* A PLT stub is not the function. */
	if ((wanted_version.length || slice_ends_with(version, "plt")) &&
	    !slice_equal(version, wanted_version))
		return false;

	const struct slice rest = slice_skip(name, wanted.length);

	/* "run(int)" is "run", and "run()::{lambda()#1}" is not. */
	return !rest.length || (rest.text[0] == '(' && !slice_find(rest, ")::"));
}

struct slice symbols_keep_name(struct symbols *symbols, struct slice name)
{
	symbols->scratch.length = 0;
	clean_add_name(&symbols->scratch, name);
	return arena_copy(&symbols->names, buffer_slice(&symbols->scratch));
}

void symbols_add(struct symbols *symbols, const struct symbol *symbol)
{
	struct symbol *copy = LIST_ADD(symbols);

	*copy = *symbol;
	copy->name = symbols_keep_name(symbols, symbol->name);
	copy->demangled = arena_copy(&symbols->names, symbol->demangled);
	copy->is_marker = symbol_is_marker(copy->name);
	if (copy->is_marker) {
		copy->size = 0;
		copy->reach = 1;
	}
	copy->order = symbols->count - 1;
}

struct slice symbol_shown(const struct symbol *symbol)
{
	struct symbols *symbols = symbol->demangler;

	if (symbols) {
		struct symbol *own = &symbols->items[symbol - symbols->items];
		char *plain = symbols->demangle(own->name);

		if (plain)
			own->demangled = symbols_keep_name(symbols, slice_of(plain));
		own->demangler = NULL;
		free(plain);
	}
	return symbol->demangled.length ? symbol->demangled : symbol->name;
}

void symbols_demangle_all(struct symbols *symbols)
{
	for (size_t i = 0; i < symbols->count; i++)
		symbol_shown(&symbols->items[i]);
}

/* A total order, because qsort() is not stable. */
static int compare_symbols(const void *left, const void *right)
{
	const struct symbol *a = left;
	const struct symbol *b = right;
	int order = compare_numbers(a->section, b->section);

	if (!order)
		order = compare_numbers(a->address, b->address);
	if (!order)
		order = compare_numbers(b->size, a->size);
	if (!order)
		order = compare_numbers(a->is_marker, b->is_marker);
	if (!order)
		order = compare_numbers(a->binding, b->binding);
	return order ? order : compare_numbers(a->order, b->order);
}

static uint64_t last_covered(const struct symbol *symbol)
{
	const uint64_t guess = symbol->reach ? symbol->reach : SYMBOL_REACH;
	const uint64_t reach = (symbol->size ? symbol->size : guess) - 1;

	return reach > UINT64_MAX - symbol->address ? UINT64_MAX : symbol->address + reach;
}

/* Folding identical code can leave thousands of names at one address, so they are indexed. */
struct alias_name {
	struct slice name; /* mangled or not, without its version */
	const struct symbol *symbol;
};

static int compare_alias_names(const void *left, const void *right)
{
	const struct alias_name *a = left, *b = right;
	const int order = slice_compare(a->name, b->name);

	return order ? order : (a->symbol > b->symbol) - (a->symbol < b->symbol);
}

static void index_aliases(struct symbols *symbols)
{
	const struct symbol_span all = { symbols->items, symbols->count };
	size_t count = 0;

	for (size_t i = 0; i < all.count; i++)
		count += all.items[i].first != &all.items[i] ||
			 symbols_next_alias(all, &all.items[i]);
	free(symbols->alias_names);

	struct alias_name *next = symbols->alias_names = xcalloc(2 * count, sizeof(*next));

	for (size_t i = 0; i < all.count; i++) {
		struct symbol *first = &symbols->items[i];
		struct alias_name *names = next;

		first->alias_name_count = 0;
		if (first->first != first || !symbols_next_alias(all, first))
			continue;
		for (const struct symbol *alias = first; alias;
		     alias = symbols_next_alias(all, alias)) {
			const struct slice shown = symbol_shown(alias);

			*next++ = (struct alias_name){ symbol_without_version(alias->name), alias };
			if (shown.text != alias->name.text)
				*next++ =
					(struct alias_name){ symbol_without_version(shown), alias };
		}
		first->alias_names = names;
		first->alias_name_count = (uint32_t)(next - names);
		qsort(names, first->alias_name_count, sizeof(*names), compare_alias_names);
	}
}

const struct symbol *symbol_alias_named(const struct symbol *symbol, struct slice name)
{
	const struct symbol *first = symbol->first;
	const struct alias_name *names = first->alias_names;
	size_t below = 0;

	name = symbol_without_version(name);
	if (!first->alias_name_count)
		return slice_equal(symbol_without_version(symbol_shown(first)), name) ||
				       slice_equal(symbol_without_version(first->name), name) ?
			       first :
			       NULL;
	COUNT_LEADING(below, first->alias_name_count, at, slice_compare(names[at].name, name) < 0);
	return below < first->alias_name_count && slice_equal(names[below].name, name) ?
		       names[below].symbol :
		       NULL;
}

/* A file's tables are added in turn, so only the last is sorted, and merged with the others. */
static void sort_and_merge(struct symbol *items, size_t count)
{
	size_t sorted = 1;

	while (sorted < count && compare_symbols(&items[sorted - 1], &items[sorted]) < 0)
		sorted++;
	if (sorted >= count)
		return;
	qsort(items + sorted, count - sorted, sizeof(*items), compare_symbols);

	struct symbol *earlier = xbytesdup(items, sorted * sizeof(*items));

	for (size_t from = 0, later = sorted, to = 0; from < sorted; to++)
		items[to] = later < count && compare_symbols(&items[later], &earlier[from]) < 0 ?
				    items[later++] :
				    earlier[from++];
	free(earlier);
}

void symbols_sort(struct symbols *symbols)
{
	sort_and_merge(symbols->items, symbols->count);
	for (size_t i = 0; i < symbols->count; i++) {
		struct symbol *symbol = &symbols->items[i];
		const struct symbol *before =
			i && symbol[-1].section == symbol->section ? symbol - 1 : NULL;

		symbol->first =
			before && before->address == symbol->address ? before->first : symbol;
		symbol->outer = symbol->first;
		symbol->last = last_covered(symbol->first);
		if (before && before->outer->size && symbol->address <= before->outer->last) {
			symbol->outer = before->outer;
			if (symbol->last > symbol->outer->last)
				symbol->last = symbol->outer->last;
		}
	}
	index_aliases(symbols);
}

void symbols_free(struct symbols *symbols)
{
	free(symbols->items);
	free(symbols->modules.items);
	free(symbols->alias_names);
	arena_free(&symbols->names);
	buffer_free(&symbols->scratch);
	*symbols = (struct symbols){ 0 };
}

struct symbol_span symbols_in(const struct symbols *symbols, uint32_t section)
{
	size_t start = 0, end = 0;

	/* A linked file's all have section 0. */
	if (symbols->count && !symbols->items[symbols->count - 1].section)
		return (struct symbol_span){ section ? NULL : symbols->items,
					     section ? 0 : symbols->count };
	COUNT_LEADING(start, symbols->count, at, symbols->items[at].section < section);
	COUNT_LEADING(end, symbols->count, at, symbols->items[at].section <= section);
	return (struct symbol_span){ start < end ? &symbols->items[start] : NULL, end - start };
}

static size_t count_up_to(struct symbol_span span, uint64_t address)
{
	size_t count = 0;

	COUNT_LEADING(count, span.count, at, span.items[at].address <= address);
	return count;
}

const struct symbol *symbols_covering(struct symbol_span span, uint64_t address)
{
	const size_t count = count_up_to(span, address);

	if (!count)
		return NULL;

	const struct symbol *nearest = span.items[count - 1].first;

	if (address <= nearest->last && !nearest->is_marker)
		return nearest;
	return address <= nearest->outer->last ? nearest->outer : NULL;
}

const struct symbol *symbols_above(struct symbol_span span, uint64_t address)
{
	const size_t count = count_up_to(span, address);

	return count < span.count ? &span.items[count] : NULL;
}

const struct symbol *symbols_next_alias(struct symbol_span span, const struct symbol *symbol)
{
	return symbol + 1 < span.items + span.count && symbol[1].first == symbol->first ?
		       symbol + 1 :
		       NULL;
}

uint64_t symbols_address_of(const struct symbols *symbols, const char *name)
{
	for (size_t i = 0; i < symbols->count; i++)
		if (slice_is(symbols->items[i].name, name))
			return symbols->items[i].address;
	return 0;
}
