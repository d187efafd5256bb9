/* A symbol table, from an ELF file or from text (symbol_text.h). A zeroed one is empty. */
#ifndef CORE_MODEL_SYMBOLS_H
#define CORE_MODEL_SYMBOLS_H

#include "core/base/arena.h"
#include "core/model/arch.h"

/* How far a symbol without a size may reach, so that a stray address stays bare. */
enum {
	SYMBOL_REACH = 1024 * 1024
};

/* Of several names for one address, the earliest in this list is shown. */
enum binding {
	BINDING_GLOBAL,
	BINDING_WEAK,
	BINDING_LOCAL,
};

struct symbol {
	struct slice name; /* empty for a function that only a frame table knows */
	uint64_t address;
	uint64_t size; /* 0 where unknown */
	enum binding binding;
	uint32_t section; /* its index in the image if addresses count from there; otherwise 0 */
	uint32_t reach;	  /* how far it may reach without a size; 0 for SYMBOL_REACH */
	bool is_ifunc;	  /* its code only chooses the function that has this name */
	bool is_marker;	  /* see symbol_is_marker(); symbols_add() sets this */
	bool is_text;	  /* in kallsyms, its type is that of code */
	uint16_t module;  /* see symbol_module() */

	/* Read this with symbol_shown(). It is empty for a name that needs no demangling. */
	struct slice demangled;
	struct symbols *demangler; /* its table, until that has demangled the name; or NULL */

	/* Set by symbols_sort(). */
	uint64_t last;		    /* the last address that it covers */
	const struct symbol *first; /* of the names for this address */
	const struct symbol *outer; /* the sized symbol that it lies in, or `first` */
	size_t order;
	uint32_t alias_name_count;	      /* in the first of several names for an address */
	const struct alias_name *alias_names; /* the same; sorted */
};

struct symbols {
	struct symbol *items;
	size_t count;
	size_t capacity;
	struct alias_name *alias_names;
	struct arena names;
	ARRAY_OF(struct slice) modules;
	struct buffer scratch;
	/* For symbols that have a `demangler`. The table frees the result, which may be NULL. */
	char *(*demangle)(struct slice name);
};

/* The symbols of one address space, by address. Borrowed from the table. */
struct symbol_span {
	const struct symbol *items;
	size_t count;
};

/* Copies and cleans the name. */
void symbols_add(struct symbols *symbols, const struct symbol *symbol);

/* Keeps a clean copy of any other name for as long as the table. */
struct slice symbols_keep_name(struct symbols *symbols, struct slice name);

/* Call this after the last symbol is added, and before any look-up. */
void symbols_sort(struct symbols *symbols);
void symbols_free(struct symbols *symbols);

/* The name for a person. It is demangled when first asked for, which changes the table. */
struct slice symbol_shown(const struct symbol *symbol);

/* After this, several threads may read the table. */
void symbols_demangle_all(struct symbols *symbols);

/* The module that kallsyms gives for a symbol, such as "[xfs]"; or an empty one. */
static inline struct slice symbol_module(const struct symbols *symbols, const struct symbol *symbol)
{
	return symbol->module ? symbols->modules.items[symbol->module - 1] : (struct slice){ 0 };
}

/* The symbols that have this `section`. */
struct symbol_span symbols_in(const struct symbols *symbols, uint32_t section);

/* The innermost symbol that covers the address, and the first one above it; or NULL. */
const struct symbol *symbols_covering(struct symbol_span span, uint64_t address);
const struct symbol *symbols_above(struct symbol_span span, uint64_t address);

/* The address of the first symbol with this name, or 0. It looks at them all. */
uint64_t symbols_address_of(const struct symbols *symbols, const char *name);

/* Of the names for this symbol's address, the first that is `name`, versions aside; or NULL. */
const struct symbol *symbol_alias_named(const struct symbol *symbol, struct slice name);

/* The next name for the same address, or NULL. */
const struct symbol *symbols_next_alias(struct symbol_span span, const struct symbol *symbol);

/* "_etext", "_DYNAMIC": it marks where a region starts or ends, and names nothing inside one. */
bool symbol_is_marker(struct slice name);

/* "free@@GLIBC_2.2.5" and "free@plt" give "free". */
struct slice symbol_without_version(struct slice name);

/* "free@plt", "free@mips16plt" and PowerPC's "00000017.plt_call.free" and "__glink". */
bool symbol_is_stub(struct slice name);

/* ".L2", "$L2", "$x": the assembler's own marks, which start no function. */
bool symbol_is_label(const struct arch *arch, struct slice name);

/* ".text" and "$d", which LLVM puts beside an address that GNU objdump leaves bare. */
bool symbol_is_no_name(const struct arch *arch, struct slice name);

/* Whether objdump, for want of a symbol, used the name of a section. */
bool symbol_is_section(struct slice name, struct slice section);

/* Whether it is the wanted name, with or without its "@VERSION" or "(int)". */
bool symbol_matches(struct slice name, struct slice wanted);

#endif
