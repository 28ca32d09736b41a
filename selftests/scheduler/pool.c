// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The work pool: its bounds, overlaps and release. */
#include <poll.h>

#include "fixture.h"

TEST(pool_size_is_checked)
{
	struct ktrigger_error error;
	struct ktrigger_pool *pool;

	EXPECT_EQ(-EINVAL, ktrigger_pool_create(&pool, 0, 1, NULL));
	EXPECT_EQ(-EINVAL, ktrigger_pool_create(&pool, -1, 1, &error));
	EXPECT_NE(NULL, strstr(error.message, "1 to 4096 threads"));
}

TEST_F(scheduler, threads_and_queue_are_bounded)
{
	struct ktrigger_action action = probing(hold, &self->a, NULL);
	int i;

	EXPECT_EQ(-EINVAL, ktrigger_submit(self->s, &action));
	action.pool = new_pool(3, 2);
	for (i = 0; i < 5; i++)
		ASSERT_EQ(0, ktrigger_submit(self->s, &action));
	EXPECT_EQ(-EAGAIN, ktrigger_submit(self->s, &action));
	WAIT_FOR(self->a.begun >= 3);
	run_for(self->s, 5 * MS);
	EXPECT_ATOMIC(3, self->a.begun);
	EXPECT_ATOMIC(0, self->a.done);

	self->a.open = true;
	ASSERT_EQ(0, ktrigger_scheduler_run(self->s));
	EXPECT_ATOMIC(5, self->a.ended);
	EXPECT_ATOMIC(5, self->a.done);
	EXPECT_EQ(0, ktrigger_submit(self->s, &action));
	ktrigger_pool_destroy(action.pool);
}

TEST_F(scheduler, full_pool_refuses_a_firing_only_if_someone_is_told)
{
	struct ktrigger_pool *pool = new_pool(1, 0);
	struct ktrigger_action blocker = probing(hold, &self->a, pool);
	struct ktrigger_action action = probing(note, &self->b, pool);

	MUST(ktrigger_submit(self->s, &blocker));
	add(self->s, SCHEDULE(), action);
	action.refused = note_refusal;
	add(self->s, SCHEDULE(), action);
	run_for(self->s, 0);
	EXPECT_ATOMIC(1, self->b.refusals);
	EXPECT_ATOMIC(-EAGAIN, self->b.reason);

	self->a.open = true;
	ASSERT_EQ(0, ktrigger_scheduler_run(self->s));
	EXPECT_ATOMIC(1, self->b.begun);
	EXPECT_ATOMIC(2, self->b.done);
	ktrigger_pool_destroy(pool);
}

TEST_F(scheduler, overlaps_are_skipped_and_counted)
{
	struct ktrigger_action action = probing(hold, &self->a, new_pool(4, 4));
	const struct ktrigger_event *events = self->a.events;

	action.skip_overlap = true;
	action.refused = note_refusal;
	add(self->s, SCHEDULE(.period = MS), action);
	ASSERT_EQ(0, ktrigger_scheduler_start(self->s));
	WAIT_FOR(self->a.begun);
	self->a.refusals = 0;
	WAIT_FOR(self->a.refusals >= 4);
	EXPECT_ATOMIC(-EALREADY, self->a.reason);
	EXPECT_ATOMIC(1, self->a.begun);

	self->a.open = true;
	WAIT_FOR(self->a.begun >= 2);
	EXPECT_GE(events[1].missed, 3);
	ktrigger_pool_destroy(action.pool);
}

TEST_F(scheduler, overlaps_are_allowed_but_do_not_pile_up)
{
	struct ktrigger_pool *pool = new_pool(2, 1);
	uint64_t id = add(self->s, SCHEDULE(.period = MS),
			  probing(hold, &self->a, pool));
	int i;

	for (i = 0; i < 10; i++)
		run_for(self->s, MS);
	WAIT_FOR(self->a.begun == 2);
	self->a.open = true;
	WAIT_FOR(self->a.ended >= 3);
	MUST(ktrigger_unschedule(self->s, id));
	WAIT_FOR(self->a.done);
	EXPECT_ATOMIC(3, self->a.begun);
	ktrigger_pool_destroy(pool);
}

TEST_F(scheduler, cancel_releases_running_work_and_drops_queued)
{
	struct ktrigger_pool *pool = new_pool(1, 1);
	uint64_t running, queued;

	running = add(self->s, SCHEDULE(), probing(hold, &self->a, pool));
	queued = add(self->s, SCHEDULE(), probing(hold, &self->b, pool));
	run_for(self->s, 0);
	WAIT_FOR(self->a.begun);
	ASSERT_EQ(0, ktrigger_unschedule(self->s, queued));
	EXPECT_ATOMIC(1, self->b.done);
	ASSERT_EQ(0, ktrigger_unschedule(self->s, running));
	WAIT_FOR(self->a.done);
	EXPECT_ATOMIC(1, self->a.released);
	EXPECT_ATOMIC(0, self->b.begun);
	ktrigger_pool_destroy(pool);
}

