/* What the files of this architecture share. */
#ifndef ARCH_LOONGARCH_LOONGARCH_H
#define ARCH_LOONGARCH_LOONGARCH_H

#include "core/judge/bytes.h"
#include "core/model/branches.h"

extern const struct reference_rules loongarch_references;
extern const struct log_form loongarch_log;
extern const struct byte_reader loongarch_bytes;
extern const struct judge_rules loongarch_rules;

bool loongarch_decode(struct decoder *decoder, struct meaning *meaning);
void loongarch_find_branches(struct code *code);

#endif
