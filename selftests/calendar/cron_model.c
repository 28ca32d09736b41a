// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Random cron expressions against a walk through the minutes. The model shares
 * nothing with the library: it keeps the meaning of each expression as it makes
 * up the text, and takes local times from the C library.
 */
#include <stdarg.h>

#include "helpers.h"

enum field {
	SECOND,
	MINUTE,
	HOUR_OF_DAY,
	DATE,
	MONTH,
	WEEKDAY,
	FIELDS
};
enum special {
	NONE,
	BEFORE_LAST,
	WORKDAY,
	LAST_WORKDAY,
	LAST,
	NTH
};

struct model {
	char text[256];
	bool values[FIELDS][60];
	bool starred[FIELDS];
	enum special special[FIELDS];
	int day[FIELDS];
	int week;
};

/* The local time at each minute of a stretch of real time. */
struct walk {
	time_t start;
	int count;
	struct tm *local;
};

static int pick(int low, int high)
{
	return low + random() % (high - low + 1);
}

static void __attribute__((format(printf, 2, 3)))
append(struct model *model, const char *format, ...)
{
	size_t used = strlen(model->text);
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(model->text + used, sizeof(model->text) - used, format,
		  arguments);
	va_end(arguments);
}

static void make_range(struct model *model, enum field field, bool starred)
{
	static const int lows[] = { 0, 0, 0, 1, 1, 0 };
	static const int highs[] = { 59, 59, 23, 31, 12, 7 };
	int first = lows[field], last = highs[field], step = 1;
	int shape = starred ? 0 : pick(1, 3);

	/* Clocks change in the small hours. */
	if (shape)
		first = pick(first,
			     field == HOUR_OF_DAY && pick(0, 2) ? 3 : last);
	if (shape == 1)
		last = first;
	if (shape == 2)
		last = pick(first, last);
	if (shape == 3 || (shape != 1 && pick(0, 1)))
		step = pick(2, highs[field] / 2 + 1);

	if (shape)
		append(model, "%d", first);
	else
		append(model, "*");
	if (shape == 2)
		append(model, "-%d", last);
	if (step > 1)
		append(model, "/%d", step);
	for (int i = first; i <= last; i += step)
		model->values[field][field == WEEKDAY ? i % 7 : i] = true;
}

static void make_special(struct model *model, enum field field)
{
	int day = field == DATE ? pick(1, 31) : pick(0, 7);

	model->day[field] = day;
	model->special[field] = field == DATE ?
					pick(BEFORE_LAST, LAST_WORKDAY) :
					pick(LAST, NTH);
	switch (model->special[field]) {
	case BEFORE_LAST:
		append(model, "L-%d", --model->day[field]);
		break;
	case WORKDAY:
		append(model, "%dW", day);
		break;
	case LAST_WORKDAY:
		append(model, "LW");
		break;
	case LAST:
		append(model, "%dL", day);
		break;
	default:
		model->week = pick(1, 5);
		append(model, "%d#%d", day, model->week);
	}
}

static void make_field(struct model *model, enum field field)
{
	model->starred[field] = !pick(0, 3);
	if ((field == DATE || field == WEEKDAY) && !pick(0, 2)) {
		model->starred[field] = false;
		make_special(model, field);
	} else {
		make_range(model, field, model->starred[field]);
	}
	while (strlen(model->text) < 100 && !pick(0, 2)) {
		append(model, ",");
		make_range(model, field, false);
	}
}

/* Each of the last three fields is restricted with the chance 1 in @odds. */
static void make_model(struct model *model, int odds)
{
	enum field first = pick(0, 3) ? MINUTE : SECOND;

	memset(model, 0, sizeof(*model));
	model->values[SECOND][0] = first != SECOND;
	for (enum field field = first; field < FIELDS; field++) {
		if (field < DATE || pick(1, odds) == 1) {
			make_field(model, field);
		} else {
			append(model, field != MONTH && pick(0, 1) ? "?" : "*");
			model->starred[field] = true;
			memset(model->values[field], true, 60);
		}
		append(model, " ");
	}
}

static int month_length(const struct tm *now)
{
	struct tm last = { .tm_year = now->tm_year, .tm_mon = now->tm_mon + 1 };

	timegm(&last);
	return last.tm_mday;
}

/* The Monday to Friday of this month that is nearest to @day. */
static int nearest_workday(const struct tm *now, int day)
{
	int length = month_length(now), best = 100;

	for (int i = 1; i <= length && day <= length; i++) {
		int weekday = (now->tm_wday + i - now->tm_mday + 35) % 7;

		if (weekday >= 1 && weekday <= 5 &&
		    abs(i - day) < abs(best - day))
			best = i;
	}
	return best;
}

static bool special_matches(const struct model *model, enum field field,
			    const struct tm *now)
{
	int day = model->day[field];

	switch (model->special[field]) {
	case BEFORE_LAST:
		return now->tm_mday == month_length(now) - day;
	case WORKDAY:
		return now->tm_mday == nearest_workday(now, day);
	case LAST_WORKDAY:
		return now->tm_mday == nearest_workday(now, month_length(now));
	case LAST:
		return now->tm_wday == day % 7 &&
		       now->tm_mday + 7 > month_length(now);
	case NTH:
		return now->tm_wday == day % 7 &&
		       (now->tm_mday + 6) / 7 == model->week;
	default:
		return false;
	}
}

static bool matches(const struct model *model, const struct tm *now)
{
	bool date, weekday;

	if (!model->values[MINUTE][now->tm_min] ||
	    !model->values[HOUR_OF_DAY][now->tm_hour] ||
	    !model->values[MONTH][now->tm_mon + 1])
		return false;
	date = model->values[DATE][now->tm_mday] ||
	       special_matches(model, DATE, now);
	weekday = model->values[WEEKDAY][now->tm_wday] ||
		  special_matches(model, WEEKDAY, now);
	if (model->starred[DATE] || model->starred[WEEKDAY])
		return date && weekday;
	return date || weekday;
}

