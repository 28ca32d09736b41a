/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the scheduler's tests share. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <errno.h>
#include <ktrigger.h>
#include <require.h>

#define NEVER (500000 * KTRIGGER_HOUR)
#define UNUSED __attribute__((unused))

/* End the test unless a call that it builds on returns zero. */
#define MUST(call) must(call, #call, __LINE__)
void must(long ret, const char *call, int line);

/* The harness cannot take the type of an atomic. */
#define EXPECT_ATOMIC(wanted, seen) EXPECT_EQ(wanted, (int)(seen))
#define ASSERT_ATOMIC(wanted, seen) ASSERT_EQ(wanted, (int)(seen))

/* On the kernel engine in a guest, and otherwise on the process engine. */
struct ktrigger_scheduler *new_scheduler(void);
struct ktrigger_pool *new_pool(unsigned int threads, unsigned int queue);

uint64_t add(struct ktrigger_scheduler *s, struct ktrigger_schedule schedule,
	     struct ktrigger_action action);
uint64_t call_at(struct ktrigger_scheduler *s, uint64_t deadline,
		 ktrigger_action_fn *run, void *data);
uint64_t next_due(struct ktrigger_scheduler *s, uint64_t id);

/* Wait until the descriptor is readable, and dispatch. */
void turn(struct ktrigger_scheduler *s);

/* Dispatch until all that is due on boottime within @delay has fired. */
void run_for(struct ktrigger_scheduler *s, uint64_t delay);

#define PROBE_EVENTS 64

/* The data of the actions below. */
struct probe {
	struct ktrigger_event events[PROBE_EVENTS];
	atomic_int begun; /* @events is filled in up to here */
	atomic_int ended;
	atomic_int released;
	atomic_int done;
	atomic_int refusals;
	atomic_int reason;
	atomic_bool open; /* lets hold() return */
	int limit; /* note() cancels its trigger at this count */
};

void note(const struct ktrigger_event *event);

/* Like note(), then stay until the probe is opened or the work released. */
void hold(const struct ktrigger_event *event);

void note_refusal(const struct ktrigger_event *event, int reason);
void note_done(void *data);

/* An action that reports to @probe. */
struct ktrigger_action probing(ktrigger_action_fn *run, struct probe *probe,
			       struct ktrigger_pool *pool);

/* A seeded xorshift. */
uint64_t draw(uint64_t *state, uint64_t bound);

#endif /* SUPPORT_H */
