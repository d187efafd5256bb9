/*
 * A second count of a listing's rows: notes each line that can only be one, as the text passes to
 * the reader. It shares no code with the reader, so the judge notices a row that the reader drops.
 */
#ifndef CORE_JUDGE_ROW_SCAN_H
#define CORE_JUDGE_ROW_SCAN_H

#include "core/base/input.h"

struct scanned_row {
	uint64_t input_line;
	uint64_t address;
};

/* Start one as `{ 0 }`. Memory follows the rows that have not been taken. */
struct row_scan {
	struct stream source;
	char head[96]; /* of the line that is passing */
	size_t head_length;
	uint64_t line;
	bool after_return;
	uint64_t next_address; /* where the last row of bytes ended */
	ARRAY_OF(struct scanned_row) rows;
	size_t taken;
};

/* The same stream, watched. The scan must not move while that is read. */
struct stream row_scan_watch(struct row_scan *scan, struct stream source);

/* Takes the next row, if it stands on this line or above. */
bool row_scan_take(struct row_scan *scan, uint64_t last_line, struct scanned_row *row);
void row_scan_free(struct row_scan *scan);

#endif
