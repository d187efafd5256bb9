/* The commands, one to each file of this folder, and the options that several of them take. */
#ifndef RUNNER_COMMANDS_COMMANDS_H
#define RUNNER_COMMANDS_COMMANDS_H

#include "runner/input/arch_names.h"
#include "runner/input/listing_file.h"
#include "runner/os/child.h"
#include "runner/os/cleanup.h"
#include "runner/os/options.h"
#include "runner/view/view.h"

extern const struct command batch_command;
extern const struct command annotate_command;
extern const struct command browse_command;
extern const struct command check_command;
extern const struct command bless_command;
extern const struct command hosts_command;
extern const struct command verify_command;
extern const struct command sweep_command;
extern const struct command add_command;
extern const struct command regen_command;
extern const struct command diff_command;
extern const struct command reduce_command;
extern const struct command bisect_command;

/* Reads the options of annotate, which browse has too, into a zeroed view. */
void annotate_parse_options(const struct command *command, int argc, char **argv, struct view *view,
			    struct listing_request *request, const char **perf);

struct input_options {
	const char *arch;    /* or NULL */
	const char *objdump; /* or NULL */
};

/* Dies if the architecture is unknown. */
static inline struct listing_request input_request(const struct input_options *input,
						   const char *path)
{
	return (struct listing_request){
		.path = path,
		.machine = input->arch ? machine_named(input->arch) : (struct machine){ 0 },
		.objdump = input->objdump,
	};
}

/* Entries for a table of options. Each takes a pointer to what it fills. */
/* clang-format off */
#define INPUT_OPTIONS(input) \
	{ "arch", 0, "ARCH", "the architecture, where the input does not name it", \
	  .string = &(input)->arch }, \
	{ "objdump", 0, "PROG", "disassemble ELF files with PROG (default: objdump)", \
	  .string = &(input)->objdump }

#define CORPUS_OPTIONS(corpus) \
	{ "root", 0, "DIR", "the folder that holds corpus/ and golden/", .string = &(corpus)->root }

#define RESULTS_OPTIONS(results) \
	{ "tap", 0, NULL, "print the results as TAP", .flag = &(results)->tap }, \
	{ "junit", 0, "FILE", "also write the results to FILE as JUnit XML", \
	  .string = &(results)->junit }

#define JOBS_OPTION(jobs) \
	{ "jobs", 'j', "N", "work on N processors (default: all)", \
	  .number = (jobs), .most = CHILD_LIMIT, .fallback = processor_count() }
/* clang-format on */

#endif
