// SPDX-License-Identifier: GPL-2.0 OR MIT
/* One-shot calls: order, stale ids, and moves that wait in a batch. */
#include <pthread.h>

#include "fixture.h"

TEST_F(scheduler, call_is_told_its_id_data_and_deadline)
{
	uint64_t due = ktrigger_boottime() + MS;
	uint64_t id = call_at(self->s, due, note, &self->a);

	EXPECT_EQ(due, next_due(self->s, id));
	ASSERT_EQ(0, ktrigger_scheduler_run(self->s));
	EXPECT_GE(ktrigger_boottime(), due);
	ASSERT_ATOMIC(1, self->a.begun);
	EXPECT_EQ(id, self->a.events[0].id);
	EXPECT_EQ(due, self->a.events[0].due);
	EXPECT_EQ(self->s, self->a.events[0].scheduler);
	EXPECT_EQ(NULL, self->a.events[0].schedule);
}

TEST_F(scheduler, bad_ids_hit_nothing)
{
	uint64_t old = call_at(self->s, NEVER, note, &self->a);
	const uint64_t bad[] = { old, 0, 1, old + 1, UINT64_MAX };
	uint64_t due;
	size_t i;

	ASSERT_EQ(0, ktrigger_unschedule(self->s, old));
	call_at(self->s, 0, note, &self->b);
	for (i = 0; i < ARRAY_SIZE(bad); i++) {
		EXPECT_EQ(-ENOENT, ktrigger_unschedule(self->s, bad[i]));
		EXPECT_EQ(-ENOENT, ktrigger_move_to(self->s, bad[i], 0));
		EXPECT_EQ(-ENOENT, ktrigger_next_due(self->s, bad[i], &due));
		EXPECT_EQ(-ENOENT, ktrigger_reschedule(self->s, bad[i],
						       &SCHEDULE(), NULL));
	}
	ASSERT_EQ(0, ktrigger_scheduler_run(self->s));
	EXPECT_ATOMIC(0, self->a.begun);
	EXPECT_ATOMIC(1, self->b.begun);
}

TEST_F(scheduler, bad_calls_are_refused)
{
	uint64_t id = call_at(self->s, NEVER, note, &self->a);

	EXPECT_EQ(-ERANGE, ktrigger_call_at(self->s, -1, note, NULL, NULL));
	EXPECT_EQ(-EINVAL, ktrigger_call_at(self->s, 1, NULL, NULL, NULL));
	EXPECT_EQ(-ERANGE, ktrigger_move_to(self->s, id, -1));
	EXPECT_EQ(NEVER, next_due(self->s, id));
}

/* Nothing but the descriptor may be needed to make a gathered move count. */
TEST_F(scheduler, gathered_move_wakes_the_descriptor)
{
	int count, i;

	for (count = 1; count < 600; count += count / 4 + 1) {
		uint64_t now = ktrigger_boottime(), id = 0;
		int before = self->a.begun;

		for (i = 0; i < count; i++)
			id = call_at(self->s, now + NEVER, note, &self->a);
		ASSERT_EQ(0,
			  ktrigger_move_to(self->s, id, now + count % 3 * MS));
		while (self->a.begun == before)
			turn(self->s);
	}
}

TEST_F(scheduler, sentinel_is_posted_again_after_it_fires)
{
	int round, i;

	for (round = 1; round <= 3; round++) {
		uint64_t due = ktrigger_boottime() + 20 * MS;

		for (i = 0; i < 20; i++)
			call_at(self->s, due, note, &self->a);
		while (self->a.begun < 20 * round)
			turn(self->s);
	}
	EXPECT_ATOMIC(60, self->a.begun);
}

#define MODELLED 3000

/* Each call checks that it is the one that a plain array says is next. */
struct model {
	struct ktrigger_scheduler *s;
	struct modelled {
		uint64_t id, due, order;
	} calls[MODELLED];
	uint64_t random, order, now;
	int edits_left, fired, wrong;
};

static void model_fired(const struct ktrigger_event *event);

static void model_edit(struct model *model)
{
	struct modelled *call = &model->calls[draw(&model->random, MODELLED)];

	if (call->id && !draw(&model->random, 3)) {
		MUST(ktrigger_unschedule(model->s, call->id));
		call->id = 0;
		return;
	}
	/* Not before what has been read, and often equal to another. */
	call->due = model->now + draw(&model->random, 50) * 100000;
	call->order = ++model->order;
	if (call->id)
		MUST(ktrigger_move_to(model->s, call->id, call->due));
	else
		call->id = call_at(model->s, call->due, model_fired, model);
}

