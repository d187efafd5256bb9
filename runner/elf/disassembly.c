#include "runner/view/disassembly.h"

#include "runner/elf/elf_read.h"
#include "runner/elf/objdump.h"
#include "runner/system/memory.h"
#include "runner/system/message.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

struct disassembly {
	struct objdump objdump;
	struct child child;
	int pipe;
	struct outcome outcome;
	bool ended;
};

static void make_command(struct words *argv, const struct disassembly *disassembly,
			 const struct listing_request *request,
			 const struct listing_options *options)
{
	objdump_start_command(argv, &disassembly->objdump, options->machine.arch);
	words_add(argv, "-d");
	if (options->addresses_repeat)
		words_add(argv, "-r");
	if (!request->keep_mangled)
		words_add(argv, "-C");
	if (request->positions || request->source)
		words_add(argv, "-l");
	if (request->source)
		words_add(argv, "-S");
	if (request->objdump_options)
		words_add_all(argv, request->objdump_options);
	objdump_add_file(argv, request->path);
}

static bool read_facts(int fd, struct symbols *symbols, struct listing_options *options,
		       struct error *error)
{
	struct elf_facts facts;

	if (elf_read(fd, &facts, symbols, error)) {
		if (!options->machine.arch || options->machine.arch == facts.machine.arch)
			options->machine = facts.machine;
		options->addresses_repeat = facts.relocatable;
		if (!options->machine.arch)
			error_set(
				error, 0,
				"unknown architecture (ELF machine %u); 'xanno --help' lists the known ones",
				facts.elf_machine);
		if (!facts.code.count)
			error_set(error, 0, "this ELF file has no section with code in it");
	}
	symbols_sort(symbols);
	elf_facts_free(&facts);
	return !error_is_set(error);
}

struct disassembly *disassembly_start(const struct listing_request *request, int fd,
				      struct symbols *symbols, struct listing_options *options,
				      struct error *error)
{
	if (!read_facts(fd, symbols, options, error))
		return NULL;

	struct disassembly *disassembly = xcalloc(1, sizeof(*disassembly));
	struct words argv = { 0 };
	int ends[2];

	disassembly->objdump = request->objdump ? objdump_identify(request->objdump) :
						  (struct objdump){ .program = DEFAULT_OBJDUMP };
	make_command(&argv, disassembly, request, options);
	if (pipe2(ends, O_CLOEXEC) != 0)
		die("cannot make a pipe: %s", strerror(errno));

	const struct task task = objdump_task(&argv);

	child_start(&disassembly->child, &task, ends[1]);
	close(ends[1]);
	disassembly->pipe = ends[0];
	words_free(&argv);
	return disassembly;
}

/* The time limit is on objdump's silence, so that a reader may sit in a pager all day. */
static size_t read_pipe(void *context, char *into, size_t size, struct error *error)
{
	struct disassembly *disassembly = context;
	struct pollfd wanted = { .fd = disassembly->pipe, .events = POLLIN };
	const bool silent = poll(&wanted, 1, (int)disassembly->child.seconds * 1000) == 0;
	const ssize_t count = silent ? 0 : read(disassembly->pipe, into, size);

	if (count > 0)
		return (size_t)count;
	if (silent)
		child_stop(&disassembly->child, &disassembly->outcome);
	else
		child_finish(&disassembly->child, &disassembly->outcome);
	disassembly->ended = true;
	if (!outcome_succeeded(&disassembly->outcome))
		objdump_explain(disassembly->objdump.program, &disassembly->outcome, error);
	return 0;
}

struct stream disassembly_stream(struct disassembly *disassembly)
{
	return (struct stream){ read_pipe, disassembly };
}

void disassembly_blame(const struct disassembly *disassembly, struct error *error)
{
	if (!disassembly->ended || !outcome_succeeded(&disassembly->outcome) || error->line)
		return;
	*error = (struct error){ 0 };
	objdump_explain(disassembly->objdump.program, &disassembly->outcome, error);
}

void disassembly_end(struct disassembly *disassembly)
{
	if (!disassembly)
		return;
	if (!disassembly->ended)
		child_stop(&disassembly->child, &disassembly->outcome);
	close(disassembly->pipe);
	outcome_free(&disassembly->outcome);
	free(disassembly);
}
