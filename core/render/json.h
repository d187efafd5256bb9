/* The JSON format: one object a line for each instruction. docs/output.md lists the keys. */
#ifndef CORE_RENDER_JSON_H
#define CORE_RENDER_JSON_H

#include "core/base/json.h"
#include "core/base/output.h"
#include "core/profile/heat.h"

/* `heat` is NULL without a profile. */
void json_write(struct output *output, const struct function *function, const struct heat *heat);

/* The same for the rows from `first_row` to before `end`. */
void json_write_rows(struct output *output, const struct function *function,
		     const struct heat *heat, size_t first_row, size_t end);

/* For the page: the members that describe code which has samples and cannot be read. */
void json_add_unread(struct json *json, struct slice name, const struct heat *heat,
		     const char *reason);

/* A row's keys from the profile; none for a row that it says nothing of. */
void json_add_heat(struct json *json, const struct heat *heat, size_t row);

/* A sampled function's percent of each event. */
void json_add_shares(struct json *json, const struct heat *heat);

/* A percent or an IPC, which are counted in hundredths. */
void json_add_hundredths(struct json *json, const char *key, uint64_t hundredths);

#endif
