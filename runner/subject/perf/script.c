#include "runner/subject/perf/script.h"

#include "core/base/memory.h"
#include "runner/os/file.h"
#include "runner/os/text.h"
#include "runner/subject/perf/expectation.h"
#include "runner/subject/perf/replay.h"

enum {
	LINE_WIDTH = 72,   /* of packed bytes, which mail leaves alone */
	SHORTEST_HOLE = 6, /* zeros that are left out */
};

struct script {
	const struct script_request *request;
	const struct driver *driver;
	struct run run;
	enum fault fault;
	struct expectation expectation; /* without a pattern if perf fails on the function */
	size_t matches;			/* how many lines must have it */
};

static const char opening[] =
	"#\n"
	"# usage: sh THIS-FILE [PERF]\n"
	"# Exits with 1 while that perf has the fault, with 0 once it is mended, and\n"
	"# with 125, which 'git bisect run' skips, if it cannot tell.\n"
	"\n"
	"perf=${1:-${PERF:-perf}}\n"
	"case $perf in /*) ;; */*) perf=$PWD/$perf ;; esac\n"
	"folder=${TMPDIR:-/tmp}/perf-test.$$\n"
	"case $folder in /*) ;; *) folder=$PWD/$folder ;; esac\n"
	"mkdir -m 700 \"$folder\" || exit 125\n"
	"trap 'cd / && rm -rf \"$folder\"' EXIT\n"
	"trap 'exit 130' HUP INT TERM\n"
	"cd \"$folder\" || exit 125\n"
	"\n"
	"end() {\n"
	"\techo \"$2\"\n"
	"\texit \"$1\"\n"
	"}\n"
	"\n"
	"# Each line is an offset and the bytes there. All others are zero.\n"
	"unpack() {\n"
	"\twhile read -r offset bytes; do\n"
	"\t\t# shellcheck disable=SC2059\n"
	"\t\tprintf \"$bytes\" | dd of=\"$1\" bs=1 seek=\"$offset\" conv=notrunc 2>/dev/null ||\n"
	"\t\t\tend 125 \"cannot write $1\"\n"
	"\tdone\n"
	"}\n";

/* Adds a line for the bytes from `start` on, and returns where it has ended. */
static size_t add_packed_line(struct buffer *out, struct slice bytes, size_t start)
{
	static const char hole[SHORTEST_HOLE];
	const size_t limit = out->length + LINE_WIDTH;
	size_t at = start;

	buffer_printf(out, "%zu ", start);
	do {
		const char c = bytes.text[at++];

		if (is_letter(c))
			buffer_add_char(out, c);
		else
			buffer_printf(out, "\\%o", (unsigned char)c);
	} while (at < bytes.length && out->length < limit &&
		 (bytes.length - at < sizeof(hole) ||
		  memcmp(bytes.text + at, hole, sizeof(hole)) != 0));
	buffer_add_char(out, '\n');
	return at;
}

static void add_packed(struct buffer *out, const char *name, struct slice bytes)
{
	buffer_printf(out, "unpack %s <<'END'\n", name);
	for (size_t at = 0; at < bytes.length;)
		at = bytes.text[at] || at + 1 == bytes.length ? add_packed_line(out, bytes, at) :
								at + 1;
	buffer_add_string(out, "END\n");
}

/* No line of these files is "END". */
static void add_text(struct buffer *out, const char *name, struct slice text)
{
	buffer_printf(out, "cat >%s <<'END'\n%.*sEND\n", name, SLICE_ARGS(text));
}

static void add_kcore(struct buffer *out, const char *stub, const struct binary *binary)
{
	const char *folder = PATH_OF("%s.script", stub);
	struct buffer contents = { 0 };

	recording_write_kcore(folder, stub, binary);
	buffer_printf(
		out,
		"\n# A folder as 'perf record --kcore' makes it, with that code in its kcore.\n"
		"export " FILE_VARIABLE "=.%s\n"
		"mkdir -p perf.data/kcore_dir\n"
		": >perf.data/kcore_dir/modules\n",
		binary->path);
	xfile_read(PATH_OF("%s/kcore_dir/kallsyms", folder), &contents);
	add_text(out, "perf.data/kcore_dir/kallsyms", buffer_slice(&contents));
	xfile_read(PATH_OF("%s/kcore_dir/kcore", folder), &contents);
	add_packed(out, "perf.data/kcore_dir/kcore", buffer_slice(&contents));
	buffer_free(&contents);
}

