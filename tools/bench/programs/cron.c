// SPDX-License-Identifier: GPL-2.0 OR MIT
/* CPU time to find the next firing of the dearest of some cron expressions. */
#include <ktrigger/calendar.h>

#include "../harness/arguments.h"
#include "../harness/rows.h"
#include "../harness/support.h"

#define ROUNDS 5
#define BATCH 200
/* Calls start at scattered times in the ten years from 2027. */
#define FIRST_START 1798761600
#define START_SPAN (3652 * 86400)
#define START_STRIDE 194958313

static const char *const common[] = {
	"* * * * *",
	"*/5 * * * * *",
	"0 17 * * *",
	"30 22 * * fri",
	"*/15 9-17 * * mon-fri",
	"0 0 LW * *",
	"@yearly",
	NULL,
};

static const char *const worst[] = {
	/* Up to 40 years apart. */
	"0 0 * 2 0#5",
	/* Always skipped in London, which takes 400 years to show. */
	"* 1 * 3 0L",
	NULL,
};

static const char *const zones[] = {
	"UTC",
	"Europe/London",
	/* By rule alone, as in a slim zone file, or in any after 2037. */
	"TZ=GMT0BST,M3.5.0/1,M10.5.0",
	NULL,
};

static double cost_of(const char *text, const char *zone_name)
{
	struct ktrigger_error error;
	struct ktrigger_zone *zone;
	struct ktrigger_cron *cron;
	uint64_t start, spent;
	int64_t calls = 0, next;

	if (ktrigger_zone_open(&zone, zone_name, &error) ||
	    ktrigger_cron_parse(&cron, text, zone, KTRIGGER_CRON_HISTORIC,
				&error))
		errx(1, "%s", error.message);

	start = read_clock(CLOCK_THREAD_CPUTIME_ID);
	do {
		for (int i = 0; i < BATCH; i++, calls++) {
			int64_t after = calls * START_STRIDE % START_SPAN;

			ktrigger_cron_next(cron, FIRST_START + after, &next);
		}
		spent = read_clock(CLOCK_THREAD_CPUTIME_ID) - start;
	} while (spent < 10 * MILLISECOND);

	ktrigger_cron_free(cron);
	ktrigger_zone_close(zone);
	return (double)spent / calls;
}

static double dearest(const char *const *texts)
{
	double most = 0;

	for (; *texts; texts++) {
		for (const char *const *zone = zones; *zone; zone++) {
			double cost = cost_of(*texts, *zone);

			most = MAX(most, cost);
		}
	}
	return most;
}

int main(int argc, char **argv)
{
	expect_arguments(argc, argv, "native", "libktrigger", "cron");
	for (int round = 0; round < ROUNDS; round++) {
		row("cron-common", 1, "ns", dearest(common));
		row("cron-worst", 1, "ns", dearest(worst));
	}
	rows_print(argv[1], argv[2]);
	return 0;
}
