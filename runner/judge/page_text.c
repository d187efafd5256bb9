#include "runner/judge/page_text.h"
#include "runner/os/message.h"

#include <jansson.h>

/* The value of the next block of this class, which the caller drops; or NULL. */
static json_t *take_block(struct slice *page, const char *opening, struct error *error)
{
	const char *start = slice_find(*page, opening);

	if (!start)
		return NULL;
	*page = slice_between(start + strlen(opening), slice_end(*page));

	json_t *value = json_loadb(page->text, page->length,
				   JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, NULL);

	die_if_out_of_memory();
	if (!value)
		error_set(error, 0, "a block of this page is not JSON");
	return value;
}

static const char *text_of(const json_t *value)
{
	return json_is_string(value) ? json_string_value(value) : "";
}

/* ["1c","jne","4",{"kind":"jump","arrow":"↑","jumps":2}] becomes "2 1c: ↑ jne 4". */
static void add_row(struct buffer *out, const json_t *row)
{
	const json_t *details = json_array_get(row, 3);
	const double jumps = json_number_value(json_object_get(details, "jumps"));
	const char *note = text_of(json_object_get(details, "note"));

	if (json_is_true(json_object_get(details, "marked")))
		buffer_add_string(out, "=> ");
	if (json_is_true(json_object_get(details, "unsure")))
		buffer_add_string(out, "? ");
	if (jumps > 0)
		buffer_printf(out, "%.0f ", jumps);
	buffer_printf(out, "%s: %s ", text_of(json_array_get(row, 0)),
		      text_of(json_object_get(details, "arrow")));
	if (strcmp(text_of(json_object_get(details, "kind")), "nop") == 0)
		buffer_add_string(out, "nop");
	else
		buffer_printf(out, "%s %s", text_of(json_array_get(row, 1)),
			      text_of(json_array_get(row, 2)));
	buffer_printf(out, "%s%s\n", *note ? "  # " : "", note);
}

void page_as_text(struct buffer *out, struct slice page, struct view *view, struct error *error)
{
	view->text = (struct text_options){ .labels = LABELS_ALL, .jump_counts = true };
	view->margins = (struct margins){ 0 };
	for (json_t *heading; (heading = take_block(&page, "class=\"heading\">", error));) {
		json_t *rows = take_block(&page, "class=\"rows\">", error);

		const json_t *place = json_object_get(heading, "faultPlace");

		buffer_printf(out, "%s:\n%s",
			      text_of(place ? place : json_object_get(heading, "name")),
			      view->samples_path ? "Percent\n" : "");
		for (size_t i = 0; i < json_array_size(rows); i++)
			add_row(out, json_array_get(rows, i));
		buffer_add_char(out, '\n');
		json_decref(heading);
		json_decref(rows);
	}
}
