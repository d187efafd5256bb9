/* What the files of this architecture share. */
#ifndef ARCH_X86_X86_H
#define ARCH_X86_X86_H

#include "core/bytes.h"

extern const struct byte_reader x86_bytes;

bool x86_decode(struct decoder *decoder, struct meaning *meaning);

#endif
