/* Offers the matcher an outline of each function that an image has, before any is disassembled. */
#include "core/profile/matcher.h"

#include "core/read/function_bounds.h"

struct survey {
	struct matcher *matcher;
	const struct image *image;
	struct slice object;
	stretch_visitor *visit;
	void *context;
	struct function outline; /* with its names and bounds, and one row for all its code */
};

static bool holds_stubs(const struct section *section)
{
	return slice_find(section->name, "plt");
}

static void report(const struct survey *survey, const struct match *match)
{
	const struct function *function = match->function;
	const struct stretch stretch = {
		function->section_index, function->start, function->end, match->heat->totals,
		holds_stubs(image_section(survey->image, function->section_index))
	};

	if (match->heat->sampled)
		survey->visit(survey->context, &stretch);
}

static void draw_outline(struct survey *survey, uint32_t index, uint64_t address)
{
	const struct section *section = image_section(survey->image, index);
	const uint64_t last = section->address + (section->size - 1);
	struct function *function = &survey->outline;
	struct function_bounds bounds;

	function_reset(function);
	function->machine = survey->image->machine;
	function->object = function_keep(function, survey->object);
	function->section_index = index;
	function->is_relocatable = survey->image->is_relocatable;
	bounds_open(&bounds, function, survey->image, NULL, address);
	function->end = (bounds.last < last && bounds.last >= address ? bounds.last : last) + 1;
	function_reserve_row(function);
	function->rows[function->count++] = (struct row){ .address = address };
}

static void survey_section(struct survey *survey, uint32_t index)
{
	const struct section *section = image_section(survey->image, index);
	struct matcher *matcher = survey->matcher;
	struct match match;

	for (uint64_t address = section->address; address - section->address < section->size;
	     address = survey->outline.end) {
		draw_outline(survey, index, address);
		if (matcher_offer(matcher, &survey->outline, &match))
			report(survey, &match);
	}
}

/* Returns whether a stub's samples are left, which only objdump's name for it can place. */
static bool keep_placed_sites(struct matcher *matcher)
{
	bool has_stubs = false;

	matcher->addressed_count = 0;
	for (uint32_t site = 1; site <= matcher->profile->sites.count; site++) {
		const struct placement *placement = &matcher->placements[site];
		const struct group *group =
			placement->group ? table_item(&matcher->groups, placement->group) : NULL;

		if (placement->owner && placement->trouble != TROUBLE_SEVERAL_FILES)
			matcher->by_address[matcher->addressed_count++] =
				(struct addressed_site){ placement->section, placement->address,
							 site };
		else if (group && matcher->dsos[group->dso].fits)
			has_stubs |= slice_ends_with(group->name, "@plt");
	}
	matcher_sort_addresses(matcher);
	matcher->is_surveyed = true;
	return has_stubs;
}

void matcher_survey(struct matcher *matcher, const struct image *image, struct slice object,
		    stretch_visitor *visit, void *context)
{
	struct survey survey = { matcher, image, object, visit, .context = context };

	for (uint32_t index = 1; index <= image->sections.count; index++)
		if (image_section(image, index)->is_code)
			survey_section(&survey, index);
	for (struct match match; matcher_release(matcher, &match);)
		report(&survey, &match);
	function_free(&survey.outline);
	if (!keep_placed_sites(matcher))
		return;
	for (uint32_t index = 1; index <= image->sections.count; index++) {
		const struct section *section = image_section(image, index);

		if (section->is_code && holds_stubs(section))
			visit(context, &(struct stretch){ index, section->address,
							  section->address + section->size,
							  .has_stubs = true });
	}
}
