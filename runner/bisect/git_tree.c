#include "runner/bisect/git_tree.h"

#include "core/base/memory.h"
#include "runner/os/child.h"
#include "runner/os/cleanup.h"
#include "runner/os/file.h"
#include "runner/os/message.h"
#include "runner/os/text.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#define ARGUMENTS(...) ((const char *const[]){ __VA_ARGS__, NULL })

enum {
	GIT_TIME_LIMIT = 30 * 60, /* a kernel, checked out on a slow disk */
	GIT_ONLY_SKIPPED_LEFT = 2,
};

/* `input` may be NULL. */
static struct outcome git_try(const char *folder, const char *const *arguments, const char *input)
{
	static const char *const environment[] = { "LC_ALL=C", "GIT_TERMINAL_PROMPT=0", NULL };
	struct strvec argv = { 0 };
	struct outcome outcome;

	/* The user's hooks and file monitor have no business in a scratch tree. */
	strvec_split(&argv, "git -c core.hooksPath=/dev/null -c core.fsmonitor=false -C");
	strvec_add(&argv, folder);
	while (*arguments)
		strvec_add(&argv, *arguments++);
	child_run(&(struct task){ .argv = argv.items,
				  .environment = environment,
				  .input = slice_of(input ? input : ""),
				  .seconds = GIT_TIME_LIMIT },
		  &outcome);
	if (outcome.ending == ENDING_NOT_STARTED)
		die("git %s; install git", outcome_describe(&outcome));
	strvec_free(&argv);
	return outcome;
}

static struct outcome git_run(const char *folder, const char *const *arguments, const char *input)
{
	struct outcome outcome = git_try(folder, arguments, input);

	if (!outcome_succeeded(&outcome))
		die("%s: git %s %s", folder, arguments[0], outcome_describe(&outcome));
	return outcome;
}

/* Returns its output without the last newline. */
static char *git(const char *folder, const char *const *arguments)
{
	struct outcome outcome = git_run(folder, arguments, NULL);
	struct slice out = buffer_slice(&outcome.out);

	out.length -= slice_ends_with(out, "\n");

	char *result = xslicedup(out);

	outcome_free(&outcome);
	return result;
}

static bool git_succeeds(const char *folder, const char *const *arguments)
{
	struct outcome outcome = git_try(folder, arguments, NULL);
	const bool agrees = outcome_succeeded(&outcome);

	outcome_free(&outcome);
	return agrees;
}

static char *resolve(const char *repo, const char *revision)
{
	const char *const *verify =
		ARGUMENTS("rev-parse", "--verify", "--end-of-options", revision);

	if (!git_succeeds(repo, verify))
		die("%s: no such revision in the repository", revision);

	/* In two steps, because ":/text" would take the suffix for more text. */
	char *object = git(repo, verify);
	char *peeled = xasprintf("%s^{commit}", object);

	if (!git_succeeds(repo, ARGUMENTS("rev-parse", "--verify", peeled)))
		die("%s is no commit", revision);

	char *commit = git(repo, ARGUMENTS("rev-parse", "--verify", peeled));

	free(object);
	free(peeled);
	return commit;
}

/* Under a hook or `git rebase --exec`, these would lead git back to the user's tree and index. */
static void forget_repository(const char *repo)
{
	char *names = git(repo, ARGUMENTS("rev-parse", "--local-env-vars"));

	for (struct slice rest = slice_of(names); rest.length;) {
		char *name = xslicedup(take_line(&rest));

		if (!slice_starts_with(slice_of(name), "GIT_CONFIG_"))
			unsetenv(name);
		free(name);
	}
	free(names);
}

/*
 * A partial clone lacks the files of older commits, and knows where to fetch them:
 *
 *	remote.origin.promisor true
 */
static void copy_promisors(const char *source, const char *clone)
{
	struct outcome outcome = git_try(
		source,
		ARGUMENTS("config", "--type=bool", "--get-regexp", "^remote\\..*\\.promisor$"),
		NULL);

	for (struct slice rest = buffer_slice(&outcome.out); rest.length;) {
		struct slice key = take_line(&rest);

		if (!slice_drop(&key, ".promisor true"))
			continue;

		char *url_key = xasprintf("%.*s.url", SLICE_ARGS(key));
		char *promisor_key = xasprintf("%.*s.promisor", SLICE_ARGS(key));
		char *url = git(source, ARGUMENTS("config", "--get", url_key));

		free(git(clone, ARGUMENTS("config", "--", url_key, url)));
		free(git(clone, ARGUMENTS("config", promisor_key, "true")));
		free(url);
		free(url_key);
		free(promisor_key);
	}
	outcome_free(&outcome);
}

