/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Shorthand for the device's raw interface. A call returns a negative errno if
 * its refusal is of interest, and otherwise aborts the test on failure.
 */
#ifndef DEVICE_HELPER_H
#define DEVICE_HELPER_H

#include <errno.h>
#include <fcntl.h>
#include <linux/ktrigger.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

#include "require.h"

#define PAGE 4096
#define ALICE 1001
#define BOB 1002
#define READ_WRITE (KTRIGGER_ACCESS_READ | KTRIGGER_ACCESS_WRITE)
#define POINTER(p) ((__u64)(uintptr_t)(p))

/* A system call's result, with failure as a negative errno. */
long result(long value);
int call(int fd, unsigned long command, void *argument);

/* These return a non-blocking descriptor. */
int open_device(void);
int create(struct ktrigger_config config);
int open_named(uid_t owner, const char *name, __u32 access);
int create_signalling(void);
#define CREATE(...) create((struct ktrigger_config){ __VA_ARGS__ })

int try_add(int fd, struct ktrigger_add trigger, __u64 *id);
__u64 add(int fd, struct ktrigger_add trigger);
int move(int fd, struct ktrigger_move item);
int cancel(int fd, __u64 id);
#define TRY_ADD(fd, ...) try_add(fd, (struct ktrigger_add){ __VA_ARGS__ }, NULL)
#define ADD(fd, ...) add(fd, (struct ktrigger_add){ __VA_ARGS__ })
#define MOVE(fd, ...) move(fd, (struct ktrigger_move){ __VA_ARGS__ })

/* Add triggers with the cookies 0, 1, ..., @step apart. @ids may be NULL. */
void fill(int fd, __u32 count, __u64 first, __u64 step, __u64 *ids);

struct ktrigger_status status_of(int fd);
struct ktrigger_info info_of(int fd, __u64 id);

/* What poll() says now, and once it has something to say. */
int events(int fd);
int await_events(int fd);

/* Read one firing: as things stand, or waiting for it. */
long try_take(int fd);
struct ktrigger_firing take(int fd);
/* Read @count firings, whose cookies must count up from @cookie. */
void take_in_order(int fd, __u64 cookie, __u64 count);

/* A non-blocking eventfd, and what it has gained since the last look. */
int new_eventfd(void);
__u64 signals(int event);

/* A thread that reads one firing. */
struct reader {
	pthread_t thread;
	atomic_int tid;
	int fd;
	long result;
	struct ktrigger_firing firing;
};

/* Make @fd blocking, and return once @reader sleeps in read(). */
void start_reader(struct reader *reader, int fd);
long join_reader(struct reader *reader);

/* Have SIGUSR1 run a handler that does nothing, with the SA_* @flags. */
void catch_signal(int flags);

/* @size writable bytes, directly before a page that cannot be touched. */
void *before_bad_page(size_t size);
bool is_poisoned(const void *memory, size_t size);

/* Fork a child that dies with the test, and wait for its status. */
pid_t spawn(void);
int reap(pid_t child);

/* Act as @uid, in the group of that number alone, until the next call. */
void become(uid_t uid);

/* A file's text, which lasts until the next call. */
const char *read_text(const char *path);
__u64 number_after(const char *text, const char *key);
int write_text(const char *path, const char *text);
void write_number(const char *path, __u64 number);

/* Set a module parameter until the end of the test. Needs root. */
void set_limit(const char *name, __u64 value);

/* Record only the tracepoints in @names, into an empty TRACE. */
void trace(const char *names);
#define TRACE "/sys/kernel/tracing/trace"

/* Suspend, for @seconds at most, so that a fault in the module ends in a verdict. */
int suspend(int seconds);

/* Insert and remove the module. */
int load(void);
int unload(void);

/* Undo what a test leaves behind: its user, limits and named schedules. */
void clean_up(void);

#endif /* DEVICE_HELPER_H */
