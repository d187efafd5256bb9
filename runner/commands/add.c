/* xanno add: a new case, from a listing or an ELF file. */
#include "arch/registry.h"
#include "core/base/clean.h"
#include "core/base/memory.h"
#include "core/read/line.h"
#include "runner/commands/commands.h"
#include "runner/corpus/update/capture.h"
#include "runner/corpus/update/case_ini.h"
#include "runner/corpus/update/privacy.h"
#include "runner/input/arch_names.h"
#include "runner/input/elf/objdump_flags.h"
#include "runner/input/input_file.h"
#include "runner/input/log_listing.h"
#include "runner/os/file.h"
#include "runner/os/stdin.h"
#include "runner/view/selection.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	READABLE_GOLDEN_SIZE = 64 * 1024,
	OBJECT_LIMIT = 256 * 1024,
	VARIANT_LIMIT = 16,
};

struct add_options {
	const char *shows;
	struct strvec functions;
	const char *objdump;
	const char *flags;
	const char *tool;
	struct corpus_options corpus;
};

struct new_case {
	const struct add_options *options;
	const char *path;
	struct machine machine;
	struct strvec flags;		/* objdump's, which each listing starts with */
	struct corpus_case corpus_case; /* its folder is a scratch one */
	struct captures captures;
	struct buffer object;
	const char *why_no_object; /* for an ELF file whose object is not to be kept */
};

static struct case_listing *add_listing(struct new_case *new_case, struct objdump objdump)
{
	struct capture *capture = LIST_ADD(&new_case->captures);

	*capture =
		(struct capture){ &new_case->corpus_case, new_case->machine, .objdump = objdump };
	strvec_add_all(&capture->listing.flags, &new_case->flags);
	return &capture->listing;
}

/* Returns a name such as "gnu-2.40+pump" that no listing has yet. */
static char *variant_name(const struct captures *captures, const char *tool, struct slice function)
{
	char variant[VARIANT_LIMIT + 1] = "";

	for (size_t i = 0; i < function.length && i < VARIANT_LIMIT && function.text[i] != '('; i++)
		variant[i] = is_letter(function.text[i]) || is_digit(function.text[i]) ?
				     function.text[i] :
				     '_';
	for (size_t i = 0; i < captures->count; i++)
		if (strcmp(captures->items[i].listing.name + strlen(tool) + 1, variant) == 0)
			return xasprintf("%s+%s-%zu", tool, variant, captures->count + 1);
	return xasprintf("%s+%s", tool, variant);
}

/* It picks by address, which any objdump can do; only a recent GNU one has --disassemble=NAME. */
static void add_function(struct new_case *new_case, struct objdump objdump, bool relocatable,
			 const struct function *function)
{
	char *name = variant_name(&new_case->captures, objdump.name, function_name(function));
	struct case_listing *listing = add_listing(new_case, objdump);

	listing->name = name;
	if (relocatable)
		strvec_addf(&listing->flags, "--section=%.*s",
			    SLICE_ARGS(function_section(function)));
	strvec_addf(&listing->flags, "--start-address=0x%" PRIx64, function->start);
	strvec_addf(&listing->flags, "--stop-address=0x%" PRIx64, function->end);
	objdump_flags_check(&listing->flags, new_case->path);
}

static void add_functions(struct new_case *new_case, struct objdump objdump, bool relocatable)
{
	const struct view view = { .functions = new_case->options->functions };
	struct catalog catalog = { .name = new_case->path };

	catalog_add(&catalog,
		    &(struct listing_request){ new_case->path, .objdump = objdump.program });

	struct selection *selection = selection_open(&catalog, &view);

	for (const struct entry *entry; (entry = selection_next(selection));)
		add_function(new_case, objdump, relocatable, entry->function);
	if (!selection_close(selection))
		give_up();
	catalog_free(&catalog);
}

static void remove_paths(const struct new_case *new_case, struct capture *capture)
{
	struct buffer printed = capture->text;
	struct error error = { 0 };

	if (!outcome_succeeded(&capture->outcome) || !printed.length) {
		objdump_explain(capture->objdump.program, &capture->outcome, &error);
		die_about(new_case->path, &error);
	}
	capture->text = (struct buffer){ 0 };
	privacy_add_listing(&capture->text, buffer_slice(&printed), capture->machine.arch);
	if (!slice_equal(buffer_slice(&capture->text), buffer_slice(&printed)))
		capture->listing.origin = ORIGIN_EDITED;
	buffer_free(&printed);
}

