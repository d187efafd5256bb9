#include "runner/corpus/update/skipped.h"

#include "core/base/memory.h"

enum {
	MOST_NAMED = 4
};

void skipped_add(struct skipped *skipped, const char *reason, const char *case_name,
		 const char *variant)
{
	char *name = xasprintf("%s%s", case_name, variant);
	size_t i = 0;

	while (i < skipped->count && strcmp(skipped->items[i].reason, reason) != 0)
		i++;
	if (i == skipped->count)
		LIST_ADD(skipped)->reason = xstrdup(reason);
	strvec_add_once(&skipped->items[i].names, name);
	free(name);
}

/* Returns how many of the first names share an architecture. */
static size_t count_of_arch(char *const *names)
{
	size_t count = 1;

	while (names[count] && strncmp(names[count], names[0], strcspn(names[0], "/") + 1) == 0)
		count++;
	return count;
}

/* Returns what the cases' names start with: "c-" for "arm/c-64" and "mips/c-32". */
static struct slice common_prefix(char *const *names, size_t count)
{
	struct slice prefix = slice_of(strchr(names[0], '/') + 1);

	for (size_t i = 1; i < count; i++)
		while (strncmp(strchr(names[i], '/') + 1, prefix.text, prefix.length) != 0)
			prefix.length--;
	return prefix;
}

static void print_names(const struct strvec *all, bool verbose, struct buffer *out)
{
	const struct slice prefix = common_prefix(all->items, all->count);

	if (!verbose && all->count > MOST_NAMED && count_of_arch(all->items) < all->count &&
	    prefix.length) {
		buffer_printf(out, "%zu of */%.*s*\n", all->count, SLICE_ARGS(prefix));
		return;
	}
	for (char *const *names = all->items; *names;) {
		const size_t count = count_of_arch(names);
		const char *end = slice_end(common_prefix(names, count));

		if (!verbose && count > MOST_NAMED)
			buffer_printf(out, "%zu of %.*s*", count, (int)(end - names[0]), names[0]);
		else
			for (size_t i = 0; i < count; i++)
				buffer_printf(out, "%s%s", i ? ", " : "", names[i]);
		names += count;
		buffer_add_string(out, *names ? ", " : "\n");
	}
}

void skipped_print(const struct skipped *skipped, bool verbose, struct buffer *out)
{
	for (size_t i = 0; i < skipped->count; i++) {
		buffer_printf(out, "left out, %s: ", skipped->items[i].reason);
		print_names(&skipped->items[i].names, verbose, out);
	}
}

void skipped_free(struct skipped *skipped)
{
	for (size_t i = 0; i < skipped->count; i++) {
		free(skipped->items[i].reason);
		strvec_free(&skipped->items[i].names);
	}
	free(skipped->items);
}
