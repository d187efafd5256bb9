#include "runner/input/elf/source_files.h"

#include "core/base/clean.h"
#include "core/base/memory.h"
#include "runner/os/file.h"
#include "runner/os/text.h"

enum {
	LEADING_LINES = 5
};

struct source_file {
	struct buffer shown_path;
	char *name; /* without the compiler's folder */
	bool is_read;
	struct buffer text;
	ARRAY_OF(struct slice) lines;
	uint32_t last_added; /* the highest line of any passage */
};

uint32_t source_file_number(struct source_files *files, const char *folder, const char *name)
{
	if (!name)
		return 0;

	/* libdw has put the folder before the names of the files that stand in it. */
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
	free(path);
	return number;
}

struct slice source_file_path(const struct source_files *files, uint32_t number)
{
	const struct source_file *file = number ? table_item(&files->table, number) : NULL;

	return file ? buffer_slice(&file->shown_path) : (struct slice){ 0 };
}

static void read_file(struct source_file *file, const char *root, struct slice path)
{
	struct strvec places = { 0 };

	/* Under the root, the longest tail of the path that exists is the surest. */
	for (struct slice tail = path; root && tail.length;) {
		strvec_addf(&places, "%s/%.*s", root, SLICE_ARGS(tail));
		tail = slice_skip(tail, slice_before(tail, "/").length);
		slice_take(&tail, "/");
	}
	strvec_addf(&places, "%.*s", SLICE_ARGS(path));
	strvec_add(&places, file->name);
	for (size_t i = 0; i < places.count && !file->text.length; i++)
		if (file_is_regular(places.items[i]) && !file_read(places.items[i], &file->text))
			file->text.length = 0;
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
		read_file(file, files->root, table_key(&files->table, number));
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
}
