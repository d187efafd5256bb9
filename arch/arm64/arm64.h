/* What the files of this architecture share. */
#ifndef ARCH_ARM64_ARM64_H
#define ARCH_ARM64_ARM64_H

#include "core/judge/bytes.h"
#include "core/model/branches.h"
#include "core/model/patch_sites.h"

extern const struct reference_rules arm64_references;
extern const struct log_form arm64_log;
extern const struct patch_table arm64_patch_tables[];
extern const struct byte_reader arm64_bytes;
extern const struct judge_rules arm64_rules;

bool arm64_decode(struct decoder *decoder, struct meaning *meaning);
void arm64_find_branches(struct code *code);

#endif
