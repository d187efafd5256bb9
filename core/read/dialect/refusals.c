/* The tools whose listings are not read, each by a line that only it prints. */
#include "core/base/choices.h"
#include "core/read/dialect/dialect.h"

/* "0000000000401000 sweep:" */
static bool is_heading_without_brackets(struct slice text)
{
	const struct slice address = slice_take_word(&text);
	struct slice digits = address;

	text = slice_trim_start(text);
	return (address.length == 8 || address.length == 16) &&
	       slice_take_hex(&digits, &(uint64_t){ 0 }) && !digits.length &&
	       slice_ends_with(text, ":") && text.text[0] != '<' && !slice_find(text, " ");
}

/* " 80.00 │  5:  mov    0x8(%rdi),%rdi" */
static bool is_row_of_perf_browser(struct slice text)
{
	const struct slice percents = slice_before(text, "│");

	for (size_t i = 0; i < percents.length; i++)
		if (!is_digit(percents.text[i]) && !strchr(".,% ", percents.text[i]))
			return false;
	return percents.length < text.length && choices_match(".|,", percents, ANYWHERE);
}

const char *dialect_refusal(struct slice text)
{
	if (slice_starts_with(text, "TEXT ") && slice_find(text, "(SB)"))
		return "go tool objdump has a syntax of its own; give xanno the program, or the output of objdump -d";
	if (slice_is(text, "(__TEXT,__text) section"))
		return "otool and objdump --macho print names for addresses; make the listing with llvm-objdump -d, without --macho";
	if (slice_starts_with(text, "....[Hottest Region"))
		return "this is JMH's perfasm (-prof perfasm in jmh); give the JVM's own -XX:+PrintAssembly output, which -prof perfasm:saveLog=true keeps";
	if ((slice_starts_with(text, "Samples: ") && slice_find(text, " of event")) ||
	    slice_is(text, "Percent") || slice_starts_with(text, "Percent│") ||
	    is_row_of_perf_browser(text))
		return "perf annotate --stdio2 and its browser leave the addresses out; use perf annotate --stdio";
	if (choices_match("file format ELF32-|file format ELF64-|file format Mach-O ", text,
			  ANYWHERE) ||
	    is_heading_without_brackets(text))
		return OLD_LLVM;
	return NULL;
}
