/*
 * What bug reports hold in place of objdump's text. Each dialect is a front end that reads its own
 * lines into the same raw rows, with names spelt as objdump spells them.
 */
#ifndef CORE_READ_DIALECT_DIALECT_H
#define CORE_READ_DIALECT_DIALECT_H

#include "core/model/arch.h"
#include "core/read/line.h"

enum dialect {
	DIALECT_NONE, /* so far */
	DIALECT_OBJDUMP,
	DIALECT_GDB, /* and crash */
	DIALECT_LLDB,
	DIALECT_PERF,
};

/* What the lines so far have said. Zeroed at the start. */
struct dialects {
	enum dialect current;
	bool has_file_line; /* objdump's, after which any text may be its source code */
	bool has_markup;    /* the caller sets this; see markup.h */
	bool has_diff_header;
	bool is_in_order; /* gdb is listing one range of addresses, and has come to `address` */
	uint64_t address;
	struct buffer function; /* the last title's */
	struct buffer file;	/* that gdb's source lines are from */
	struct buffer name;	/* the last line's, where they had to be respelt */
	struct buffer text;
	struct buffer without_markup;
};

/*
 * Reads a line of any tool, objdump too; the result lasts until the next call. Returns false, with
 * `error` set but for its line, if a tool printed it whose listings cannot be read.
 */
bool dialects_read(struct dialects *dialects, struct line *line, struct slice text,
		   const struct arch *arch, struct error *error);
void dialects_free(struct dialects *dialects);

/* The front ends. Each gets the line without its margin, and returns whether it is its own. */
bool debugger_read(struct dialects *dialects, struct line *line, struct slice text,
		   const struct arch *arch);
bool perf_stdio_read(struct dialects *dialects, struct line *line, struct slice text,
		     const struct arch *arch);
bool decodecode_read(struct line *line, struct slice text, const struct arch *arch);
bool bpftool_read(struct line *line, struct slice text);

/* What to say of a line that shows a tool which is not read; or NULL. */
const char *dialect_refusal(struct slice text);

#define OLD_LLVM                                                                                   \
	"llvm-objdump 10 or older (on Arm, 12) prints distances for addresses; make the listing with a newer one, or with GNU objdump -d"

#endif