TEST_F(scheduler, moved_trigger_does_not_run_from_the_queue)
{
	struct ktrigger_pool *pool = new_pool(1, 2);
	uint64_t id;

	add(self->s, SCHEDULE(), probing(hold, &self->a, pool));
	id = add(self->s, SCHEDULE(), probing(note, &self->b, pool));
	add(self->s, SCHEDULE(), probing(hold, &self->a, pool));
	run_for(self->s, 0);
	ASSERT_EQ(0, ktrigger_move_to(self->s, id, NEVER));
	self->a.open = true;
	WAIT_FOR(self->a.done == 2);
	EXPECT_ATOMIC(0, self->b.begun);
	EXPECT_EQ(NEVER, next_due(self->s, id));
	ktrigger_pool_destroy(pool);
}

/* Or it would be skipped or refused for a run that will never begin. */
TEST_F(scheduler, dropped_firing_is_no_overlap_and_takes_no_room)
{
	struct ktrigger_pool *pool = new_pool(1, 1);
	struct ktrigger_action blocker = probing(hold, &self->a, pool);
	struct ktrigger_action action = probing(note, &self->b, pool);
	uint64_t id;

	action.skip_overlap = true;
	action.refused = note_refusal;
	MUST(ktrigger_submit(self->s, &blocker));
	id = add(self->s, SCHEDULE(), action);
	run_for(self->s, 0);
	ASSERT_EQ(0, ktrigger_move_to(self->s, id, 5));
	run_for(self->s, 0);
	ASSERT_EQ(0,
		  ktrigger_reschedule(self->s, id, &SCHEDULE(.at = 7), NULL));
	run_for(self->s, MS);

	self->a.open = true;
	ASSERT_EQ(0, ktrigger_scheduler_run(self->s));
	EXPECT_ATOMIC(0, self->b.refusals);
	ASSERT_ATOMIC(1, self->b.begun);
	EXPECT_EQ(7, self->b.events[0].due);
	ktrigger_pool_destroy(pool);
}

TEST_F(scheduler, move_leaves_running_work_alone_and_it_still_overlaps)
{
	struct ktrigger_action action = probing(hold, &self->a, new_pool(2, 2));
	uint64_t id;

	action.skip_overlap = true;
	action.refused = note_refusal;
	id = add(self->s, SCHEDULE(.period = NEVER), action);
	run_for(self->s, 0);
	WAIT_FOR(self->a.begun);
	ASSERT_EQ(0, ktrigger_move_to(self->s, id, 1));
	run_for(self->s, 0);
	EXPECT_ATOMIC(-EALREADY, self->a.reason);

	self->a.open = true;
	WAIT_FOR(self->a.ended);
	EXPECT_ATOMIC(0, self->a.released);
	ktrigger_pool_destroy(action.pool);
}

static void sleep_long(const struct ktrigger_event *event)
{
	struct pollfd fd = { ktrigger_release_fd(event), POLLIN, 0 };
	struct probe *probe = event->data;

	MUST(poll(&fd, 1, 0));
	note(event);
	MUST(ktrigger_sleep(event, UINT64_MAX) != -ECANCELED);
	MUST(poll(&fd, 1, -1) != 1);
	probe->released++;
}

TEST_F(scheduler, release_does_not_carry_over_to_the_next_work)
{
	struct ktrigger_pool *pool = new_pool(1, 1);
	int round;

	ASSERT_EQ(0, ktrigger_scheduler_start(self->s));
	for (round = 1; round <= 3; round++) {
		uint64_t id = add(self->s, SCHEDULE(),
				  probing(sleep_long, &self->a, pool));

		WAIT_FOR(self->a.begun == round);
		ASSERT_EQ(0, ktrigger_unschedule(self->s, id));
	}
	ktrigger_pool_destroy(pool);
	EXPECT_ATOMIC(3, self->a.released);
}

TEST_F(scheduler, destroyed_pool_releases_waits_and_then_refuses)
{
	struct ktrigger_pool *pool = new_pool(1, 1);
	struct ktrigger_action work = probing(sleep_long, &self->a, pool);
	struct ktrigger_action late = probing(note, &self->b, pool);

	late.refused = note_refusal;
	add(self->s, SCHEDULE(), late);
	MUST(ktrigger_submit(self->s, &work));
	MUST(ktrigger_submit(self->s, &work));
	WAIT_FOR(self->a.begun);
	ktrigger_pool_destroy(pool);
	EXPECT_ATOMIC(1, self->a.begun);
	EXPECT_ATOMIC(1, self->a.released);
	EXPECT_ATOMIC(2, self->a.done);

	ASSERT_EQ(0, ktrigger_scheduler_run(self->s));
	EXPECT_ATOMIC(-ESHUTDOWN, self->b.reason);
}

TEST_F(scheduler, destroyed_scheduler_releases_only_its_own_work)
{
	struct ktrigger_scheduler *other = new_scheduler();
	struct ktrigger_pool *pool = new_pool(2, 0);
	struct ktrigger_action mine = probing(hold, &self->a, pool);
	struct ktrigger_action theirs = probing(hold, &self->b, pool);

	MUST(ktrigger_submit(self->s, &mine));
	MUST(ktrigger_submit(other, &theirs));
	WAIT_FOR(self->a.begun && self->b.begun);
	ktrigger_scheduler_destroy(other);
	EXPECT_ATOMIC(1, self->b.released);
	EXPECT_ATOMIC(1, self->b.done);
	EXPECT_ATOMIC(0, self->a.ended);
	ktrigger_pool_destroy(pool);
}

TEST_HARNESS_MAIN
