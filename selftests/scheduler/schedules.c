// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The ready-made schedules, the callbacks, and changing one for another. */
#include "fixture.h"

/* 2100-01-01T00:00:00Z */
#define Y2100 (UINT64_C(4102444800) * SECOND)

TEST_F(scheduler, once_on_either_clock)
{
	uint64_t start = ktrigger_boottime(), at = ktrigger_realtime() + MS;

	add(self->s, SCHEDULE(.delay = 2 * MS), probing(note, &self->a, NULL));
	add(self->s, SCHEDULE(.at = at), probing(note, &self->b, NULL));
	ASSERT_EQ(0, ktrigger_scheduler_run(self->s));
	EXPECT_ATOMIC(1, self->a.begun);
	EXPECT_GE(self->a.events[0].due, start + 2 * MS);
	EXPECT_ATOMIC(1, self->b.begun);
	EXPECT_EQ(at, self->b.events[0].due);
	EXPECT_ATOMIC(1, self->a.done);
	EXPECT_ATOMIC(1, self->b.done);
}

static void slow(const struct ktrigger_event *event)
{
	note(event);
	MUST(ktrigger_sleep(event, 5 * MS));
}

static bool keeps_phase(const struct probe *probe, uint64_t period)
{
	const struct ktrigger_event *event = probe->events;
	int i;

	for (i = 1; i < probe->begun; i++, event++) {
		if (event[1].due != event->due + (event->missed + 1) * period)
			return false;
	}
	return true;
}

TEST_F(scheduler, fixed_rate_keeps_its_phase_and_counts_what_it_missed)
{
	uint64_t at = ktrigger_realtime() - 10 * MS;

	self->a.limit = self->b.limit = 5;
	add(self->s, SCHEDULE(.period = MS), probing(slow, &self->a, NULL));
	add(self->s, SCHEDULE(.at = at, .period = MS),
	    probing(slow, &self->b, NULL));
	ASSERT_EQ(0, ktrigger_scheduler_run(self->s));
	EXPECT_TRUE(keeps_phase(&self->a, MS));
	EXPECT_GE(self->a.events[2].missed, 3);
	EXPECT_TRUE(keeps_phase(&self->b, MS));
	EXPECT_EQ(at, self->b.events[0].due);
	EXPECT_GE(self->b.events[0].missed, 10);
}

TEST_F(scheduler, fixed_delay_counts_from_the_end_of_the_action)
{
	int i;

	self->a.limit = 4;
	add(self->s, SCHEDULE(.rest = MS), probing(slow, &self->a, NULL));
	ASSERT_EQ(0, ktrigger_scheduler_run(self->s));
	for (i = 1; i < 4; i++)
		EXPECT_GE(self->a.events[i].due,
			  self->a.events[i - 1].due + 6 * MS);
}

TEST_F(scheduler, fixed_delay_counts_from_the_end_of_pooled_work)
{
	struct ktrigger_pool *pool = new_pool(2, 2);
	uint64_t id, end;

	id = add(self->s, SCHEDULE(.at = 1, .rest = HOUR),
		 probing(hold, &self->b, pool));
	ASSERT_EQ(0, ktrigger_scheduler_start(self->s));
	WAIT_FOR(self->b.begun);
	EXPECT_EQ(0, next_due(self->s, id));

	end = ktrigger_boottime();
	self->b.open = true;
	WAIT_FOR(next_due(self->s, id));
	EXPECT_GE(next_due(self->s, id), end + HOUR);
	EXPECT_LE(next_due(self->s, id), ktrigger_boottime() + HOUR);
	ktrigger_pool_destroy(pool);
}

static uint64_t doubling(void *data, uint64_t after)
{
	uint64_t *delay = data;

	*delay *= 2;
	return *delay > 8000 ? 0 : after + *delay;
}

