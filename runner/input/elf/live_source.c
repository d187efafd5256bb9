#include "runner/input/elf/live_source.h"

#include "core/model/bounds.h"
#include "runner/input/elf/elf_read.h"
#include "runner/input/elf/positions.h"

/* The file that a section's code was loaded from. */
struct live_origin {
	struct slice section;
	struct positions *positions; /* NULL if there is no such file */
	struct image image;
	struct live_origin *next;
};

static const char *path_of(const struct listing_request *request, struct slice section)
{
	for (size_t i = 0; i < request->module_count; i++)
		if (slice_equal(request->modules[i].name, section))
			return request->modules[i].path;
	return slice_is(section, ".text") ? request->image_path : NULL;
}

static struct live_origin *origin_of(struct live_source *source, struct slice section)
{
	for (struct live_origin *origin = source->origins; origin; origin = origin->next)
		if (slice_equal(origin->section, section))
			return origin;

	struct live_origin *origin = xcalloc(1, sizeof(*origin));
	const struct elf_request file = { .path = path_of(source->request, section),
					  .debug_dir = source->debug_dir };

	*origin = (struct live_origin){ section, .next = source->origins };
	source->origins = origin;
	if (file.path && elf_read_path(&origin->image, file, &(struct error){ 0 }))
		origin->positions = positions_open(file.path, &origin->image, &file,
						   source->request->source_path);
	return origin;
}

/* NULL unless the module has just one function of this name. */
static const struct symbol *function_named(const struct image *module, struct slice name)
{
	const struct symbol *found = NULL;

	for (size_t i = 0; name.length && i < module->symbols.count; i++) {
		const struct symbol *symbol = &module->symbols.items[i];

		if (!slice_equal(symbol->name, name) || !image_code_section_of(module, symbol))
			continue;
		if (found)
			return NULL;
		found = symbol;
	}
	return found;
}

void live_source_add(struct live_source *source, struct function *function,
		     const struct listing_request *wanted)
{
	if (!function->section_index)
		return;

	const struct slice section = image_section(source->image, function->section_index)->name;
	const struct live_origin *origin = origin_of(source, section);

	if (!origin->positions)
		return;
	if (!origin->image.is_relocatable) {
		positions_add_moved(origin->positions, function, wanted, 0, source->image->slide);
		return;
	}

	const struct symbol *symbol = function_named(&origin->image, function_name(function));

	if (symbol)
		positions_add_moved(origin->positions, function, wanted, symbol->section,
				    function->origin - symbol->address);
}

void live_source_forget(struct live_source *source)
{
	for (struct live_origin *origin = source->origins; origin; origin = origin->next)
		positions_forget(origin->positions);
}

void live_source_free(struct live_source *source)
{
	for (struct live_origin *origin; (origin = source->origins); free(origin)) {
		source->origins = origin->next;
		positions_close(origin->positions);
		image_free(&origin->image);
	}
}
