/* A record: what a subject says of one row, and what the judge makes of that. */
#ifndef CORE_JUDGE_RECORD_H
#define CORE_JUDGE_RECORD_H

#include "core/judge/bytes.h"
#include "core/judge/fault.h"
#include "core/judge/text_row.h"

/* What a record may hold. The judge holds it to these and to nothing else. */
enum field {
	FIELD_KIND = 1 << 0,
	FIELD_INDIRECT = 1 << 1,
	FIELD_CONDITIONAL = 1 << 2,
	FIELD_TARGET = 1 << 3,
	FIELD_LOCAL = 1 << 4,
	FIELD_TEXT = 1 << 5,	     /* `text_row` is in xanno's text format */
	FIELD_FREE_TEXT = 1 << 6,    /* there is only `text_row`, in any right spelling */
	FIELD_REST = 1 << 7,	     /* the other JSON keys: words, names, `ref` and so on */
	FIELD_PARTIAL_JSON = 1 << 8, /* it gave those of --keys, and the others are this build's */

	FIELDS_OF_JSON = FIELD_REST | FIELD_KIND | FIELD_INDIRECT | FIELD_CONDITIONAL |
			 FIELD_TARGET | FIELD_LOCAL,
};

/* Whether the bytes gave a meaning, and why not. */
enum evidence {
	EVIDENCE_NO_ROW, /* the record has not been paired with a row of the listing */
	EVIDENCE_FOUND,
	EVIDENCE_NOT_CODE, /* a data or invalid row */
	EVIDENCE_NO_BYTES,
	EVIDENCE_NO_MACHINE, /* the width or the byte order is unknown */
	EVIDENCE_UNDECODED,  /* the bytes are cut short, or in a mode that the decoder lacks */
	EVIDENCE_COUNT,
};

/* Why another parser's row is not judged. None of these is a fault. */
enum exemption {
	EXEMPT_NOT,
	EXEMPT_UNCLAIMED, /* it is of no kind that the parser claims, and is not called one */
	EXEMPT_UNKNOWN,	  /* the parser says that it does not know the row */
	EXEMPT_SKIPPED,	  /* or that it skips the function */
};

static inline const char *exemption_name(enum exemption exemption)
{
	static const char *const names[] = { "", "unclaimed", "unknown", "skipped" };

	return names[exemption];
}

struct record {
	/*
	 * The subject fills these, which are named after the JSON keys. With FIELD_FREE_TEXT, all
	 * but `text_row` are this build's reading, so that the row can be paired and quoted.
	 */
	struct slice object;
	struct slice section;
	struct slice function;
	uint64_t address;
	uint64_t offset;
	struct slice mnemonic;
	struct slice operands;
	struct place target;
	struct place ref;
	struct slice slot;
	struct slice callee;
	struct slice string; /* the one text here that need not be clean */
	struct slice acts_as;
	struct slice targets; /* the inside of the JSON array */
	struct slice file;
	struct text_row text_row;
	uint32_t line;
	uint32_t jump_sources;
	uint32_t report;
	enum kind kind;
	enum exemption exemption;
	bool conditional;
	bool indirect;
	bool local;
	bool marked;
	bool unsure;
	bool patched;
	bool is_call_or_jump; /* the kind comes from an arrow, which does not tell which */
	unsigned int fields;  /* a mask of enum field; 0 if the subject left the row out */

	/* The judge fills these from the listing, and never from the subject. */
	const struct arch *arch;
	uint64_t start, end; /* of the function */
	uint64_t input_line;
	struct slice bytes;
	struct slice words; /* as objdump printed them */
	struct slice name;  /* their mnemonic, without its prefixes */
	struct encoding encoding;
	struct meaning meaning; /* without evidence, what the record says */
	enum evidence evidence;
	uint8_t bits; /* of an address */
	bool relocated;
	bool is_placeholder; /* a relocation would follow the row, had objdump run with -r */
	bool starts_function;
	bool is_other_dialect; /* the listing is not in the words that perf asks objdump for */

	/*
	 * Only for a subject's extra view. The record that starts the function has the view's text
	 * in `text_row.above`, or its failure. Each of the others is one fault.
	 */
	bool is_always_exact; /* nothing judges that text, so any change in it counts */
	const char *view;

	/* And these, by comparing the two. */
	bool fault_is_in_text; /* and not in the JSON */
	bool is_reached;       /* with FIELD_FREE_TEXT: a jump that was shown rightly lands here */
	enum fault fault;
	struct slice detail; /* what would be right, or why the function was not shown */
};

/* The data that the subject says a row refers to, or else its target. */
static inline const struct place *record_place(const struct record *record)
{
	return place_is_known(&record->ref) ? &record->ref : &record->target;
}

/* The arrow that goes with what the subject says. A jump to a return thunk has a return's. */
static inline enum arrow record_arrow(const struct record *record)
{
	return arrow_for(slice_is(record->acts_as, "ret") ? KIND_RET : record->kind, record->local,
			 record->address, record->target.address);
}

#endif
