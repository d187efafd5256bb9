/* xanno hosts: compares builds for other machines with this one, byte for byte. */
#include "core/base/memory.h"
#include "runner/commands/commands.h"
#include "runner/corpus/golden.h"
#include "runner/os/child_batch.h"
#include "runner/os/file.h"
#include "runner/report/results.h"
#include "runner/report/unified.h"

enum {
	JOBS_PER_GOLDEN = 2, /* each view is run as it is, and then as JSON */
	DIFFS_PER_HOST = 3,  /* in the plain report, which has room for few */
	COLUMN_WIDTH = 10,
};

/* The makefile's HOSTS lists the same. */
static const struct known_host {
	const char *name;
	const char *emulator;
} known_hosts[] = {
	{ "s390x", "qemu-s390x" },     /* big-endian */
	{ "aarch64", "qemu-aarch64" }, /* char is unsigned */
	{ "alpha", "qemu-alpha" },     /* strict alignment */
	{ "powerpc", "qemu-ppc" },     /* 32-bit and big-endian */
};

struct host {
	char *name;
	struct strvec command; /* starts its xanno */
	char *missing;	       /* why it cannot run, or NULL */
};

struct hosts {
	struct host *items;
	size_t count;
	size_t capacity;
};

struct comparison {
	struct goldens goldens;
	struct jobs native;
	struct hosts hosts;
	bool *same; /* for each host, for each job */
	struct results results;
	bool keeps_all_diffs;
};

/* A known host's build is NAME/xanno beside this program. */
static void add_known(struct hosts *hosts, const struct known_host *known)
{
	struct host *host = LIST_ADD(hosts);
	char *compiler = xasprintf("%s-linux-gnu-gcc", known->name);
	char *folder = own_folder();

	host->name = xstrdup(known->name);
	strvec_add(&host->command, known->emulator);
	strvec_addf(&host->command, "%s/%s/xanno", folder, known->name);

	const char *build = host->command.items[1];

	if (!program_exists(known->emulator))
		host->missing = xasprintf("%s is not installed; run 'scripts/setup hosts'",
					  known->emulator);
	else if (!file_exists(build) && !program_exists(compiler))
		host->missing =
			xasprintf("%s is not installed; run 'scripts/setup hosts'", compiler);
	else if (!file_exists(build))
		host->missing = xasprintf("%s is not built; run 'make check-hosts'", build);
	free(compiler);
	free(folder);
}

/* The text is a known host's name, or "NAME=CMD ARGS". */
static void hosts_add(struct hosts *hosts, const char *text)
{
	const char *equals = strchr(text, '=');

	if (equals) {
		struct host *host = LIST_ADD(hosts);

		host->name = xslicedup(slice_between(text, equals));
		if (!strvec_split(&host->command, equals + 1) || !host->command.count)
			die("host '%s' has no command, or a quote that is not closed", text);
		return;
	}
	for (size_t i = 0; i < ARRAY_SIZE(known_hosts); i++) {
		if (strcmp(text, known_hosts[i].name) == 0) {
			add_known(hosts, &known_hosts[i]);
			return;
		}
	}
	die("unknown host '%s'; give its command too, as NAME=CMD", text);
}

static void hosts_free(struct hosts *hosts)
{
	for (size_t i = 0; i < hosts->count; i++) {
		free(hosts->items[i].name);
		free(hosts->items[i].missing);
		strvec_free(&hosts->items[i].command);
	}
	free(hosts->items);
}

static const struct golden *golden_of(const struct comparison *all, size_t job)
{
	return &all->goldens.items[job / JOBS_PER_GOLDEN];
}

static void run_native(struct comparison *all, unsigned int parallel)
{
	struct subject self = subject_of(&(struct subject_options){ .jobs = parallel });

	for (size_t i = 0; i < all->goldens.count * JOBS_PER_GOLDEN; i++) {
		struct job *job = LIST_ADD(&all->native);

		*job = golden_job(golden_of(all, i));
		job->as_json = i % JOBS_PER_GOLDEN;
	}
	subject_run(&self, &all->native);
	for (size_t i = 0; i < all->native.count; i++)
		if (all->native.items[i].failure)
			die("%s: on this host, annotate %s", golden_of(all, i)->name,
			    all->native.items[i].failure);
	subject_free(&self);
}

