#include "runner/corpus/golden.h"

#include "core/base/memory.h"
#include "runner/input/arch_names.h"
#include "runner/input/elf/objdump.h"
#include "runner/os/cleanup.h"
#include "runner/os/file.h"

static bool needs_object(const struct golden *golden)
{
	for (size_t i = 0; golden->view && i < golden->view->flags.count; i++)
		if (slice_ends_with(slice_of(golden->view->flags.items[i]), "/" OBJECT_NAME))
			return true;
	return false;
}

static char *golden_path(const struct corpus *corpus, const char *name)
{
	return xasprintf("%s/golden/%s.txt", corpus->root, name);
}

static void add_golden(struct goldens *goldens, const struct corpus *corpus, struct golden golden)
{
	golden.name = xasprintf("%s/%s.%s", golden.corpus_case->name, golden.listing->name,
				golden.view ? golden.view->name : DEFAULT_VIEW);
	if (corpus->lacks_objects && !golden.corpus_case->object && needs_object(&golden)) {
		strvec_adopt(&goldens->left_out, golden.name);
		return;
	}
	golden.path = golden_path(corpus, golden.name);
	*LIST_ADD(goldens) = golden;
}

void goldens_add(struct goldens *goldens, const struct corpus *corpus,
		 const struct corpus_case *corpus_case, const struct case_listing *listing)
{
	struct golden golden = { corpus_case, .listing = listing };

	add_golden(goldens, corpus, golden);
	for (size_t i = 0; i < corpus_case->views.count; i++) {
		golden.view = &corpus_case->views.items[i];
		if (strcmp(golden.view->listing, listing->name) == 0)
			add_golden(goldens, corpus, golden);
	}
}

void goldens_list(struct goldens *goldens, const struct corpus *corpus)
{
	*goldens = (struct goldens){ 0 };
	for (size_t c = 0; c < corpus->cases.count; c++) {
		const struct corpus_case *corpus_case = &corpus->cases.items[c];

		for (size_t l = 0; l < corpus_case->listings.count; l++) {
			const struct case_listing *listing = &corpus_case->listings.items[l];

			if (corpus_selects_listing(
				    corpus, PATH_OF("%s/%s", corpus_case->name, listing->name)))
				goldens_add(goldens, corpus, corpus_case, listing);
		}
	}
}

static void list_object(struct corpus_case *corpus_case, const struct terms *terms)
{
	const struct object_listing request = { corpus_case->object,
						machine_named(corpus_case->arch).arch,
						.is_for_judge = true };
	char *absence = objdump_absence(NULL, request.arch);
	char *path =
		xasprintf("%s/%s/" OBJECT_NAME LISTING_SUFFIX, scratch_folder(), corpus_case->name);
	struct error error = { 0 };

	if (absence)
		die("%s: %s; or leave that architecture out with a PATTERN", corpus_case->name,
		    absence);
	if (!terms_disassemble(terms, request, path, &error))
		die_about(corpus_case->name, &error);
	*LIST_ADD(&corpus_case->listings) =
		(struct case_listing){ xstrdup(OBJECT_NAME), .path = path };
}

void corpus_apply_terms(struct corpus *corpus, const struct terms *terms)
{
	size_t listed = 0;

	if (!terms->objdump_flags.count)
		return;
	if (corpus_names_listings(corpus))
		die("with objdump flags, each case's object is read and no listing; give ARCH or ARCH/CASE");
	for (size_t c = 0; c < corpus->cases.count; c++) {
		struct corpus_case *corpus_case = &corpus->cases.items[c];

		while (corpus_case->listings.count)
			case_listing_free(
				&corpus_case->listings.items[--corpus_case->listings.count]);
		if (corpus_case->object)
			list_object(corpus_case, terms);
		listed += corpus_case->listings.count;
	}
	if (!listed)
		die("objdump flags need a case with an object, and none of the selected has one");
}

void goldens_free(struct goldens *goldens)
{
	for (size_t i = 0; i < goldens->count; i++) {
		free(goldens->items[i].name);
		free(goldens->items[i].path);
	}
	free(goldens->items);
	strvec_free(&goldens->left_out);
}

struct job golden_job(const struct golden *golden)
{
	const struct trace *trace = &golden->corpus_case->trace;
	const struct case_listing *listing = golden->listing;

	return (struct job){
		.trace.trace = trace->facts.count ? trace : NULL,
		.is_other_dialect = strvec_contains(&listing->flags, "-M") ||
				    (listing->tools.count &&
				     !slice_starts_with(slice_of(listing->tools.items[0]), "gnu-")),
		.arch = golden->corpus_case->arch,
		.flags = golden->view ? &golden->view->flags : NULL,
		.path = listing->path,
		.object = golden->corpus_case->object,
		.name = golden->name,
		.case_name = golden->corpus_case->name,
		.view = golden->view ? golden->view->name : DEFAULT_VIEW,
	};
}

struct jobs jobs_of_goldens(const struct goldens *goldens, bool with_views)
{
	struct jobs jobs = { 0 };

	for (size_t i = 0; i < goldens->count; i++)
		if (with_views || !goldens->items[i].view)
			*LIST_ADD(&jobs) = golden_job(&goldens->items[i]);
	return jobs;
}

void goldens_find_orphans(const struct goldens *goldens, const struct corpus *corpus,
			  struct strvec *orphans)
{
	struct strvec names = { 0 }, wanted = { 0 };

	for (size_t i = 0; i < goldens->count; i++)
		strvec_add(&wanted, goldens->items[i].path);
	for (size_t i = 0; i < goldens->left_out.count; i++)
		strvec_adopt(&wanted, golden_path(corpus, goldens->left_out.items[i]));
	corpus_list(corpus, "golden", &names);
	for (size_t i = 0; i < names.count; i++) {
		const char *name = names.items[i];

		if (!corpus_selects_listing(corpus, name))
			continue;

		const char *path = PATH_OF("%s/golden/%s", corpus->root, name);
		struct strvec files = { 0 };

		if (!folder_exists(path))
			strvec_add(orphans, path);
		folder_list(path, &files);
		for (size_t j = 0; j < files.count; j++) {
			const char *file = PATH_OF("%s/%s", path, files.items[j]);

			if (!strvec_contains(&wanted, file))
				strvec_add(orphans, file);
		}
		strvec_free(&files);
	}
	strvec_free(&names);
	strvec_free(&wanted);
}
