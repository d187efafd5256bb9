/* The JSON format: one object a line for each instruction. docs/output.md lists the keys. */
#ifndef CORE_JSON_H
#define CORE_JSON_H

#include "core/insn.h"
#include "core/output.h"

void json_write(struct output *output, const struct function *function);

/* Adds clean text (see clean.h) as a JSON string, quotes and all. */
void json_add_string(struct buffer *out, struct slice text);

#endif