static void model_fired(const struct ktrigger_event *event)
{
	struct model *model = event->data;
	struct modelled *first = NULL, *call;

	for (call = model->calls; call < model->calls + MODELLED; call++) {
		if (call->id &&
		    (!first || call->due < first->due ||
		     (call->due == first->due && call->order < first->order)))
			first = call;
	}
	model->now = ktrigger_boottime();
	if (!first || first->id != event->id || first->due != event->due ||
	    event->due > model->now) {
		model->wrong++;
		return;
	}
	first->id = 0;
	model->fired++;
	if (model->edits_left-- > 0)
		model_edit(model);
}

TEST_F(scheduler, random_edits_inside_and_outside_match_a_model)
{
	static struct model model = { .random = 1, .edits_left = 1500 };
	int i;

	model.s = self->s;
	model.now = ktrigger_boottime();
	for (i = 0; i < 2 * MODELLED; i++)
		model_edit(&model);
	ASSERT_EQ(0, ktrigger_scheduler_run(self->s));
	EXPECT_EQ(0, model.wrong);
	EXPECT_GT(model.fired, MODELLED / 2);
	for (i = 0; i < MODELLED; i++)
		ASSERT_EQ(0, model.calls[i].id);
}

static void spoil_the_others(const struct ktrigger_event *event)
{
	const uint64_t *ids = event->data;

	MUST(next_due(event->scheduler, ids[0]) != 2);
	MUST(ktrigger_unschedule(event->scheduler, ids[0]));
	/* This takes over the slot whose firing has been read. */
	call_at(event->scheduler, NEVER, spoil_the_others, NULL);
	MUST(ktrigger_move_to(event->scheduler, ids[1], NEVER));
	MUST(ktrigger_reschedule(event->scheduler, ids[2],
				 &SCHEDULE(.at = INT64_MAX), NULL));
}

TEST_F(scheduler, firing_that_was_read_can_still_be_stopped)
{
	uint64_t ids[3];
	size_t i;

	call_at(self->s, 1, spoil_the_others, ids);
	for (i = 0; i < ARRAY_SIZE(ids); i++)
		ids[i] = call_at(self->s, 2, note, &self->a);
	run_for(self->s, 0);
	EXPECT_ATOMIC(0, self->a.begun);
	EXPECT_EQ(NEVER, next_due(self->s, ids[1]));
	EXPECT_EQ(INT64_MAX, next_due(self->s, ids[2]));
}

static void again(const struct ktrigger_event *event)
{
	note(event);
	MUST(next_due(event->scheduler, event->id));
	if (event->due < 5)
		MUST(ktrigger_move_to(event->scheduler, event->id,
				      event->due + 1));
}

TEST_F(scheduler, action_moves_itself_to_fire_again)
{
	uint64_t id = call_at(self->s, 1, again, &self->a);

	ASSERT_EQ(0, ktrigger_scheduler_run(self->s));
	ASSERT_ATOMIC(5, self->a.begun);
	EXPECT_EQ(id, self->a.events[4].id);
	EXPECT_EQ(-ENOENT, ktrigger_unschedule(self->s, id));
}

static void *open_later(void *probe)
{
	usleep(20000);
	((struct probe *)probe)->open = true;
	return NULL;
}

TEST_F(scheduler, cancel_waits_for_a_running_action)
{
	uint64_t id = call_at(self->s, 0, hold, &self->a);
	pthread_t opener;

	ASSERT_EQ(0, ktrigger_scheduler_start(self->s));
	WAIT_FOR(self->a.begun);
	ASSERT_EQ(0, pthread_create(&opener, NULL, open_later, &self->a));
	ktrigger_unschedule(self->s, id);
	EXPECT_ATOMIC(1, self->a.ended);
	pthread_join(opener, NULL);
}

static void touch(const struct ktrigger_event *event)
{
	++*(int *)event->data;
}

/* The sanitizers see any action that outlives its cancel. */
static void *race_cancels(void *s)
{
	uint64_t random = (uintptr_t)&s | 1, id;
	int i;

	for (i = 0; i < 500; i++) {
		const struct ktrigger_action action = {
			.run = touch,
			.data = calloc(1, sizeof(int)),
		};

		id = i % 2 ? call_at(s, 0, touch, action.data) :
			     add(s, SCHEDULE(.period = 50000), action);
		if (draw(&random, 2))
			usleep(draw(&random, 100));
		ktrigger_move_to(s, id, 0);
		ktrigger_unschedule(s, id);
		free(action.data);
	}
	return NULL;
}

TEST_F(scheduler, threads_cancel_while_it_fires)
{
	pthread_t threads[3];
	size_t i;

	ASSERT_EQ(0, ktrigger_scheduler_start(self->s));
	for (i = 0; i < ARRAY_SIZE(threads); i++)
		MUST(pthread_create(&threads[i], NULL, race_cancels, self->s));
	for (i = 0; i < ARRAY_SIZE(threads); i++)
		pthread_join(threads[i], NULL);
	ktrigger_scheduler_quit(self->s);
	/* It returns only if no trigger is left. */
	EXPECT_EQ(0, ktrigger_scheduler_run(self->s));
}

TEST_HARNESS_MAIN