static void add_files(struct buffer *out, const struct script *script)
{
	const struct workdir *workdir = &script->driver->workdir;
	const struct perf_function *first = script->run.items[0];
	const bool is_kcore = script->run.view == VIEW_KCORE;
	const char *stub = PATH_OF("%s%s", workdir->folder, first->binary->path);
	const char *rows = PATH_OF("%s" ROWS_SUFFIX, stub);
	struct buffer contents = { 0 };

	buffer_add_string(out, "\n# The code: address, bytes and what objdump prints.\n");
	xfile_read(rows, &contents);
	add_text(out, strrchr(rows, '/') + 1, buffer_slice(&contents));
	buffer_add_char(out, '\n');
	add_text(out, "objdump", slice_of(replay_script));
	buffer_add_string(out, "chmod +x objdump\n\n");
	contents.length = 0;
	workdir_add_config(workdir, script->run.view, first->has_source, &contents);
	add_text(out, "perfconfig", buffer_slice(&contents));
	if (is_kcore) {
		add_kcore(out, stub, first->binary);
	} else {
		buffer_add_string(
			out,
			"\n# An ELF file with that code, and a recording with samples in it.\n");
		xfile_read(stub, &contents);
		add_packed(out, strrchr(stub, '/') + 1, buffer_slice(&contents));
	}
	recording_build(&contents, script->run.items, script->run.count, script->run.view,
			script->driver->style);
	add_packed(out, is_kcore ? "perf.data/data" : "perf.data", buffer_slice(&contents));
	buffer_free(&contents);
}

static void add_annotate(struct buffer *out, const struct script *script)
{
	const unsigned int seconds = script->driver->subject->seconds;
	struct strvec arguments = { 0 };

	workdir_add_arguments(&script->driver->workdir, &arguments);
	buffer_add_char(out, '\n');
	workdir_add_exports(&script->driver->workdir, out);
	buffer_add_string(
		out,
		"export " NOTE_VARIABLE "=asked\n"
		"\"$perf\" --version || end 125 \"cannot run $perf\"\n\n"
		"# Shows a view, and ends a perf that hangs or writes without end.\n"
		"annotate() {\n"
		"\t(ulimit -f 20000 && exec \"$perf\" annotate \"$@\" --input=perf.data \\\n\t\t");
	shell_add_argv(out, &arguments);
	buffer_printf(out,
		      ") >shown &\n"
		      "\tpid=$!\n"
		      "\t(\n"
		      "\t\tleft=%u\n"
		      "\t\twhile sleep 1 && kill -0 \"$pid\"; do\n"
		      "\t\t\tleft=$((left - 1))\n"
		      "\t\t\t[ \"$left\" -gt 0 ] || kill -9 \"$pid\"\n"
		      "\t\tdone\n"
		      "\t) >/dev/null 2>&1 &\n"
		      "\twatch=$!\n"
		      "\twait \"$pid\"\n"
		      "\tstatus=$?\n"
		      "\tkill \"$watch\" 2>/dev/null\n"
		      "\thead -n 200 shown\n"
		      "\t[ \"$status\" = 0 ] || end %d \"perf ended with status $status\"\n"
		      "\tgrep -q '%s' shown || end %d 'perf showed no row'\n",
		      seconds ? seconds : DEFAULT_SECONDS,
		      fault_is_of_function(script->fault) && script->fault != FAULT_FELL_BACK ? 1 :
												125,
		      view_specs[script->run.view].margin ? "^ *[0-9]" : "[0-9]\\.[0-9][0-9] ",
		      script->fault == FAULT_MISSING || script->fault == FAULT_PERCENT ? 1 : 125);
	if (script->driver->subject->disassembler)
		buffer_printf(out, "\t[ ! -s asked ] || end %d 'perf fell back to objdump'\n",
			      script->fault == FAULT_FELL_BACK ? 1 : 125);
	buffer_add_string(out, "}\n\n");
	strvec_free(&arguments);
}

static void add_verdict(struct buffer *out, struct script *script)
{
	struct expectation *expectation = &script->expectation;

	if (!expectation->pattern.length) {
		buffer_printf(out, "annotate %s\n%send 0 'the fault is mended'\n",
			      view_specs[script->run.view].options,
			      script->run.view ? "" : "annotate --stdio\n");
		return;
	}
	buffer_printf(out, "annotate %s\n\n# The arrows become words%s.\nsed ",
		      view_specs[expectation->view].options,
		      expectation->keeps_blanks ? "" : ", and each run of blanks one");
	for (enum arrow arrow = ARROW_DOWN; arrow <= ARROW_BACK; arrow++) {
		buffer_add_string(out, "-e \"s/$(printf '");
		for (const char *c = arrow_names[arrow].arrow; *c; c++)
			buffer_printf(out, "\\%o", (unsigned char)*c);
		buffer_printf(out, "')/%s/g\" \\\n\t", arrow_names[arrow].name);
	}
	if (!expectation->keeps_blanks)
		buffer_add_string(out, "-e 's/[[:blank:]]\\{1,\\}/ /g; s/^ //; s/ $//' ");
	buffer_printf(out, "shown%s >lines\nline=",
		      fault_is_of_column(script->fault) ? " | sort -u" : "");
	shell_add_arg(out, buffer_string(&expectation->pattern));
	buffer_printf(
		out,
		"\n[ \"$(grep -c -E -e \"$line\" lines)\" %s %zu ] || end 1 'the fault shows'\n"
		"end 0 'the fault is mended'\n",
		expectation->is_forbidden ? "-lt" : "-ge", script->matches);
}

