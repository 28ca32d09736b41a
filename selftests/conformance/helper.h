/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Shorthand for the thin layer. A call returns a negative errno if its refusal
 * is of interest, and otherwise aborts the test on failure.
 */
#ifndef CONFORMANCE_HELPER_H
#define CONFORMANCE_HELPER_H

#include <errno.h>
#include <ktrigger/handle.h>
#include <poll.h>
#include <stdbool.h>
#include <string.h>

#include "require.h"

/* The kernel's in a guest, where it may not fall back; else the process's. */
enum ktrigger_engine engine_under_test(void);

struct ktrigger *create_on(enum ktrigger_engine engine,
			   struct ktrigger_config config);
#define CREATE(...) \
	create_on(engine_under_test(), (struct ktrigger_config){ __VA_ARGS__ })

int try_add(struct ktrigger *handle, struct ktrigger_add trigger);
uint64_t add(struct ktrigger *handle, struct ktrigger_add trigger);
#define TRY_ADD(handle, ...) \
	try_add(handle, (struct ktrigger_add){ __VA_ARGS__ })
#define ADD(handle, ...) add(handle, (struct ktrigger_add){ __VA_ARGS__ })
#define MOVE(handle, ...) \
	ktrigger_move(handle, &(struct ktrigger_move){ __VA_ARGS__ }, 1, NULL)
int cancel(struct ktrigger *handle, uint64_t id);

struct ktrigger_status status_of(struct ktrigger *handle);
struct ktrigger_info info_of(struct ktrigger *handle, uint64_t id);

/* Read one firing: as things stand, or waiting for it. */
int try_take(struct ktrigger *handle);
struct ktrigger_firing take(struct ktrigger *handle);

/* What poll() says within @timeout nanoseconds. */
int events(struct ktrigger *handle, uint64_t timeout);

#endif /* CONFORMANCE_HELPER_H */
