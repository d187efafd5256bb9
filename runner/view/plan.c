#include "runner/view/plan.h"

#include "core/base/memory.h"
#include "core/profile/names.h"
#include "runner/input/demangle.h"
#include "runner/input/samples_file.h"

struct planned_stretch {
	const struct plan *plan;
	struct planned_file *file;
	struct part part;
	uint32_t section;
	struct count *totals;
	bool has_stubs;
};

static void add_stretch(void *context, const struct stretch *stretch)
{
	struct plan *plan = context;
	const size_t events = plan->profile.event_count;
	struct planned_stretch *added = LIST_ADD(&plan->stretches);

	*added = (struct planned_stretch){
		.plan = plan,
		.file = &plan->files[plan->count - 1],
		.part = { .start = stretch->start, .end = stretch->end },
		.section = stretch->section,
		.totals = xcalloc(events, sizeof(*added->totals)),
		.has_stubs = stretch->has_stubs,
	};
	for (size_t event = 0; event < events; event++)
		added->totals[event] = stretch->totals ? stretch->totals[event] :
							 plan->profile.events[event].total;
}

static int compare_places(const void *left, const void *right)
{
	const struct planned_stretch *a = left;
	const struct planned_stretch *b = right;

	if (a->file != b->file)
		return a->file < b->file ? -1 : 1;
	if (a->part.start == b->part.start && a->section == b->section)
		return compare_numbers(b->part.end, a->part.end);
	return a->section != b->section && listing_file_image(a->file->file)->is_relocatable ?
		       compare_numbers(a->section, b->section) :
		       compare_numbers(a->part.start, b->part.start);
}

static int compare_totals(const struct plan *plan, const struct count *a, const struct count *b)
{
	return counts_compare(a, b, plan->profile.event_count, plan->view->percent_type);
}

static int compare_heat(const void *left, const void *right)
{
	const struct planned_stretch *a = left;
	const struct planned_stretch *b = right;
	const int order = compare_totals(a->plan, a->totals, b->totals);

	return order ? order : compare_places(left, right);
}

/* Under --top, drops the stretches that are too cold. Returns the coldest that counts, or NULL. */
static const struct count *prune_to_top(struct plan *plan)
{
	struct planned_stretch *stretches = plan->stretches.items;
	size_t functions = 0, kept = 0;

	if (!plan->view->top || !plan->stretches.count)
		return NULL;
	qsort(stretches, plan->stretches.count, sizeof(*stretches), compare_heat);
	/* Stubs share a stretch, so none of them need be as hot as it is. */
	while (kept < plan->stretches.count && functions < plan->view->top)
		functions += !stretches[kept++].has_stubs;
	while (plan->stretches.count > kept)
		free(stretches[--plan->stretches.count].totals);
	return functions == plan->view->top ? stretches[kept - 1].totals : NULL;
}

static void assign_parts(struct plan *plan)
{
	prune_to_top(plan);
	if (plan->stretches.count)
		qsort(plan->stretches.items, plan->stretches.count, sizeof(*plan->stretches.items),
		      compare_places);
	for (size_t i = 0; i < plan->stretches.count; i++) {
		struct planned_stretch *stretch = &plan->stretches.items[i];
		const struct image *image = listing_file_image(stretch->file->file);
		struct parts *parts = &stretch->file->parts;

		stretch->file->is_skipped = false;
		if (image->is_relocatable)
			stretch->part.section = image_section(image, stretch->section)->name;
		/* A whole section of stubs takes in those that were counted. */
		if (image->is_relocatable || !parts->count ||
		    stretch->part.start >= parts->items[parts->count - 1].end)
			*LIST_ADD(parts) = stretch->part;
	}
}

static bool is_elf_file(const struct plan *plan, const struct image *image)
{
	return image->sections.count && !plan->view->image_path;
}

/* objdump is confined to a section by its name. */
static bool can_survey(const struct plan *plan, const struct image *image)
{
	for (uint32_t index = 1; image->is_relocatable && index <= image->sections.count; index++)
		if (image_section(image, index)->is_code &&
		    image_section_has_namesake(image, index))
			return false;
	return is_elf_file(plan, image) && !image->is_archive && image->machine.arch &&
	       !plan->view->all && !plan->view->functions.count;
}

