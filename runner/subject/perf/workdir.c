#include "runner/subject/perf/workdir.h"

#include "core/base/memory.h"
#include "runner/os/cleanup.h"
#include "runner/os/file.h"
#include "runner/os/text.h"
#include "runner/subject/perf/recording.h"
#include "runner/subject/perf/replay.h"

#include <errno.h>
#include <unistd.h>

enum {
	VERSION_OUTPUT_LIMIT = 1 << 20
};

/* These are perf's defaults. At level 1, only jump targets have their offsets. */
static const char config[] = "[annotate]\n"
			     "\tshow_linenr = false\n"
			     "\tuse_offset = true\n"
			     "\toffset_level = 1\n";

/*
 * Every path is relative, so a kept folder may move, and its name never reaches perf's shell. glibc
 * overwrites what is freed, so that a use of it does not pass by the luck of the heap.
 */
static const char *const environment[] = {
	"HOME=.",
	"PERF_CONFIG=./perfconfig",
	"PERF_BUILDID_DIR=./cache",
	"PERF_PAGER=cat",
	"DEBUGINFOD_URLS=",
	"LC_ALL=C",
	"GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.perturb=165",
	NULL,
};

static void write_program(const char *path, struct slice text)
{
	file_replace(path, text);
	file_make_executable(path);
}

static char *make_folder(const char *kept)
{
	char *folder = kept ? xstrdup(kept) : xasprintf("%s/perf-XXXXXX", scratch_folder());

	if (kept && folder_count(kept))
		die("%s: the folder for --keep is not empty; remove it, or name a new one", kept);
	if (!kept && !mkdtemp(folder))
		die("%s: cannot create: %s", folder, strerror(errno));
	return folder;
}

/* perf runs in its own folder, where the user's relative path would mean nothing. */
static char *locate(struct subject *subject)
{
	const char *program = subject->command.items[0];

	if (program[0] == '/' || !strchr(program, '/'))
		return xstrdup(program);

	char *whole =
		realpath(PATH_OF("%s/%s", subject->folder ? subject->folder : ".", program), NULL);

	if (!whole)
		subject_is_broken(subject, JOB_NOT_STARTED,
				  xasprintf("would not start: %s", strerror(errno)));
	return whole;
}

/* perf version 6.1.187 */
static void ask_version(const struct workdir *workdir, struct subject *subject)
{
	struct strvec argv = { 0 };
	struct outcome outcome;

	strvec_add_all(&argv, &workdir->program);
	strvec_add(&argv, "--version");
	child_run(&(struct task){ .argv = argv.items,
				  .folder = workdir->folder,
				  .environment = environment,
				  .seconds = subject->seconds,
				  .file_size_limit = VERSION_OUTPUT_LIMIT },
		  &outcome);

	const struct slice said = buffer_slice(&outcome.out);
	struct slice version = take_line(&(struct slice){ said.text, said.length });
	char *ending = outcome_describe(&outcome);

	if (outcome.ending == ENDING_NOT_STARTED)
		subject_is_broken(subject, JOB_NOT_STARTED, xstrdup(ending));
	else if (!outcome_succeeded(&outcome))
		subject_is_broken(subject, JOB_REFUSED, xasprintf("--version %s", ending));
	else if (!slice_take(&version, "perf version "))
		subject_is_broken(subject, JOB_REFUSED,
				  xasprintf("--version printed %s; name Linux's perf program",
					    said.length ? "no version of perf" : "nothing"));
	else
		subject->version = xasprintf("%.*s%s%s", SLICE_ARGS(version),
					     workdir->disassembler ? " with " : "",
					     workdir->disassembler ? workdir->disassembler : "");
	free(ending);
	strvec_free(&argv);
	outcome_free(&outcome);
}

void workdir_add_config(const struct workdir *workdir, enum perf_view view, bool with_source,
			struct buffer *out)
{
	buffer_add_string(out, config);
	/* 7.2 hides the source under --stdio2 unless it is asked for. */
	if (with_source)
		buffer_add_string(out, "\thide_src_code = false\n");
	/* 6.12 does not know this key, and takes the first library that it has. */
	if (workdir->disassembler)
		buffer_printf(out, "\tdisassemblers = %s,objdump\n", workdir->disassembler);
	if (view_specs[view].setting)
		buffer_printf(out, "\t%s\n", view_specs[view].setting);
}

/* Writes the command's config unless an earlier one has, and names it in `settings`. */
static void choose_config(const struct workdir *workdir, const struct perf_command *command,
			  struct strvec *settings)
{
	const struct view_spec *spec = &view_specs[command->view];
	const bool with_source = command->first->has_source;
	const char *name = PATH_OF("perfconfig%s%s%s", with_source ? "-source" : "",
				   spec->setting ? "-" : "", spec->setting ? spec->name : "");
	const char *path = PATH_OF("%s/%s", workdir->folder, name);
	struct buffer text = { 0 };

	workdir_add_config(workdir, command->view, with_source, &text);
	if (!file_has_text(path, buffer_slice(&text)))
		file_replace(path, buffer_slice(&text));
	strvec_addf(settings, "PERF_CONFIG=./%s", name);
	buffer_free(&text);
}

