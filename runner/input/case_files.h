/* The files in the folder of a case of the corpus. docs/corpus.md says what each holds. */
#ifndef RUNNER_INPUT_CASE_FILES_H
#define RUNNER_INPUT_CASE_FILES_H

#define LISTING_SUFFIX ".objdump"
#define OBJECT_NAME "object"
#define SYMBOLS_NAME "symbols"
#define TRACE_NAME "trace"

#endif
