/* One fault in a kernel's log: an oops, a warning, a lock-up or a task's segmentation fault. */
#ifndef CORE_READ_LOG_REPORT_H
#define CORE_READ_LOG_REPORT_H

#include "core/model/arch.h"
#include "core/model/log_form.h"

enum {
	LOG_UNIT_LIMIT = 128,
	LOG_REGISTER_LIMIT = 32,
};

/* What follows "Code:". */
struct log_code {
	uint32_t units[LOG_UNIT_LIMIT];
	size_t count;
	uint8_t unit;	  /* the bytes in each */
	size_t marked;	  /* the one at the program counter */
	uint64_t address; /* of that, where the code has addresses; or 0 */
	bool has_title;
	bool has_mark;
	bool is_cut; /* the line ends in something else, such as a pager's ">" */
};

/* The slices borrow from the log. */
struct log_report {
	uint32_t number;     /* from 1 */
	uint64_t input_line; /* of its code, or else of its start */
	struct slice kind;   /* "BUG: kernel NULL pointer dereference"; empty in a bare excerpt */
	struct slice time;   /* as the log has it */
	struct slice task;   /* "demo[900]", for a fault of one */
	bool is_user;

	/* The program counter. The function may be known without its offset and size. */
	struct slice function;
	struct slice module;
	uint64_t offset;
	uint64_t size; /* 0 where unknown */
	uint64_t address;
	bool has_address;

	struct machine machine;	   /* with no arch if nothing tells it */
	const struct log_isa *isa; /* NULL unless the code is in a form of that machine's */
	struct log_code code;

	uint64_t registers[LOG_REGISTER_LIMIT]; /* by their numbers in the machine's form */
	uint32_t known_registers;		/* a bit for each */
};

static inline bool log_report_has_place(const struct log_report *report)
{
	return report->function.length && report->offset < report->size;
}

/* Why its code cannot be disassembled, in words for the user; or NULL if it can. */
const char *log_report_lack(const struct log_report *report);

/* "pump+0x1c/0x40 [tank]", or "0x401005 in demo[900]". */
void log_report_add_place(struct buffer *out, const struct log_report *report);

/* "kernel BUG at pump.c:12!, at 12.000001", as far as that is known. */
void log_report_add_cause(struct buffer *out, const struct log_report *report);

/* Adds the code as it lies in memory, and returns how many of its bytes come before the mark. */
size_t log_report_add_bytes(struct buffer *out, const struct log_report *report);

/* Marks a row of a function that is not yet analysed, and gives that the report's facts. */
void log_report_attach(const struct log_report *report, struct function *function, size_t row);

#endif
