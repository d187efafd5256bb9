/* Judges another parser, which gives only some of the keys of xanno's JSON. */
#ifndef RUNNER_JUDGE_PARTIAL_JSON_H
#define RUNNER_JUDGE_PARTIAL_JSON_H

#include "runner/judge/verify.h"

#define DEFAULT_KEYS "kind,target"

/* Turns "kind,target" into a set of keys. Dies on one that cannot be judged. */
uint32_t keys_parse(const char *list);
void keys_add_names(struct buffer *out, uint32_t keys);

/* What a parser claims to know, which is all that it is judged on. */
struct claims {
	uint32_t keys;
	unsigned int kinds; /* a bit for each enum kind; 0 for all */
};

/*
 * Judges the JSON lines that a parser printed for a listing, which is read twice. Returns false,
 * and judges nothing, if a line is no row or the listing cannot be read.
 */
bool verify_partial_json(const struct record_sink *sink, const struct listing_request *request,
			 struct slice output, struct claims claims, struct error *error);

/* Gives each row of the listing a fault of its whole function, such as FAULT_CRASHED. */
bool verify_failure(const struct record_sink *sink, const struct listing_request *request,
		    enum fault fault, const char *reason, struct error *error);

#endif
