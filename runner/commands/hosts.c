/* xanno hosts: compares builds of xanno or perf for other machines with this one. */
#include "core/base/memory.h"
#include "runner/commands/subject_options.h"
#include "runner/compare/perf_hosts.h"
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

/* These have Debian's names. scripts/setup unpacks a perf for each. */
static const struct known_host perf_hosts[] = {
	{ "s390x", "qemu-s390x" },
	{ "arm64", "qemu-aarch64" },
	{ "armhf", "qemu-arm" },
};

struct host {
	char *name;
	struct strvec command; /* starts its xanno or its perf */
	char *missing;	       /* why it cannot run, or NULL */
	bool *same;	       /* for each job, whether its output is this host's */
};

struct hosts {
	struct host *items;
	size_t count;
	size_t capacity;
	bool are_of_perf;
};

struct comparison {
	struct goldens goldens;
	struct jobs native;
	struct hosts hosts;
	struct results results;
	bool keeps_all_diffs;
};

static void find_perf(struct host *host, const struct known_host *known)
{
	char *folder = own_folder();

	strvec_addf(&host->command, "%s/tools/perf-%s/bin/perf", folder, known->name);
	if (!program_exists(known->emulator) || !file_exists(host->command.items[0]))
		host->missing = xstrdup("there is no perf for it; run 'scripts/setup perf-hosts'");
	free(folder);
}

/* A known host's build is NAME/xanno beside this program. */
static void find_xanno(struct host *host, const struct known_host *known)
{
	const char *compiler = PATH_OF("%s-linux-gnu-gcc", known->name);
	char *folder = own_folder();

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
	free(folder);
}

/* Adds the known host of this name, or for NULL each one. Returns whether there is any. */
static bool add_known(struct hosts *hosts, const char *name)
{
	const struct known_host *known = hosts->are_of_perf ? perf_hosts : known_hosts;
	const size_t count = hosts->are_of_perf ? ARRAY_SIZE(perf_hosts) : ARRAY_SIZE(known_hosts);
	const size_t before = hosts->count;

	for (size_t i = 0; i < count; i++) {
		if (name && strcmp(name, known[i].name) != 0)
			continue;

		struct host *host = LIST_ADD(hosts);

		host->name = xstrdup(known[i].name);
		(hosts->are_of_perf ? find_perf : find_xanno)(host, &known[i]);
	}
	return hosts->count > before;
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
	} else if (!add_known(hosts, text)) {
		die("unknown host '%s'; give its command too, as NAME=CMD", text);
	}
}

static void hosts_free(struct hosts *hosts)
{
	for (size_t i = 0; i < hosts->count; i++) {
		free(hosts->items[i].name);
		free(hosts->items[i].missing);
		free(hosts->items[i].same);
		strvec_free(&hosts->items[i].command);
	}
	free(hosts->items);
}

static void run_native(struct comparison *all, unsigned int parallel)
{
	struct subject self = subject_of(&(struct subject_options){ .jobs = parallel });

	for (size_t i = 0; i < all->goldens.count * JOBS_PER_GOLDEN; i++) {
		struct job *job = LIST_ADD(&all->native);

		*job = golden_job(&all->goldens.items[i / JOBS_PER_GOLDEN]);
		job->as_json = i % JOBS_PER_GOLDEN;
	}
	subject_run(&self, &all->native);
	for (size_t i = 0; i < all->native.count; i++)
		if (all->native.items[i].failure)
			die("%s: on this host, annotate %s", all->native.items[i].name,
			    all->native.items[i].failure);
	subject_free(&self);
}

