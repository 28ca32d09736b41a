// SPDX-License-Identifier: GPL-2.0 OR MIT
/* POSIX timers, whose signals are read in batches from one signalfd. */
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "../harness/delivery.h"
#include "../harness/support.h"

struct posix {
	int blocking;
	int nonblocking;
	timer_t timers[];
};

static void *open_posix(size_t capacity)
{
	struct posix *set =
		subject_memory(sizeof(*set) + capacity * sizeof(timer_t));
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGRTMIN);
	must(sigprocmask(SIG_BLOCK, &signals, NULL), "sigprocmask");
	set->blocking = must(signalfd(-1, &signals, 0), "signalfd");
	set->nonblocking = must(signalfd(-1, &signals, SFD_NONBLOCK),
				"signalfd");
	return set;
}

static void arm(timer_t timer, uint64_t deadline)
{
	struct itimerspec time = { .it_value = to_timespec(deadline) };

	must(timer_settime(timer, TIMER_ABSTIME, &time, NULL), "timer_settime");
}

static void add(void *self, uint32_t first, const uint64_t *deadlines,
		size_t count, uint64_t period)
{
	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL,
				  .sigev_signo = SIGRTMIN };
	struct posix *set = self;

	for (size_t i = 0; i < count; i++) {
		timer_t *timer = &set->timers[first + i];

		event.sigev_value.sival_int = first + i;
		must(timer_create(CLOCK_MONOTONIC, &event, timer),
		     "timer_create");
		arm(*timer, deadlines[i]);
	}
}

static void move(void *self, const uint32_t *timers, const uint64_t *deadlines,
		 size_t count)
{
	struct posix *set = self;

	for (size_t i = 0; i < count; i++)
		arm(set->timers[timers[i]], deadlines[i]);
}

static void cancel(void *self, const uint32_t *timers, size_t count)
{
	struct posix *set = self;

	for (size_t i = 0; i < count; i++)
		arm(set->timers[timers[i]], 0);
}

static void turn(void *self, bool block)
{
	static struct signalfd_siginfo signals[BATCH];
	struct posix *set = self;
	ssize_t size = read(block ? set->blocking : set->nonblocking, signals,
			    sizeof(signals));

	if (size < 0 && errno == EAGAIN)
		return;
	must(size, "read a signalfd");
	for (size_t i = 0; i < size / sizeof(signals[0]); i++)
		delivered(signals[i].ssi_int);
}

SUBJECT(posix, .name = "posix", .flags = SUBJECT_SAMPLED, .open = open_posix,
	.add = add, .move = move, .cancel = cancel, .turn = turn);
