#include "runner/corpus/corpus.h"

#include "arch/registry.h"
#include "core/base/memory.h"
#include "runner/os/file.h"

#include <errno.h>
#include <fnmatch.h>

/* Many projects have a folder called corpus, so that alone is not enough. */
static bool is_root(const char *folder)
{
	if (!folder_exists(PATH_OF("%s/corpus", folder)))
		return false;
	for (const struct arch *const *arch = arch_registry; *arch; arch++)
		if (folder_exists(PATH_OF("%s/corpus/%s", folder, (*arch)->name)))
			return true;
	return folder_exists(PATH_OF("%s/golden", folder));
}

static char *nearest_root(void)
{
	char *folder = realpath(".", NULL);

	for (char *slash; folder && (slash = strrchr(folder, '/')); *slash = '\0')
		if (is_root(folder))
			return folder;
	free(folder);
	return NULL;
}

/* The path is relative to the program, so that an installed tree may be moved. */
static char *installed_root(void)
{
	static const char from_program[] = {
#include "data_folder.inc"
	};
	char *folder = own_folder();
	const char *path = PATH_OF("%s/%s", folder, from_program);

	free(folder);
	return is_root(path) ? realpath(path, NULL) : NULL;
}

void corpus_find(struct corpus *corpus, const char *given, enum corpus_use use)
{
	char *root = given ? realpath(given, NULL) : nearest_root();

	if (given && !root)
		die("%s: %s", given, strerror(errno));

	char *installed = installed_root();

	*corpus = (struct corpus){ .root = root ? root : installed };
	corpus->is_installed = installed && strcmp(corpus->root, installed) == 0;
	if (root)
		free(installed);
	if (!corpus->root)
		die("no corpus here or in a folder above; give its place with --root");
	if (corpus->is_installed && use == CORPUS_TO_WRITE)
		die("%s is the installed corpus, which is never written; copy it and give the copy with --root",
		    corpus->root);
	corpus->lacks_objects = file_exists(PATH_OF("%s/" WITHOUT_OBJECTS_NAME, corpus->root));
}

/* Removes "corpus" or "golden" as a whole folder, with its slash. */
static bool take_tree(struct slice *path)
{
	struct slice rest = *path;

	if (!slice_take(&rest, "corpus") && !slice_take(&rest, "golden"))
		return false;
	if (rest.length && !slice_take(&rest, "/"))
		return false;
	*path = rest;
	return true;
}

/* In corpus/arm64, the path "flow/" is the pattern "arm64/flow". Returns NULL for other text. */
static char *pattern_of_path(const char *root, const char *text)
{
	char *path = realpath(text, NULL);
	struct slice rest = slice_of(path ? path : "");
	char *pattern = NULL;

	if (slice_take(&rest, root) &&
	    (!rest.length || (slice_take(&rest, "/") && take_tree(&rest))))
		pattern = rest.length ? xslicedup(rest) : xstrdup("*");
	free(path);
	return pattern;
}

/*
 * Turns a glob, an architecture's alias or the path of a folder under ROOT/corpus or ROOT/golden
 * into a glob on ARCH/CASE. The caller frees it.
 */
static char *pattern_parse(const char *root, const char *text)
{
	struct slice pattern = slice_of(text);
	struct machine machine;
	char *of_path = arch_find_name(arch_registry, pattern, &machine) ?
				NULL :
				pattern_of_path(root, text);

	if (of_path)
		return of_path;
	slice_take(&pattern, "./");
	take_tree(&pattern);
	pattern.length -= slice_ends_with(pattern, "/");

	const struct slice arch = slice_before(pattern, "/");

	/* People say "aarch64" for arm64, but a corpus may also have a folder of that name. */
	if (!folder_exists(PATH_OF("%s/corpus/%.*s", root, SLICE_ARGS(arch))) &&
	    arch_find_name(arch_registry, arch, &machine))
		return xasprintf("%s%.*s", machine.arch->name,
				 SLICE_ARGS(slice_skip(pattern, arch.length)));
	return xslicedup(pattern);
}

/* A shell completes a listing's path with its suffix. */
static char *without_suffix(char *pattern)
{
	if (slice_ends_with(slice_of(pattern), LISTING_SUFFIX))
		pattern[strlen(pattern) - strlen(LISTING_SUFFIX)] = '\0';
	return pattern;
}

/* Where the part for listings starts in "ARCH/CASE/LISTING", or NULL. */
static const char *second_slash(const char *pattern)
{
	const char *slash = strchr(pattern, '/');

	return slash ? strchr(slash + 1, '/') : NULL;
}