static void compare_host(struct comparison *all, struct host *host, const struct outcome *outcome)
{
	struct slice output = buffer_slice(&outcome->out);
	char *ending = outcome_describe(outcome);
	bool has_result = true;
	size_t diffs = 0;

	host->same = xcalloc(all->native.count, sizeof(*host->same));
	for (size_t i = 0; has_result && i < all->native.count; i++) {
		const struct job *job = &all->native.items[i];
		const struct slice expected = buffer_slice(&job->outcome.out);
		char *name =
			xasprintf("%s/%s%s", host->name, job->name, job->as_json ? " as JSON" : "");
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
			host->same[i] = true;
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
		compare_host(all, &all->hosts.items[i], &outcomes[next]);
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

	buffer_printf(out, "%-10s", all->native.items[first].arch);
	for (const struct host *host = all->hosts.items; host < all->hosts.items + all->hosts.count;
	     host++) {
		char cell[48] = "skipped";
		size_t same = 0, total = 0;

		for (size_t i = first; i < end && !host->missing; i++) {
			same += host->same[i];
			total += !all->native.items[i].failure; /* perf lacks some architectures */
		}
		if (total)
			snprintf(cell, sizeof(cell), "%zu/%zu", same, total);
		add_cell(out, host, cell);
	}
	buffer_add_char(out, '\n');
}

static void add_table(struct comparison *all, const char *title)
{
	struct buffer *out = &all->results.closing;

	buffer_printf(out, "%s:\n%-10s", title, "code\\host");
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

/* Compares each host's perf with this host's, on recordings in one byte order. */
static void run_perfs(struct comparison *all, const struct subject_options *options,
		      const char *version, bool in_target_order)
{
	for (struct host *host = all->hosts.items; host < all->hosts.items + all->hosts.count;
	     host++) {
		if (host->missing) {
			if (!in_target_order)
				report_missing(&all->results, host);
			continue;
		}

		struct subject perf = subject_of(options);

		strvec_free(&perf.command);
		strvec_add_all(&perf.command, &host->command);
		perf.in_target_order = in_target_order;
		perf.may_be_broken = true;
		subject_start(&perf);
		if (!in_target_order && perf.version && strcmp(perf.version, version) != 0)
			buffer_printf(&all->results.closing,
				      "The versions differ: %s has perf %s, and this host %s.\n",
				      host->name, perf.version, version);
		free(host->same);
		host->same = xcalloc(all->native.count, sizeof(*host->same));
		perf_compare_host(&all->results, &all->native, host->name, &perf, host->same);
		subject_free(&perf);
	}
}

static void compare_perfs(struct comparison *all, const struct subject_options *options)
{
	struct subject perf = subject_of(options);

	subject_start(&perf);

	char *version = xstrdup(perf.version);

	all->native = jobs_of_goldens(&all->goldens, false);
	outputs_get(&perf, &all->native, 0);
	run_perfs(all, options, version, false);
	add_table(all, "Listings that perf shows as on this host");

	/* This host's perf too must show the same when it has to swap the bytes. */
	struct host *native = LIST_ADD(&all->hosts);

	native->name = xstrdup("native");
	strvec_add_all(&native->command, &perf.command);
	jobs_free(&all->native);
	all->native = jobs_of_goldens(&all->goldens, false);
	jobs_keep_other_order(&all->native);
	if (all->native.count) {
		/* These run here again, since the TUI shows the stubs' names, which are counted. */
		outputs_get(&perf, &all->native, 0);
		run_perfs(all, options, version, true);
		add_table(all, "The same, from recordings in the code's byte order");
	}
	free(version);
	subject_free(&perf);
}

static enum status run(int argc, char **argv)
{
	struct corpus_options selection = { 0 };
	struct results_options report = { 0 };
	struct strvec chosen = { 0 };
	struct subject_options subject = { 0 };
	const struct opt table[] = {
		{ "host", 0, "NAME[=CMD]",
		  "only this host, or one that CMD starts; may be repeated", .list = &chosen },
		{ "perf", 0, "PROG", "compare this perf with those of the hosts",
		  .string = &subject.perf },
		DISASSEMBLER_OPTION(&subject),
		TIMEOUT_OPTION(&subject, "the time limit for each run of a perf"),
		CORPUS_OPTIONS(&selection),
		RESULTS_OPTIONS(&report),
		JOBS_OPTION(&subject.jobs),
		{ 0 },
	};
	struct comparison all = { 0 };
	struct corpus corpus;

	selection.patterns = parse_options(&hosts_command, argc, argv, table).items;
	all.hosts.are_of_perf = subject.perf != NULL;
	if (!subject.perf && (subject.disassembler || subject.seconds))
		usage_error("--disassembler and --timeout need --perf");
	for (size_t i = 0; i < chosen.count; i++)
		hosts_add(&all.hosts, chosen.items[i]);
	if (!chosen.count)
		add_known(&all.hosts, NULL);
	all.keeps_all_diffs = report.tap || report.junit;
	corpus_load(&corpus, &selection, CORPUS_TO_READ);
	goldens_list(&all.goldens, &corpus);
	if (subject.perf) {
		compare_perfs(&all, &subject);
	} else {
		run_native(&all, subject.jobs);
		run_hosts(&all, subject.jobs);
		add_table(&all, "Outputs identical to this host's");
	}

	enum status status = results_report(&all.results, &report);

	for (size_t i = 0; status == STATUS_OK && i < chosen.count; i++) {
		if (all.hosts.items[i].missing) {
			complain("%s was asked for, and was not tested", all.hosts.items[i].name);
			status = STATUS_TROUBLE;
		}
	}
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
		"that cannot run is skipped, or fails if CI=true.\n"
		"With --perf, it compares that perf with Debian's for s390x, arm64 and armhf, or\n"
		"with the one that CMD runs, on the same recordings in each of perf's views.\n",
	.main = run,
};
