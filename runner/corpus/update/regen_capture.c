/* Makes regen's listings: chooses them, runs objdump, and finds which the corpus has already. */
#include "core/base/memory.h"
#include "core/read/line.h"
#include "runner/corpus/update/regen.h"
#include "runner/input/arch_names.h"
#include "runner/input/elf/objdump_flags.h"
#include "runner/input/listing_file.h"
#include "runner/os/file.h"

static const char no_target[] = "this objdump lacks the target";
static const char no_flag[] = "this objdump lacks a flag";
static const char no_dwarf[] = "this objdump cannot read the debug information";

static const char *variant_of(const struct case_listing *listing)
{
	return listing->name + strcspn(listing->name, "+");
}

static bool is_of_family(const struct case_listing *listing, const struct objdump *objdump)
{
	return slice_starts_with(slice_of(listing->name), "llvm") == objdump->is_llvm;
}

/* Only captured listings come from the object. If case.ini marks none so, the unmarked ones do. */
static bool is_of_object(const struct corpus_case *corpus_case, const struct case_listing *listing)
{
	for (size_t i = 0; i < corpus_case->listings.count; i++)
		if (corpus_case->listings.items[i].origin == ORIGIN_CAPTURED)
			return listing->origin == ORIGIN_CAPTURED;
	return listing->origin == ORIGIN_UNKNOWN;
}

/* This leaves out the option that LLVM needs for the architecture, which depends on the version. */
static void add_flags_of(struct strvec *flags, const struct case_listing *listing,
			 const struct arch *arch)
{
	for (size_t i = 0; i < listing->flags.count; i++)
		if (!arch->tools.llvm_option ||
		    strcmp(listing->flags.items[i], arch->tools.llvm_option) != 0)
			strvec_add(flags, listing->flags.items[i]);
	if (!flags->count)
		strvec_add(flags, "-d");
}

static bool has_same_flags(const struct capture *capture, const struct case_listing *listing)
{
	struct strvec flags = { 0 };

	add_flags_of(&flags, listing, capture->machine.arch);

	bool same = flags.count == capture->listing.flags.count;

	for (size_t i = 0; same && i < flags.count; i++)
		same = strcmp(flags.items[i], capture->listing.flags.items[i]) == 0;
	strvec_free(&flags);
	return same;
}

/* It prefers the same family, then the same version, then the newest older one, then the oldest. */
static bool is_nearer(const struct case_listing *a, const struct case_listing *b,
		      const struct capture *capture)
{
	const char *tool = capture->objdump.name;
	const bool a_is_older = strverscmp(a->name, capture->listing.name) <= 0;
	const bool b_is_older = strverscmp(b->name, capture->listing.name) <= 0;

	if (is_of_family(a, &capture->objdump) != is_of_family(b, &capture->objdump))
		return is_of_family(a, &capture->objdump);
	if (strvec_contains(&a->tools, tool) != strvec_contains(&b->tools, tool))
		return strvec_contains(&a->tools, tool);
	if (a_is_older != b_is_older)
		return a_is_older;
	return a_is_older == (strverscmp(a->name, b->name) > 0);
}

static void choose_base(struct capture *capture)
{
	const struct corpus_case *corpus_case = capture->corpus_case;

	for (size_t i = 0; i < corpus_case->listings.count; i++) {
		const struct case_listing *listing = &corpus_case->listings.items[i];

		if (is_of_object(corpus_case, listing) &&
		    strcmp(variant_of(listing), capture->variant) == 0 &&
		    is_nearer(listing, capture->base, capture))
			capture->base = listing;
	}
	add_flags_of(&capture->listing.flags, capture->base, capture->machine.arch);
}

/* `first` is the index of the case's first capture. */
static void add_variant(struct regen *regen, size_t first, struct capture capture,
			const struct case_listing *listing)
{
	capture.base = listing;
	capture.variant = variant_of(listing);
	for (size_t i = first; i < regen->captures.count; i++)
		if (strcmp(regen->captures.items[i].variant, capture.variant) == 0 ||
		    (!is_of_family(listing, &capture.objdump) &&
		     has_same_flags(&regen->captures.items[i], listing)))
			return;
	capture.listing.name = xasprintf("%s%s", capture.objdump.name, capture.variant);
	choose_base(&capture);
	*LIST_ADD(&regen->captures) = capture;
}

