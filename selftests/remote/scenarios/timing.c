// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * When triggers fire, whatever the server's clock says. Each bound is taken from
 * readings of the clock around a call, so a slow machine only widens it.
 */
#include <jansson.h>
#include <ktrigger/calendar.h>

#include "scenario.h"

#define WAIT (300 * MS)

static void the_offset_is_within_half_the_delay(void)
{
	uint64_t before = ktrigger_realtime();
	struct ktrigger_server_clock clock;

	INSIST(!ktrigger_client_clock(client, &clock, &error));
	INSIST((uint64_t)llabs(clock.offset - skew) <= clock.delay / 2 + MS);
	INSIST(clock.time >= before + clock.offset);
	INSIST(clock.time <= ktrigger_realtime() + clock.offset);
	INSIST(clock.agrees == !skew);
}

static void a_delay_is_that_long(void)
{
	uint64_t began = ktrigger_boottime(), before = ktrigger_realtime();
	struct seen seen = {};
	uint64_t after;

	start((struct ktrigger_schedule){ .delay = WAIT }, ":", &seen);
	after = ktrigger_realtime();
	run_out();
	INSIST(seen.fired == 1 && seen.first_heard >= began + WAIT);
	INSIST(seen.due[0] - skew >= before + WAIT);
	INSIST(seen.due[0] - skew <= after + WAIT);
}

static void a_time_is_on_the_clients_clock(void)
{
	uint64_t before = ktrigger_realtime(), at = before + WAIT, took;
	struct seen seen = {}, past = {};

	start((struct ktrigger_schedule){ .at = at }, ":", &seen);
	took = ktrigger_realtime() - before;
	start((struct ktrigger_schedule){ .at = before - KTRIGGER_MINUTE }, ":",
	      &past);
	run_out();
	INSIST(seen.fired == 1 && past.fired == 1);
	INSIST(seen.due[0] - skew >= at);
	INSIST(seen.due[0] - skew <= at + (skew ? took : 0));
}

static void a_period_keeps_its_phase(void)
{
	struct ktrigger_schedule schedule = { .period = 30 * MS };
	struct seen seen = {};

	start(schedule, ":", &seen);
	while (seen.fired < 3)
		INSIST(turn() >= 0);
	INSIST(!ktrigger_client_unschedule(client, seen.id, &error));
	INSIST(seen.due[2] != seen.due[1] && seen.due[1] != seen.due[0]);
	INSIST(!((int64_t)(seen.due[2] - seen.due[1]) % (int64_t)(30 * MS)));
	INSIST(!((int64_t)(seen.due[1] - seen.due[0]) % (int64_t)(30 * MS)));
}

static void a_rest_follows_each_run(void)
{
	struct seen seen = { .stop_after = 3 };

	start((struct ktrigger_schedule){ .rest = 50 * MS }, "sleep 0.1",
	      &seen);
	run_out();
	INSIST(seen.fired == 3 && seen.done == 1);
	INSIST(seen.due[1] >= seen.due[0] + 150 * MS);
	INSIST(seen.due[2] >= seen.due[1] + 150 * MS);
}

static void expect_next(const char *zone, const char *stored, const char *utc)
{
	struct ktrigger_schedule noon = { .cron = "0 12 * * *", .zone = zone };
	struct seen seen = {};
	json_t *job;

	start(noon, ":", &seen);
	job = job_of(seen.id);
	INSIST(strstr(json_string_value(json_object_get(job, "next")), utc));
	INSIST(!strcmp(json_string_value(json_object_get(job, "zone")),
		       stored));
	json_decref(job);
	INSIST(!ktrigger_client_unschedule(client, seen.id, &error));
}

static void cron_is_in_the_clients_zone(void)
{
	setenv("TZ", "Asia/Kolkata", 1);
	expect_next(NULL, "Asia/Kolkata", "T06:30:00Z");
	expect_next("Asia/Dubai", "Asia/Dubai", "T08:00:00Z");
}

void offer_timing(void)
{
	OFFER(the_offset_is_within_half_the_delay);
	OFFER(a_delay_is_that_long);
	OFFER(a_time_is_on_the_clients_clock);
	OFFER(a_period_keeps_its_phase);
	OFFER(a_rest_follows_each_run);
	OFFER(cron_is_in_the_clients_zone);
}