static void read_elf(struct new_case *new_case)
{
	const struct object_kind kind = capture_inspect(new_case->path, new_case->machine.arch);
	const struct objdump objdump =
		capture_tool(new_case->options->objdump, new_case->machine.arch);
	const char *copy = PATH_OF("%s/" OBJECT_NAME, new_case->corpus_case.folder);
	struct captures *captures = &new_case->captures;
	struct strvec given = new_case->flags;

	new_case->flags = (struct strvec){ 0 };
	strvec_add(&new_case->flags, "-d");
	if (kind.relocatable)
		strvec_add(&new_case->flags, "-r");
	if (kind.has_mangled_names)
		strvec_add(&new_case->flags, "-C");
	strvec_add_all(&new_case->flags, &given);
	new_case->why_no_object = privacy_copy_object(new_case->path, copy, &new_case->object);
	if (!new_case->why_no_object && new_case->object.length > OBJECT_LIMIT)
		new_case->why_no_object = "it is larger than 256 KiB";
	if (!new_case->options->functions.count)
		add_listing(new_case, objdump);
	else if (slice_starts_with(buffer_slice(&new_case->object), "!<arch>"))
		die("%s: addresses repeat in an archive; extract the function's member with 'ar x'",
		    new_case->path);
	else
		add_functions(new_case, objdump, kind.relocatable);
	if (captures->count == 1) {
		free(captures->items[0].listing.name);
		captures->items[0].listing.name = xstrdup(objdump.name);
	}
	captures_run(captures, 1);
	for (size_t i = 0; i < captures->count; i++)
		remove_paths(new_case, &captures->items[i]);
	strvec_free(&given);
}

/*
 * Takes the flags from a pasted command line:
 *
 *	$ llvm-objdump-19 -d -M intel pump | less
 */
static void take_flags(struct strvec *flags, const char *line)
{
	const char *command = strstr(line, "objdump");
	struct strvec args = { 0 };

	if (command && strvec_split(&args, command) && args.count > 1 && args.items[1][0] == '-') {
		for (size_t i = 1; i < args.count && !strchr("|;&>", args.items[i][0]); i++) {
			const size_t length = objdump_flag_length(&args.items[i]);

			if (length)
				strvec_add(flags, args.items[i]);
			if (length > 1)
				strvec_add(flags, args.items[++i]);
		}
	}
	strvec_free(&args);
}

static void check_format(const struct new_case *new_case, const struct line *line, uint64_t number)
{
	const struct machine named =
		arch_machine_of_format(arch_registry, (struct machine){ 0 }, line->format);

	if (named.arch && named.arch != new_case->machine.arch)
		die("%s:%" PRIu64
		    ": this listing is for %s, not %s; name the case after its machine",
		    new_case->path, number, named.arch->name, new_case->machine.arch->name);
}

/* Only what stands above the first row counts: source text may say anything. */
static void read_head(const struct new_case *new_case, struct slice text,
		      struct case_listing *listing)
{
	struct input input = { .stream = stream_of_slice(&text) };
	struct objdump objdump = { 0 };
	struct error error = { 0 };
	struct line line = { 0 };

	for (struct slice whole; line.type != LINE_ROW && input_next(&input, &whole, &error);) {
		char *string = xslicedup(whole);

		line_parse(&line, whole, new_case->machine.arch);
		if (line.type == LINE_FILE)
			check_format(new_case, &line, input.line_number);
		if (!listing->flags.count)
			take_flags(&listing->flags, string);
		if (!objdump.name[0])
			objdump_parse_version(&objdump, string);
		free(string);
	}
	if (new_case->options->tool || objdump.name[0])
		strvec_add(&listing->tools,
			   new_case->options->tool ? new_case->options->tool : objdump.name);
	input_free(&input);
}

