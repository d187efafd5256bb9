/* The folder in which perf runs, apart from the user's config and cache, and its commands. */
#ifndef RUNNER_SUBJECT_PERF_WORKDIR_H
#define RUNNER_SUBJECT_PERF_WORKDIR_H

#include "runner/subject/perf/function.h"

struct workdir {
	char *folder;
	bool is_kept;
	struct strvec program;	  /* its first word is absolute, or a name for PATH */
	const char *disassembler; /* the subject's, but while a probe needs objdump */
};

/* One run of perf annotate. */
struct perf_command {
	char *name; /* "x86_64-3", as in x86_64-3.data and x86_64-3.sh */
	enum perf_view view;
	const struct perf_function *first; /* of those that it shows */
	struct strvec argv;
	struct strvec environment;
};

/* Sets the subject's version, or finds that it is broken. */
void workdir_open(struct workdir *workdir, struct subject *subject);
void workdir_close(struct workdir *workdir);

/* Makes a file, whose path is absolute, stand at "/NAME" in the folder. */
void workdir_add_file(const struct workdir *workdir, const char *path, const char *original);

/* The parts of a run: perf's config, its environment as lines of a script, and its options. */
void workdir_add_config(const struct workdir *workdir, enum perf_view view, bool with_source,
			struct buffer *out);
void workdir_add_exports(const struct workdir *workdir, struct buffer *script);
void workdir_add_arguments(const struct workdir *workdir, struct strvec *argv);

/*
 * For a command that has only its first three fields, writes the perf.data, and in a kept folder
 * the script. The task borrows from the command, and its limits are the caller's to set.
 */
struct task perf_command_prepare(struct perf_command *command, const struct workdir *workdir,
				 struct slice data);

/* Adds the replay program's notes of a command that has run. */
void perf_command_read_notes(const struct perf_command *command, const struct workdir *workdir,
			     struct buffer *notes);
void perf_command_free(struct perf_command *command);

#endif