/* Whether a minute from @from up to @to, in local seconds, matches. */
static bool gap_matches(const struct model *model, time_t from, time_t to)
{
	struct tm fields;

	for (; from < to; from += 60)
		if (matches(model, gmtime_r(&from, &fields)))
			return true;
	return false;
}

/* The library must give @firing from both ends of the wait, and from within. */
static bool agrees(const struct ktrigger_cron *cron, time_t last, time_t firing)
{
	const time_t starts[] = { last, firing - 1,
				  last + random() % (firing - last) };

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++) {
		int64_t next = 0;

		if (ktrigger_cron_next(cron, starts[i], &next) ||
		    next != firing) {
			ksft_print_msg("after %ld: %ld, not %ld\n", starts[i],
				       next, firing);
			return false;
		}
	}
	return true;
}

/* Returns how many firings agreed, or -1. A NULL @cron is said never to fire. */
static int compare(const struct model *model, const struct ktrigger_cron *cron,
		   const struct walk *walk)
{
	bool fixed = !model->starred[MINUTE] && !model->starred[HOUR_OF_DAY];
	time_t unseen = walk->start + walk->local[0].tm_gmtoff;
	time_t last = walk->start - 1, now = walk->start;
	int64_t next;
	int count = 0;

	for (int i = 0; i < walk->count && count < 3000; i++, now += 60) {
		time_t local = now + walk->local[i].tm_gmtoff;
		bool due = matches(model, &walk->local[i]) &&
			   !(fixed && local < unseen);
		bool made_up = fixed && local - unseen < 3 * HOUR &&
			       gap_matches(model, unseen, local);

		if (local >= unseen)
			unseen = local + 60;
		for (int second = 0; second < 60 && (due || made_up);
		     second++) {
			if (!(due && model->values[SECOND][second]) &&
			    !(made_up && !second))
				continue;
			if (!cron || !agrees(cron, last, now + second))
				return -1;
			last = now + second;
			count++;
		}
	}
	if (cron && !ktrigger_cron_next(cron, last, &next) && next < now)
		return -1;
	return count;
}

static int try_expressions(struct __test_metadata *_metadata, const char *name,
			   time_t start, int days, int odds)
{
	struct walk walk = { start / 60 * 60, days * 24 * 60, NULL };
	struct ktrigger_zone *zone = open_zone(name);
	int total = 0;

	set_tz(name);
	walk.local = calloc(walk.count, sizeof(*walk.local));
	for (int i = 0; i < walk.count; i++) {
		time_t now = walk.start + i * 60L;

		localtime_r(&now, &walk.local[i]);
	}

	for (int i = 0; i < 40; i++) {
		struct ktrigger_cron *cron = NULL;
		struct model model;
		int count;

		make_model(&model, odds);
		ASSERT_NE(-EINVAL,
			  ktrigger_cron_parse(&cron, model.text, zone,
					      KTRIGGER_CRON_HISTORIC, NULL))
		TH_LOG("%s", model.text);
		count = compare(&model, cron, &walk);
		ASSERT_LE(0, count)
		TH_LOG("%s in %s", model.text, name);
		total += count;
		ktrigger_cron_free(cron);
	}
	free(walk.local);
	ktrigger_zone_close(zone);
	return total;
}

static const char *const zones[] = {
	"Europe/London",     "Europe/Dublin",	  "America/New_York",
	"America/Sao_Paulo", "America/Havana",	  "America/Nuuk",
	"America/St_Johns",  "Africa/Casablanca", "Australia/Lord_Howe",
	"Pacific/Chatham",   "Antarctica/Troll",  "Asia/Jerusalem",
};

/* The first change of the clocks after @time, or @time if there is none. */
static time_t next_change(const char *name, time_t time)
{
	struct ktrigger_zone *zone = open_zone(name);
	struct ktrigger_offset offset;

	ktrigger_zone_offset(zone, time, &offset);
	ktrigger_zone_close(zone);
	return offset.end == INT64_MAX ? time : offset.end;
}

static time_t random_time(void)
{
	return pick(10 * 365, 90 * 365) * (time_t)DAY;
}

TEST(across_changes_of_the_clocks)
{
	int total = 0;

	srandom(1);
	for (size_t i = 0; i < 10 * ARRAY_SIZE(zones); i++) {
		const char *name = zones[i % ARRAY_SIZE(zones)];
		time_t change = next_change(name, random_time());

		total += try_expressions(_metadata, name,
					 change - pick(HOUR, 4 * DAY), 6, 5);
	}
	TH_LOG("%d firings", total);
	EXPECT_LT(100000, total);
}

TEST(across_long_gaps_and_repeats)
{
	static const char *const changes[][2] = {
		{ "Pacific/Apia", "2011-12-29T00:00:00Z" },
		{ "Pacific/Kwajalein", "1969-09-29T00:00:00Z" },
		{ "Antarctica/Casey", "2018-03-09T00:00:00Z" },
		{ "Antarctica/Casey", "2018-10-05T00:00:00Z" },
	};

	srandom(2);
	for (size_t i = 0; i < ARRAY_SIZE(changes); i++)
		EXPECT_LT(0, try_expressions(_metadata, changes[i][0],
					     utc(changes[i][1]), 4, 10));
}

TEST(through_the_months)
{
	srandom(3);
	for (size_t i = 0; i < ARRAY_SIZE(zones); i += 2)
		EXPECT_LT(0, try_expressions(_metadata, zones[i], random_time(),
					     400, 1));
}

TEST_HARNESS_MAIN
