/*
 * What stands in for objdump. The file NAME has its lines in NAME.txt, by rising address, which has
 * 16 digits. Between tabs, each has an address, the bytes and the words; or for a line that objdump
 * prints above a row only under an option, the row's address, that option and the line.
 *
 *	0000000000401000:	-l	/src/pump.c:7
 *	0000000000401000:	-S		return 0;
 *	0000000000401000:	31 c0 	xor    %eax,%eax
 */
#ifndef RUNNER_SUBJECT_PERF_REPLAY_H
#define RUNNER_SUBJECT_PERF_REPLAY_H

#include "runner/subject/perf/function.h"

#define ROWS_SUFFIX ".txt"

/* Names a file to which each call adds a line: "./stub-7 0x0000000000401000". */
#define NOTE_VARIABLE "XANNO_REPLAY_NOTES"

/* Names the file whose rows are meant, where perf hands over a temporary cut of kcore. */
#define FILE_VARIABLE "XANNO_REPLAY_FILE"

/* `xanno replay` as a shell script, for where there is no xanno. */
extern const char replay_script[];

/* Writes the lines of functions that are placed in one file. */
void replay_write_rows(const char *folder, struct perf_function *const *functions, size_t count);

/* Whether the notes tell that objdump was asked for the function. */
bool replay_was_asked(struct slice notes, const struct perf_function *function);

/* Whether that was the last call, which makes it the likely cause of a crash or a hang. */
bool replay_was_asked_last(struct slice notes, const struct perf_function *function);

#endif
