#include "core/read/log/line.h"

#include "core/base/choices.h"
#include "core/model/symbol_offset.h"
#include "core/read/log/words.h"

#define KERNEL_HEADLINES                                                                           \
	"BUG: |kernel BUG at |Kernel BUG at |WARNING: |Unable to handle |Unhandled fault: |"       \
	"UBSAN: |NMI backtrace for cpu |INFO: rcu_|Kernel panic - |Watchdog detected hard LOCKUP"
#define USER_HEADLINES                                                                             \
	"unhandled signal |unhandled exception: |unhandled level |User process fault: |potentially unexpected fatal signal "

/* The next word, without any brackets and colons around it. */
static struct slice take_bare_word(struct slice *text)
{
	static const char separators[] = " \t:[]<>(),\"";
	struct slice word;

	while (text->length && strchr(separators, text->text[0]))
		*text = slice_skip(*text, 1);
	for (word = slice_head(*text, 0);
	     word.length < text->length && !strchr(separators, text->text[word.length]);)
		word.length++;
	*text = slice_skip(*text, word.length);
	return word;
}

/* Whether the word is "pump+0x1c/0x40". A module may follow: " [tank]", " [tank 1a2b...]". */
static bool read_place(struct log_report *facts, struct slice word, struct slice rest)
{
	struct symbol_offset place;

	if (!symbol_offset_parse(&place, word) || !place.size || !place.name.length)
		return false;
	facts->function = place.name;
	facts->offset = place.offset;
	facts->size = place.size;
	if (slice_take(&rest, " [") && !slice_starts_with(rest, "inline]"))
		facts->module = take_bare_word(&rest);
	return true;
}

/* "demo[900]", from a text that has it before a colon. */
static struct slice task_in(struct slice text)
{
	const char *end = slice_find(text, "]: ");
	struct slice head = slice_between(text.text, end ? end + 1 : text.text);

	head = slice_take_last_word(&head);
	end = slice_find_last(head, ';');
	return end ? slice_between(end + 1, slice_end(head)) : head;
}

/* "demo[900]: segfault at 8 ip 0000000000401005 sp 00007ffc00001000 error 4 in ..." */
static bool read_segfault(struct slice line, const struct arch *arch, struct log_report *facts)
{
	const struct log_words counter = log_find_words(line, arch->log->segfault_pc_label);
	struct slice rest = counter.after, kind = counter.before;
	uint64_t address = 0, stack = UINT64_MAX;

	if (!counter.found.length || !slice_find(kind, "]: ") || !slice_find(kind, " at ") ||
	    !slice_take_hex(&rest, &address) || !slice_starts_with(rest, " ") ||
	    slice_starts_with(rest, " ("))
		return false;
	for (const char *end; (end = slice_find(kind, "]: "));) {
		facts->task = task_in(kind);
		kind = slice_between(end + strlen("]: "), slice_end(kind));
	}
	if (slice_take(&rest, " sp "))
		slice_take_hex(&rest, &stack);
	facts->kind = slice_trim(kind);
	facts->address = address;
	facts->is_user = facts->has_address = true;
	/* A 64-bit kernel prints the same for a 32-bit task, whose stack gives it away. */
	facts->machine = (struct machine){ arch, .bits = (address | stack) >> 32 ? 0 : 32 };
	return true;
}

/* The kind ends at a place, as in "WARNING: CPU: 0 PID: 7 at pump.c:12 pump+0x1c/0x40". */
static void read_kind(struct log_report *facts, struct slice text)
{
	/* journalctl's JSON has more fields after the message. */
	struct slice rest = facts->kind = slice_trim_end(slice_before(text, "\",\""));

	for (struct slice word; (word = take_bare_word(&rest)).length;) {
		if (!read_place(facts, word, rest))
			continue;
		facts->kind = slice_trim_end(slice_between(text.text, word.text));
		if (!slice_drop(&facts->kind, " in"))
			slice_drop(&facts->kind, " at");
		break;
	}
	while (choices_match(":|!|.|,", facts->kind, AT_END))
		facts->kind.length--;
}

