/* What the files of this architecture share. */
#ifndef ARCH_RISCV_RISCV_H
#define ARCH_RISCV_RISCV_H

#include "core/judge/bytes.h"

extern const struct log_form riscv_log;
extern const struct byte_reader riscv_bytes;
extern const struct judge_rules riscv_rules;

bool riscv_decode(struct decoder *decoder, struct meaning *meaning);

#endif
