// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Calendars and intervals while the wall clock is stepped. Only for a guest. */
#include <kselftest_harness.h>

#include "support.h"

FIXTURE(stepped)
{
	struct ktrigger_scheduler *s;
	struct probe probe;
	uint64_t wall_at_boot;
	int steps;
	uint64_t awaited[3]; /* triggers that step() waits for */
	int awaited_count;
};

FIXTURE_VARIANT(stepped)
{
	enum ktrigger_engine engine;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(stepped, kernel) {
	.engine = KTRIGGER_ENGINE_KERNEL,
};

FIXTURE_VARIANT_ADD(stepped, process) {
	.engine = KTRIGGER_ENGINE_PROCESS,
};

/* clang-format on */

static void count_step(void *steps)
{
	++*(int *)steps;
}

static void set_clock(uint64_t time)
{
	const struct timespec now = { time / SECOND, time % SECOND };

	MUST(!getenv("KTRIGGER_MODULE"));
	MUST(clock_settime(CLOCK_REALTIME, &now));
}

FIXTURE_SETUP(stepped)
{
	const struct ktrigger_scheduler_config config = {
		.engine = variant->engine,
		.clock_stepped = count_step,
		.data = &self->steps,
	};

	self->wall_at_boot = ktrigger_realtime() - ktrigger_boottime();
	MUST(ktrigger_scheduler_create(&self->s, &config, NULL));
}

FIXTURE_TEARDOWN(stepped)
{
	ktrigger_scheduler_destroy(self->s);
	set_clock(self->wall_at_boot + ktrigger_boottime());
}

static uint64_t utc(const char *text)
{
	uint64_t time;

	MUST(ktrigger_time_parse(text, NULL, 0, &time, NULL));
	return time;
}

static bool any_due_by(FIXTURE_DATA(stepped) * self, uint64_t time)
{
	for (int i = 0; i < self->awaited_count; i++) {
		if (next_due(self->s, self->awaited[i]) <= time)
			return true;
	}
	return false;
}

/*
 * Step, and dispatch the news and whatever it made due. That may come later,
 * from a timer on another CPU.
 */
static void step(FIXTURE_DATA(stepped) * self, uint64_t time)
{
	int steps = self->steps;

	set_clock(time);
	while (self->steps == steps || any_due_by(self, time))
		turn(self->s);
	run_for(self->s, MS);
}

static uint64_t add_awaited(FIXTURE_DATA(stepped) * self,
			    struct ktrigger_schedule schedule,
			    struct probe *probe)
{
	uint64_t id = add(self->s, schedule, probing(note, probe, NULL));

	MUST(self->awaited_count == ARRAY_SIZE(self->awaited));
	self->awaited[self->awaited_count++] = id;
	return id;
}

static uint64_t add_cron(FIXTURE_DATA(stepped) * self, const char *now,
			 const char *cron)
{
	const struct ktrigger_schedule schedule = { .cron = cron,
						    .zone = "Europe/London" };

	step(self, utc(now));
	return add_awaited(self, schedule, &self->probe);
}

/* Visit each quarter of an hour in three days, and compare the firings. */
static void walk(FIXTURE_DATA(stepped) * self, const char *start,
		 const char *first, const char *second, const char *third)
{
	const char *const wanted[] = { first, second, third };
	int i;

	add_cron(self, start, "30 1 * * *");
	for (i = 1; i < 3 * 24 * 4; i++)
		step(self, utc(start) + i * HOUR / 4);
	for (i = 0; i < 3; i++) {
		MUST(self->probe.events[i].due != utc(wanted[i]));
		MUST(self->probe.events[i].missed);
	}
}

TEST_F(stepped, daily_fires_once_when_its_time_is_skipped)
{
	walk(self, "2027-03-26T12:00:00Z", "2027-03-27T01:30:00Z",
	     "2027-03-28T01:00:00Z", "2027-03-29T00:30:00Z");
	EXPECT_ATOMIC(3, self->probe.begun);
}

TEST_F(stepped, daily_fires_once_when_its_time_is_repeated)
{
	walk(self, "2027-10-29T12:00:00Z", "2027-10-30T00:30:00Z",
	     "2027-10-31T00:30:00Z", "2027-11-01T01:30:00Z");
	EXPECT_ATOMIC(3, self->probe.begun);
}

TEST_F(stepped, daily_never_fires_twice_after_a_backward_step)
{
	uint64_t id = add_cron(self, "2027-01-10T16:00:00Z", "0 17 * * *");
	const uint64_t due = utc("2027-01-10T17:00:00Z");
	const uint64_t back[] = { SECOND, HOUR, 20 * HOUR };
	size_t i;

	step(self, due);
	for (i = 0; i < ARRAY_SIZE(back); i++) {
		step(self, due - back[i]);
		EXPECT_EQ(due + 24 * HOUR, next_due(self->s, id));
		step(self, due + SECOND);
	}
	EXPECT_ATOMIC(1, self->probe.begun);
}

TEST_F(stepped, daily_never_fires_twice_after_a_step_of_days)
{
	const uint64_t first = utc("2027-01-10T17:00:00Z"), day = 24 * HOUR;
	uint64_t id = add_cron(self, "2027-01-10T16:00:00Z", "0 17 * * *");
	int i;

	for (i = 0; i < 3; i++)
		step(self, first + i * day);
	step(self, first + HOUR);
	EXPECT_EQ(first + 3 * day, next_due(self->s, id));

	/* A day on which it has not fired does not make it forget the rest. */
	step(self, first - day - HOUR);
	for (i = -1; i <= 3; i++)
		step(self, first + i * day);
	ASSERT_ATOMIC(5, self->probe.begun);
	EXPECT_EQ(first - day, self->probe.events[3].due);
	EXPECT_EQ(first + 3 * day, self->probe.events[4].due);
}

TEST_F(stepped, no_firing_is_too_old_to_be_remembered)
{
	const uint64_t first = utc("2027-01-10T17:00:00Z"), day = 24 * HOUR;
	uint64_t id = add_cron(self, "2027-01-10T16:00:00Z", "0 17 * * *");

	for (int i = 0; i < 50; i++)
		step(self, first + i * day);
	step(self, first - HOUR);
	EXPECT_EQ(first + 50 * day, next_due(self->s, id));
}

TEST_F(stepped, many_jumps_repeat_nothing_and_silence_no_wide_gap)
{
	const uint64_t first = utc("2027-01-10T12:00:00Z");
	const uint64_t far = utc("2099-01-01T00:00:00Z");
	uint64_t id = add_cron(self, "2027-01-10T11:30:00Z", "0 * * * *");

	/* It fires at every second hour, and misses the others. */
	for (int i = 0; i < 40; i++)
		step(self, first + (2 * i + 1) * HOUR);
	for (int i = 0; i < 40; i++)
		step(self, far + 2 * i * HOUR);

	step(self, first + 100 * HOUR - HOUR / 2);
	EXPECT_EQ(first + 100 * HOUR, next_due(self->s, id));
	for (int i = 40; i >= 0; i--) {
		step(self, first + 2 * i * HOUR - HOUR / 2);
		EXPECT_EQ(1, (next_due(self->s, id) - first) / HOUR % 2);
	}
	EXPECT_ATOMIC(80, self->probe.begun);
}

TEST_F(stepped, small_backward_step_repeats_no_time)
{
	uint64_t id = add_cron(self, "2027-01-10T11:30:00Z", "0 * * * *");

	step(self, utc("2027-01-10T12:00:00Z"));
	step(self, utc("2027-01-10T13:00:00Z"));
	step(self, utc("2027-01-10T11:30:00Z"));
	EXPECT_EQ(utc("2027-01-10T14:00:00Z"), next_due(self->s, id));
}

TEST_F(stepped, quiet_after_four_hours_back_unless_rescheduled)
{
	const uint64_t noon = utc("2027-01-10T12:00:00Z");
	uint64_t id = add_cron(self, "2027-01-10T11:30:00Z", "0 * * * *");
	const struct ktrigger_schedule same = { .cron = "0 * * * *",
						.zone = "Europe/London" };

	for (int i = 0; i < 4; i++)
		step(self, noon + i * HOUR);
	step(self, noon - HOUR / 2);
	EXPECT_EQ(noon + 4 * HOUR, next_due(self->s, id));
	MUST(ktrigger_reschedule(self->s, id, &same, NULL));
	EXPECT_EQ(noon, next_due(self->s, id));
}

TEST_F(stepped, backward_step_does_not_bring_a_start_forward)
{
	const uint64_t noon = utc("2027-01-10T12:00:00Z");
	const struct ktrigger_schedule anchored = { .at = noon + 48 * HOUR,
						    .period = HOUR };
	const struct ktrigger_schedule delayed = { .delay = 48 * HOUR,
						   .cron = "@hourly",
						   .zone = "UTC" };
	const struct ktrigger_action action = { .run = note };
	uint64_t ids[2];

	step(self, noon);
	ids[0] = add(self->s, anchored, action);
	ids[1] = add(self->s, delayed, action);
	step(self, noon - 10 * HOUR + HOUR / 2);
	EXPECT_EQ(noon + 48 * HOUR, next_due(self->s, ids[0]));
	EXPECT_EQ(noon + 39 * HOUR, next_due(self->s, ids[1]));
}

TEST_F(stepped, forward_step_gives_one_firing_and_a_count)
{
	add_cron(self, "2027-01-10T11:30:00Z", "0 * * * *");
	step(self, utc("2027-01-11T11:30:00Z"));
	ASSERT_ATOMIC(1, self->probe.begun);
	EXPECT_EQ(utc("2027-01-10T12:00:00Z"), self->probe.events[0].due);
	EXPECT_EQ(23, self->probe.events[0].missed);
}

TEST_F(stepped, corrected_jump_to_2099_silences_nothing)
{
	const uint64_t noon = utc("2027-01-10T12:00:00Z");
	const uint64_t far = utc("2099-01-01T00:00:00Z");
	struct ktrigger_schedule hourly = { .at = noon, .period = HOUR };
	struct probe other = {};
	uint64_t ids[3];
	size_t i;

	ids[0] = add_cron(self, "2027-01-10T11:30:00Z", "0 * * * *");
	ids[1] = add_awaited(self, hourly, &other);
	step(self, far + HOUR / 2);
	EXPECT_EQ(100000, self->probe.events[0].missed);
	EXPECT_EQ((far - noon) / HOUR, other.events[0].missed);
	step(self, far + HOUR);
	ids[2] = add_cron(self, "2099-01-01T01:30:00Z", "0 * * * *");

	step(self, noon + HOUR / 2);
	for (i = 0; i < ARRAY_SIZE(ids); i++)
		EXPECT_EQ(noon + HOUR, next_due(self->s, ids[i]));
	step(self, noon + HOUR);
	EXPECT_ATOMIC(4, self->probe.begun);
	EXPECT_ATOMIC(3, other.begun);
	MUST(ktrigger_unschedule(self->s, ids[1]));
}

static uint64_t cancels_all(void *data, uint64_t after)
{
	struct probe *probe = data;
	int i;

	for (i = 0; probe->open && i < 3; i++)
		ktrigger_unschedule(probe->events[i].scheduler,
				    probe->events[i].id);
	return after + HOUR;
}

TEST_F(stepped, calendar_callback_may_cancel_during_a_step)
{
	const struct ktrigger_schedule schedule = {
		.calendar = cancels_all,
		.data = &self->probe,
	};
	int i;

	for (i = 0; i < 3; i++) {
		self->probe.events[i].scheduler = self->s;
		self->probe.events[i].id = add(
			self->s, schedule, probing(note, &self->probe, NULL));
	}
	self->probe.open = true;
	step(self, ktrigger_realtime() - HOUR);
	EXPECT_ATOMIC(3, self->probe.done);
}

TEST_F(stepped, interval_is_not_disturbed)
{
	const struct ktrigger_schedule hourly = { .delay = HOUR,
						  .period = HOUR };
	struct probe quick = { .limit = 3 };
	uint64_t id, due;

	id = add(self->s, hourly, probing(note, &self->probe, NULL));
	due = next_due(self->s, id);
	add(self->s, (struct ktrigger_schedule){ .period = 20 * MS },
	    probing(note, &quick, NULL));
	step(self, utc("2099-01-01T00:00:00Z"));
	step(self, utc("2001-01-01T00:00:00Z"));
	while (!quick.done)
		turn(self->s);
	EXPECT_EQ(0, (quick.events[2].due - quick.events[0].due) % (20 * MS));
	EXPECT_ATOMIC(0, self->probe.begun);
	EXPECT_EQ(due, next_due(self->s, id));
}

TEST_HARNESS_MAIN
