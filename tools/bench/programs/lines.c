// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The instructions a line of ktrigctl's add --file and watch, start-up included. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../harness/arguments.h"
#include "../workloads/workload.h"

#define INPUT "/tmp/bench-lines"
#define OUTPUT "/tmp/bench-firings"

static const struct trial counted = { .counted = true };

/* A burst, far enough ahead for the lines to be written and added first. */
static void write_lines(size_t n)
{
	uint64_t opens = read_clock(CLOCK_REALTIME) + SECOND +
			 20 * MICROSECOND * n;
	FILE *file = must_open(INPUT, "w");
	char date[32] = "";
	time_t dated = 0;

	for (size_t cookie = 0; cookie < n; cookie++) {
		struct timespec due =
			to_timespec(opens + random_below(BURST_WIDTH));

		if (due.tv_sec != dated)
			strftime(date, sizeof(date), "%FT%T",
				 gmtime(&due.tv_sec));
		dated = due.tv_sec;
		fprintf(file, "%s.%09ldZ\t%zu\n", date, due.tv_nsec, cookie);
	}
	must(fclose(file), INPUT);
}

static double cost_of(const char *command)
{
	int64_t correction = meter_correction(&counted);
	uint64_t start = meter_read(&counted);
	double cost;

	if (system(command))
		errx(1, "failed: %s", command);
	cost = meter_since(&counted, start);
	return cost + (meter_correction(&counted) - correction);
}

static size_t count_firings(void)
{
	FILE *file = must_open(OUTPUT, "r");
	size_t count = 0;
	char line[512];

	while (fgets(line, sizeof(line), file))
		count += strpbrk(line, "0123456789") != NULL;
	fclose(file);
	return count;
}

static void measure(size_t n, const char *workload, const char *option)
{
	char watch[128];

	snprintf(watch, sizeof(watch),
		 "ktrigctl watch bench %s --count %zu >" OUTPUT, option, n);
	write_lines(n);
	cost_of("ktrigctl create bench >/dev/null");
	row("add-file", n, "instructions",
	    cost_of("TERM=dumb ktrigctl add bench --file " INPUT
		    " >/dev/null") /
		    n);
	row(workload, n, "instructions", cost_of(watch) / n);
	cost_of("ktrigctl destroy bench >/dev/null");
	if (count_firings() != n)
		errx(1, "%s printed %zu firings, not %zu", workload,
		     count_firings(), n);
}

int main(int argc, char **argv)
{
	size_t n;

	expect_arguments(argc, argv, "counted", "ktrigctl", "lines");
	n = parse_size(argv[4]);
	random_seed(chosen_seed());
	measure(n, "watch", "");
	measure(n, "watch-json", "--json");
	rows_print(argv[1], argv[2]);
	return 0;
}