enum headline log_line_headline(struct slice line, const struct arch *const *registry,
				struct log_report *facts)
{
	const struct log_words user = log_find_words(line, USER_HEADLINES);
	const struct log_words kernel = log_find_words(line, KERNEL_HEADLINES);
	const struct log_words oops = log_find_words(line, "[#");
	struct slice count = oops.after;

	for (; *registry; registry++)
		if ((*registry)->log && read_segfault(line, *registry, facts))
			return HEADLINE_FIRST;
	if (user.found.length) {
		facts->is_user = true;
		facts->task = task_in(user.before);
		read_kind(facts, slice_between(user.found.text, slice_end(line)));
		return HEADLINE_FIRST;
	}
	if (slice_take_decimal(&count, &(uint64_t){ 0 }) && slice_starts_with(count, "]")) {
		read_kind(facts, log_without_prefix(oops.before));
		return HEADLINE_OOPS;
	}
	/* Programs write warnings into the same syslog. */
	if (!kernel.found.length || slice_find(kernel.before, "---[ end ") ||
	    (slice_is(kernel.found, "WARNING: ") &&
	     !choices_match("CPU|at ", kernel.after, ANYWHERE)))
		return HEADLINE_NONE;
	read_kind(facts, slice_between(kernel.found.text, slice_end(line)));
	return HEADLINE_FIRST;
}

/*
 *	0010:[<ffffffff81001004>]  [<ffffffff81001004>] pump+0x4/0x9 [tank]
 *	0704c00180000000 0000000000101006 (pump+0x6/0xc)
 *	0010:pump (drivers/tank/pump.c:12)
 *
 * Of the numbers before the name, the last is the address. scripts/decode_stacktrace.sh puts a
 * position in place of the offset. syzbot adds lines for inlined calls, which have neither.
 */
static bool read_pc(struct log_report *facts, struct slice text)
{
	const size_t selector_digits = 4, shortest_address = 8;
	struct slice word = take_bare_word(&text);

	for (uint64_t number = 0;; word = take_bare_word(&text)) {
		struct slice digits = word;
		const bool has_prefix = slice_take(&digits, "0x");

		if (!word_is_hex(digits, &number) ||
		    !(has_prefix || digits.length >= shortest_address ||
		      (digits.length == selector_digits && slice_starts_with(text, ":"))))
			break;
		if (!has_prefix && digits.length == selector_digits)
			continue;
		facts->has_address = true;
		facts->address = number;
		facts->machine.bits = has_prefix ? 0 : digits.length > shortest_address ? 64 : 32;
	}
	if (slice_is(word, "null"))
		facts->has_address = true;
	else if (!read_place(facts, word, text) && word.length && slice_starts_with(text, " (") &&
		 slice_find(text, ":"))
		facts->function = word;
	return facts->has_address || facts->function.length;
}

bool log_line_pc(struct slice line, const struct arch *const *registry, struct log_report *facts)
{
	struct log_words best = { .before = line };

	for (; *registry; registry++) {
		const struct log_form *form = (*registry)->log;

		for (int is_user = 0; form && is_user < 2; is_user++) {
			const struct log_words words = log_find_words(
				line, is_user ? form->user_pc_labels : form->pc_labels);

			if (words.before.length > best.before.length ||
			    (words.before.length == best.before.length &&
			     words.found.length <= best.found.length))
				continue;
			best = words;
			facts->is_user = is_user;
			facts->machine.arch = *registry;
		}
	}
	return best.found.length && read_pc(facts, best.after);
}

bool log_line_code(struct slice line, const struct arch *const *registry, struct slice *code)
{
	struct log_words title = log_find_words(line, "Code:");

	for (; *registry && !title.found.length; registry++)
		if ((*registry)->log)
			title = log_find_words(line, (*registry)->log->code_titles);
	*code = title.after;
	return title.found.length != 0;
}

const struct arch *log_line_arch(struct slice line, const struct arch *const *registry)
{
	for (; *registry; registry++) {
		const struct log_form *form = (*registry)->log;

		if (form && (log_find_words(line, form->own_words).found.length ||
			     log_find_words(line, form->code_titles).found.length))
			return *registry;
	}
	return NULL;
}
