// SPDX-License-Identifier: GPL-2.0 OR MIT
/* io_uring's absolute timeouts, submitted in batches, with deferred task work. */
#include <liburing.h>

#include "../harness/delivery.h"
#include "../harness/support.h"

#define COMPLETIONS 65536
/* The tag of a request that changes a timeout, and completes only on failure. */
#define CHANGE UINT64_MAX

struct uring {
	struct io_uring ring;
	struct __kernel_timespec times[BATCH];
};

static void *open_uring(size_t capacity)
{
	struct uring *uring = subject_memory(sizeof(*uring));
	struct io_uring_params params = {
		.flags = IORING_SETUP_SINGLE_ISSUER |
			 IORING_SETUP_DEFER_TASKRUN | IORING_SETUP_CQSIZE,
		.cq_entries = COMPLETIONS,
	};

	must_code(io_uring_queue_init_params(BATCH, &uring->ring, &params),
		  "io_uring_queue_init");
	return uring;
}

static struct __kernel_timespec *time_of(struct uring *uring, size_t slot,
					 uint64_t deadline)
{
	uring->times[slot].tv_sec = deadline / SECOND;
	uring->times[slot].tv_nsec = deadline % SECOND;
	return &uring->times[slot];
}

static void reap(struct uring *uring)
{
	unsigned int head, count = 0;
	struct io_uring_cqe *done;

	io_uring_for_each_cqe(&uring->ring, head, done) {
		if (done->res == -ETIME)
			delivered(done->user_data);
		else if (done->res != -ECANCELED)
			must_code(done->res, "an io_uring timeout");
		count++;
	}
	io_uring_cq_advance(&uring->ring, count);
}

static void add(void *self, uint32_t first, const uint64_t *deadlines,
		size_t count, uint64_t period)
{
	struct uring *uring = self;

	for (size_t i = 0; i < count; i++) {
		struct io_uring_sqe *request = io_uring_get_sqe(&uring->ring);

		io_uring_prep_timeout(request, time_of(uring, i, deadlines[i]),
				      0, IORING_TIMEOUT_ABS);
		request->user_data = first + i;
	}
	must_code(io_uring_submit(&uring->ring), "io_uring_submit");
}

static void move(void *self, const uint32_t *timers, const uint64_t *deadlines,
		 size_t count)
{
	struct uring *uring = self;

	for (size_t i = 0; i < count; i++) {
		struct io_uring_sqe *request = io_uring_get_sqe(&uring->ring);

		io_uring_prep_timeout_update(request,
					     time_of(uring, i, deadlines[i]),
					     timers[i], IORING_TIMEOUT_ABS);
		request->flags = IOSQE_CQE_SKIP_SUCCESS;
		request->user_data = CHANGE;
	}
	must_code(io_uring_submit(&uring->ring), "io_uring_submit");
}

static void cancel(void *self, const uint32_t *timers, size_t count)
{
	struct uring *uring = self;

	for (size_t i = 0; i < count; i++) {
		struct io_uring_sqe *request = io_uring_get_sqe(&uring->ring);

		io_uring_prep_timeout_remove(request, timers[i], 0);
		request->flags = IOSQE_CQE_SKIP_SUCCESS;
		request->user_data = CHANGE;
	}
	must_code(io_uring_submit_and_get_events(&uring->ring),
		  "io_uring_submit");
	reap(uring);
}

static void turn(void *self, bool block)
{
	struct uring *uring = self;

	must_code(block ? io_uring_submit_and_wait(&uring->ring, 1) :
			  io_uring_get_events(&uring->ring),
		  "io_uring_enter");
	reap(uring);
}

SUBJECT(uring, .name = "io_uring", .flags = SUBJECT_SAMPLED | SUBJECT_SEARCHES,
	.open = open_uring, .add = add, .move = move, .cancel = cancel,
	.turn = turn);
