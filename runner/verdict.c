#include "runner/verdict.h"

#include "core/arch.h"
#include "core/text.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
	EXAMPLE_LIMIT = 200
}; /* a symbol's name may be 100 KB long */

void verdict_free(struct verdict *verdict)
{
	for (size_t i = 0; i < verdict->finding_count; i++) {
		struct finding *finding = &verdict->findings[i];

		buffer_free(&finding->mnemonic);
		buffer_free(&finding->listing);
		buffer_free(&finding->row);
		buffer_free(&finding->said);
		buffer_free(&finding->truth);
	}
	free(verdict->findings);
}

/* The text with single blanks, cut between two characters if it is very long. */
static void add_excerpt(struct buffer *out, struct slice text)
{
	text = slice_trim(text);
	for (size_t i = 0; i < text.length; i++) {
		if (i >= EXAMPLE_LIMIT && ((uint8_t)text.text[i] & 0xc0) != 0x80) {
			buffer_add_string(out, "...");
			return;
		}
		if (!is_blank(text.text[i]))
			buffer_add_char(out, text.text[i]);
		else if (!is_blank(text.text[i - 1]))
			buffer_add_char(out, ' ');
	}
}

static void add_claim(struct buffer *out, const struct claim *claim)
{
	const char *separator = "";

	if (!claim->kinds)
		buffer_add_string(out, "nothing");
	buffer_printf(out, "%s%s%s", claim->local ? "local " : "",
		      claim->conditional ? "conditional " : "", claim->indirect ? "indirect " : "");
	for (enum kind kind = KIND_OTHER; kind <= KIND_INVALID; kind++) {
		if (claim->kinds & 1U << kind) {
			buffer_printf(out, "%s%s", separator, kind_name(kind));
			separator = " or ";
		}
	}
	if (claim->has_target)
		buffer_printf(out, " to 0x%" PRIx64, claim->target);
}

/* The finding for this row's fault. NULL past the limit, or when memory runs out. */
static struct finding *finding_for(struct verdict *verdict, const struct arch *arch,
				   struct slice mnemonic, enum fault fault)
{
	struct finding *finding;

	for (size_t i = 0; i < verdict->finding_count; i++) {
		finding = &verdict->findings[i];
		if (finding->arch == arch && finding->fault == fault &&
		    slice_equal(buffer_slice(&finding->mnemonic), mnemonic))
			return finding;
	}
	if (verdict->finding_count == FINDING_LIMIT)
		return NULL;
	finding = array_reserve(verdict->findings, &verdict->capacity, verdict->finding_count,
				sizeof(*finding));
	if (!finding) {
		verdict->out_of_memory = true;
		return NULL;
	}
	verdict->findings = finding;
	finding += verdict->finding_count++;
	*finding = (struct finding){ .arch = arch, .fault = fault };
	buffer_add(&finding->mnemonic, mnemonic);
	return finding;
}

static void describe_row(struct buffer *out, const struct insn *insn)
{
	buffer_printf(out, "%" PRIx64 ":  ", insn->address);
	add_excerpt(out, insn->bytes);
	buffer_add_string(out, "  ");
	add_excerpt(out, insn->text);
}

static enum fault find_fault(const struct function *function, const struct insn *insn,
			     const struct meaning *truth, const struct claim *claim,
			     struct slice shown)
{
	const enum fault fault = judge_claim(function, insn, truth, claim);

	if (fault != FAULT_NONE)
		return fault;
	if (shown.text && !judge_keeps_operands(insn, truth, shown))
		return FAULT_OPERANDS;
	return judge_has_unknown_address(insn, truth) ? FAULT_UNKNOWN_ADDRESS : FAULT_NONE;
}

void verdict_add_row(struct verdict *verdict, struct decoder *decoder,
		     const struct function *function, const struct insn *insn,
		     const struct claim *claim, struct slice shown)
{
	struct meaning truth;
	const enum evidence evidence = judge_decode(decoder, insn, &truth);

	verdict->rows[evidence]++;
	if (evidence != EVIDENCE_FOUND)
		return;
	verdict->branches += kind_is_branch(truth.kind);

	const enum fault fault = find_fault(function, insn, &truth, claim, shown);

	if (fault == FAULT_NONE)
		return;
	verdict->disagreements++;

	struct finding *finding = finding_for(verdict, function->machine.arch, insn->name, fault);

	if (!finding || finding->count++)
		return;

	const struct claim right = claim_of_meaning(function, &truth);

	buffer_add_string(&finding->listing, verdict->listing ? verdict->listing : "");
	finding->line = insn->input_line;
	describe_row(&finding->row, insn);
	add_claim(&finding->truth, &right);
	if (fault == FAULT_OPERANDS)
		add_excerpt(&finding->said, shown);
	else
		add_claim(&finding->said, claim);
}

