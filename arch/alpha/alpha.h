/* What the files of this architecture share. */
#ifndef ARCH_ALPHA_ALPHA_H
#define ARCH_ALPHA_ALPHA_H

#include "core/judge/bytes.h"
#include "core/model/branches.h"

extern const struct reference_rules alpha_references;
extern const struct log_form alpha_log;
extern const struct byte_reader alpha_bytes;
extern const struct judge_rules alpha_rules;

bool alpha_decode(struct decoder *decoder, struct meaning *meaning);
void alpha_find_branches(struct code *code);

#endif
