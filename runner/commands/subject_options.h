/* The options that name a subject, as entries for a table. Each takes a struct subject_options. */
#ifndef RUNNER_COMMANDS_SUBJECT_OPTIONS_H
#define RUNNER_COMMANDS_SUBJECT_OPTIONS_H

#include "runner/commands/commands.h"
#include "runner/judge/partial_json.h"
#include "runner/report/json_report.h"
#include "runner/subject/subject.h"

enum {
	LONGEST_TIME_LIMIT = 24 * 60 * 60 /* seconds */
};

/* clang-format off */
#define TIMEOUT_OPTION(options, help) \
	{ "timeout", 0, "SECONDS", help, .number = &(options)->seconds, .most = LONGEST_TIME_LIMIT }

#define TERMS_OPTIONS(options) \
	{ "keys", 0, "KEY,...", "what a json:CMD is judged on (default: " DEFAULT_KEYS ")", \
	  .string = &(options)->terms[TERM_KEYS] }, \
	{ "kinds", 0, "KIND,...", "the kinds of row that a json:CMD is judged on (default: all)", \
	  .string = &(options)->terms[TERM_KINDS] }, \
	{ "objdump-flags", 0, "FLAGS", "give a json:CMD what objdump -d FLAGS prints", \
	  .string = &(options)->terms[TERM_OBJDUMP_FLAGS] }

#define DISASSEMBLER_OPTION(options) \
	{ "disassembler", 0, "objdump|llvm|capstone", "what perf disassembles with (default: objdump)", \
	  .choice = &(options)->disassembler }

#define SUBJECT_OPTIONS_AS(options, help) \
	{ "subject", 0, "SUBJECT", help, .string = &(options)->name }, \
	{ "perf", 0, "PROG", "short for --subject perf:PROG", .string = &(options)->perf }, \
	TERMS_OPTIONS(options), \
	DISASSEMBLER_OPTION(options), \
	TIMEOUT_OPTION(options, "the time limit for each run of the subject")

#define SUBJECT_OPTIONS(options) \
	SUBJECT_OPTIONS_AS(options, "self (default), xanno:'CMD ARGS', json:'CMD ARGS' or perf:PROG")

#define BASELINE_OPTION(options) \
	{ "baseline", 0, "FILE", \
	  "the subject's known faults (perf's default: golden/perf/VERSION.txt)", \
	  .string = &(options)->baseline }

#define FORMAT_OPTION(format) \
	{ "format", 0, "text|json", "the report, for people or for scripts (default: text)", \
	  .choice = (format) }

#define EXACT_OPTION(exact) \
	{ "exact", 0, NULL, "count any change in the subject's own text", .flag = (exact) }

#define KEEP_OPTION(options) \
	{ "keep", 0, "DIR", "leave perf's stubs, perf.data files and commands in a new DIR", \
	  .string = &(options)->keep }
/* clang-format on */

#endif
