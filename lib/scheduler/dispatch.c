// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Reading firings and acting on them: for an event loop, or in our own. */
#include <errno.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>

#include "arming.h"
#include "plan.h"
#include "slots.h"
#include "../thread.h"

/* A dispatch ends, so that the caller's loop and the other clock get a turn. */
#define MOST_READS 8

static void fire_own(struct ktrigger_scheduler *s, uint32_t index)
{
	if (index == KT_SLOT_SENTINEL)
		s->covered_from = UINT64_MAX;
	else
		kt_slots_trim(s);
}

static bool should_quit(struct ktrigger_scheduler *s)
{
	return unlikely(atomic_load_explicit(&s->quit, memory_order_relaxed)) &&
	       s->driver != KT_DRIVER_DISPATCH;
}

static inline void fire_call(struct ktrigger_scheduler *s,
			     struct kt_call_slot *slot,
			     struct ktrigger_event *event)
{
	ktrigger_action_fn *run = slot->run;
	uint64_t id = s->running;

	event->id = id;
	event->data = slot->data;
	kt_unlock(&s->lock);
	run(event);
	kt_lock(&s->lock);
	if (likely(kt_slot_of(s, id)->tag & KT_SLOT_FIRED))
		kt_slot_free(s, id);
}

/* Act on the firings that have been read, and return how many triggers fired. */
static int fire_all(struct ktrigger_scheduler *s)
{
	struct ktrigger_firing *firing = s->next_firing, *end = s->firings_end;
	struct ktrigger_event event = { .scheduler = s };
	int fired = 0;

	for (; firing != end && !should_quit(s); firing++) {
		struct kt_call_slot *slot = &s->slots[firing->cookie];
		uint64_t flags = slot->tag & KT_SLOT_INDEX;

		s->next_firing = firing + 1;
		if (likely(flags == (KT_SLOT_FIRED | KT_SLOT_LIVE))) {
			s->running = slot->tag - flags + firing->cookie;
			event.due = firing->due;
			fire_call(s, slot, &event);
		} else if (flags ==
			   (KT_SLOT_FIRED | KT_SLOT_LIVE | KT_SLOT_PLANNED)) {
			s->running = slot->plan->id;
			kt_plan_fire(slot->plan, firing);
		} else {
			if (flags == (KT_SLOT_FIRED | KT_SLOT_OWN))
				fire_own(s, firing->cookie);
			continue;
		}
		s->running = 0;
		kt_lock_announce(&s->lock);
		fired++;
	}
	return fired;
}

static ssize_t read_firings(struct ktrigger_scheduler *s,
			    struct ktrigger *engine)
{
	struct kt_call_slot *slots = s->slots;
	ssize_t count, i;

	kt_arming_flush(s);
	count = ktrigger_read(engine, s->firings, KT_GATHER);
	if (count < 0) {
		kt_arming_note(s, count == -EAGAIN ? 0 : count);
		return 0;
	}
	/* One pass, so that the cache misses of a batch overlap. */
	for (i = 0; i < count; i++)
		slots[s->firings[i].cookie].tag |= KT_SLOT_FIRED;
	s->next_firing = s->firings;
	s->firings_end = s->firings + count;
	return count;
}

static int drain(struct ktrigger_scheduler *s, struct ktrigger *engine)
{
	ssize_t count = KT_GATHER;
	int fired = 0, reads;

	for (reads = 0; reads < MOST_READS && count == KT_GATHER; reads++) {
		if (should_quit(s))
			break;
		count = read_firings(s, engine);
		fired += fire_all(s);
	}
	return fired;
}

static int take_turn(struct ktrigger_scheduler *s, unsigned int ready)
{
	int fired;

	kt_arming_begin_dispatch(s);
	fired = fire_all(s);
	if (ready & KT_READY_BOOT)
		fired += drain(s, s->boot);
	if (ready & KT_READY_WALL)
		fired += drain(s, s->wall);
	if ((ready & KT_READY_STEP) && !should_quit(s))
		kt_wall_handle_step(s);
	kt_arming_end_dispatch(s);
	return s->failure ?: fired;
}

