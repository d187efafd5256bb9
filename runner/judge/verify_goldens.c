#include "runner/judge/verify_goldens.h"

#include "runner/system/memory.h"

#include <inttypes.h>

void goldens_verify(struct trials *trials, const struct corpus *corpus,
		    const struct goldens *goldens, const struct subject *subject,
		    const struct jobs *jobs)
{
	for (size_t i = 0; i < goldens->count; i++) {
		const struct golden *golden = &goldens->items[i];
		const struct outcome *outcome = &jobs->items[i].outcome;

		if (golden->view || !outcome_succeeded(outcome) || !outcome->out.length)
			continue;
		*LIST_ADD(trials) = (struct trial){
			.request = { .path = golden->listing->path,
				     .machine = machine_named(golden->corpus_case->arch) },
			.name = corpus_relative(corpus, golden->listing->path),
			.without_warnings = true,
		};
	}
	trials_run(trials, subject);
}

char *golden_objection(const struct trials *trials, const struct golden *golden,
		       struct buffer *detail)
{
	for (size_t i = 0; i < trials->count; i++) {
		const struct trial *trial = &trials->items[i];
		const uint64_t count = trial->verdict.disagreements;

		if (trial->request.path != golden->listing->path)
			continue;
		if (trial->failed)
			return xstrdup("its listing could not be verified");
		if (!count)
			return NULL;
		if (!golden->view)
			verdict_print_findings(&trial->verdict, detail);
		return xasprintf("the bytes disagree in %" PRIu64 " row%s", count, plural(count));
	}
	return NULL;
}