void workdir_open(struct workdir *workdir, struct subject *subject)
{
	char *program = locate(subject);

	*workdir = (struct workdir){ .is_kept = subject->keep != NULL,
				     .disassembler = subject->disassembler };
	if (!program)
		return;
	strvec_adopt(&workdir->program, program);
	for (size_t i = 1; i < subject->command.count; i++) {
		const char *word = subject->command.items[i];
		char *path = strchr(word, '/') && word[0] != '/' ? realpath(word, NULL) : NULL;

		strvec_adopt(&workdir->program, path ? path : xstrdup(word));
	}
	workdir->folder = make_folder(subject->keep);
	/* Any --objdump turns the libraries off, so perf must find the stand-in by itself. */
	if (workdir->is_kept || workdir->disassembler) {
		write_program(PATH_OF("%s/objdump", workdir->folder), slice_of(replay_script));
	} else {
		char *self = own_path();

		workdir_add_file(workdir, "/objdump", self);
		free(self);
	}
	ask_version(workdir, subject);
}

void workdir_close(struct workdir *workdir)
{
	free(workdir->folder);
	strvec_free(&workdir->program);
}

void workdir_add_file(const struct workdir *workdir, const char *path, const char *original)
{
	const char *copy = PATH_OF("%s%s", workdir->folder, path);
	struct buffer contents = { 0 };

	if (workdir->is_kept) {
		xfile_read(original, &contents);
		file_replace(copy, buffer_slice(&contents));
	} else if (symlink(original, copy) != 0) {
		die("%s: cannot create: %s", copy, strerror(errno));
	}
	buffer_free(&contents);
}

void workdir_add_exports(const struct workdir *workdir, struct buffer *script)
{
	for (const char *const *setting = environment; *setting; setting++)
		buffer_printf(script, "export %s\n", *setting);
	if (workdir->disassembler)
		buffer_add_string(script, "PATH=.:$PATH\n");
}

void workdir_add_arguments(const struct workdir *workdir, struct strvec *argv)
{
	/* --force, since a kept perf.data may come to belong to another user. */
	strvec_split(argv, "--no-demangle --force --symfs=.");
	if (!workdir->disassembler)
		strvec_add(argv, "--objdump=./objdump replay --");
}

static void write_script(const struct workdir *workdir, const struct perf_command *command,
			 const struct strvec *settings)
{
	struct buffer script = { 0 };

	buffer_printf(&script,
		      "#!/bin/sh\n"
		      "# Arguments go before the command, as in: ./%s.sh gdb --args\n"
		      "# PERF names another perf.\n"
		      "cd \"$(dirname \"$0\")\" || exit\n",
		      command->name);
	workdir_add_exports(workdir, &script);
	for (size_t i = 0; i < settings->count; i++)
		buffer_printf(&script, "export %s\n", settings->items[i]);
	buffer_add_string(&script, "[ -n \"${PERF-}\" ] || PERF=");
	shell_add_arg(&script, workdir->program.items[0]);
	buffer_add_string(&script, "\nexec \"$@\" \"$PERF\"");
	for (size_t i = 1; i < command->argv.count; i++) {
		buffer_add_char(&script, ' ');
		shell_add_arg(&script, command->argv.items[i]);
	}
	buffer_add_char(&script, '\n');
	write_program(PATH_OF("%s/%s.sh", workdir->folder, command->name), buffer_slice(&script));
	buffer_free(&script);
}

struct task perf_command_prepare(struct perf_command *command, const struct workdir *workdir,
				 struct slice data)
{
	const char *search = getenv("PATH");
	const char *input = PATH_OF("%s/%s.data", workdir->folder, command->name);
	struct strvec settings = { 0 };

	choose_config(workdir, command, &settings);
	strvec_add_all(&command->argv, &workdir->program);
	strvec_add(&command->argv, "annotate");
	strvec_split(&command->argv, view_specs[command->view].options);
	workdir_add_arguments(workdir, &command->argv);
	strvec_addf(&command->argv, "--input=%s.data", command->name);
	/* Under --symfs, perf takes no other kcore or kallsyms than those of the recording's
	 * folder. */
	if (command->view == VIEW_KCORE) {
		const struct binary *binary = command->first->binary;

		strvec_addf(&settings, FILE_VARIABLE "=.%s", binary->path);
		recording_write_kcore(input, PATH_OF("%s%s", workdir->folder, binary->path),
				      binary);
	}
	for (const char *const *setting = environment; *setting; setting++)
		strvec_add(&command->environment, *setting);
	strvec_add_all(&command->environment, &settings);
	strvec_addf(&command->environment, NOTE_VARIABLE "=%s.asked", command->name);
	if (workdir->disassembler)
		strvec_addf(&command->environment, "PATH=.:%s", search ? search : "/usr/bin:/bin");
	file_replace(command->view == VIEW_KCORE ? PATH_OF("%s/data", input) : input, data);
	if (workdir->is_kept)
		write_script(workdir, command, &settings);
	strvec_free(&settings);
	return (struct task){ .argv = command->argv.items,
			      .folder = workdir->folder,
			      .environment = (const char *const *)command->environment.items };
}

void perf_command_read_notes(const struct perf_command *command, const struct workdir *workdir,
			     struct buffer *notes)
{
	const char *path = PATH_OF("%s/%s.asked", workdir->folder, command->name);

	if (file_read(path, notes))
		unlink(path);
}

void perf_command_free(struct perf_command *command)
{
	free(command->name);
	strvec_free(&command->argv);
	strvec_free(&command->environment);
}
