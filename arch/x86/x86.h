/* What the files of this architecture share. */
#ifndef ARCH_X86_X86_H
#define ARCH_X86_X86_H

#include "core/judge/bytes.h"
#include "core/model/branches.h"
#include "core/model/patch_sites.h"

extern const struct reference_rules x86_64_references;
extern const struct reference_rules i386_references;
extern const struct log_form x86_64_log;
extern const struct log_form i386_log;
extern const struct patch_table x86_patch_tables[];
extern const struct byte_reader x86_bytes;
extern const struct respelling x86_respelling;
extern const struct judge_rules x86_rules;

bool x86_decode(struct decoder *decoder, struct meaning *meaning);
void x86_find_branches(struct code *code);
bool x86_64_may_branch_to(const struct code *code, struct targets targets);

/* Makes a nop of a row that pads 32-bit code, by its words. */
void x86_mark_padding(struct insn *insn);

#endif
