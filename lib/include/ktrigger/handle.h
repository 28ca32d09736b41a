/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The thin layer: the device's operations as typed calls. <linux/ktrigger.h>
 * defines the structures and lists the errnos, which are returned negated.
 *
 * Threads may share a handle. After fork() a child may close a handle without
 * touching the parent's schedule, and on the kernel engine may also use it.
 */
#ifndef KTRIGGER_HANDLE_H
#define KTRIGGER_HANDLE_H

#include <ktrigger/clock.h>
#include <ktrigger/error.h>
#include <linux/ktrigger.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A handle on one schedule. */
struct ktrigger;

/**
 * enum ktrigger_engine - where a schedule is kept
 * @KTRIGGER_ENGINE_AUTO: as the variable KTRIGGER_ENGINE says (kernel, process
 *	or auto); by default the kernel if the device opens, else the process
 * @KTRIGGER_ENGINE_KERNEL: in the module
 * @KTRIGGER_ENGINE_PROCESS: in this process, on a timerfd. Named, waking and
 *	signalling schedules and ktrigger_notify() are refused with -EOPNOTSUPP.
 *	Having no thread, it sorts ahead inside ktrigger_read(), so its
 *	descriptor can be readable with nothing due. On TAI, it notices a
 *	change of the TAI offset only when it next wakes.
 */
enum ktrigger_engine {
	KTRIGGER_ENGINE_AUTO,
	KTRIGGER_ENGINE_KERNEL,
	KTRIGGER_ENGINE_PROCESS,
};

/* Create a schedule. Release the handle with ktrigger_close(). */
int ktrigger_create(struct ktrigger **handle,
		    const struct ktrigger_config *config,
		    enum ktrigger_engine engine, struct ktrigger_error *error);

/* Open a named schedule; @owner is a uid or KTRIGGER_SELF. */
int ktrigger_open(struct ktrigger **handle, uid_t owner, const char *name,
		  unsigned int access, struct ktrigger_error *error);

/*
 * Wrap a bound descriptor of the device that was inherited or passed. On
 * success the handle owns it, and has made it non-blocking.
 */
int ktrigger_adopt(struct ktrigger **handle, int fd,
		   struct ktrigger_error *error);

/* Release a handle, or do nothing with NULL. A named schedule lives on. */
void ktrigger_close(struct ktrigger *handle);

/* The descriptor to poll for POLLIN. It stays the handle's. */
int ktrigger_fd(const struct ktrigger *handle);

/* The engine in use, and why, in words that last as long as the handle. */
enum ktrigger_engine ktrigger_engine(const struct ktrigger *handle);
const char *ktrigger_engine_reason(const struct ktrigger *handle);

/* The schedule's clock, in nanoseconds. */
uint64_t ktrigger_now(const struct ktrigger *handle);

/*
 * Add, move or cancel @count triggers. Every element is tried, and one that
 * fails changes nothing else. They return zero if all succeeded, and otherwise
 * the first failure. @errors may be NULL; if not, it gets each element's
 * result. An element that was not added has the id zero.
 */
int ktrigger_add(struct ktrigger *handle, const struct ktrigger_add *triggers,
		 size_t count, uint64_t *ids, int *errors);
int ktrigger_move(struct ktrigger *handle, const struct ktrigger_move *moves,
		  size_t count, int *errors);
int ktrigger_cancel(struct ktrigger *handle, const uint64_t *ids, size_t count,
		    int *errors);

/*
 * Take up to @capacity firings without blocking. Returns how many, or -EAGAIN
 * if none is due.
 */
ssize_t ktrigger_read(struct ktrigger *handle, struct ktrigger_firing *firings,
		      size_t capacity);

/*
 * Like ktrigger_read(), but wait for a firing for up to @timeout nanoseconds,
 * or without end if it is negative. Fails with -ETIMEDOUT or -EINTR.
 */
ssize_t ktrigger_wait(struct ktrigger *handle, struct ktrigger_firing *firings,
		      size_t capacity, int64_t timeout);

/* Describe one trigger. */
int ktrigger_get(struct ktrigger *handle, uint64_t id,
		 struct ktrigger_info *info);

/*
 * Describe up to @capacity more triggers, in no particular order. @cursor starts
 * at zero. Returns how many: zero when none is left.
 */
ssize_t ktrigger_list(struct ktrigger *handle, uint32_t *cursor,
		      struct ktrigger_info *infos, size_t capacity);

int ktrigger_status(struct ktrigger *handle, struct ktrigger_status *status);
int ktrigger_buckets(struct ktrigger *handle, struct ktrigger_buckets *buckets);

/*
 * Replace @status, zeroed at first, with that of the next named schedule that
 * the caller may see. Returns 1, or zero when none is left.
 */
int ktrigger_next_schedule(struct ktrigger_status *status,
			   struct ktrigger_error *error);

/* Signal @eventfd whenever the schedule becomes readable; -1 stops that. */
int ktrigger_notify(struct ktrigger *handle, int eventfd);

int ktrigger_pause(struct ktrigger *handle);
int ktrigger_resume(struct ktrigger *handle);

/* End the schedule for everyone. The handle must still be closed. */
int ktrigger_destroy(struct ktrigger *handle);

#ifdef __cplusplus
}
#endif

#endif /* KTRIGGER_HANDLE_H */