static void read_paste(struct new_case *new_case, struct slice text)
{
	struct case_listing *listing = add_listing(new_case, (struct objdump){ 0 });

	read_head(new_case, text, listing);
	objdump_flags_check(&listing->flags, new_case->path);
	listing->name = xstrdup(listing->tools.count ? listing->tools.items[0] : "pasted");
	listing->origin = ORIGIN_EDITED;
	privacy_add_listing(&new_case->captures.items[0].text, text, new_case->machine.arch);
}

/* Sets the machine, and the case's name with the architecture's own name in it. */
static void parse_name(struct new_case *new_case, const char *given)
{
	const char *slash = strchr(given, '/');

	if (!slash || !case_name_is_valid(slash + 1))
		die("'%s' is no name for a case; give ARCH/CASE, of letters, digits and \"._+-\"",
		    given);

	char *alias = xslicedup(slice_between(given, slash));
	const struct arch *arch = machine_named(alias).arch;

	new_case->machine = machine_named(arch->name);
	new_case->corpus_case.arch = xstrdup(arch->name);
	new_case->corpus_case.name = xasprintf("%s%s", arch->name, slash);
	free(alias);
}

static _Noreturn void die_of_existing(const char *tree, const char *name)
{
	die("%s/%s exists; choose another name, or remove it first", tree, name);
}

/* Returns how many files the case has in this tree already. */
static size_t check_place(const struct corpus *corpus, const char *tree, const char *name)
{
	char *path = PATH_OF("%s/%s/%s", corpus->root, tree, name);
	const size_t count = folder_count(path);
	struct stat status;

	if (lstat(path, &status) == 0 && !S_ISDIR(status.st_mode))
		die_of_existing(tree, name);
	*strrchr(path, '/') = '\0';
	if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode))
		die("%s is a link, which may lead out of the corpus; make it a folder", path);
	return count;
}

static void read_input(struct new_case *new_case)
{
	struct error error = { 0 };
	struct buffer text = { 0 };
	const struct listing_request request = { new_case->path, .machine = new_case->machine };
	struct log_listing log = { 0 };
	struct input_file input;

	if (input_file_open(&input, new_case->path, &error) && !input_file_is_elf(&input))
		stream_read_all(log_listing_open(&log, input_file_stream(&input), &request,
						 (struct symbol_span){ 0 }, &error),
				&text, &error);
	new_case->path = path_label(new_case->path);
	if (error_is_set(&error))
		die_about(new_case->path, &error);
	if (input_file_is_elf(&input)) {
		if (new_case->options->tool)
			usage_error("--tool is for a listing; name a program with --objdump");
		if (input.copy)
			die("%s: a case keeps its ELF file; give the name of a plain one",
			    new_case->path);
		read_elf(new_case);
	} else {
		if (new_case->options->functions.count || new_case->options->objdump)
			usage_error("--function and --objdump are for an ELF file, and %s is none",
				    new_case->path);
		read_paste(new_case, buffer_slice(&text));
	}
	input_file_close(&input);
	log_listing_free(&log);
	buffer_free(&text);
}

/* Judges each listing, and adds it after its golden. */
static void add_listings(struct new_case *new_case, const struct corpus *corpus,
			 struct transaction *transaction, struct verdict *judged)
{
	for (size_t i = 0; i < new_case->captures.count; i++) {
		struct capture *capture = &new_case->captures.items[i];
		const char *name = PATH_OF("corpus/%s/%s" LISTING_SUFFIX,
					   new_case->corpus_case.name, capture->listing.name);
		const size_t golden = transaction->count;

		capture_verify(capture, new_case->path, name, judged);
		captures_add_files(capture, 1, corpus, 1, transaction);
		if (transaction->items[golden].contents.length > READABLE_GOLDEN_SIZE)
			complain(
				"%s: its golden is too long to read; consider --function, or 'xanno reduce'",
				new_case->path);
	}
}

static void write_ini(struct new_case *new_case)
{
	const char *shows = new_case->options->shows;
	struct buffer line = { 0 };

	if (shows)
		clean_add_name(&line, slice_of(shows));
	if (line.length > CASE_VALUE_LIMIT)
		die("--shows passes the limit of %d bytes; shorten it", CASE_VALUE_LIMIT);
	case_ini_start(&new_case->corpus_case.ini, shows ? buffer_string(&line) : NULL);
	for (size_t i = 0; i < new_case->captures.count; i++)
		capture_describe(&new_case->captures.items[i], &new_case->corpus_case.ini);
	buffer_free(&line);
}

