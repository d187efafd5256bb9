#include "arch/registry.h"

/* The makefile lists each descriptor that arch/ defines. */
#define ARCH(name) extern const struct arch name##_arch;
#include "arches.def"
#undef ARCH

const struct arch *const arch_registry[] = {
#define ARCH(name) &name##_arch,
#include "arches.def"
	NULL,
};
