/* What the files of this architecture share. */
#ifndef ARCH_SPARC_SPARC_H
#define ARCH_SPARC_SPARC_H

#include "core/judge/bytes.h"

extern const struct log_form sparc_log;
extern const struct byte_reader sparc_bytes;
extern const struct judge_rules sparc_rules;

bool sparc_decode(struct decoder *decoder, struct meaning *meaning);

#endif