/*
 * A variant such as +intel is repeated only by the family, GNU or LLVM, that made it. The other
 * family repeats the plain listing, or the variants if there is no plain one.
 */
static void add_variants(struct regen *regen, const struct capture *common)
{
	const struct corpus_case *corpus_case = common->corpus_case;
	const size_t first = regen->captures.count;
	bool has_plain = false;

	for (size_t i = 0; i < corpus_case->listings.count; i++) {
		const struct case_listing *listing = &corpus_case->listings.items[i];

		if (!is_of_object(corpus_case, listing))
			continue;
		has_plain |= !*variant_of(listing);
		if (is_of_family(listing, &common->objdump))
			add_variant(regen, first, *common, listing);
	}
	for (size_t i = 0; i < corpus_case->listings.count; i++) {
		const struct case_listing *listing = &corpus_case->listings.items[i];

		if (is_of_object(corpus_case, listing) && (!has_plain || !*variant_of(listing)))
			add_variant(regen, first, *common, listing);
	}
	if (regen->captures.count == first)
		skipped_add(&regen->skipped, "no listing was captured from the object",
			    corpus_case->name, "");
}

/* `common` keeps the last case's objdump, so that a program is asked for its version once. */
static void plan_case(struct regen *regen, struct capture *common, const char *program)
{
	const struct corpus_case *corpus_case = common->corpus_case;
	const struct arch *arch = common->machine.arch;
	char *absence = objdump_absence(program, arch);

	if (!absence && common->objdump.program != objdump_choose(program, arch))
		common->objdump = capture_tool(program, arch);
	if (!absence)
		strvec_add_once(&regen->tools, common->objdump.name);
	if (!corpus_case->object) {
		skipped_add(&regen->skipped, "no object", corpus_case->name, "");
	} else if (absence) {
		skipped_add(&regen->skipped, absence, corpus_case->name, "");
	} else {
		/* The judge needs the byte order, which not all of LLVM's headings tell. */
		common->machine = capture_inspect(corpus_case->object, arch).machine;
		add_variants(regen, common);
	}
	free(absence);
}

static void plan(struct regen *regen, const struct corpus *corpus, const char *program)
{
	struct capture common = { 0 };

	for (size_t i = 0; i < corpus->cases.count; i++) {
		common.corpus_case = &corpus->cases.items[i];
		common.machine = machine_named(common.corpus_case->arch);
		plan_case(regen, &common, program);
	}
	for (size_t i = 0; i < regen->captures.count; i++) {
		const struct capture *capture = &regen->captures.items[i];

		objdump_flags_check(&capture->listing.flags,
				    PATH_OF("corpus/%s/case.ini", capture->corpus_case->name));
	}
}

/* Returns one of the reasons above, or NULL. */
static const char *reason_to_skip(const struct outcome *outcome)
{
	static const char *const reasons[] = {
		[LACKS_TARGET] = no_target,
		[LACKS_FLAG] = no_flag,
		[LACKS_DWARF] = no_dwarf,
	};

	return reasons[objdump_lacks(outcome)];
}

/* objdump refuses an unknown flag before it opens the object, so every variant is looked at. */
static bool lacks_target(struct captures *captures, const struct corpus_case *corpus_case)
{
	for (size_t i = 0; i < captures->count; i++)
		if (captures->items[i].corpus_case == corpus_case &&
		    reason_to_skip(&captures->items[i].outcome) == no_target)
			return true;
	return false;
}

static enum capture_state skip(struct regen *regen, const struct capture *capture,
			       const char *reason)
{
	skipped_add(&regen->skipped, reason, capture->corpus_case->name,
		    reason == no_target ? "" : capture->variant);
	return CAPTURE_SKIPPED;
}