TEST_F(scheduler, interval_callback_goes_from_due_to_due_and_ends)
{
	uint64_t delay = 1000;

	add(self->s, SCHEDULE(.interval = doubling, .data = &delay),
	    probing(note, &self->a, NULL));
	ASSERT_EQ(0, ktrigger_scheduler_run(self->s));
	ASSERT_ATOMIC(3, self->a.begun);
	EXPECT_EQ(self->a.events[0].due + 4000, self->a.events[1].due);
	EXPECT_EQ(self->a.events[1].due + 8000, self->a.events[2].due);
	EXPECT_ATOMIC(1, self->a.done);
}

/* Four times, a nanosecond apart. */
static uint64_t four_times(void *data, uint64_t after)
{
	uint64_t *first = data;

	if (!*first)
		*first = after + 1;
	return after < *first + 3 ? after + 1 : 0;
}

TEST_F(scheduler, calendar_callback_has_passed_times_counted)
{
	uint64_t first = 0;

	add(self->s, SCHEDULE(.calendar = four_times, .data = &first),
	    probing(note, &self->a, NULL));
	ASSERT_EQ(0, ktrigger_scheduler_run(self->s));
	ASSERT_ATOMIC(1, self->a.begun);
	EXPECT_EQ(first, self->a.events[0].due);
	EXPECT_EQ(3, self->a.events[0].missed);
}

TEST_F(scheduler, cron_fires_on_its_seconds)
{
	self->a.limit = 2;
	add(self->s, SCHEDULE(.cron = "* * * * * *", .zone = "UTC"),
	    probing(note, &self->a, NULL));
	ASSERT_EQ(0, ktrigger_scheduler_run(self->s));
	EXPECT_EQ(0, self->a.events[0].due % SECOND);
	EXPECT_TRUE(keeps_phase(&self->a, SECOND));
}

TEST_F(scheduler, cron_has_its_own_zone_and_start)
{
	struct ktrigger_schedule noon = { .cron = "0 12 * * *", .at = Y2100 };
	struct ktrigger_action action = { .run = note };
	uint64_t start = ktrigger_realtime() + 48 * HOUR;

	noon.zone = "Asia/Tokyo";
	EXPECT_EQ(Y2100 + 3 * HOUR,
		  next_due(self->s, add(self->s, noon, action)));
	noon.zone = "America/New_York";
	EXPECT_EQ(Y2100 + 17 * HOUR,
		  next_due(self->s, add(self->s, noon, action)));
	noon.at = 0;
	noon.delay = 48 * HOUR;
	EXPECT_GT(next_due(self->s, add(self->s, noon, action)), start);
}

static void append_name(const struct ktrigger_event *event)
{
	*strchr(event->data, 0) = event->schedule->name[0];
}

TEST_F(scheduler, one_action_is_told_which_schedule_fired)
{
	char name[] = "a", seen[4] = "";
	struct ktrigger_action action = { .run = append_name, .data = seen };

	add(self->s, SCHEDULE(.name = name), action);
	name[0] = 'b';
	add(self->s, SCHEDULE(.name = name), action);
	name[0] = 'c';
	ASSERT_EQ(0, ktrigger_scheduler_run(self->s));
	EXPECT_STREQ("ab", seen);
}

TEST_F(scheduler, reschedule_crosses_clocks_under_one_id)
{
	uint64_t id = add(self->s, SCHEDULE(.period = 1),
			  probing(note, &self->a, NULL));

	MUST(ktrigger_reschedule(self->s, id, &SCHEDULE(.at = Y2100), NULL));
	EXPECT_EQ(-EINVAL, ktrigger_move_to(self->s, id, 0));
	run_for(self->s, MS);
	MUST(ktrigger_reschedule(self->s, id, &SCHEDULE(.at = 1), NULL));
	MUST(ktrigger_reschedule(self->s, id, &SCHEDULE(.delay = NEVER), NULL));
	run_for(self->s, MS);
	EXPECT_ATOMIC(0, self->a.begun);

	MUST(ktrigger_reschedule(self->s, id, &SCHEDULE(.at = 7), NULL));
	ASSERT_EQ(0, ktrigger_scheduler_run(self->s));
	ASSERT_ATOMIC(1, self->a.begun);
	EXPECT_EQ(id, self->a.events[0].id);
	EXPECT_EQ(7, self->a.events[0].due);
	EXPECT_ATOMIC(1, self->a.done);
}

