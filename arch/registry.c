#include "arch/registry.h"

/* Each is defined in its folder's words.c. */
extern const struct arch x86_64_arch;
extern const struct arch arm64_arch;
extern const struct arch s390_arch;
extern const struct arch alpha_arch;
extern const struct arch i386_arch;
extern const struct arch arm_arch;
extern const struct arch powerpc_arch;
extern const struct arch riscv_arch;
extern const struct arch mips_arch;
extern const struct arch sparc_arch;
extern const struct arch loongarch_arch;
extern const struct arch arc_arch;
extern const struct arch csky_arch;

/* clang-format off */
const struct arch *const arch_registry[] = {
	&x86_64_arch,
	&arm64_arch,
	&s390_arch,
	&alpha_arch,
	&i386_arch,
	&arm_arch,
	&powerpc_arch,
	&riscv_arch,
	&mips_arch,
	&sparc_arch,
	&loongarch_arch,
	&arc_arch,
	&csky_arch,
	NULL,
};