static bool has_line(struct slice text, const struct arch *arch, enum line_type type)
{
	struct input input = { .stream = stream_of_slice(&text) };
	struct error ignored = { 0 };
	struct line line = { 0 };

	for (struct slice whole; line.type != type && input_next(&input, &whole, &ignored);)
		line_parse(&line, whole, arch);
	input_free(&input);
	return line.type == type;
}

/* An objdump that is too old for the object's DWARF may say nothing of it. */
static bool lost_positions(const struct capture *capture)
{
	struct buffer old = { 0 };

	xfile_read(capture->base->path, &old);

	const bool lost =
		has_line(buffer_slice(&old), capture->machine.arch, LINE_POSITION) &&
		!has_line(buffer_slice(&capture->text), capture->machine.arch, LINE_POSITION);

	buffer_free(&old);
	return lost;
}

static bool has_text(const struct case_listing *listing, const struct capture *capture)
{
	return file_has_text(listing->path, buffer_slice(&capture->text));
}

static const struct case_listing *find_same(const struct capture *capture)
{
	const struct corpus_case *corpus_case = capture->corpus_case;

	if (has_text(capture->base, capture))
		return capture->base;
	for (size_t i = 0; i < corpus_case->listings.count; i++) {
		const struct case_listing *listing = &corpus_case->listings.items[i];

		if (listing->origin == ORIGIN_CAPTURED && has_same_flags(capture, listing) &&
		    has_text(listing, capture))
			return listing;
	}
	return NULL;
}

static enum capture_state compare_with_case(struct regen *regen, struct capture *capture)
{
	const char *tool = capture->objdump.name;
	const struct case_listing *named =
		case_find_listing(capture->corpus_case, capture->listing.name);
	const struct case_listing *own =
		strvec_contains(&capture->base->tools, tool) ? capture->base : named;

	if (own && !has_text(own, capture))
		capture->stale = own;
	if (!named || !capture->stale)
		capture->same = find_same(capture);
	if (capture->same)
		return strvec_contains(&capture->same->tools, tool) && !capture->stale ?
			       CAPTURE_KNOWN :
			       CAPTURE_SHARED;
	if (!named || named->origin <= ORIGIN_CAPTURED)
		return CAPTURE_NEW;
	capture->stale = NULL;
	return skip(regen, capture, "an edited or typed listing has the name");
}

void regen_fail_case(struct regen *regen, const struct corpus_case *corpus_case, const char *reason)
{
	skipped_add(&regen->skipped, reason, corpus_case->name, "");
	for (size_t i = 0; i < regen->captures.count; i++)
		if (regen->captures.items[i].corpus_case == corpus_case)
			regen->captures.items[i].state = CAPTURE_FAILED;
}

static enum capture_state fail(struct regen *regen, const struct capture *capture)
{
	char *what = outcome_succeeded(&capture->outcome) ? xstrdup("printed no instructions") :
							    outcome_describe(&capture->outcome);
	char *reason = xasprintf("%s %s", capture->objdump.program, what);

	if (!regen->keeps_going)
		die("%s: %s; nothing was written", capture->corpus_case->name, reason);
	regen_fail_case(regen, capture->corpus_case, reason);
	free(reason);
	free(what);
	return CAPTURE_FAILED;
}

static enum capture_state state_of(struct regen *regen, struct capture *capture)
{
	const char *reason = lacks_target(&regen->captures, capture->corpus_case) ?
				     no_target :
				     reason_to_skip(&capture->outcome);

	if (reason)
		return skip(regen, capture, reason);
	if (!outcome_succeeded(&capture->outcome) ||
	    !has_line(buffer_slice(&capture->text), capture->machine.arch, LINE_ROW))
		return fail(regen, capture);
	return lost_positions(capture) ? skip(regen, capture, no_dwarf) :
					 compare_with_case(regen, capture);
}

void regen_capture(struct regen *regen, const struct corpus *corpus, const char *program,
		   unsigned int parallel)
{
	plan(regen, corpus, program);
	captures_run(&regen->captures, parallel);
	for (size_t i = 0; i < regen->captures.count; i++)
		if (regen->captures.items[i].state != CAPTURE_FAILED)
			regen->captures.items[i].state = state_of(regen, &regen->captures.items[i]);
}