/* Takes the text format's output, which arrives in whole lines: a title, then the rows. */
struct row_reader {
	struct verdict *verdict;
	const struct function *function;
	struct decoder decoder;
	size_t lines;
};

static bool judge_lines(void *context, struct slice text)
{
	struct row_reader *reader = context;

	for (const char *end; text.length && (end = memchr(text.text, '\n', text.length));) {
		const struct slice line = slice_between(text.text, end);

		text = slice_skip(text, line.length + 1);
		if (!reader->lines++)
			continue;

		const struct insn *insn = &reader->function->insns[reader->lines - 2];
		const struct claim claim = claim_of_insn(insn);

		verdict_add_row(reader->verdict, &reader->decoder, reader->function, insn, &claim,
				line);
	}
	return true;
}

void verdict_add_function(struct verdict *verdict, const struct function *function)
{
	struct row_reader reader = { verdict, function, { .machine = function->machine }, 0 };
	struct output output = { .write = judge_lines, .context = &reader };

	text_write(&output, function, &(struct text_options){ 0 });
	verdict->out_of_memory |= !output_flush(&output);
	buffer_free(&output.buffer);
}

static const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

static void print_finding(const struct finding *finding, struct buffer *out)
{
	buffer_printf(out, "%s ", finding->arch->name);
	add_excerpt(out, buffer_slice(&finding->mnemonic));
	buffer_printf(out, ": %s in %" PRIu64 " row%s\n", fault_name(finding->fault),
		      finding->count, plural(finding->count));
	buffer_printf(out, "  %.*s:%" PRIu64 ": %.*s\n",
		      SLICE_ARGS(buffer_slice(&finding->listing)), finding->line,
		      SLICE_ARGS(buffer_slice(&finding->row)));
	if (finding->fault == FAULT_UNKNOWN_ADDRESS) {
		buffer_add_string(
			out,
			"  it needs a row in the mnemonic table, and a format in the byte decoder if it branches\n");
		return;
	}
	buffer_printf(out, "  %s %.*s\n",
		      finding->fault == FAULT_OPERANDS ? "shown as: " : "read as:  ",
		      SLICE_ARGS(buffer_slice(&finding->said)));
	buffer_printf(out, "  bytes say: %.*s\n", SLICE_ARGS(buffer_slice(&finding->truth)));
}

void verdict_print_findings(const struct verdict *verdict, struct buffer *out)
{
	uint64_t left = verdict->disagreements;

	for (size_t i = 0; i < verdict->finding_count; i++) {
		print_finding(&verdict->findings[i], out);
		left -= verdict->findings[i].count;
	}
	if (left)
		buffer_printf(out, "and %" PRIu64 " more row%s with other mnemonics\n", left,
			      plural(left));
}

void verdict_print_counts(const struct verdict *verdict, struct buffer *out)
{
	static const char *const reasons[EVIDENCE_COUNT] = {
		[EVIDENCE_NOT_CODE] = "data or invalid",
		[EVIDENCE_NO_BYTES] = "without bytes",
		[EVIDENCE_NO_MACHINE] = "of unknown width or byte order",
		[EVIDENCE_UNDECODED] = "with bytes that do not decode",
	};
	const uint64_t judged = verdict->rows[EVIDENCE_FOUND];
	const char *separator = " (";
	uint64_t unjudged = 0;

	for (size_t i = EVIDENCE_FOUND + 1; i < EVIDENCE_COUNT; i++)
		unjudged += verdict->rows[i];
	buffer_printf(out,
		      "%" PRIu64 " instruction%s judged (%" PRIu64 " branch%s), %" PRIu64
		      " not judged",
		      judged, plural(judged), verdict->branches, verdict->branches == 1 ? "" : "es",
		      unjudged);
	for (size_t i = EVIDENCE_FOUND + 1; i < EVIDENCE_COUNT; i++) {
		if (verdict->rows[i]) {
			buffer_printf(out, "%s%" PRIu64 " %s", separator, verdict->rows[i],
				      reasons[i]);
			separator = ", ";
		}
	}
	buffer_add_string(out, unjudged ? "), " : ", ");
	if (verdict->disagreements)
		buffer_printf(out, "%" PRIu64 " disagreement%s\n", verdict->disagreements,
			      plural(verdict->disagreements));
	else
		buffer_add_string(out, "no disagreement\n");
}