static void reschedule_self(const struct ktrigger_event *event)
{
	note(event);
	MUST(ktrigger_reschedule(event->scheduler, event->id,
				 &SCHEDULE(.name = "new", .at = Y2100), NULL));
	MUST(strcmp(event->schedule->name, "old"));
}

TEST_F(scheduler, action_reschedules_itself)
{
	uint64_t id = add(self->s, SCHEDULE(.name = "old", .rest = 1),
			  probing(reschedule_self, &self->a, NULL));

	run_for(self->s, MS);
	EXPECT_ATOMIC(1, self->a.begun);
	EXPECT_EQ(Y2100, next_due(self->s, id));
	ktrigger_scheduler_destroy(self->s);
	self->s = NULL;
	EXPECT_ATOMIC(1, self->a.done);
}

TEST_F(scheduler, moved_fixed_rate_keeps_its_period)
{
	uint64_t id = add(self->s, SCHEDULE(.delay = NEVER, .period = NEVER),
			  probing(note, &self->a, NULL));
	uint64_t now = ktrigger_boottime();

	ASSERT_EQ(0, ktrigger_move_to(self->s, id, now));
	run_for(self->s, 0);
	EXPECT_ATOMIC(1, self->a.begun);
	EXPECT_EQ(now + NEVER, next_due(self->s, id));
}

static uint64_t no_time(void *data UNUSED, uint64_t after UNUSED)
{
	return 0;
}

TEST_F(scheduler, bad_schedule_says_why_and_changes_nothing)
{
	static const struct {
		struct ktrigger_schedule schedule;
		int code;
		const char *words;
	} cases[] = {
		{ { .period = 1, .rest = 1 }, -EINVAL, "only one" },
		{ { .at = 1, .delay = 1 }, -EINVAL, "not both" },
		{ { .at = 1, .interval = no_time }, -EINVAL, "wall-clock" },
		{ { .zone = "UTC" }, -EINVAL, "needs a cron" },
		{ { .period = -1 }, -ERANGE, "negative" },
		{ { .delay = INT64_MAX }, -ERANGE, "no first time" },
		{ { .interval = no_time }, -ERANGE, "no first time" },
		{ { .calendar = no_time }, -ERANGE, "no first time" },
		{ { .cron = "@daily", .at = INT64_MAX }, -ERANGE, "no first" },
		{ { .cron = "0 25 * * *" }, -EINVAL, "hour" },
		{ { .cron = "0 0 30 2 *" }, -ENODATA, "never" },
		{ { .cron = "@daily", .zone = "Mars/Base" }, -ENOENT, "Mars" },
	};
	struct ktrigger_action action = probing(note, &self->a, NULL);
	uint64_t id = add(self->s, SCHEDULE(.at = Y2100), action);
	struct ktrigger_error error;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(cases); i++) {
		EXPECT_EQ(cases[i].code,
			  ktrigger_schedule(self->s, &cases[i].schedule,
					    &action, NULL, &error));
		EXPECT_NE(NULL, strstr(error.message, cases[i].words))
		TH_LOG("%s", error.message);
		EXPECT_EQ(cases[i].code,
			  ktrigger_reschedule(self->s, id, &cases[i].schedule,
					      NULL));
	}
	action.run = NULL;
	EXPECT_EQ(-EINVAL,
		  ktrigger_schedule(self->s, &SCHEDULE(), &action, NULL, NULL));
	EXPECT_EQ(Y2100, next_due(self->s, id));
	EXPECT_ATOMIC(0, self->a.done);
}

TEST_HARNESS_MAIN
