/* What the files of this architecture share. */
#ifndef ARCH_MIPS_MIPS_H
#define ARCH_MIPS_MIPS_H

#include "core/judge/bytes.h"
#include "core/model/branches.h"

extern const struct reference_rules mips_references;
extern const struct log_form mips_log;
extern const struct byte_reader mips_bytes;
extern const struct judge_rules mips_rules;

bool mips_decode(struct decoder *decoder, struct meaning *meaning);
void mips_find_branches(struct code *code);

#endif