static void add_case(struct new_case *new_case, const struct corpus *corpus)
{
	const char *name = new_case->corpus_case.name;
	struct transaction transaction = { 0 };
	struct verdict judged = { 0 };
	struct buffer out = { 0 };

	transaction_lock(corpus);
	if (check_place(corpus, "corpus", name))
		die_of_existing("corpus", name);

	const size_t old_goldens = check_place(corpus, "golden", name);

	new_case->corpus_case.folder = xstrdup(scratch_folder());
	read_input(new_case);
	add_listings(new_case, corpus, &transaction, &judged);
	/* An add that was killed may have left the very same goldens, which need no writing. */
	if (old_goldens &&
	    (old_goldens != new_case->captures.count || transaction.count != old_goldens))
		die_of_existing("golden", name);
	if (new_case->object.length && !new_case->why_no_object)
		transaction_add(&transaction,
				PATH_OF("%s/corpus/%s/" OBJECT_NAME, corpus->root, name),
				buffer_slice(&new_case->object));
	write_ini(new_case);
	transaction_add(&transaction, PATH_OF("%s/corpus/%s/case.ini", corpus->root, name),
			buffer_slice(&new_case->corpus_case.ini));
	transaction_commit(&transaction, corpus);

	transaction_print(&transaction, corpus, "created", &out);
	if (new_case->why_no_object)
		buffer_printf(&out,
			      "the object is not kept, so regen will leave this case out: %s\n",
			      new_case->why_no_object);
	verdict_print_findings(&judged, &out);
	score_print(&judged.total, &out);
	if (judged.total.wrong)
		buffer_add_string(&out,
				  "the golden holds this fault; mend it, then bless the case\n");
	captures_add_baseline_hint(corpus, &out);
	print_clean(stdout, buffer_slice(&out));
	buffer_free(&out);
	verdict_free(&judged);
	transaction_free(&transaction);
}

static enum status run(int argc, char **argv)
{
	struct add_options options = { 0 };
	const struct opt table[] = {
		{ "shows", 0, "TEXT", "one line on what the case is about",
		  .string = &options.shows },
		{ "function", 0, "NAME", "of an ELF file, only this function; may be repeated",
		  .list = &options.functions },
		{ "objdump", 0, "PROG", "disassemble an ELF file with PROG (default: objdump)",
		  .string = &options.objdump },
		{ "flags", 0, "FLAGS", "objdump's flags: a listing's, or more for an ELF file",
		  .string = &options.flags },
		{ "tool", 0, "TOOL-VERSION", "what printed a listing, such as gnu-2.38 or llvm-17",
		  .string = &options.tool },
		CORPUS_OPTIONS(&options.corpus),
		{ 0 },
	};
	const struct operands operands = parse_options(&add_command, argc, argv, table);
	struct new_case new_case = { &options, .path = operands.items[0] };
	struct corpus corpus;

	parse_name(&new_case, operands.items[1]);
	if (options.flags && !strvec_split(&new_case.flags, options.flags))
		die("--flags has a quote that is not closed");
	objdump_flags_check(&new_case.flags, "--flags");
	if (options.tool && (!case_name_is_valid(options.tool) || strchr(options.tool, '+')))
		die("'%s' is no name for a tool; give one like gnu-2.38 or llvm-17", options.tool);
	corpus_find(&corpus, options.corpus.root, CORPUS_TO_WRITE);
	add_case(&new_case, &corpus);
	captures_free(&new_case.captures);
	case_free(&new_case.corpus_case);
	strvec_free(&new_case.flags);
	strvec_free(&options.functions);
	buffer_free(&new_case.object);
	corpus_free(&corpus);
	return STATUS_OK;
}

const struct command add_command = {
	.name = "add",
	.operands = "FILE ARCH/CASE",
	.min_operands = 2,
	.max_operands = 2,
	.summary = "make a new case from a listing or an ELF file",
	.details =
		"Writes corpus/ARCH/CASE and its golden; read that before you commit it. FILE is\n"
		"an ELF file, a listing, or - for a listing on stdin. Paths are cut down to file\n"
		"names, and an object loses its debug information. No case is ever overwritten.\n",
	.main = run,
};
