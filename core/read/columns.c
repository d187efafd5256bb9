#include "core/read/columns.h"

#include "core/model/operands.h"

/*
 *	401005:	\--/-X 72 01	jb     401008 <pump+0x8>
 *
 * The lines of --visualize-jumps. Newer binutils draw the corners with , and '.
 */
static struct slice skip_jump_art(struct slice rest)
{
	size_t at = 0;

	for (; at < rest.length; at++) {
		const char c = rest.text[at];

		if (c != ' ' && c != '\t' &&
		    (hex_value(c) >= 0 || (c >= 'a' && c <= 'z') || !strchr("|-/\\+>X,'", c)))
			break;
	}
	return slice_skip(rest, at);
}

bool columns_read_like_insn(struct slice text)
{
	if (!text.length || slice_ends_with(text, ";") || slice_ends_with(text, "{"))
		return false;
	if (text.text[0] == ';' || text.text[0] == '@')
		return slice_find(text, "<UNDEFINED>") != NULL;
	if (!is_letter(text.text[0]) && !strchr(".(<{", text.text[0]))
		return false;
	return !slice_ends_with(slice_take_word(&text), ",");
}

/* Reads "48 89 e5", "d65f03c0" or "f000 f800". `allowed` is as an arch's `byte_groups`. */
static struct hex_groups take_groups(struct slice rest, unsigned int allowed)
{
	struct hex_groups groups = { 0 };
	size_t width = 0;

	while (width < rest.length && hex_value(rest.text[width]) >= 0)
		width++;
	if (width % 2 || width > 16 || (width & (width - 1)) || !(allowed & width / 2))
		return groups;
	groups.width = width;
	for (size_t end = width; end == rest.length || is_blank(rest.text[end]); end += 1 + width) {
		groups.text = slice_head(rest, end);
		groups.byte_count += (uint32_t)(width / 2);
		if (rest.length - end <= width || rest.text[end] != ' ')
			break;
		for (size_t i = 1; i <= width; i++)
			if (hex_value(rest.text[end + i]) < 0)
				return groups;
	}
	return groups;
}

/* Whether `text` is the bytes again as characters, with each group forwards or backwards. */
static bool spells_bytes(struct hex_groups groups, struct slice text, bool backwards)
{
	const size_t group = groups.width / 2;
	size_t matched = 0;

	for (size_t i = 0; i < groups.byte_count; i++) {
		const size_t at = backwards ? i ^ (group - 1) : i; /* `group` is a power of two */
		const char *pair = groups.text.text + at * 2 + (at >> __builtin_ctzll(group));
		const int byte = hex_value(pair[0]) * 16 + hex_value(pair[1]);

		if (matched < text.length &&
		    text.text[matched] == (byte >= ' ' && byte <= '~' ? byte : '.'))
			matched++;
		else if (byte != ' ') /* blanks at the ends were trimmed */
			return false;
	}
	return matched == text.length;
}

bool text_spells_groups(struct hex_groups groups, struct slice text)
{
	return spells_bytes(groups, text, false) ||
	       (groups.width > 2 && spells_bytes(groups, text, true));
}

/* "c0008000", and not "fadd". */
static bool starts_with_address(struct slice text)
{
	struct slice word = slice_take_word(&text);
	uint64_t address = 0;

	return word.length >= 8 && slice_take_hex(&word, &address) && !word.length;
}

bool last_group_reads_as_mnemonic(struct hex_groups groups, struct slice text,
				  const struct arch *arch)
{
	const size_t width = groups.width;

	if (!text.length || text.text[0] == '.' || slice_starts_with(text, "<unknown>") ||
	    slice_starts_with(text, "Address "))
		return false;
	if (width == 2 && groups.byte_count == 3 &&
	    (!columns_read_like_insn(text) || starts_with_address(text)))
		return true; /* "02 80 be 401044", under --insn-width=2 */
	if (width == 2)	     /* a column of bytes is padded before its tab */
		return groups.byte_count % arch->shortest_insn == 1 &&
		       !(text.text[-1] == '\t' && text.text[-2] == ' ' &&
			 columns_read_like_insn(text));
	if (groups.text.length == width && !columns_read_like_insn(text))
		return true;
	/* "add2 r0,r1,r2": where bytes come in pairs, no mnemonic holds a comma. */
	return slice_find(slice_take_word(&text), ",");
}

