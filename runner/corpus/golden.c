#include "runner/corpus/golden.h"

#include "core/base/memory.h"
#include "runner/os/file.h"

static void add_golden(struct goldens *goldens, const struct corpus *corpus, struct golden golden)
{
	golden.name = xasprintf("%s/%s.%s", golden.corpus_case->name, golden.listing->name,
				golden.view ? golden.view->name : DEFAULT_VIEW);
	golden.path = xasprintf("%s/golden/%s.txt", corpus->root, golden.name);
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

		for (size_t l = 0; l < corpus_case->listings.count; l++)
			goldens_add(goldens, corpus, corpus_case, &corpus_case->listings.items[l]);
	}
}

void goldens_free(struct goldens *goldens)
{
	for (size_t i = 0; i < goldens->count; i++) {
		free(goldens->items[i].name);
		free(goldens->items[i].path);
	}
	free(goldens->items);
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
	};
}

static void add_if_orphan(const struct goldens *goldens, char *path, struct strvec *orphans)
{
	size_t i = 0;

	while (i < goldens->count && strcmp(goldens->items[i].path, path) != 0)
		i++;
	if (i == goldens->count)
		strvec_add(orphans, path);
	free(path);
}

void goldens_find_orphans(const struct goldens *goldens, const struct corpus *corpus,
			  struct strvec *orphans)
{
	struct strvec names = { 0 };

	corpus_list(corpus, "golden", &names);
	for (size_t i = 0; i < names.count; i++) {
		const char *name = names.items[i];

		if (!corpus_selects(corpus, name))
			continue;

		char *path = xasprintf("%s/golden/%s", corpus->root, name);
		struct strvec files = { 0 };

		if (!folder_exists(path))
			strvec_add(orphans, path);
		folder_list(path, &files);
		for (size_t j = 0; j < files.count; j++)
			add_if_orphan(goldens, xasprintf("%s/%s", path, files.items[j]), orphans);
		strvec_free(&files);
		free(path);
	}
	strvec_free(&names);
}
