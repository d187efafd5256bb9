#include "runner/corpus/update/transaction.h"

#include "core/base/memory.h"
#include "runner/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Files are written here first. Commands skip names with a dot, so leftovers do no harm. */
#define STAGE "corpus/.update"

void transaction_lock(const struct corpus *corpus)
{
	const int fd = open(corpus->root, O_RDONLY | O_CLOEXEC);

	if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
	    isatty(STDERR_FILENO))
		complain("%s: waiting for another add or regen", corpus->root);
	if (fd < 0 || flock(fd, LOCK_EX) != 0)
		die("%s: cannot lock: %s", corpus->root, strerror(errno));
}

void transaction_add(struct transaction *transaction, const char *path, struct slice contents)
{
	if (file_has_text(path, contents))
		return;

	struct transaction_file *file = LIST_ADD(transaction);

	file->path = xstrdup(path);
	buffer_add(&file->contents, contents);
}

/* Makes the folders above a file and adds them to `made`. Returns true if it can then go there. */
static bool make_room(const char *path, struct strvec *made)
{
	char *folder = PATH_OF("%s", path);

	for (char *slash = folder; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		if (folder_exists(folder))
			continue;
		if (mkdir(folder, 0777) != 0)
			return false;
		strvec_add(made, folder);
	}
	if (folder_exists(path)) {
		errno = EISDIR;
		return false;
	}
	return access(dirname(folder), W_OK | X_OK) == 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status, (void)type, (void)place;
	return remove(path);
}

static void clear_stage(const char *stage)
{
	nftw(stage, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
}

static _Noreturn void roll_back(const char *path, const char *stage, const struct strvec *folders)
{
	const int reason = errno;

	clear_stage(stage);
	for (size_t i = folders->count; i-- > 0;)
		rmdir(folders->items[i]);
	die("%s: cannot write: %s", path, strerror(reason));
}

/* The renames that put the staged files in their places. */
struct moves {
	struct strvec from;
	struct strvec to;
};

/*
 * Returns where to stage a file; the caller frees it. The files of a new folder are staged together
 * and move in one rename, so that not even SIGKILL can leave half a case.
 */
static char *plan_move(struct moves *moves, const char *stage, const char *path)
{
	const char *name = strrchr(path, '/');
	char *folder = xslicedup(slice_between(path, name));
	const bool is_new = rmdir(folder) == 0 || errno == ENOENT;
	const char *to = is_new ? folder : path;
	size_t i = 0;

	while (i < moves->to.count && strcmp(moves->to.items[i], to) != 0)
		i++;
	if (i == moves->to.count) {
		strvec_addf(&moves->from, "%s/%zu", stage, i);
		strvec_add(&moves->to, to);
	}
	free(folder);
	return xasprintf("%s%s", moves->from.items[i], is_new ? name : "");
}

void transaction_commit(const struct transaction *transaction, const struct corpus *corpus)
{
	const struct transaction_file *const files = transaction->items;
	const char *stage = PATH_OF("%s/" STAGE, corpus->root);
	struct strvec made = { 0 };
	struct moves moves = { 0 };
	sigset_t before;
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	clear_stage(stage);
	for (size_t i = 0; i < transaction->count; i++) {
		char *staged = plan_move(&moves, stage, files[i].path);

		if (!make_room(staged, &made) ||
		    !file_create(staged, buffer_slice(&files[i].contents)))
			roll_back(files[i].path, stage, &made);
		free(staged);
	}
	for (size_t i = 0; i < moves.to.count; i++)
		if (!make_room(moves.to.items[i], &made))
			roll_back(moves.to.items[i], stage, &made);
	for (size_t i = 0; i < moves.to.count; i++)
		if (rename(moves.from.items[i], moves.to.items[i]) != 0)
			roll_back(moves.to.items[i], stage, &made);
	rmdir(stage);
	sigprocmask(SIG_SETMASK, &before, NULL);
	strvec_free(&moves.from);
	strvec_free(&moves.to);
	strvec_free(&made);
}

void transaction_print(const struct transaction *transaction, const struct corpus *corpus,
		       const char *verb, struct buffer *out)
{
	for (size_t i = 0; i < transaction->count; i++)
		buffer_printf(out, "%s %s\n", verb,
			      corpus_relative(corpus, transaction->items[i].path));
}

void transaction_free(struct transaction *transaction)
{
	for (size_t i = 0; i < transaction->count; i++) {
		free(transaction->items[i].path);
		buffer_free(&transaction->items[i].contents);
	}
	free(transaction->items);
}