/* Of a shallow repository, `git clone --shared` would copy only what its own branches reach. */
static void borrow_objects(const char *source, const char *clone)
{
	char *format = git(source, ARGUMENTS("rev-parse", "--show-object-format"));
	struct buffer roots = { 0 };

	free(git(scratch_folder(), ARGUMENTS("init", "--quiet", "--template=", "--object-format",
					     format, "--", clone)));
	file_replace(PATH_OF("%s/.git/objects/info/alternates", clone),
		     slice_of(PATH_OF("%s/objects\n", source)));
	if (file_read(PATH_OF("%s/shallow", source), &roots))
		file_replace(PATH_OF("%s/.git/shallow", clone), buffer_slice(&roots));
	buffer_free(&roots);
	free(format);
}

/* A build may take its version from `git describe`. */
static void copy_tags(const char *source, const char *clone)
{
	struct outcome tags = git_run(
		source,
		ARGUMENTS("for-each-ref", "--format=create %(refname) %(objectname)", "refs/tags"),
		NULL);
	struct outcome update =
		git_run(clone, ARGUMENTS("update-ref", "--stdin"), buffer_string(&tags.out));

	outcome_free(&tags);
	outcome_free(&update);
}

void tree_open(struct tree *tree, const char *repo, const char *good, const char *bad)
{
	char *source =
		git(repo, ARGUMENTS("rev-parse", "--path-format=absolute", "--git-common-dir"));

	tree->good = resolve(repo, good);
	tree->bad = resolve(repo, bad);
	if (strcmp(tree->good, tree->bad) == 0)
		die("%s and %s are the same commit, so their output is equal", good, bad);
	if (git_succeeds(repo, ARGUMENTS("merge-base", "--is-ancestor", tree->bad, tree->good)))
		die("%s is older than %s; give the older commit first", bad, good);
	forget_repository(repo);
	tree->folder = xasprintf("%s/tree", scratch_folder());
	borrow_objects(source, tree->folder);
	copy_promisors(source, tree->folder);
	copy_tags(source, tree->folder);
	free(source);
}

void tree_free(struct tree *tree)
{
	free(tree->folder);
	free(tree->good);
	free(tree->bad);
}

void tree_check_out(const struct tree *tree, const char *commit)
{
	free(git(tree->folder, ARGUMENTS("checkout", "--quiet", "--force", "--detach", commit)));
}

static bool is_named(const struct strvec *command, const char *name)
{
	for (size_t i = 0; i < command->count; i++)
		if (strstr(command->items[i], name))
			return true;
	return false;
}

void tree_forget_programs(const struct tree *tree, const struct strvec *command)
{
	struct outcome outcome =
		git_run(tree->folder, ARGUMENTS("ls-files", "-z", "--others"), NULL);
	const char *const names = buffer_string(&outcome.out);

	for (const char *name = names; name < names + outcome.out.length;
	     name += strlen(name) + 1) {
		const char *path = PATH_OF("%s/%s", tree->folder, name);
		struct stat status;

		if (lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
		    (status.st_mode & S_IXUSR || is_named(command, name)) && unlink(path) != 0)
			die("%s: cannot remove: %s", path, strerror(errno));
	}
	outcome_free(&outcome);
}

void tree_clean(const struct tree *tree)
{
	free(git(tree->folder, ARGUMENTS("clean", "--quiet", "-ffdx")));
}

char *tree_describe(const struct tree *tree, const char *commit)
{
	return git(tree->folder, ARGUMENTS("log", "-1", "--no-show-signature", "--abbrev=12",
					   "--format=%h (\"%s\")", commit, "--"));
}

const char *mark_name(enum mark mark)
{
	static const char *const names[] = {
		[MARK_GOOD] = "good",
		[MARK_BAD] = "bad",
		[MARK_SKIP] = "skip",
	};

	return names[mark];
}

static char *next_commit(const struct tree *tree)
{
	return git(tree->folder, ARGUMENTS("rev-parse", "--verify", "BISECT_HEAD"));
}

char *tree_start_bisecting(const struct tree *tree)
{
	free(git(tree->folder,
		 ARGUMENTS("bisect", "start", "--no-checkout", tree->bad, tree->good, "--")));
	return next_commit(tree);
}

char *tree_mark(const struct tree *tree, const char *commit, enum mark mark)
{
	if (mark == MARK_BAD && git_succeeds(tree->folder, ARGUMENTS("merge-base", "--is-ancestor",
								     commit, tree->good)))
		die("the output already differs at %s, where the two histories part; bisect from there to GOOD",
		    tree_describe(tree, commit));

	struct outcome outcome =
		git_try(tree->folder, ARGUMENTS("bisect", mark_name(mark), commit), NULL);

	if (outcome.ending != ENDING_EXITED ||
	    (outcome.code && outcome.code != GIT_ONLY_SKIPPED_LEFT))
		die("git bisect %s", outcome_describe(&outcome));
	outcome_free(&outcome);
	return next_commit(tree);
}

void tree_list_suspects(const struct tree *tree, struct strvec *commits)
{
	char *lines = git(tree->folder, ARGUMENTS("rev-list", "--topo-order", "refs/bisect/bad",
						  "--not", "--glob=refs/bisect/good-*", "--"));

	for (struct slice rest = slice_of(lines); rest.length;)
		strvec_adopt(commits, xslicedup(take_line(&rest)));
	free(lines);
}
