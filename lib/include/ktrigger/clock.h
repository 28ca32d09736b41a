/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Deadlines and durations are nanoseconds: their units, and two clocks. */
#ifndef KTRIGGER_CLOCK_H
#define KTRIGGER_CLOCK_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define KTRIGGER_MICROSECOND UINT64_C(1000)
#define KTRIGGER_MILLISECOND (1000 * KTRIGGER_MICROSECOND)
#define KTRIGGER_SECOND (1000 * KTRIGGER_MILLISECOND)
#define KTRIGGER_MINUTE (60 * KTRIGGER_SECOND)
#define KTRIGGER_HOUR (60 * KTRIGGER_MINUTE)
#define KTRIGGER_DAY (24 * KTRIGGER_HOUR)

/* CLOCK_BOOTTIME, which counts through suspend and is never stepped. */
uint64_t ktrigger_boottime(void);

/* CLOCK_REALTIME, the wall clock: the time since 1970. */
uint64_t ktrigger_realtime(void);

#ifdef __cplusplus
}
#endif

#endif /* KTRIGGER_CLOCK_H */
