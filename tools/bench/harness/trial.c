// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A trial: one measurement of one subject, in a process of its own. */
#include "trial.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "delivery.h"
#include "support.h"

bool subject_forgets_ids;

static const struct subject *open_subject;

static void close_instance(int status, void *self)
{
	open_subject->close(self);
}

void *trial_open(const struct trial *trial, size_t capacity)
{
	void *self = trial->subject->open(capacity);

	open_subject = trial->subject;
	if (open_subject->close)
		on_exit(close_instance, self);
	return self;
}

void trial_add(const struct trial *trial, void *self, uint32_t first,
	       const uint64_t *deadlines, size_t count, uint64_t period)
{
	for (size_t i = 0; i < count; i += BATCH)
		trial->subject->add(self, first + i, deadlines + i,
				    MIN(BATCH, count - i), period);
}

void trial_move(const struct trial *trial, void *self, const uint32_t *timers,
		const uint64_t *deadlines, size_t count)
{
	for (size_t i = 0; i < count; i += BATCH)
		trial->subject->move(self, timers + i, deadlines + i,
				     MIN(BATCH, count - i));
}

void trial_cancel(const struct trial *trial, void *self, const uint32_t *timers,
		  size_t count)
{
	for (size_t i = 0; i < count; i += BATCH)
		trial->subject->cancel(self, timers + i, MIN(BATCH, count - i));
}

void trial_await(const struct trial *trial, void *self, uint64_t opens)
{
	/* A long lead is the benchmark's doing, and must make nobody late. */
	if (trial->subject->flags & SUBJECT_OVERSLEEPS)
		sleep_until(opens - MILLISECOND - random_below(MILLISECOND));
	delivery_await(trial->subject, self);
}

/*
 * Fault in the code and the buffers of every operation on a spare instance. It
 * also shows that the subject's move and cancel do what they are timed for.
 */
static void warm_up(const struct trial *trial)
{
	uint32_t *timers = sequence(0, BATCH);
	uint64_t *due = far_deadlines(BATCH);
	void *self = trial_open(trial, BATCH);

	delivery_expect(BATCH - 1, 1);
	trial_add(trial, self, 0, due, BATCH, 0);
	for (size_t i = 0; i < BATCH; i++)
		due[i] = now() + MILLISECOND;
	trial_move(trial, self, timers + 1, due + 1, BATCH - 1);
	trial_cancel(trial, self, timers, 1);
	due[0] = 0;
	trial->subject->turn(self, false);
	sleep_until(now() + 3 * MILLISECOND);
	delivery_await(trial->subject, self);
	delivery_check(due, BATCH, 1, 0);
}

/* A lost firing would otherwise leave the trial waiting for ever. */
static unsigned int patience(const struct trial *trial)
{
	return 120 + trial->n / 5000;
}

void trial_run(const struct trial *trial,
	       void (*measure)(const struct trial *trial, void *result),
	       void *result, size_t size)
{
	void *shared = memcpy(shared_memory(size), result, size);
	pid_t child;
	int status;

	/* The kernel frees the last trial's timers in the background. */
	if (trial->counted)
		sleep_until(now() + 5 * SECOND);

	child = must(fork(), "fork");
	if (!child) {
		must(prctl(PR_SET_TIMERSLACK, 1), "PR_SET_TIMERSLACK");
		alarm(patience(trial));
		random_seed(trial->seed);
		warm_up(trial);
		measure(trial, shared);
		exit(0);
	}
	must(waitpid(child, &status, 0), "waitpid");
	if (WIFSIGNALED(status))
		errx(1, "%s",
		     WTERMSIG(status) == SIGALRM ? "a firing never came" :
						   strsignal(WTERMSIG(status)));
	if (WEXITSTATUS(status))
		exit(1);
	memcpy(result, shared, size);
	munmap(shared, size);
}
