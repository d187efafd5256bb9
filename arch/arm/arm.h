/* What the files of this architecture share. */
#ifndef ARCH_ARM_ARM_H
#define ARCH_ARM_ARM_H

#include "core/judge/bytes.h"
#include "core/model/branches.h"

extern const struct reference_rules arm_references;
extern const struct log_form arm_log;
extern const struct byte_reader arm_bytes;
extern const struct judge_rules arm_rules;

bool arm_decode(struct decoder *decoder, struct meaning *meaning);
void arm_find_branches(struct code *code);

#endif
