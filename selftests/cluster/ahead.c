// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Preloaded, this puts the real-time clock $AHEAD_MS ahead. libfaketime will not
 * do: under it, a timerfd on another clock never fires, nor one set to 1970.
 */
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/timerfd.h>
#include <time.h>

#define BILLION 1000000000LL

static __typeof__(clock_gettime) *next_gettime;
static __typeof__(timerfd_settime) *next_settime;
static long long ahead;

static __attribute__((constructor)) void set_up(void)
{
	next_gettime = dlsym(RTLD_NEXT, "clock_gettime");
	next_settime = dlsym(RTLD_NEXT, "timerfd_settime");
	ahead = strtoll(getenv("AHEAD_MS") ?: "0", NULL, 10) * 1000000;
}

static void shift(struct timespec *time, long long by)
{
	/* A second is borrowed, as @by may be negative. */
	long long sum = BILLION + time->tv_nsec + by % BILLION;

	time->tv_sec += by / BILLION + sum / BILLION - 1;
	time->tv_nsec = sum % BILLION;
}

#pragma GCC visibility push(default)

int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
	int result = next_gettime(clock_id, tp);

	if (clock_id == CLOCK_REALTIME)
		shift(tp, ahead);
	return result;
}

int timerfd_settime(int ufd, int flags, const struct itimerspec *utmr,
		    struct itimerspec *otmr)
{
	struct itimerspec real = *utmr;

	/* No clock that counts from boot has got as far as 2001. */
	if (flags & TFD_TIMER_ABSTIME && real.it_value.tv_sec > BILLION)
		shift(&real.it_value, -ahead);
	return next_settime(ufd, flags, &real, otmr);
}