/* Which descriptors are ready, as KT_READY_*. Drops the lock. */
static int poll_all(struct ktrigger_scheduler *s, int timeout)
{
	struct epoll_event events[4];
	int count, ready = 0;

	kt_unlock(&s->lock);
	count = epoll_wait(s->epoll_fd, events, 4, timeout);
	if (count < 0 && errno != EINTR)
		ready = -errno;
	while (count-- > 0)
		ready |= events[count].data.u32;
	kt_lock(&s->lock);
	return ready;
}

static int claim(struct ktrigger_scheduler *s, enum kt_driver driver)
{
	/* Quit does not wait for the thread, so whoever follows it does. */
	while (s->driver == KT_DRIVER_THREAD && s->quit &&
	       !kt_scheduler_is_dispatcher(s))
		kt_lock_await(&s->lock);
	if (s->driver)
		return -EALREADY;
	s->driver = driver;
	s->dispatcher = pthread_self();
	return 0;
}

int ktrigger_scheduler_dispatch(struct ktrigger_scheduler *s)
{
	int ret;

	kt_lock(&s->lock);
	ret = claim(s, KT_DRIVER_DISPATCH);
	if (ret)
		goto out;
	ret = s->wall ? poll_all(s, 0) : 0;
	if (ret >= 0)
		ret = take_turn(s, ret | KT_READY_BOOT);
	s->driver = KT_DRIVER_NONE;
out:
	kt_unlock(&s->lock);
	return ret;
}

/* The nudge is watched only in a loop: it must not wake the caller's own. */
static int begin_loop(struct ktrigger_scheduler *s, enum kt_driver driver)
{
	int ret = claim(s, driver);

	if (ret)
		return ret;
	ret = kt_scheduler_watch(s, s->nudge_fd, KT_READY_NUDGE);
	if (ret)
		s->driver = KT_DRIVER_NONE;
	return ret;
}

static void end_loop(struct ktrigger_scheduler *s)
{
	epoll_ctl(s->epoll_fd, EPOLL_CTL_DEL, s->nudge_fd, NULL);
	s->quit = false;
	s->driver = KT_DRIVER_NONE;
	kt_lock_announce(&s->lock);
}

static int loop(struct ktrigger_scheduler *s)
{
	eventfd_t nudges;
	int ret = 0;

	while (ret >= 0 && !s->quit &&
	       (s->live || s->driver == KT_DRIVER_THREAD)) {
		ret = poll_all(s, -1);
		if (ret <= 0)
			continue;
		if (ret & KT_READY_NUDGE)
			eventfd_read(s->nudge_fd, &nudges);
		ret = take_turn(s, ret);
	}
	end_loop(s);
	return ret < 0 ? ret : 0;
}

int ktrigger_scheduler_run(struct ktrigger_scheduler *s)
{
	int ret;

	kt_lock(&s->lock);
	ret = begin_loop(s, KT_DRIVER_RUN) ?: loop(s);
	kt_unlock(&s->lock);
	return ret;
}

static void *thread_main(void *scheduler)
{
	struct ktrigger_scheduler *s = scheduler;

	kt_lock(&s->lock);
	loop(s);
	kt_unlock(&s->lock);
	return NULL;
}

int ktrigger_scheduler_start(struct ktrigger_scheduler *s)
{
	int ret;

	kt_lock(&s->lock);
	ret = begin_loop(s, KT_DRIVER_THREAD);
	if (ret)
		goto out;
	if (s->joinable)
		pthread_join(s->thread, NULL);
	ret = kt_thread_start(&s->thread, "ktrigger", thread_main, s);
	s->joinable = !ret;
	if (ret)
		end_loop(s);
	else
		s->dispatcher = s->thread;
out:
	kt_unlock(&s->lock);
	return ret;
}

void kt_scheduler_nudge(struct ktrigger_scheduler *s)
{
	int saved = errno;

	eventfd_write(s->nudge_fd, 1);
	errno = saved;
}

void ktrigger_scheduler_quit(struct ktrigger_scheduler *s)
{
	s->quit = true;
	kt_scheduler_nudge(s);
}
