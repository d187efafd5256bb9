/* A change to the corpus, gathered in memory and then written whole or not at all. */
#ifndef RUNNER_CORPUS_UPDATE_TRANSACTION_H
#define RUNNER_CORPUS_UPDATE_TRANSACTION_H

#include "runner/corpus/corpus.h"

/* A zeroed one is empty. */
struct transaction {
	struct transaction_file {
		char *path;
		struct buffer contents;
	} * items;
	size_t count;
	size_t capacity;
};

/* Keeps other writers out until this process ends. Call it before reading what is to be changed. */
void transaction_lock(const struct corpus *corpus);

/* Adds a file, unless it holds that text already. */
void transaction_add(struct transaction *transaction, const char *path, struct slice contents);

/*
 * Writes every file under corpus/.update, then renames each into its place, in order; a new
 * folder moves whole. A failure dies before the first rename, and a signal waits until the end.
 */
void transaction_commit(const struct transaction *transaction, const struct corpus *corpus);

/* Adds a line such as "created corpus/s390/pump/case.ini" for each file. */
void transaction_print(const struct transaction *transaction, const struct corpus *corpus,
		       const char *verb, struct buffer *out);
void transaction_free(struct transaction *transaction);

#endif
