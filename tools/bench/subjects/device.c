// SPDX-License-Identifier: GPL-2.0 OR MIT
/* ktrigger through its device, with no library: each way to edit and to wait. */
#include <fcntl.h>
#include <liburing.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <unistd.h>

#include "batch.h"
#include "edges.h"

#define FLAGS (SUBJECT_MODULE | SUBJECT_THREADS | SUBJECT_PERIODIC)

struct device {
	int fd;
	int epoll;
	/* The last read filled its buffer, so there is no need to wait. */
	bool backlog;
	uint64_t *ids;
	struct io_uring ring;
};

static struct device *create(size_t capacity, int flags,
			     struct ktrigger_config config)
{
	struct device *device = calloc(1, sizeof(*device));

	if (!device)
		err(1, "calloc");
	config.clock = CLOCK_MONOTONIC;
	device->fd = must(open(KTRIGGER_DEVICE, O_RDWR | flags),
			  KTRIGGER_DEVICE);
	must(ioctl(device->fd, KTRIGGER_IOC_CREATE, &config), "create");
	device->ids = subject_memory(capacity * sizeof(*device->ids));
	return device;
}

static void *create_watched(size_t capacity, struct ktrigger_config config)
{
	struct device *device = create(capacity, O_NONBLOCK, config);

	device->epoll = edges_create();
	edges_watch(device->epoll, device->fd, 0);
	return device;
}

static void *open_epoll(size_t capacity)
{
	return create_watched(capacity, (struct ktrigger_config){});
}

static void *open_slack(size_t capacity)
{
	struct ktrigger_config config = { .slack = MILLISECOND };

	return create_watched(capacity, config);
}

static void *open_named(size_t capacity)
{
	struct ktrigger_config config = { .mode = 0600 };
	static unsigned int serial;

	snprintf(config.name, sizeof(config.name), "bench-%d-%u", getpid(),
		 serial++);
	return create_watched(capacity, config);
}

static void *open_poll(size_t capacity)
{
	return create(capacity, O_NONBLOCK, (struct ktrigger_config){});
}

static void *open_blocking(size_t capacity)
{
	return create(capacity, 0, (struct ktrigger_config){});
}

static void *open_uring(size_t capacity)
{
	struct device *device = open_blocking(capacity);

	must_code(io_uring_queue_init(4, &device->ring,
				      IORING_SETUP_SINGLE_ISSUER |
					      IORING_SETUP_DEFER_TASKRUN),
		  "io_uring_queue_init");
	return device;
}

static void *open_signalling(size_t capacity)
{
	struct ktrigger_config config = { .flags = KTRIGGER_SCHEDULE_SIGNAL };
	struct device *device = create(capacity, 0, config);

	device->epoll = edges_create();
	return device;
}

static void destroy(void *self)
{
	struct device *device = self;

	if (ioctl(device->fd, KTRIGGER_IOC_DESTROY))
		warn("destroy");
}

static inline void submit(struct device *device, unsigned long command,
			  const void *items, uint64_t *ids, size_t count)
{
	struct ktrigger_batch batch = { .items = (uintptr_t)items,
					.ids = (uintptr_t)ids,
					.count = count };

	if (must(ioctl(device->fd, command, &batch), "ioctl") != (long)count)
		errx(1, "a batch was cut short");
	must_code(batch.error, "an element of a batch");
}

static void add(void *self, uint32_t first, const uint64_t *deadlines,
		size_t count, uint64_t period)
{
	struct device *device = self;

	submit(device, KTRIGGER_IOC_ADD,
	       batch_adds(first, deadlines, count, period),
	       batch_ids(device->ids, first), count);
}

static void move(void *self, const uint32_t *timers, const uint64_t *deadlines,
		 size_t count)
{
	struct device *device = self;

	submit(device, KTRIGGER_IOC_MOVE,
	       batch_moves(device->ids, timers, deadlines, count), NULL, count);
}

static void cancel(void *self, const uint32_t *timers, size_t count)
{
	struct device *device = self;

	submit(device, KTRIGGER_IOC_CANCEL,
	       batch_cancels(device->ids, timers, count), NULL, count);
}

static void add_singly(void *self, uint32_t first, const uint64_t *deadlines,
		       size_t count, uint64_t period)
{
	struct ktrigger_add *adds = batch_adds(first, deadlines, count, period);
	struct device *device = self;

	for (size_t i = 0; i < count; i++)
		submit(device, KTRIGGER_IOC_ADD, &adds[i],
		       &device->ids[first + i], 1);
}

