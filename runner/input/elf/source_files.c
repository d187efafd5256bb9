#include "runner/input/elf/source_files.h"

#include "core/base/clean.h"
#include "core/base/memory.h"
#include "runner/os/file.h"
#include "runner/os/message.h"
#include "runner/os/text.h"

#include <md5.h>
#include <sys/stat.h>

enum {
	LEADING_LINES = 5,
	COPYING_SECONDS =
		2, /* a source that was copied along with its program may be this much newer */
};

struct source_file {
	struct buffer shown_path;
	char *name;		 /* without the compiler's folder */
	const uint8_t *checksum; /* or NULL */
	bool is_read;
	struct buffer text;
	ARRAY_OF(struct slice) lines;
	uint32_t last_added; /* the highest line of any passage */
};

uint32_t source_file_number(struct source_files *files, const char *folder,
			    const struct line_file *named)
{
	if (!named->name)
		return 0;

	char *name = named->folder && named->name[0] != '/' ?
			     xasprintf("%s/%s", named->folder, named->name) :
			     xstrdup(named->name);
	/* The compiler's own folder is among those of the table. */
	const size_t length = folder ? strlen(folder) : 0;
	const bool lacks_folder = folder && name[0] != '/' &&
				  (strncmp(name, folder, length) != 0 || name[length] != '/');
	char *path = lacks_folder ? xasprintf("%s/%s", folder, name) : xstrdup(name);

	files->table.item_size = sizeof(struct source_file);

	const uint32_t number = table_add(&files->table, slice_of(path));
	struct source_file *file = table_item(&files->table, number);

	if (!file->name) {
		file->name = xstrdup(name);
		clean_add_name(&file->shown_path, slice_of(path));
	}
	if (!file->checksum)
		file->checksum = named->checksum;
	free(name);
	free(path);
	return number;
}

struct slice source_file_path(const struct source_files *files, uint32_t number)
{
	const struct source_file *file = number ? table_item(&files->table, number) : NULL;

	return file ? buffer_slice(&file->shown_path) : (struct slice){ 0 };
}

static bool has_checksum(struct slice text, const uint8_t *checksum)
{
	uint8_t own[CHECKSUM_SIZE];
	MD5_CTX context;

	MD5Init(&context);
	MD5Update(&context, (const uint8_t *)text.text, text.length);
	MD5Final(own, &context);
	return memcmp(own, checksum, sizeof(own)) == 0;
}

/* Takes the first that can be the file that was compiled. */
static void read_first(struct source_files *files, struct source_file *file,
		       const struct strvec *places)
{
	const char *changed = NULL;
	struct stat status;

	for (size_t i = 0; i < places->count; i++) {
		const char *path = places->items[i];

		file->text.length = 0;
		if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
		    !file_read(path, &file->text) || !file->text.length)
			continue;
		if (!file->checksum && files->built &&
		    status.st_mtime > files->built + COPYING_SECONDS)
			strvec_add(&files->newer, path);
		if (!file->checksum || has_checksum(buffer_slice(&file->text), file->checksum))
			return;
		changed = changed ? changed : path;
	}
	file->text.length = 0;
	if (changed)
		strvec_add(&files->changed, changed);
}

static void read_file(struct source_files *files, struct source_file *file, struct slice path)
{
	const char *root = files->root;
	struct strvec places = { 0 };

	/* Under the root, the longest tail of the path that exists is the surest. */
	for (struct slice tail = path; root && tail.length;) {
		strvec_addf(&places, "%s/%.*s", root, SLICE_ARGS(tail));
		tail = slice_skip(tail, slice_before(tail, "/").length);
		slice_take(&tail, "/");
	}
	strvec_addf(&places, "%.*s", SLICE_ARGS(path));
	strvec_add(&places, file->name);
	read_first(files, file, &places);
	for (struct slice rest = buffer_slice(&file->text); rest.length;)
		*LIST_ADD(&file->lines) = without_line_end(take_raw_line(&rest));
	file->is_read = true;
	strvec_free(&places);
}

void source_file_add_line(struct buffer *out, struct source_files *files, uint32_t number,
			  uint32_t line)
{
	struct source_file *file = number ? table_item(&files->table, number) : NULL;

	if (file && !file->is_read)
		read_file(files, file, table_key(&files->table, number));
	if (!file || !line || line > file->lines.count)
		return;
	clean_add(out, file->lines.items[line - 1]);
	buffer_add_char(out, '\n');
}

void source_file_add_passage(struct buffer *out, struct source_files *files, uint32_t number,
			     uint32_t line)
{
	if (!number)
		return;

	struct source_file *file = table_item(&files->table, number);
	uint32_t first = line;

	while (line - first < LEADING_LINES && first > file->last_added + 1)
		first--;
	for (uint32_t count = line - first + 1; count; count--)
		source_file_add_line(out, files, number, first++);
	if (line > file->last_added)
		file->last_added = line;
}

static void warn_of(struct strvec *paths, const char *name, const char *what)
{
	if (paths->count == 1)
		complain("%s: warning: %s %s", name, paths->items[0], what);
	else if (paths->count)
		complain("%s: warning: each of %zu source files, such as %s, %s", name,
			 paths->count, paths->items[0], what);
	strvec_free(paths);
}

void source_files_warn(struct source_files *files, const char *name)
{
	warn_of(&files->changed, name, "has changed since the build, and is not shown");
	warn_of(&files->newer, name, "is newer than the build, so its lines may have moved");
}

void source_files_forget(struct source_files *files)
{
	for (uint32_t number = 1; number <= files->table.count; number++)
		((struct source_file *)table_item(&files->table, number))->last_added = 0;
}

void source_files_free(struct source_files *files)
{
	for (uint32_t number = 1; number <= files->table.count; number++) {
		struct source_file *file = table_item(&files->table, number);

		buffer_free(&file->shown_path);
		buffer_free(&file->text);
		free(file->name);
		free(file->lines.items);
	}
	table_free(&files->table);
	strvec_free(&files->changed);
	strvec_free(&files->newer);
}
