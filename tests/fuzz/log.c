// Seeds: tests/pastes/*.txt tests/cli/logs.sh
#include "tests/fuzz/fuzz.h"

#include "arch/registry.h"
#include "core/read/log/log.h"
#include "core/read/log/registers.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct slice text = { (const char *)data, size };
	struct buffer out = { 0 };
	struct log log = { 0 };

	log_read(&log, stream_of_slice(&text), arch_registry, (struct machine){ 0 },
		 &(struct error){ 0 });
	for (size_t i = 0; i < log.reports.count; i++) {
		const struct log_report *report = &log.reports.items[i];

		out.length = 0;
		log_report_add_place(&out, report);
		log_report_add_cause(&out, report);
		log_registers_add_used(&out, report, report->kind);
		require_clean(buffer_slice(&out));
		out.length = 0;

		const size_t before = log_report_add_bytes(&out, report);

		require(log_report_lack(report) || before < out.length);
	}
	buffer_free(&out);
	log_free(&log);
	return 0;
}