static void move_singly(void *self, const uint32_t *timers,
			const uint64_t *deadlines, size_t count)
{
	struct device *device = self;
	struct ktrigger_move *moves = batch_moves(device->ids, timers,
						  deadlines, count);

	for (size_t i = 0; i < count; i++)
		submit(device, KTRIGGER_IOC_MOVE, &moves[i], NULL, 1);
}

static void cancel_singly(void *self, const uint32_t *timers, size_t count)
{
	struct device *device = self;

	for (size_t i = 0; i < count; i++)
		submit(device, KTRIGGER_IOC_CANCEL, &device->ids[timers[i]],
		       NULL, 1);
}

static void add_eventfds(void *self, uint32_t first, const uint64_t *deadlines,
			 size_t count, uint64_t period)
{
	struct ktrigger_add *adds = batch_adds(first, deadlines, count, period);
	struct device *device = self;

	for (size_t i = 0; i < count; i++) {
		adds[i].cookie = must(eventfd(0, 0), "eventfd");
		edges_watch(device->epoll, adds[i].cookie, first + i);
	}
	submit(device, KTRIGGER_IOC_ADD, adds, device->ids + first, count);
}

/* Deliver what a read returned. */
static void take(struct device *device, ssize_t size)
{
	device->backlog = size == sizeof(batch_firings);
	if (size >= 0 || errno != EAGAIN)
		batch_deliver(must(size, "read") / sizeof(batch_firings[0]));
}

static void read_firings(struct device *device)
{
	take(device, read(device->fd, batch_firings, sizeof(batch_firings)));
}

static void turn_epoll(void *self, bool block)
{
	struct device *device = self;
	struct epoll_event event;

	if (block && !device->backlog)
		must(epoll_wait(device->epoll, &event, 1, -1), "epoll_wait");
	read_firings(device);
}

static void turn_poll(void *self, bool block)
{
	struct device *device = self;
	struct pollfd watch = { .fd = device->fd, .events = POLLIN };

	if (block && !device->backlog)
		must(poll(&watch, 1, -1), "poll");
	read_firings(device);
}

static void turn_blocking(void *self, bool block)
{
	struct iovec buffer = { batch_firings, sizeof(batch_firings) };
	struct device *device = self;

	if (block)
		read_firings(device);
	else
		take(device, preadv2(device->fd, &buffer, 1, -1, RWF_NOWAIT));
}

static void turn_uring(void *self, bool block)
{
	struct device *device = self;
	struct io_uring_cqe *done;

	if (!block) {
		turn_blocking(self, false);
		return;
	}
	io_uring_prep_read(io_uring_get_sqe(&device->ring), device->fd,
			   batch_firings, sizeof(batch_firings), 0);
	must_code(io_uring_submit_and_wait(&device->ring, 1), "io_uring_enter");
	must_code(io_uring_wait_cqe(&device->ring, &done), "io_uring_wait_cqe");
	take(device, must_code(done->res, "read through io_uring"));
	io_uring_cqe_seen(&device->ring, done);
}

static void turn_eventfds(void *self, bool block)
{
	struct device *device = self;

	edges_turn(device->epoll, block);
}

#define BATCHED .add = add, .move = move, .cancel = cancel

SUBJECT(plain, .name = "ktrigger", .flags = FLAGS, .open = open_epoll, BATCHED,
	.turn = turn_epoll);
SUBJECT(single, .name = "ktrigger-single", .flags = FLAGS, .open = open_epoll,
	.add = add_singly, .move = move_singly, .cancel = cancel_singly,
	.turn = turn_epoll);
SUBJECT(named, .name = "ktrigger-named", .flags = FLAGS, .open = open_named,
	BATCHED, .turn = turn_epoll, .close = destroy);
SUBJECT(slack, .name = "ktrigger-slack", .flags = FLAGS, .open = open_slack,
	BATCHED, .turn = turn_epoll);
SUBJECT(polled, .name = "ktrigger-poll", .flags = FLAGS, .open = open_poll,
	BATCHED, .turn = turn_poll);
SUBJECT(blocking, .name = "ktrigger-read", .flags = FLAGS,
	.open = open_blocking, BATCHED, .turn = turn_blocking);
SUBJECT(uring, .name = "ktrigger-uring", .flags = FLAGS, .open = open_uring,
	BATCHED, .turn = turn_uring);
SUBJECT(signalling, .name = "ktrigger-eventfd", .flags = SUBJECT_MODULE,
	.open = open_signalling, .add = add_eventfds, .move = move,
	.cancel = cancel, .turn = turn_eventfds);
