/* The objdump flags that a case or a baseline may hold. Anyone can send one, so all others are
 * refused. */
#ifndef RUNNER_INPUT_ELF_OBJDUMP_FLAGS_H
#define RUNNER_INPUT_ELF_OBJDUMP_FLAGS_H

#include "runner/os/strvec.h"

/* Returns how many arguments the flag at the start of `args` takes up, or 0 if it is refused. */
size_t objdump_flag_length(char *const *args);

/* Dies unless every flag only says what to print. `where` names their source. */
void objdump_flags_check(const struct strvec *flags, const char *where);

#endif
