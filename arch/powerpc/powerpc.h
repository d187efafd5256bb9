/* What the files of this architecture share. */
#ifndef ARCH_POWERPC_POWERPC_H
#define ARCH_POWERPC_POWERPC_H

#include "core/judge/bytes.h"
#include "core/model/branches.h"

extern const struct reference_rules powerpc_references;
extern const struct log_form powerpc_log;
extern const struct byte_reader powerpc_bytes;
extern const struct judge_rules powerpc_rules;

bool powerpc_decode(struct decoder *decoder, struct meaning *meaning);
void powerpc_find_branches(struct code *code);

#endif
