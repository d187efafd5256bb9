#include "runner/input/elf/objdump.h"

#include "core/base/memory.h"
#include "runner/os/file.h"
#include "runner/os/message.h"

/* How long objdump may go without printing; it sorts a large file's symbols first. */
enum {
	OBJDUMP_TIME_LIMIT = 300
};

struct task objdump_task(const struct strvec *argv)
{
	static const char *const pinned[] = {
		"LC_ALL=C", "LANGUAGE", "DEBUGINFOD_URLS=", "OBJDUMP_COLORS", "GNUTARGET", NULL,
	};

	return (struct task){ .argv = argv->items,
			      .environment = pinned,
			      .seconds = OBJDUMP_TIME_LIMIT };
}

/* That is where scripts/build-binutils puts its programs. */
static void search_built_tools(void)
{
	const char *path = getenv("PATH");
	char *folder = own_folder();
	char *longer = xasprintf("%s:%s/tools/bin", path ? path : "/usr/bin:/bin", folder);

	setenv("PATH", longer, 1);
	free(longer);
	free(folder);
}

const char *objdump_choose(const char *chosen, const struct arch *arch)
{
	static bool searched;

	if (chosen && strcmp(chosen, DEFAULT_OBJDUMP) != 0)
		return chosen;
	if (!arch->tools.own_objdump)
		return DEFAULT_OBJDUMP;
	if (!searched)
		search_built_tools();
	searched = true;
	return arch->tools.own_objdump;
}

char *objdump_absence(const char *chosen, const struct arch *arch)
{
	const char *program = objdump_choose(chosen, arch);

	if (program != arch->tools.own_objdump || program_exists(program))
		return NULL;
	return xasprintf("%s needs %s, which is not installed; run scripts/setup corpus",
			 arch->name, program);
}

/*
 *	GNU objdump (GNU Binutils for Debian) 2.40
 *	GNU objdump version 2.41-38.fc40
 *	Debian LLVM version 19.1.7
 */
void objdump_parse_version(struct objdump *objdump, const char *text)
{
	const char *llvm = strstr(text, "LLVM version ");
	const char *gnu = strstr(text, "GNU objdump");
	struct slice version = { 0 };
	uint64_t major = 0;

	if (llvm) {
		version = slice_of(llvm + strlen("LLVM version "));
		version.length = strspn(version.text, "0123456789");
	} else if (gnu) {
		const char *blank = slice_find_last((struct slice){ gnu, strcspn(gnu, "\n") }, ' ');

		version = (struct slice){ blank + 1, strspn(blank + 1, "0123456789.") };
	}
	if (!version.length)
		return;
	objdump->is_llvm = llvm;
	snprintf(objdump->name, sizeof(objdump->name), "%s-%.*s", llvm ? "llvm" : "gnu",
		 SLICE_ARGS(version));
	slice_take_decimal(&version, &major);
	objdump->major = (unsigned int)major;
}

struct objdump objdump_identify(const char *program)
{
	struct objdump objdump = { .program = program ? program : DEFAULT_OBJDUMP };
	struct strvec argv = { 0 };
	struct outcome outcome;

	strvec_add(&argv, objdump.program);
	strvec_add(&argv, "--version");

	const struct task task = objdump_task(&argv);

	child_run(&task, &outcome);
	if (outcome.ending == ENDING_NOT_STARTED) {
		struct error error = { 0 };

		objdump_explain(objdump.program, &outcome, &error);
		die("%s", error.message);
	}
	objdump_parse_version(&objdump, buffer_string(&outcome.out));
	outcome_free(&outcome);
	strvec_free(&argv);
	return objdump;
}

void objdump_start_command(struct strvec *argv, const struct objdump *objdump,
			   const struct arch *arch)
{
	strvec_add(argv, objdump->program);
	if (!objdump->is_llvm)
		return;
	if (arch->tools.llvm_option &&
	    (!arch->tools.llvm_option_until || objdump->major <= arch->tools.llvm_option_until))
		strvec_add(argv, arch->tools.llvm_option);
	/* Given a separate debug file, it disassembles that file's empty sections instead. */
	if (objdump->major >= 16)
		strvec_add(argv, "--debug-file-directory=/dev/null");
}

void objdump_add_file(struct strvec *argv, const char *path)
{
	strvec_addf(argv, "%s%s", path[0] == '-' || path[0] == '@' ? "./" : "", path);
}

void objdump_explain(const char *program, const struct outcome *outcome, struct error *error)
{
	char *what = outcome_succeeded(outcome) ? xstrdup("printed no instructions") :
						  outcome_describe(outcome);
	const bool is_default = strcmp(program, DEFAULT_OBJDUMP) == 0;

	error_set(error, 0, "%s %s; %sname another with --objdump", program, what,
		  is_default ? "install binutils-multiarch, or " : "");
	free(what);
}

/* What GNU and LLVM print, in the C locale, when they lack a feature. */
static const struct {
	const char *text;
	enum objdump_lack lack;
} complaints[] = {
	{ "can't disassemble for architecture", LACKS_TARGET },
	{ "file format not recognized", LACKS_TARGET },
	{ "file format is ambiguous", LACKS_TARGET },
	{ "can't find target", LACKS_TARGET },
	{ "cannot find target", LACKS_TARGET },
	{ "no disassembler for target", LACKS_TARGET },
	{ "unrecognized option", LACKS_FLAG },
	{ "unrecognized argument", LACKS_FLAG },
	{ "invalid option", LACKS_FLAG },
	{ "unknown argument", LACKS_FLAG },
	{ "disassembler option", LACKS_FLAG },
	{ "can't use supplied machine", LACKS_FLAG },
	{ "DWARF error", LACKS_DWARF },
};

enum objdump_lack objdump_lacks(const struct outcome *outcome)
{
	char *said = xslicedup(buffer_slice(&outcome->err));
	enum objdump_lack lack = LACKS_NOTHING;

	for (size_t i = 0; !lack && outcome->ending == ENDING_EXITED && i < ARRAY_SIZE(complaints);
	     i++)
		if (strcasestr(said, complaints[i].text))
			lack = complaints[i].lack;
	free(said);
	return lack;
}