/*
 *	401000: 02 80 00 11 be 17
 *	401000: be 17
 *
 * Whether the last two groups are a branch and LLVM's decimal operand. As bytes, they would not
 * make whole instructions.
 */
static bool ends_in_hex_branch(struct hex_groups groups, uint64_t address, const struct arch *arch)
{
	if (!arch || groups.width != 2 || groups.byte_count % arch->shortest_insn != 2 ||
	    address % arch->shortest_insn)
		return false;

	const struct slice words = slice_skip(groups.text, groups.text.length - strlen("be 17"));

	for (const char *const *name = arch->hex_branches; *name; name++)
		if (slice_starts_with(words, *name))
			return is_digit(words.text[3]) && is_digit(words.text[4]);
	return false;
}

/* Sets the line's bytes, and returns the text after them. */
static struct slice take_bytes(struct line *line, struct slice rest, const struct arch *arch)
{
	const struct hex_groups groups = take_groups(rest, arch ? arch->byte_groups : 15);
	const struct slice text = slice_trim_start(slice_skip(rest, groups.text.length));
	size_t misread = 0; /* how many of the last groups are words */

	line->bytes = groups.text;
	line->byte_count = groups.byte_count;
	line->is_dump = columns_are_dump(groups, text);
	if (!groups.byte_count)
		return rest;
	if (line->is_dump)
		return slice_skip(text, text.length);
	if (!text.length && ends_in_hex_branch(groups, line->address, arch))
		misread = 2;
	else if (last_group_is_mnemonic(groups, text, arch))
		misread = 1;
	else
		return text;

	const size_t start = groups.text.length + 1 - misread * (groups.width + 1);

	line->bytes = slice_trim_end(slice_head(rest, start));
	line->byte_count -= (uint32_t)(misread * groups.width / 2);
	return slice_skip(rest, start);
}

/* Most types start with "R_". Alpha's are bare capitals, and LLVM calls some "Unknown". */
bool relocation_parse(struct relocation *relocation, uint64_t address, struct slice rest)
{
	rest = slice_trim_start(rest);
	if (!rest.length || rest.text[0] < 'A' || rest.text[0] > 'Z')
		return false;

	const struct slice type = slice_take_word(&rest);
	const bool is_known_form = slice_starts_with(type, "R_") || slice_is(type, "Unknown");

	for (size_t i = 0; i < type.length && !is_known_form; i++)
		if (!is_digit(type.text[i]) && (type.text[i] < 'A' || type.text[i] > '_'))
			return false;
	rest = slice_trim_start(rest);
	if (type.length < 4 || !rest.length)
		return false;
	*relocation = (struct relocation){ .address = address, .type = type };
	relocation->symbol = symbol_split_offset(rest, &relocation->addend);
	return true;
}

/*
 *	0:	e8 00 00 00 00	call   5 <pump+0x5>	1: R_X86_64_PLT32	drain-0x4
 */
static void take_wide_relocation(struct line *line)
{
	const char *const start = line->text.text;
	const char *const end = slice_end(line->text);

	for (const char *colon = start; (colon = memchr(colon, ':', (size_t)(end - colon)));
	     colon++) {
		const char *digits = colon;
		uint64_t address = 0;

		if (colon + 1 == end || !is_blank(colon[1]))
			continue;
		while (digits > start && hex_value(digits[-1]) >= 0)
			digits--;

		struct slice number = slice_between(digits, colon);

		if (digits > start && is_blank(digits[-1]) && slice_take_hex(&number, &address) &&
		    relocation_parse(&line->relocation, address, slice_between(colon + 1, end))) {
			line->text = slice_trim_end(slice_between(start, digits));
			return;
		}
	}
}

void columns_parse(struct line *line, struct slice rest, const struct arch *arch)
{
	line->type = LINE_ROW;
	line->is_marked = line->is_certain = false;
	line->relocation.type.length = 0;
	line->text = take_bytes(line, skip_jump_art(rest), arch);
	if (line->text.length)
		take_wide_relocation(line);
	line->doubtful = !line->byte_count && !columns_read_like_insn(line->text);
}
