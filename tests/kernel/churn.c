/*
 * Runs in the guests of `make check-kernel`. It loads a BPF program that loops, pins it so that it
 * stays in kallsyms, and runs it. With an argument it takes a segmentation fault instead.
 */
#include <linux/bpf.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTBEGIN(misc-redundant-expression): some of the fields of an opcode are 0 */
static const struct bpf_insn program[] = {
	{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = BPF_REG_6 },
	{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = BPF_REG_7 },
	{ .code = BPF_JMP | BPF_CALL, .imm = BPF_FUNC_get_prandom_u32 },
	{ .code = BPF_ALU64 | BPF_ADD | BPF_X, .dst_reg = BPF_REG_7, .src_reg = BPF_REG_0 },
	{ .code = BPF_ALU64 | BPF_MUL | BPF_K, .dst_reg = BPF_REG_7, .imm = 33 },
	{ .code = BPF_ALU64 | BPF_ADD | BPF_K, .dst_reg = BPF_REG_6, .imm = 1 },
	{ .code = BPF_JMP | BPF_JLT | BPF_K, .dst_reg = BPF_REG_6, .off = -5, .imm = 200 },
	{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = BPF_REG_0 },
	{ .code = BPF_JMP | BPF_EXIT },
};
/* NOLINTEND(misc-redundant-expression) */

static int run_bpf(enum bpf_cmd command, const union bpf_attr *attributes)
{
	return (int)syscall(SYS_bpf, command, attributes, sizeof(*attributes));
}

int main(int argc, char **argv)
{
	/* Static, because the kernel wants every byte that a command does not use to be zero. */
	static union bpf_attr load, pin, run;
	static const char packet[64];

	if (argc > 1)
		return argv[argc][0]; /* NOLINT(clang-analyzer-core.NullDereference) */

	load.prog_type = BPF_PROG_TYPE_SOCKET_FILTER;
	load.insns = (uintptr_t)program;
	load.insn_cnt = sizeof(program) / sizeof(*program);
	load.license = (uintptr_t) "";
	snprintf(load.prog_name, sizeof(load.prog_name), "churn");
	pin.pathname = (uintptr_t) "/sys/fs/bpf/churn";

	int fd = run_bpf(BPF_OBJ_GET, &pin);

	if (fd < 0) {
		fd = run_bpf(BPF_PROG_LOAD, &load);
		pin.bpf_fd = (uint32_t)fd;
		run_bpf(BPF_OBJ_PIN, &pin);
	}
	run.test.prog_fd = (uint32_t)fd;
	run.test.data_in = (uintptr_t)packet;
	run.test.data_size_in = sizeof(packet);
	run.test.repeat = 3000;
	if (run_bpf(BPF_PROG_TEST_RUN, &run) == 0)
		return 0;
	perror("churn");
	return 1;
}