static void compare_host(struct comparison *all, size_t index, const struct outcome *outcome)
{
	const struct host *host = &all->hosts.items[index];
	struct slice output = buffer_slice(&outcome->out);
	char *ending = outcome_describe(outcome);
	bool has_result = true;
	size_t diffs = 0;

	for (size_t i = 0; has_result && i < all->native.count; i++) {
		const struct job *job = &all->native.items[i];
		const struct slice expected = buffer_slice(&job->outcome.out);
		char *name = xasprintf("%s/%s%s", host->name, golden_of(all, i)->name,
				       job->as_json ? " as JSON" : "");
		struct slice text;
		int status = 0;

		has_result = batch_take_result(&output, &status, &text);
		if (!has_result) {
			results_fail(&all->results, name, "no answer from here on; the host %s",
				     ending);
		} else if (status != STATUS_OK || !slice_equal(text, expected)) {
			struct result *failure =
				results_fail(&all->results, name, "%s",
					     status ? "annotate fails there" :
						      "the output differs from this host's");

			if (all->keeps_all_diffs || diffs++ < DIFFS_PER_HOST)
				unified_diff(&failure->detail, "this host", expected, host->name,
					     text);
		} else {
			results_pass(&all->results, name);
			all->same[index * all->native.count + i] = true;
		}
		free(name);
	}
	if (has_result && !outcome_succeeded(outcome))
		results_fail(&all->results, host->name, "the host %s", ending);
	free(ending);
}

static void report_missing(struct results *results, const struct host *host)
{
	const char *ci = getenv("CI");

	if (ci && strcmp(ci, "true") == 0)
		results_fail(results, host->name, "%s (with CI=true, no host may be skipped)",
			     host->missing);
	else
		results_skip(results, host->name, "%s", host->missing);
}

/* A foreign build has no libelf, so it gets the tables that this one reads from the ELF file. */
static void hand_over_image(struct strvec *argv, size_t job)
{
	for (size_t i = 0; i < argv->count; i++) {
		struct slice path = slice_of(argv->items[i]);
		struct buffer tables = { 0 };

		if (!slice_take(&path, "--image="))
			continue;
		listing_image_tables(
			&(struct listing_request){ .image_path = path.text, .debug_dir = "" },
			&tables);
		free(argv->items[i]);
		argv->items[i] = xasprintf("--image=%s/image-%zu", scratch_folder(), job);
		file_replace(argv->items[i] + strlen("--image="), buffer_slice(&tables));
		buffer_free(&tables);
	}
}

static void run_hosts(struct comparison *all, unsigned int parallel)
{
	struct task *tasks = xcalloc(all->hosts.count, sizeof(*tasks));
	struct outcome *outcomes = xcalloc(all->hosts.count, sizeof(*outcomes));
	struct buffer input = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < all->native.count; i++) {
		struct strvec argv = { 0 };

		job_add_argv(&all->native.items[i], &argv);
		hand_over_image(&argv, i);
		strvec_add(&argv, "");
		for (size_t at = 0; at < argv.count; at++)
			buffer_add(&input,
				   (struct slice){ argv.items[at], strlen(argv.items[at]) + 1 });
		strvec_free(&argv);
	}
	for (struct host *host = all->hosts.items; host < all->hosts.items + all->hosts.count;
	     host++) {
		strvec_add(&host->command, "batch");
		if (!host->missing)
			tasks[count++] = (struct task){ .argv = host->command.items,
							.input = buffer_slice(&input) };
	}
	children_run(tasks, outcomes, count, parallel, "running hosts");
	for (size_t i = 0, next = 0; i < all->hosts.count; i++) {
		if (all->hosts.items[i].missing) {
			report_missing(&all->results, &all->hosts.items[i]);
			continue;
		}
		compare_host(all, i, &outcomes[next]);
		outcome_free(&outcomes[next++]);
	}
	buffer_free(&input);
	free(tasks);
	free(outcomes);
}

