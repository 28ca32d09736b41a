// SPDX-License-Identifier: GPL-2.0 OR MIT
/* ktrigctl next: when a cron expression will fire. */
#include <stdlib.h>

#include "../output/output.h"
#include "../when.h"

#define DEFAULT_COUNT 5

struct firing {
	const struct ktrigger_zone *zone;
	int64_t time;
	char utc[KTRIGGER_TIME_SIZE];
	const char *remark;
};

static void print_local(const struct firing *firing)
{
	char weekday[64], date[64];
	struct tm local;

	ktrigger_zone_to_local(firing->zone, firing->time, &local);
	strftime(weekday, sizeof(weekday), "%a", &local);
	strftime(date, sizeof(date), "%04Y-%m-%d %H:%M:%S", &local);
	printf("%s %s %-5s  %s%s%s\n", weekday, date, local.tm_zone,
	       colour(stdout, DIM), firing->utc, colour(stdout, PLAIN));
	if (firing->remark)
		printf("    %s%s%s\n", colour(stdout, YELLOW), firing->remark,
		       colour(stdout, PLAIN));
}

static void print_utc(const struct firing *firing)
{
	puts(firing->utc);
	if (firing->remark)
		report("%s: %s", firing->utc, firing->remark);
}

static void print_object(const struct firing *firing)
{
	char local[KTRIGGER_TIME_SIZE];

	ktrigger_time_format(local, firing->time, firing->zone);
	print_json(json_pack("{s:s, s:s, s:o, s:s?}", "due", firing->utc,
			     "local", local, "zone",
			     json_text(ktrigger_zone_name(firing->zone)),
			     "remark", firing->remark));
}

/* Returns how many firings there were, up to @count. */
static uint64_t print_firings(const struct ktrigger_cron *cron, int64_t after,
			      uint64_t count,
			      void (*print)(const struct firing *firing))
{
	struct firing firing = { .zone = ktrigger_cron_zone(cron) };
	char remark[KTRIGGER_REMARK_SIZE];
	uint64_t printed = 0;

	while (printed < count && !ferror(stdout) &&
	       !ktrigger_cron_next(cron, after, &firing.time)) {
		ktrigger_time_format(firing.utc, firing.time, NULL);
		firing.remark = ktrigger_cron_adjustment(cron, after,
							 firing.time, remark);
		print(&firing);
		after = firing.time;
		printed++;
	}
	flush_output();
	return printed;
}

static int64_t parse_start(const char *text, const struct ktrigger_zone *zone)
{
	uint64_t now = read_clock(CLOCK_REALTIME);
	int64_t start = now / KTRIGGER_SECOND;
	struct ktrigger_error error;

	if (text &&
	    ktrigger_time_parse_seconds(text, zone, now, &start, &error))
		bad_value("--from: %s", error.message);
	return start;
}

static int run_next(struct call *call)
{
	static const struct option options[] = {
		VALUE_OPTION("zone", OPTION_ZONE),
		VALUE_OPTION("from", 'f'),
		COUNT_OPTION,
		FLAG_OPTION("utc", 'u'),
		COMMON_OPTIONS,
	};
	void (*print)(const struct firing *firing) = print_local;
	uint64_t count = DEFAULT_COUNT, printed;
	const char *from = NULL;
	struct when when = {};
	int64_t start;
	int option;

	while ((option = next_option(call, options))) {
		if (option == 'f')
			keep_once(&from, call, "from");
		else if (option == 'u')
			print = print_utc;
		else
			when_option(&when, call, option);
	}
	if (call->count > 1)
		bad_usage(call,
			  "put the expression in quotes, as in '0 17 * * *'");
	expect_operands(call, "CRON");
	if (when.text.count)
		count = parse_number("--count", when.text.count, 1, UINT32_MAX);

	when.zone = parse_zone(when.text.zone);
	start = parse_start(from, when.zone);
	when.cron = parse_cron(call->operands[0], when.zone,
			       from ? KTRIGGER_CRON_HISTORIC : 0);
	if (ktrigger_cron_remark(when.cron))
		report("%s", ktrigger_cron_remark(when.cron));

	printed = print_firings(when.cron, start, count,
				call->json ? print_object : print);
	if (printed < count)
		report("\"%s\" never fires %s in %s, up to the year 9999",
		       call->operands[0], printed ? "again" : "after that time",
		       ktrigger_zone_name(when.zone));
	when_release(&when);
	return printed ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command next_command = {
	.name = "next",
	.usage = "CRON [--zone ZONE] [--from TIME] [--count N] [--utc]",
	.summary = "Show when a cron expression will fire",
	.help = "  --zone ZONE  read the expression in this zone, not the system's\n"
		"  --from TIME  show firings later than this, not than now\n"
		"  --count N    show N firings, not 5\n"
		"  --utc        print only times, as 2027-03-14T07:00:00Z\n",
	.run = run_next,
};
