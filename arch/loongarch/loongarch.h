/* What the files of this architecture share. */
#ifndef ARCH_LOONGARCH_LOONGARCH_H
#define ARCH_LOONGARCH_LOONGARCH_H

#include "core/judge/bytes.h"

extern const struct byte_reader loongarch_bytes;

bool loongarch_decode(struct decoder *decoder, struct meaning *meaning);

#endif