static void start_matching(struct plan *plan, struct planned_file *planned, uint32_t same_build)
{
	const struct view *view = plan->view;
	const struct image *image = listing_file_image(planned->file);
	const char *name = listing_file_name(planned->file);

	planned->real_path = image->has_load_bias ? realpath(name, NULL) : NULL;

	const struct match_options options = {
		.percent_type = view->percent_type,
		.dso = slice_of(view->dso ? view->dso : ""),
		.real_path = slice_of(planned->real_path ? planned->real_path : ""),
		.same_build = same_build,
		.is_one_of_many = planned->dso.length != 0,
		.has_bias = image->has_load_bias,
		.bias = image->has_load_bias ? image->load_bias : 0,
		.demangle = demangle,
		.is_partial = view->functions.count != 0,
	};

	planned->matcher = matcher_open(&plan->profile, &options);
	if (can_survey(plan, image)) {
		planned->is_skipped = true;
		matcher_survey(planned->matcher, image, listing_file_object(planned->file),
			       add_stretch, plan);
	}
}

static struct planned_file *open_file(struct plan *plan, struct listing_request *request)
{
	struct planned_file *planned = &plan->files[plan->count];

	request->parts = &planned->parts;
	planned->file = listing_file_open(request);
	if (!planned->file)
		return NULL;
	plan->count++;

	const struct image *image = listing_file_image(planned->file);

	planned->is_skipped = plan->view->functions.count && is_elf_file(plan, image) &&
			      !lookup_in_image(plan->lookup, image);
	return planned;
}

/* `keep_mangled` is for ELF files, whose mangled names tell overloads apart. */
static bool read_profile(struct plan *plan, const char *perf, bool keep_mangled)
{
	profile_start(&plan->profile);
	return samples_file_read(
		&plan->profile,
		&(struct samples_request){ plan->view->samples_path, perf, keep_mangled });
}

bool plan_file(struct plan *plan, struct listing_request request, const char *perf)
{
	const struct view *view = plan->view;
	uint32_t same_build = 0;

	plan->files = xcalloc(1, sizeof(*plan->files));
	if (!open_file(plan, &request))
		return false;
	if (!view->samples_path)
		return true;

	const struct image *image = listing_file_image(plan->files->file);

	if (!read_profile(plan, perf, image->has_load_bias) ||
	    (image->sections.count &&
	     !recorded_build_find(&plan->profile, image,
				  view->image_path ? view->image_path :
						     listing_file_name(plan->files->file),
				  view->dso, view->samples_path, &same_build)))
		return false;
	start_matching(plan, plan->files, same_build);
	assign_parts(plan);
	return true;
}

static void plan_recorded_file(struct plan *plan, struct listing_request request,
			       const struct recorded_file *recorded)
{
	const struct slice name = table_key(&plan->profile.dsos, recorded->dso);
	const struct count *coldest = prune_to_top(plan);

	if ((plan->view->dso && !dso_fit(slice_of(plan->view->dso), name)) ||
	    (coldest && compare_totals(plan, coldest, recorded->totals) < 0))
		return;
	request.path = recorded->path;
	request.home_path = recorded->home_path;

	struct planned_file *planned = open_file(plan, &request);

	plan->has_skipped_file |= !planned;
	if (planned) {
		planned->dso = name;
		start_matching(plan, planned, recorded->dso);
	}
}

bool plan_recording(struct plan *plan, struct listing_request request, const char *perf)
{
	const char *recording = plan->view->samples_path;

	if (!read_profile(plan, perf, true))
		return false;
	recorded_files_find(&plan->recorded, &plan->profile, recording, request.debug_dir);
	plan->files = xcalloc(plan->recorded.count, sizeof(*plan->files));
	for (size_t i = 0; i < plan->recorded.count; i++)
		if (plan->recorded.items[i].path)
			plan_recorded_file(plan, request, &plan->recorded.items[i]);
	assign_parts(plan);
	if (!plan->count)
		complain("%s: no file with samples was found%s; annotate each by its name, "
			 "with --samples",
			 recording, plan->view->dso ? " that fits --dso" : "");
	return plan->count != 0;
}

bool plan_close_files(struct plan *plan)
{
	bool fine = !plan->has_skipped_file;

	for (struct planned_file *planned = plan->files; planned < plan->files + plan->count;
	     planned++) {
		fine &= !planned->file || listing_file_close(planned->file);
		planned->file = NULL;
	}
	return fine;
}

void plan_free(struct plan *plan)
{
	for (size_t i = 0; i < plan->count; i++) {
		matcher_close(plan->files[i].matcher);
		free(plan->files[i].real_path);
		free(plan->files[i].parts.items);
	}
	for (size_t i = 0; i < plan->stretches.count; i++)
		free(plan->stretches.items[i].totals);
	free(plan->stretches.items);
	free(plan->files);
	recorded_files_free(&plan->recorded);
	profile_free(&plan->profile);
}