static void add_cell(struct buffer *out, const struct host *host, const char *text)
{
	const size_t width = strlen(host->name);

	buffer_printf(out, " %*s", width > COLUMN_WIDTH ? (int)width : COLUMN_WIDTH, text);
}

/* Adds an architecture's line: how many of the jobs from `first` to `end` each host matched. */
static void add_table_line(struct comparison *all, size_t first, size_t end)
{
	struct buffer *out = &all->results.closing;

	buffer_printf(out, "%-10s", golden_of(all, first)->corpus_case->arch);
	for (size_t host = 0; host < all->hosts.count; host++) {
		char cell[48] = "skipped";
		size_t same = 0;

		for (size_t i = first; i < end; i++)
			same += all->same[host * all->native.count + i];
		if (!all->hosts.items[host].missing)
			snprintf(cell, sizeof(cell), "%zu/%zu", same, end - first);
		add_cell(out, &all->hosts.items[host], cell);
	}
	buffer_add_char(out, '\n');
}

static void add_table(struct comparison *all)
{
	struct buffer *out = &all->results.closing;

	buffer_printf(out, "Outputs identical to this host's:\n%-10s", "code\\host");
	for (size_t host = 0; host < all->hosts.count; host++)
		add_cell(out, &all->hosts.items[host], all->hosts.items[host].name);
	buffer_add_char(out, '\n');
	for (size_t first = 0, end = 0; first < all->native.count; first = end) {
		while (end < all->native.count &&
		       strcmp(all->native.items[end].arch, all->native.items[first].arch) == 0)
			end++;
		add_table_line(all, first, end);
	}
}

static enum status run(int argc, char **argv)
{
	struct corpus_options selection = { 0 };
	struct results_options report = { 0 };
	struct strvec chosen = { 0 };
	unsigned int jobs;
	const struct opt table[] = {
		{ "host", 0, "NAME[=CMD]",
		  "only this host, or one that CMD starts; may be repeated", .list = &chosen },
		CORPUS_OPTIONS(&selection),
		RESULTS_OPTIONS(&report),
		JOBS_OPTION(&jobs),
		{ 0 },
	};
	struct comparison all = { 0 };
	struct corpus corpus;

	selection.patterns = parse_options(&hosts_command, argc, argv, table).items;
	for (size_t i = 0; i < chosen.count; i++)
		hosts_add(&all.hosts, chosen.items[i]);
	for (size_t i = 0; !chosen.count && i < ARRAY_SIZE(known_hosts); i++)
		add_known(&all.hosts, &known_hosts[i]);
	all.keeps_all_diffs = report.tap || report.junit;
	corpus_load(&corpus, &selection, CORPUS_TO_READ);
	goldens_list(&all.goldens, &corpus);
	run_native(&all, jobs);
	all.same = xcalloc(all.hosts.count * all.native.count, sizeof(*all.same));
	run_hosts(&all, jobs);
	add_table(&all);

	enum status status = results_report(&all.results, &report);

	for (size_t i = 0; status == STATUS_OK && i < chosen.count; i++) {
		if (all.hosts.items[i].missing) {
			complain("%s was asked for, and was not tested", all.hosts.items[i].name);
			status = STATUS_TROUBLE;
		}
	}
	free(all.same);
	jobs_free(&all.native);
	goldens_free(&all.goldens);
	hosts_free(&all.hosts);
	corpus_free(&corpus);
	strvec_free(&chosen);
	return status;
}

const struct command hosts_command = {
	.name = "hosts",
	.operands = "[PATTERN...]",
	.max_operands = SIZE_MAX,
	.summary = "compare foreign builds with this one, byte for byte",
	.details =
		"Runs the builds for s390x, aarch64, alpha and powerpc under qemu-user, over the\n"
		"corpus in each view and in JSON. 'make check-hosts' builds them first. A host\n"
		"that cannot run is skipped, or fails if CI=true.\n",
	.main = run,
};
