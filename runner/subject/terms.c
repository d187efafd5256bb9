#include "runner/subject/terms.h"

#include "runner/input/disassembly.h"
#include "runner/input/elf/objdump.h"
#include "runner/input/elf/objdump_flags.h"
#include "runner/os/file.h"
#include "runner/os/options.h"
#include "runner/os/stdin.h"
#include "runner/os/text.h"

#define NO_BYTES "--no-show-raw-insn"

const char *const term_names[TERM_COUNT] = { "keys", "kinds", "objdump-flags" };

static unsigned int kinds_parse(const char *list)
{
	unsigned int kinds = 0;

	if (strcmp(list, "all") == 0)
		return 0;
	do {
		const struct slice name = { list, strcspn(list, ",") };
		enum kind kind = KIND_OTHER;

		while (!slice_is(name, kind_name(kind)))
			if (++kind > KIND_INVALID)
				usage_error(
					"--kinds takes call, jump, ret, nop, other, data, invalid or all, not '%.*s'",
					SLICE_ARGS(name));
		kinds |= 1U << kind;
		list += name.length;
	} while (*list++);
	return kinds;
}

struct terms terms_parse(const char *const texts[TERM_COUNT], const char *where)
{
	struct terms terms = {
		.claims = { keys_parse(texts[TERM_KEYS] ? texts[TERM_KEYS] : DEFAULT_KEYS),
			    kinds_parse(texts[TERM_KINDS] ? texts[TERM_KINDS] : "all") }
	};

	if (texts[TERM_OBJDUMP_FLAGS] &&
	    !strvec_split(&terms.objdump_flags, texts[TERM_OBJDUMP_FLAGS]))
		die("%s: the objdump flags have a quote that is not closed", where);
	objdump_flags_check(&terms.objdump_flags, where);
	return terms;
}

void terms_free(struct terms *terms)
{
	strvec_free(&terms->objdump_flags);
}

char *term_text(const struct terms *terms, enum term term)
{
	struct buffer out = { 0 };

	if (term == TERM_KEYS)
		keys_add_names(&out, terms->claims.keys);
	if (term == TERM_OBJDUMP_FLAGS)
		shell_add_argv(&out, &terms->objdump_flags);
	for (enum kind kind = KIND_OTHER; term == TERM_KINDS && kind <= KIND_INVALID; kind++)
		if (terms->claims.kinds >> kind & 1)
			buffer_printf(&out, "%s%s", out.length ? "," : "", kind_name(kind));
	return xbuffer_detach(&out);
}

void terms_add_judges_flags(const struct terms *terms, struct strvec *argv)
{
	const struct strvec *flags = &terms->objdump_flags;

	for (size_t i = 0; i < flags->count; i++)
		if (!choices_match(NO_BYTES "|--no-addresses|--no-leading-addr",
				   slice_of(flags->items[i]), WHOLE))
			strvec_add(argv, flags->items[i]);
	if (strvec_contains(flags, "--prefix-addresses")) /* which only GNU has */
		strvec_add(argv, "--show-raw-insn");
}

bool terms_need_no_object(const struct terms *terms)
{
	for (size_t i = 0; i < terms->objdump_flags.count; i++)
		if (!choices_match("-d|" NO_BYTES, slice_of(terms->objdump_flags.items[i]), WHOLE))
			return false;
	return true;
}

/*
 *	  401000:<tab>48 89 e5             <tab>mov    %rsp,%rbp
 *
 * Both objdumps end the bytes with a blank, so a mnemonic such as "add" cannot pass for them. A
 * line that has only bytes goes.
 */
static void add_without_bytes(struct buffer *out, struct slice line)
{
	struct slice rest = slice_trim_start(line);

	if (slice_take_hex(&rest, &(uint64_t){ 0 }) && slice_take(&rest, ":") && rest.length) {
		const struct slice bytes = slice_before(slice_skip(rest, 1), "\t");
		size_t length = 0;

		while (length < bytes.length &&
		       (bytes.text[length] == ' ' || hex_value(bytes.text[length]) >= 0))
			length++;
		if (length == bytes.length && slice_ends_with(bytes, " ")) {
			if (slice_end(bytes) == slice_end(line))
				return;
			buffer_add(out, slice_between(line.text, rest.text));
			line = slice_between(slice_end(bytes), slice_end(line));
		}
	}
	buffer_add(out, line);
	buffer_add_char(out, '\n');
}

void terms_adapt(const struct terms *terms, struct slice listing, struct buffer *out)
{
	if (!strvec_contains(&terms->objdump_flags, NO_BYTES))
		buffer_add(out, listing);
	else
		while (listing.length)
			add_without_bytes(out, take_line(&listing));
}

char *object_path(const char *path)
{
	struct buffer build_id = { 0 };
	const bool is_elf =
		!path_is_stdin(path) && file_is_regular(path) && elf_identify(path, &build_id);

	buffer_free(&build_id);
	return is_elf ? realpath(path, NULL) : NULL;
}

bool terms_disassemble(const struct terms *terms, struct object_listing request, const char *path,
		       struct error *error)
{
	const struct objdump objdump =
		objdump_identify(objdump_choose(request.objdump, request.arch));
	struct strvec argv = { 0 };
	struct outcome outcome;

	objdump_start_command(&argv, &objdump, request.arch);
	strvec_add(&argv, "-d");
	if (request.is_for_judge)
		terms_add_judges_flags(terms, &argv);
	else
		strvec_add_all(&argv, &terms->objdump_flags);
	objdump_add_file(&argv, request.object);

	const struct task task = objdump_task(&argv);

	child_run(&task, &outcome);
	if (outcome_succeeded(&outcome))
		file_replace(path, buffer_slice(&outcome.out));
	else
		objdump_explain(objdump.program, &outcome, error);
	outcome_free(&outcome);
	strvec_free(&argv);
	return !error_is_set(error);
}
