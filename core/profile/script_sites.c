#include "core/profile/script_sites.h"

#include "core/profile/names.h"

enum {
	MAPPINGS_KEPT = 64 /* the last to be used, for each file */
};

struct named_file {
	uint32_t dso;
	bool has_several_builds;
	struct file_mapping {
		uint64_t start;
		uint64_t size;
		uint64_t bias;
	} * items;
	size_t count;
	size_t capacity;
};

void script_sites_start(struct script_sites *sites, struct profile *profile)
{
	*sites = (struct script_sites){ profile, { .item_size = sizeof(struct named_file) } };
}

void script_sites_free(struct script_sites *sites)
{
	for (uint32_t number = 1; number <= sites->files.count; number++)
		free(((struct named_file *)table_item(&sites->files, number))->items);
	table_free(&sites->files);
}

static struct named_file *file_named(struct script_sites *sites, struct slice name)
{
	struct named_file *file = table_item(&sites->files, table_add(&sites->files, name));

	if (!file->dso)
		file->dso = profile_add_dso(sites->profile, &(struct dso){ name, .path = name });
	return file;
}

/* A sample's line names only the path, so an id says nothing once a second build has had that. */
static void set_build_id(struct script_sites *sites, struct slice name, struct slice hex)
{
	for (size_t i = 0; i < hex.length; i++)
		if (hex_value(hex.text[i]) < 0)
			return;
	if (hex.length <= 2)
		return;

	struct named_file *file = file_named(sites, name);
	struct dso *dso = table_item(&sites->profile->dsos, file->dso);

	file->has_several_builds |= dso->build_id.length && !slice_equal(dso->build_id, hex);
	if (file->has_several_builds)
		dso->build_id.length = 0;
	else if (!dso->build_id.length)
		dso->build_id = arena_copy(&sites->profile->text, hex);
}

/* The mappings before `index` move down by one, over the one that stood there. */
static void put_first(struct named_file *file, size_t index, struct file_mapping mapping)
{
	memmove(file->items + 1, file->items, index * sizeof(mapping));
	file->items[0] = mapping;
}

void script_sites_add_mapping(struct script_sites *sites, const struct mapping_line *mapping)
{
	const struct slice path = dso_path(mapping->dso);

	set_build_id(sites, path, mapping->build_id);
	if (path_is_of_module(path)) {
		struct buffer name = { 0 };

		module_add_name(&name, path);
		set_build_id(sites, buffer_slice(&name), mapping->build_id);
		buffer_free(&name);
	} else if (slice_starts_with(path, "/") || slice_starts_with(path, "[vdso")) {
		struct named_file *file = file_named(sites, path);

		if (file->count < MAPPINGS_KEPT)
			*LIST_ADD(file) = (struct file_mapping){ 0 };
		put_first(file, file->count - 1,
			  (struct file_mapping){ mapping->start, mapping->size,
						 mapping->start - mapping->file_offset });
	}
}

/* A line need not say which process it is of, so all that have the address mapped must agree. */
static void find_file_offset(struct named_file *file, struct site *site)
{
	size_t found = file->count;

	for (size_t i = file->count; i--;) {
		if (site->address - file->items[i].start >= file->items[i].size)
			continue;
		if (found < file->count && file->items[found].bias != file->items[i].bias)
			return;
		found = i;
	}
	if (found == file->count)
		return;
	site->has_file_offset = true;
	site->file_offset = site->address - file->items[found].bias;
	put_first(file, found, file->items[found]);
}

struct site script_site(struct script_sites *sites, const struct location *location)
{
	const struct slice path = dso_path(location->dso);
	struct named_file *file = path.length ? file_named(sites, path) : NULL;
	struct site site = {
		.dso = file ? file->dso : 0,
		.symbol = location->symbol.length ?
				  table_add(&sites->profile->symbols, location->symbol) :
				  0,
		.address = location->address,
		.offset = location->offset,
		.has_address = location->has_address,
		.has_offset = location->has_offset,
		.in_chain = location->in_chain,
		.is_inlined = location->is_inlined,
	};

	if (file && site.has_address && !file->has_several_builds)
		find_file_offset(file, &site);
	return site;
}
