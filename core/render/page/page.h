/*
 * The HTML format: one file that holds a viewer and its data. docs/page.md describes both.
 *
 * A page is page_write_viewer(), page_write_settings(), any number of page_write_function() in
 * the order to list them in, and page_write_end(). Without that, it says that it is cut short.
 */
#ifndef CORE_RENDER_PAGE_PAGE_H
#define CORE_RENDER_PAGE_PAGE_H

#include "core/render/text.h"

/* The markup, style and script. They are the same for every input. */
void page_write_viewer(struct output *output);

/*
 * What the page is of, and how it looks at first. `first` is one of its functions and `heat` is
 * that function's; either may be NULL.
 */
void page_write_settings(struct output *output, const struct function *first,
			 const struct heat *heat, const struct text_options *options,
			 const struct margins *margins);

void page_write_function(struct output *output, const struct function *function,
			 const struct heat *heat);

/* Code that has samples and cannot be read. These come after the functions. */
void page_write_unread(struct output *output, struct slice name, const struct heat *heat,
		       const char *reason);
void page_write_end(struct output *output);

#endif
