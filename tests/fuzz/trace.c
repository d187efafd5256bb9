/* Reads any bytes as a trace, and holds a row with every kind of note against each of its rows. */
// Seeds: corpus/*/*/trace
#include "runner/judge/trace_check.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct trace trace;
	struct trace_check check = { &trace, .fit = TRACE_OF_THIS_FILE };
	struct record record = { .ref = { .has_address = true, .address = 0x2000 },
				 .slot = slice_of("fast"),
				 .callee = slice_of("fast"),
				 .targets = slice_of("\"0x1000\"") };

	if (trace_parse(&trace, (struct slice){ (const char *)data, size }, &(struct error){ 0 })) {
		for (size_t i = 0; i < trace.facts.count && i < 64; i++) {
			record.address = trace.facts.items[i].row;
			trace_check_record(&check, &record);
		}
	}
	trace_check_free(&check);
	trace_free(&trace);
	return 0;
}