/* A name always matches itself, even if it has brackets in it. */
static bool pattern_matches(const char *pattern, const char *name)
{
	return strcmp(pattern, name) == 0 || fnmatch(pattern, name, FNM_LEADING_DIR) == 0;
}

/* The length of "ARCH/CASE". */
static int case_length(const char *text)
{
	return (int)(second_slash(text) ? (size_t)(second_slash(text) - text) : strlen(text));
}

/* The part of a pattern for cases never looks at a listing's name, nor the reverse. */
static bool matches_case(const char *pattern, const char *name)
{
	return pattern_matches(PATH_OF("%.*s", case_length(pattern), pattern),
			       PATH_OF("%.*s", case_length(name), name));
}

static bool matches_listing(const char *pattern, const char *name)
{
	return matches_case(pattern, name) &&
	       (!second_slash(pattern) ||
		(second_slash(name) && pattern_matches(second_slash(pattern), second_slash(name))));
}

static bool any_pattern(const struct corpus *corpus, bool (*matches)(const char *, const char *),
			const char *name)
{
	for (size_t i = 0; i < corpus->patterns.count; i++)
		if (matches(corpus->patterns.items[i], name))
			return true;
	return !corpus->patterns.count;
}

/* Whether the patterns select "ARCH/CASE", or some listing of it. */
static bool corpus_selects(const struct corpus *corpus, const char *name)
{
	return any_pattern(corpus, matches_case, name);
}

bool corpus_selects_listing(const struct corpus *corpus, const char *name)
{
	return any_pattern(corpus, matches_listing, name);
}

bool corpus_names_listings(const struct corpus *corpus)
{
	for (size_t i = 0; i < corpus->patterns.count; i++)
		if (second_slash(corpus->patterns.items[i]))
			return true;
	return false;
}

void corpus_list(const struct corpus *corpus, const char *tree, struct strvec *names)
{
	const char *top = PATH_OF("%s/%s", corpus->root, tree);
	struct strvec arches = { 0 };

	folder_list(top, &arches);
	for (size_t i = 0; i < arches.count; i++) {
		struct strvec entries = { 0 };

		if (strcmp(tree, "golden") != 0 || strcmp(arches.items[i], BASELINE_FOLDER) != 0)
			folder_list(PATH_OF("%s/%s", top, arches.items[i]), &entries);
		for (size_t j = 0; j < entries.count; j++)
			strvec_addf(names, "%s/%s", arches.items[i], entries.items[j]);
		strvec_free(&entries);
	}
	strvec_free(&arches);
}

static bool is_empty(const char *root, const char *name)
{
	return !folder_count(PATH_OF("%s/corpus/%s", root, name));
}

static void load_case(struct corpus *corpus, const char *name)
{
	struct machine machine;

	if (!folder_exists(PATH_OF("%s/corpus/%s", corpus->root, name))) {
		if (slice_ends_with(slice_of(name), LISTING_SUFFIX))
			die("corpus/%s: a listing belongs in a case's folder, corpus/ARCH/CASE/",
			    name);
		return;
	}
	if (is_empty(corpus->root, name))
		return;
	if (!arch_find_name(arch_registry, slice_between(name, strchr(name, '/')), &machine))
		die("corpus/%s: its folder names no known architecture; 'xanno --help' lists them",
		    name);
	case_load(LIST_ADD(&corpus->cases), corpus->root, name);
}

static bool matches_any(const char *pattern, const struct strvec *names)
{
	for (size_t i = 0; i < names->count; i++)
		if (matches_listing(pattern, names->items[i]))
			return true;
	return false;
}

/* The goldens of a case that was removed can still be selected, to be pruned. */
static void check_patterns(const struct corpus *corpus)
{
	struct strvec names = { 0 };

	corpus_list(corpus, "corpus", &names);
	corpus_list(corpus, "golden", &names);
	for (size_t c = 0; c < corpus->cases.count; c++)
		for (size_t l = 0; l < corpus->cases.items[c].listings.count; l++)
			strvec_addf(&names, "%s/%s", corpus->cases.items[c].name,
				    corpus->cases.items[c].listings.items[l].name);
	for (size_t i = 0; i < corpus->patterns.count; i++)
		if (!matches_any(corpus->patterns.items[i], &names))
			die("no %s matches '%s'; a pattern is ARCH, or a glob on ARCH/CASE or ARCH/CASE/LISTING",
			    second_slash(corpus->patterns.items[i]) ? "listing" : "case",
			    corpus->patterns.items[i]);
	strvec_free(&names);
}

