/*
 * xanno's own reading of a row, which is no independent truth. Bytes tell a kind and a target, but
 * not which of objdump's words are the mnemonic, nor which operand a name may stand for. The judge
 * needs that only for a subject with a style of its own, and never to judge xanno.
 */
#ifndef CORE_JUDGE_OWN_READING_H
#define CORE_JUDGE_OWN_READING_H

#include "core/model/insn.h"

/* The fields mean what they do in insn.h, and the texts are parts of the raw row's. */
struct own_reading {
	struct slice mnemonic;
	struct slice name;
	struct slice operands;
	struct slice replaced;
	struct place place;
	struct place in_comment; /* the address that objdump's comment ends in, if any */
	enum kind kind;
	bool is_direct;
	bool indirect;
	bool relocated;
	bool labelled;
};

#endif
