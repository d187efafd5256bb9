/*
 * perf_data UNAME PATH ADDRESS FILE_OFFSET: writes a perf.data for the file whose code is at that
 * address and offset. Each line of stdin is a sample: ADDRESS PERIOD [FROM TO CYCLES]...
 */
#include "core/base/memory.h"
#include "runner/os/file.h"
#include "runner/os/message.h"
#include "runner/subject/perf/data.h"

#include <unistd.h>

enum {
	MOST_SAMPLES = 1000,
	MOST_BRANCHES = 32,
	CODE_SIZE = 1 << 20,
};

static uint64_t take_number(char **text)
{
	return strtoull(*text, text, 0);
}

static struct data_sample parse_sample(char *text, struct data_branch *branches)
{
	struct data_sample sample = { .pid = UNUSED_PID, .branches = branches };

	sample.address = take_number(&text);
	sample.period = take_number(&text);
	for (; *text == ' ' && sample.branch_count < MOST_BRANCHES; sample.branch_count++) {
		branches[sample.branch_count].from = take_number(&text);
		branches[sample.branch_count].to = take_number(&text);
		branches[sample.branch_count].cycles = (uint16_t)take_number(&text);
	}
	return sample;
}

int main(int argc, char **argv)
{
	static struct data_branch branches[MOST_SAMPLES][MOST_BRANCHES];
	char line[4096];

	if (argc != 5)
		die("usage: perf_data UNAME PATH ADDRESS FILE_OFFSET <SAMPLES >perf.data");

	struct data_mapping mapping =
		data_map_segment(take_number(&argv[3]), take_number(&argv[4]), CODE_SIZE);
	struct data_sample *samples = xcalloc(MOST_SAMPLES, sizeof(*samples));
	struct perf_data data = { argv[1], &mapping, 1, .samples = samples };
	struct buffer out = { 0 };

	mapping.pid = UNUSED_PID;
	mapping.path = argv[2];
	for (; data.sample_count < MOST_SAMPLES && fgets(line, sizeof(line), stdin);
	     data.sample_count++)
		samples[data.sample_count] = parse_sample(line, branches[data.sample_count]);
	perf_data_build(&out, &data);
	if (!fd_write_all(STDOUT_FILENO, buffer_slice(&out)))
		die_of_stdout();
	buffer_free(&out);
	free(samples);
	return 0;
}