static void format(struct buffer *out, struct script *script)
{
	out->length = 0;
	buffer_printf(out, "#!/bin/sh\n# Tests perf annotate for a fault of perf %s:\n# ",
		      script->driver->subject->version);
	text_add_brief(out, slice_of(script->request->what), SIZE_MAX);
	buffer_printf(out, "\n%s", opening);
	add_files(out, script);
	add_annotate(out, script);
	add_verdict(out, script);
}

static int status_of(const struct script *script, struct slice text)
{
	const struct workdir *workdir = &script->driver->workdir;
	char *path = PATH_OF("%s/test.sh", workdir->folder);
	struct outcome outcome;

	file_replace(path, text);
	child_run(
		&(struct task){ .argv = (char *[]){ (char[]){ "sh" }, path,
						    workdir->program.items[0], NULL },
				.seconds = script->driver->subject->seconds + DEFAULT_TIME_LIMIT },
		&outcome);

	const int status = outcome.ending == ENDING_EXITED ? outcome.code : -1;

	outcome_free(&outcome);
	return status;
}

static const struct record *record_at(const struct records *records, uint64_t input_line)
{
	for (size_t i = 0; i < records->count; i++)
		if (records->items[i].input_line == input_line)
			return &records->items[i];
	return NULL;
}

/* A crash or a hang may need the file's other functions, and a row's fault does not. */
static void choose_run(struct script *script, const struct perf_functions *functions,
		       uint64_t input_line)
{
	struct perf_function *chosen = functions->items[0];

	for (size_t i = 0; i < functions->count; i++)
		if (functions->items[i]->annotation.function.input_line <= input_line)
			chosen = functions->items[i];
	script->run.items[script->run.count++] = chosen;
	for (size_t i = 0; chosen->annotation.failure && i < functions->count; i++) {
		struct perf_function *other = functions->items[i];

		if (other->binary == chosen->binary && !other->annotation.failure &&
		    script->run.count < RUN_LIMIT)
			script->run.items[script->run.count++] = other;
	}
}

/* Prepares the script for a fault that has a `view`, or dies. */
static void choose_in_view(struct script *script, const struct perf_functions *functions,
			   const struct records *records)
{
	const struct script_request *request = script->request;
	const struct record *record = records->of_views.items,
			    *end = record + records->of_views.count;

	while (record < end && !(record->fault && record->view == request->view &&
				 record->input_line == request->line &&
				 (strstr(request->what, fault_name(record->fault)) ||
				  strstr(request->what, fault_sentence(record->fault)))))
		record++;
	choose_run(script, functions, request->line);
	script->run.view = view_named(request->view);
	if (record == end || script->run.view == VIEW_TUI)
		die("no script can test for this; --keep leaves the run that shows it: %s",
		    request->what);
	script->fault = record->fault;
	if (!fault_is_of_function(record->fault))
		expect_other_lines(&script->expectation, record);
}

/* The same for a fault or a difference in a row of the main views. */
static void choose_in_rows(struct script *script, const struct perf_functions *functions,
			   const struct records *records)
{
	const struct script_request *request = script->request;
	const struct record *record = record_at(records, request->line);
	const struct record *other =
		request->against ? record_at(request->against, request->line) : NULL;

	if (!record ||
	    (!record->fault && !(other && expect_same_row(&script->expectation, &record->text_row,
							  &other->text_row, request->exact))))
		die("no script can test for this, since it is in no row that perf shows: %s",
		    request->what);
	choose_run(script, functions, request->line);
	script->fault = record->fault;
	if (record->fault && !fault_is_of_function(record->fault) &&
	    !(other && (!other->fault || other->fault == record->fault) &&
	      expect_same_row(&script->expectation, &record->text_row, &other->text_row,
			      request->exact)))
		expect_no_fault(&script->expectation, script->run.items[0], record);
}

void script_write(struct buffer *out, const struct script_request *request,
		  const struct driver *driver, const struct perf_functions *functions,
		  const struct records *records)
{
	struct script script = { request, .driver = driver };
	int status = 0;

	(request->view ? choose_in_view : choose_in_rows)(&script, functions, records);
	/* Two lines show that a column is out of line. */
	script.matches = fault_is_of_column(script.fault);
	/* Other rows may look as this one should, so ask for one more of them than there are. */
	while (!status && script.matches++ <= records->count) {
		format(out, &script);
		status = status_of(&script, buffer_slice(out));
		if (!script.expectation.pattern.length || script.expectation.is_forbidden)
			break;
	}
	if (status != 1)
		die("no script was written, since %s passes it in spite of: %s",
		    driver->subject->command.items[0], request->what);
	buffer_free(&script.expectation.pattern);
}
