/* A stripped Go program's functions, from the table that its runtime needs for stack traces. */
#ifndef RUNNER_INPUT_ELF_GO_FUNCTIONS_H
#define RUNNER_INPUT_ELF_GO_FUNCTIONS_H

#include "runner/input/elf/member.h"

/* The image must be indexed. */
void member_read_go_functions(const struct member *member);

#endif
