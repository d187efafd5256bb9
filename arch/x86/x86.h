/* What the files of this architecture share. */
#ifndef ARCH_X86_X86_H
#define ARCH_X86_X86_H

#include "core/judge/bytes.h"

extern const struct byte_reader x86_bytes;

bool x86_decode(struct decoder *decoder, struct meaning *meaning);

/* Makes nops of the rows that pad 32-bit code, by their words. */
void x86_mark_padding(struct function *function);

#endif