static bool is_note(const char *path)
{
	return slice_starts_with(slice_of(strrchr(path, '/') + 1), "README") ||
	       slice_ends_with(slice_of(path), ".md");
}

/* `is_used` is what the file's name and place suggest. */
static void note_entry(struct corpus *corpus, const char *path, bool is_used, const char *why)
{
	if (!file_exists(path) && !folder_exists(path))
		why = "it is a link that leads nowhere";
	else if (is_used || is_note(path))
		return;
	*LIST_ADD(&corpus->unused) = (struct unused_file){ xstrdup(path), why };
}

static void find_unused_at_top(struct corpus *corpus, const char *tree)
{
	struct strvec names = { 0 };

	folder_list(PATH_OF("%s/%s", corpus->root, tree), &names);
	for (size_t i = 0; i < names.count; i++) {
		const char *path = PATH_OF("%s/%s/%s", corpus->root, tree, names.items[i]);

		if (corpus_selects(corpus, names.items[i]))
			note_entry(corpus, path, folder_exists(path),
				   "only the architectures' folders belong here");
	}
	strvec_free(&names);
}

static void find_unused_in_case(struct corpus *corpus, const struct corpus_case *corpus_case)
{
	struct strvec names = { 0 };

	folder_list(corpus_case->folder, &names);
	for (size_t i = 0; i < names.count; i++) {
		const char *path = PATH_OF("%s/%s", corpus_case->folder, names.items[i]);

		note_entry(corpus, path, case_uses_file(corpus_case, names.items[i]),
			   folder_exists(path) ? "a case's subfolder is never read" :
						 "it is no " LISTING_SUFFIX
						 " file, and case.ini does not name it");
	}
	strvec_free(&names);
}

static void find_unused(struct corpus *corpus, const struct strvec *names)
{
	find_unused_at_top(corpus, "corpus");
	find_unused_at_top(corpus, "golden");
	for (size_t i = 0; i < names->count; i++)
		if (corpus_selects(corpus, names->items[i]))
			note_entry(corpus, PATH_OF("%s/corpus/%s", corpus->root, names->items[i]),
				   !is_empty(corpus->root, names->items[i]),
				   "a case is a folder with a listing in it");
	for (size_t i = 0; i < corpus->cases.count; i++)
		find_unused_in_case(corpus, &corpus->cases.items[i]);
}

void corpus_load(struct corpus *corpus, const struct corpus_options *options, enum corpus_use use)
{
	struct strvec names = { 0 };

	corpus_find(corpus, options->root, use);
	if (!folder_exists(PATH_OF("%s/corpus", corpus->root)))
		die("%s has no corpus/; give --root the folder that holds corpus/ and golden/",
		    corpus->root);
	for (char *const *given = options->patterns; given && *given; given++)
		strvec_adopt(&corpus->patterns,
			     without_suffix(pattern_parse(corpus->root, *given)));
	corpus_list(corpus, "corpus", &names);
	for (size_t i = 0; i < names.count; i++)
		if (corpus_selects(corpus, names.items[i]))
			load_case(corpus, names.items[i]);
	find_unused(corpus, &names);
	strvec_free(&names);
	check_patterns(corpus);
	if (!corpus->cases.count && !options->allow_empty)
		die("%s/corpus: no case is selected, so there is nothing to do%s", corpus->root,
		    corpus->patterns.count ?
			    "; 'xanno bless --prune' removes the goldens of a case that is gone" :
			    "");
	for (size_t i = 0; !options->reports_unused && i < corpus->unused.count; i++)
		complain("%s: unused: %s", corpus_relative(corpus, corpus->unused.items[i].path),
			 corpus->unused.items[i].why);
}

void corpus_free(struct corpus *corpus)
{
	for (size_t i = 0; i < corpus->cases.count; i++)
		case_free(&corpus->cases.items[i]);
	free(corpus->cases.items);
	for (size_t i = 0; i < corpus->unused.count; i++)
		free(corpus->unused.items[i].path);
	free(corpus->unused.items);
	strvec_free(&corpus->patterns);
	free(corpus->root);
}

const char *corpus_relative(const struct corpus *corpus, const char *path)
{
	struct slice rest = slice_of(path);

	return slice_take(&rest, corpus->root) && slice_take(&rest, "/") ? rest.text : path;
}
