/*
 * Shows that the judge refuses wrong output. It takes each golden whose listing has bytes, and the
 * same view as JSON, makes one small change of each kind, and lists those that the judge passes.
 */
#include "core/base/clean.h"
#include "core/base/memory.h"
#include "runner/commands/commands.h"
#include "runner/compare/outputs.h"
#include "runner/os/file.h"
#include "runner/view/annotate.h"
#include "tests/tools/mutations.h"

struct tally {
	size_t *made; /* for each mutation */
	size_t passed;
	size_t goldens;
	bool every_row;
};

/* One output, and what the judge needs beside it. */
struct original {
	const char *name;
	const struct strvec *argv;
	enum format format;
	struct slice output;
	struct slice json;
	ARRAY_OF(struct site) sites;
};

static struct score judge(const struct original *original, struct slice output)
{
	struct score score = { 0 };
	const bool is_read = verify_view(&(struct record_sink){ .score = &score }, original->argv,
					 output, original->json, &(struct error){ 0 });

	score.wrong += !is_read;
	return score;
}

static struct slice line_around(struct slice output, const char *inside)
{
	const char *before = slice_find_last(slice_between(output.text, inside), '\n');

	return slice_between(before ? before + 1 : output.text,
			     slice_find(slice_between(inside, slice_end(output)), "\n") + 1);
}

static void find_sites(struct original *original, const struct records *records)
{
	struct slice rest = original->output;

	for (size_t i = 0; original->format == FORMAT_HTML_DATA ? rest.length : i < records->count;
	     i++) {
		struct site *site = LIST_ADD(&original->sites);

		site->line =
			line_around(original->output, original->format == FORMAT_TEXT ?
							      records->items[i].text_row.text.text :
							      rest.text);
		rest = slice_between(slice_end(site->line), slice_end(rest));
		if (i)
			site[-1].next_line = site->line;
		if (original->format == FORMAT_HTML_DATA)
			continue;
		site->record = &records->items[i];
		site->is_last =
			i + 1 == records->count || site->record[1].offset <= site->record->offset;
	}
}

/* Returns whether the change could be made in this row. */
static bool try_site(struct tally *tally, const struct original *original,
		     const struct mutation *mutation, const struct site *site)
{
	struct edit edit = { 0 };
	struct buffer changed = { 0 };
	const bool is_made = mutation->make(site, &edit);

	if (is_made) {
		buffer_add(&changed, slice_between(original->output.text, edit.part.text));
		buffer_add(&changed, buffer_slice(&edit.text));
		buffer_add(&changed,
			   slice_between(slice_end(edit.part), slice_end(original->output)));
		tally->made[mutation - mutations]++;
	}
	if (is_made && !judge(original, buffer_slice(&changed)).wrong) {
		say("%s: passes although %s: %.*s", original->name, mutation->name,
		    SLICE_ARGS(site->line));
		tally->passed++;
	}
	buffer_free(&edit.text);
	buffer_free(&changed);
	return is_made;
}

static void mutate(struct tally *tally, struct original *original, const struct view *view)
{
	struct records records = { .view = view };

	/* The control: were the original refused, every change would seem to be. */
	if (judge(original, original->output).wrong)
		die("%s is refused as it is", original->name);
	records_borrow_json(&records, original->json, &(struct error){ 0 });
	if (original->format == FORMAT_TEXT)
		records_borrow_text(&records, original->output, false);
	find_sites(original, &records);
	for (const struct mutation *mutation = mutations; mutation < mutations + mutation_count;
	     mutation++) {
		/* Each golden starts at another row, so that not only first rows are changed. */
		for (size_t i = 0;
		     mutation->format == original->format && i < original->sites.count; i++)
			if (try_site(tally, original, mutation,
				     &original->sites.items[(i + 7 * tally->goldens) %
							    original->sites.count]) &&
			    !tally->every_row)
				break;
	}
	free(original->sites.items);
	records_free(&records);
}

static void mutate_golden(struct tally *tally, const struct golden *golden,
			  const struct job *json_job)
{
	const struct job job = golden_job(golden);
	const struct slice json = buffer_slice(&json_job->outcome.out);
	struct strvec argv = { 0 }, json_argv = { 0 };
	struct buffer stored = { 0 }, plain = { 0 };
	struct view view = { 0 };

	job_add_argv(&job, &argv);
	job_add_argv(json_job, &json_argv);
	annotate_parse_argv(&argv, &view, &(struct listing_request){ 0 });
	xfile_read(golden->path, &stored);
	clean_add(&plain, buffer_slice(&stored)); /* without colours */

	struct original own = { golden->name, &argv, view.format, buffer_slice(&plain),
				.json = json };
	struct original as_json = { golden->name, &json_argv, FORMAT_JSON, json, .json = json };

	if (judge(&as_json, json).rows[EVIDENCE_FOUND]) {
		mutate(tally, &own, &view);
		if (view.format != FORMAT_JSON)
			mutate(tally, &as_json, &view);
		tally->goldens++;
	}
	view_free(&view);
	strvec_free(&argv);
	strvec_free(&json_argv);
	buffer_free(&stored);
	buffer_free(&plain);
}

static enum status report(const struct tally *tally, bool is_whole_corpus)
{
	static const char *const formats[] = {
		[FORMAT_TEXT] = "text", [FORMAT_JSON] = "JSON", [FORMAT_HTML_DATA] = "page"
	};
	size_t made = 0, unmade = 0;

	for (size_t i = 0; i < mutation_count; i++) {
		printf("%7zu %s: %s\n", tally->made[i], formats[mutations[i].format],
		       mutations[i].name);
		made += tally->made[i];
		unmade += !tally->made[i];
	}
	printf("%zu changes to %zu goldens: %zu refused, %zu passed\n", made, tally->goldens,
	       made - tally->passed, tally->passed);
	if (!made || (unmade && is_whole_corpus))
		die("some kind of change was never made, so it proves nothing");
	return tally->passed ? STATUS_DIFFERENT : STATUS_OK;
}

int main(int argc, char **argv)
{
	static const struct command command = { "mutate_output", "[PATTERN...]",
						.max_operands = SIZE_MAX };
	struct subject self = subject_of(&(struct subject_options){ .jobs = 1 });
	struct corpus_options options = { 0 };
	struct goldens goldens = { 0 };
	struct tally tally = { .made = xcalloc(mutation_count, sizeof(size_t)) };
	struct corpus corpus;
	const struct opt table[] = {
		{ "every-row", 0, NULL, "make each change in every row where it can be made",
		  .flag = &tally.every_row },
		CORPUS_OPTIONS(&options),
		JOBS_OPTION(&self.parallel),
		{ 0 },
	};

	options.patterns = parse_options(&command, argc, argv, table).items;
	corpus_load(&corpus, &options, CORPUS_TO_READ);
	goldens_list(&goldens, &corpus);

	struct jobs jsons = jobs_of_goldens(&goldens, true);

	for (size_t i = 0; i < jsons.count; i++)
		jsons.items[i].as_json = true;
	subject_run(&self, &jsons);
	for (size_t i = 0; i < goldens.count; i++) {
		if (jsons.items[i].failure)
			die("%s: annotate %s", goldens.items[i].name, jsons.items[i].failure);
		mutate_golden(&tally, &goldens.items[i], &jsons.items[i]);
	}
	jobs_free(&jsons);
	goldens_free(&goldens);
	corpus_free(&corpus);
	subject_free(&self);

	const enum status status = report(&tally, !options.patterns[0]);

	free(tally.made);
	return (int)status;
}
