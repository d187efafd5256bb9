/* What the files of this architecture share. */
#ifndef ARCH_S390_S390_H
#define ARCH_S390_S390_H

#include "core/judge/bytes.h"
#include "core/model/branches.h"
#include "core/model/patch_sites.h"

extern const struct reference_rules s390_references;
extern const struct log_form s390_log;
extern const struct patch_table s390_patch_tables[];
extern const struct byte_reader s390_bytes;
extern const struct judge_rules s390_rules;

bool s390_decode(struct decoder *decoder, struct meaning *meaning);
void s390_find_branches(struct code *code);

/* How many bytes an instruction has. */
size_t s390_length(uint8_t first_byte);

#endif
