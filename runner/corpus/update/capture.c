#include "runner/corpus/update/capture.h"

#include "core/base/memory.h"
#include "core/profile/names.h"
#include "runner/corpus/golden.h"
#include "runner/corpus/update/case_ini.h"
#include "runner/input/elf/elf_read.h"
#include "runner/judge/verify.h"
#include "runner/os/cleanup.h"
#include "runner/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define LISTING_LIMIT (UINT64_C(1) << 30)

struct objdump capture_tool(const char *chosen, const struct arch *arch)
{
	const struct objdump objdump = objdump_identify(objdump_choose(chosen, arch));

	if (!objdump.name[0])
		die("%s --version names no GNU or LLVM version, so its listings would have no name",
		    objdump.program);
	return objdump;
}

struct object_kind capture_inspect(const char *path, const struct arch *arch)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct object_kind kind = { 0 };
	struct image image = { 0 };
	struct error error = { 0 };

	if (fd < 0)
		die("%s: %s", path, strerror(errno));
	elf_read_image(&image, &(struct elf_request){ .fd = fd }, &error);
	if (image.machine.arch != arch)
		error_set(&error, 0, "this file is for %s, not %s; name the case after its machine",
			  image.machine.arch ? image.machine.arch->name : "an unknown machine",
			  arch->name);
	if (!image_has_code(&image))
		error_set(&error, 0, "this ELF file has no section with code in it");
	kind.machine = image.machine;
	kind.relocatable = image.is_relocatable;
	for (size_t i = 0; i < image.symbols.count; i++)
		kind.has_mangled_names |= name_is_mangled(image.symbols.items[i].name);
	image_free(&image);
	close(fd);
	if (error_is_set(&error))
		die_about(path, &error);
	return kind;
}

/* objdump runs in the case's folder, so that the listing holds no path. This fills `argv`. */
static struct task task_of(const struct capture *capture, struct strvec *argv)
{
	objdump_start_command(argv, &capture->objdump, capture->machine.arch);
	strvec_add_all(argv, &capture->listing.flags);
	strvec_add(argv, OBJECT_NAME);

	/* realpath() would not do, since a program may be a link that goes by its own name. */
	if (argv->items[0][0] != '/' && strchr(argv->items[0], '/')) {
		char *here = must(get_current_dir_name());

		free(argv->items[0]);
		argv->items[0] = xasprintf("%s/%s", here, capture->objdump.program);
		free(here);
	}

	struct task task = objdump_task(argv);

	task.folder = capture->corpus_case->folder;
	task.file_size_limit = LISTING_LIMIT;
	return task;
}

void captures_run(struct captures *captures, unsigned int parallel)
{
	struct strvec *commands = xcalloc(captures->count, sizeof(*commands));
	struct outcome *outcomes = xcalloc(captures->count, sizeof(*outcomes));
	struct task *tasks = xcalloc(captures->count, sizeof(*tasks));

	for (size_t i = 0; i < captures->count; i++)
		tasks[i] = task_of(&captures->items[i], &commands[i]);
	children_run(tasks, outcomes, captures->count, parallel, "disassembling");
	for (size_t i = 0; i < captures->count; i++) {
		struct capture *capture = &captures->items[i];

		capture->text = outcomes[i].out;
		capture->outcome = outcomes[i];
		capture->outcome.out = (struct buffer){ 0 };
		capture->listing.origin = ORIGIN_CAPTURED;
		strvec_add(&capture->listing.tools, capture->objdump.name);
		strvec_free(&commands[i]);
	}
	free(commands);
	free(outcomes);
	free(tasks);
}

void captures_free(struct captures *captures)
{
	for (size_t i = 0; i < captures->count; i++) {
		case_listing_free(&captures->items[i].listing);
		buffer_free(&captures->items[i].text);
		outcome_free(&captures->items[i].outcome);
	}
	free(captures->items);
}

void capture_verify(struct capture *capture, const char *label, const char *name,
		    struct verdict *judged)
{
	struct error error = { 0 };

	capture->listing.path = xasprintf("%s/%s/%s" LISTING_SUFFIX, scratch_folder(),
					  capture->corpus_case->name, capture->listing.name);
	file_replace(capture->listing.path, buffer_slice(&capture->text));
	if (!verify_listing(
		    &(struct record_sink){ name, .verdict = judged },
		    &(struct listing_request){ capture->listing.path, .machine = capture->machine },
		    NULL, &error))
		die_about(label, &error);
}

static void add_goldens(const struct goldens *goldens, unsigned int parallel,
			struct transaction *transaction)
{
	struct subject self = subject_of(&(struct subject_options){ .jobs = parallel });
	struct jobs jobs = jobs_of_goldens(goldens, true);

	subject_run(&self, &jobs);
	for (size_t i = 0; i < goldens->count; i++) {
		const struct job *job = &jobs.items[i];

		if (job->failure)
			die("golden/%s.txt: annotate %s; nothing was written", job->name,
			    job->failure);
		transaction_add(transaction, goldens->items[i].path,
				buffer_slice(&job->outcome.out));
	}
	jobs_free(&jobs);
	subject_free(&self);
}

void captures_add_files(const struct capture *captures, size_t count, const struct corpus *corpus,
			unsigned int parallel, struct transaction *transaction)
{
	struct goldens goldens = { 0 };

	for (size_t i = 0; i < count; i++)
		if (captures[i].state == CAPTURE_NEW)
			goldens_add(&goldens, corpus, captures[i].corpus_case,
				    &captures[i].listing);
	add_goldens(&goldens, parallel, transaction);
	goldens_free(&goldens);
	for (size_t i = 0; i < count; i++)
		if (captures[i].state == CAPTURE_NEW)
			transaction_add(transaction,
					PATH_OF("%s/corpus/%s/%s" LISTING_SUFFIX, corpus->root,
						captures[i].corpus_case->name,
						captures[i].listing.name),
					buffer_slice(&captures[i].text));
}

void capture_describe(const struct capture *capture, struct buffer *ini)
{
	const struct case_listing *listing = &capture->listing;
	const char *llvm_option = capture->machine.arch->tools.llvm_option;
	struct strvec implied = { 0 }, flags = { 0 }, origin = { 0 };

	/* The option that this LLVM needs for the architecture is recorded with the flags. */
	strvec_add_all(&flags, &listing->flags);
	if (capture->objdump.is_llvm)
		objdump_start_command(&implied, &capture->objdump, capture->machine.arch);
	if (llvm_option && strvec_contains(&implied, llvm_option))
		strvec_add(&flags, llvm_option);
	strvec_add(&origin, listing->origin == ORIGIN_CAPTURED ? "captured" : "edited");
	if (listing->tools.count)
		case_ini_set(ini, listing->name, "tools", &listing->tools);
	if (flags.count)
		case_ini_set(ini, listing->name, "flags", &flags);
	case_ini_set(ini, listing->name, "origin", &origin);
	strvec_free(&implied);
	strvec_free(&flags);
	strvec_free(&origin);
}

void captures_add_baseline_hint(const struct corpus *corpus, struct buffer *out)
{
	struct strvec names = { 0 };

	folder_list(PATH_OF("%s/golden/" BASELINE_FOLDER, corpus->root), &names);
	for (size_t i = 0; i < names.count; i++)
		buffer_printf(out,
			      "perf's baseline golden/" BASELINE_FOLDER
			      "/%s needs blessing: run 'xanno bless --perf PERF' with that perf\n",
			      names.items[i]);
	strvec_free(&names);
}
