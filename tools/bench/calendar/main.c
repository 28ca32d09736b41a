// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Native CPU time per call: the next firing of common and of the hardest cron
 * expressions, and reading and writing times.
 */
#include <err.h>
#include <ktrigger/calendar.h>
#include <stdio.h>
#include <stdlib.h>

#define ROUNDS 5
#define ROUND_NS 20000000
#define BATCH 200
/* Calls start at scattered times in the ten years from 2027. */
#define FIRST_START 1798761600
#define START_SPAN (3652 * 86400)

static const char *const expressions[] = {
	"* * * * *",
	"*/5 * * * * *",
	"0 17 * * *",
	"30 22 * * fri",
	"*/15 9-17 * * mon-fri",
	"0 0 LW * *",
	"@yearly",
	/* Up to 40 years apart. */
	"0 0 * 2 0#5",
	/* In London always skipped, which takes 400 years to show. */
	"* 1 * 3 0L",
	NULL,
};

static int64_t cpu_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * KTRIGGER_NS_PER_SECOND + now.tv_nsec;
}

/* The mean over a round, in the round that was disturbed least. */
static void measure(void (*call)(const void *subject, int64_t time),
		    const void *subject)
{
	double best = 0;

	for (int round = 0; round < ROUNDS; round++) {
		int64_t start = cpu_now(), spent, calls = 0;

		do {
			for (int i = 0; i < BATCH; i++, calls++)
				call(subject, FIRST_START + calls * 194958313 %
								    START_SPAN);
			spent = cpu_now() - start;
		} while (spent < ROUND_NS);
		if (!round || (double)spent / calls < best)
			best = (double)spent / calls;
	}
	printf(" %14.0f", best);
}

static void next_firing(const void *cron, int64_t time)
{
	ktrigger_cron_next(cron, time, &time);
}

static void parse_time(const void *text, int64_t time)
{
	uint64_t ns;

	if (ktrigger_time_parse(text, NULL, time, &ns, NULL))
		abort();
}

static void parse_duration(const void *text,
			   int64_t time __attribute__((unused)))
{
	uint64_t ns;

	if (ktrigger_duration_parse(text, &ns, NULL))
		abort();
}

static void format_time(const void *subject __attribute__((unused)),
			int64_t time)
{
	char text[KTRIGGER_TIME_SIZE];

	ktrigger_time_format_ns(text, time * 1000000007);
}

static void measure_cron(const char *text, const char *zone_name)
{
	struct ktrigger_error error;
	struct ktrigger_zone *zone;
	struct ktrigger_cron *cron;

	if (ktrigger_zone_open(&zone, zone_name, &error) ||
	    ktrigger_cron_parse(&cron, text, zone, KTRIGGER_CRON_HISTORIC,
				&error))
		errx(EXIT_FAILURE, "%s", error.message);
	measure(next_firing, cron);
	ktrigger_cron_free(cron);
	ktrigger_zone_close(zone);
}

static void measure_text(const char *verb, const char *text,
			 void (*call)(const void *subject, int64_t time))
{
	printf("%-5s %-30s", verb, text);
	measure(call, text);
	putchar('\n');
}

int main(void)
{
	printf("%-36s %14s %14s %14s\n", "Next firing, ns", "UTC",
	       "Europe/London", "by rule alone");
	for (const char *const *text = expressions; *text; text++) {
		printf("%-36s", *text);
		measure_cron(*text, "UTC");
		measure_cron(*text, "Europe/London");
		/* As in a slim zone file, or any after 2037. */
		measure_cron(*text, "TZ=GMT0BST,M3.5.0/1,M10.5.0");
		putchar('\n');
	}

	puts("\nText, ns");
	measure_text("read", "+86399.123456s", parse_duration);
	measure_text("read", "@1805014800.123456789", parse_time);
	measure_text("read", "2027-03-14T09:00:00.123456789Z", parse_time);
	measure_text("write", "2027-03-14T09:00:00.123456789Z", format_time);
	return EXIT_SUCCESS;
}
