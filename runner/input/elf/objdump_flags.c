#include "runner/input/elf/objdump_flags.h"

#include "runner/os/message.h"
#include "runner/os/text.h"

static const char plain_letters[] = "CDFRSTdfhlprstwxz";
static const char letters_with_value[] = "EMj";

/* A name must be given in full, since GNU objdump would take --plug for --plugin. */
static const char *const plain_names[] = {
	"all-headers",
	"demangle",
	"disassemble",
	"disassemble-all",
	"disassemble-zeroes",
	"dynamic-reloc",
	"dynamic-syms",
	"file-headers",
	"file-offsets",
	"full-contents",
	"headers",
	"inlines",
	"line-numbers",
	"no-addresses",
	"no-leading-addr",
	"no-print-imm-hex",
	"no-show-raw-insn",
	"prefix-addresses",
	"print-imm-hex",
	"reloc",
	"section-headers",
	"show-all-symbols",
	"show-raw-insn",
	"source",
	"source-comment",
	"special-syms",
	"symbolize-operands",
	"syms",
	"visualize-jumps",
	"wide",
	NULL,
};

static const char *const names_with_value[] = {
	"adjust-vma",
	"architecture",
	"disassemble-symbols",
	"disassembler-color",
	"disassembler-options",
	"endian",
	"insn-width",
	"mattr",
	"mcpu",
	"section",
	"start-address",
	"stop-address",
	"triple",
	"x86-asm-syntax",
	NULL,
};

static bool is_among(struct slice name, const char *const *names)
{
	while (*names && !slice_is(name, *names))
		names++;
	return *names;
}

/* Both objdumps read "@FILE" for more flags, even where a value is due. */
static bool is_value(const char *text)
{
	return text && *text != '@' && is_made_of(text, "$+,-.:=@_");
}

static size_t length_with_value(char *const *args)
{
	return is_value(args[1]) && args[1][0] != '-' ? 2 : 0;
}

/* This reads "--wide", "--insn-width=2" and "--section .text". */
static size_t long_flag_length(char *const *args)
{
	const char *text = args[0] + strlen("--");
	const struct slice name = { text, strcspn(text, "=") };
	const bool needs_value = is_among(name, names_with_value);

	if (!needs_value && !is_among(name, plain_names))
		return 0;
	if (text[name.length])
		return is_value(text + name.length + 1);
	return needs_value ? length_with_value(args) : 1;
}

/* This reads "-dr", "-Mintel" and "-dM intel". */
static size_t short_flag_length(char *const *args)
{
	const char *rest = args[0] + 1 + strspn(args[0] + 1, plain_letters);

	if (!*rest)
		return 1;
	if (!strchr(letters_with_value, *rest))
		return 0;
	return rest[1] ? is_value(rest + 1) : length_with_value(args);
}

size_t objdump_flag_length(char *const *args)
{
	if (args[0][0] != '-' || !args[0][1])
		return 0;
	return args[0][1] == '-' ? long_flag_length(args) : short_flag_length(args);
}

void objdump_flags_check(const struct strvec *flags, const char *where)
{
	for (size_t i = 0, length = 0; i < flags->count; i += length) {
		length = objdump_flag_length(&flags->items[i]);
		if (!length)
			die("%s: objdump flag '%s' is refused, or its value is; xanno takes only flags that say what to print, spelled in full",
			    where, flags->items[i]);
	}
}
