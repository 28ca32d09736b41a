// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Batches and lists that a bad pointer or a signal stops part of the way. */
#include <sys/time.h>

#include "fixture.h"

#define COUNT 1000

/* How many elements lie before the bad page, around any likely chunk size. */
static const int cuts[] = { 0, 1, 7, 63, 64, 65, 256, 700 };

enum array {
	ITEMS,
	IDS,
	ERRORS
};

/* A poisoned array of COUNT, or if @cut_here of @good and part of one more. */
static void *new_array(size_t size, bool cut_here, int good)
{
	size_t bytes = cut_here ? good * size + size / 2 : COUNT * size;

	return memset(before_bad_page(bytes), POISON, bytes);
}

static void expect_stopped(struct __test_metadata *_metadata, int *taken,
			   int good)
{
	ASSERT_GE(good, *taken);
	ASSERT_NE(0, *taken);
	if (*taken < 0) {
		EXPECT_EQ(-EFAULT, *taken);
		/* It may give up a little early, but not on a long good run. */
		EXPECT_GT(700, good);
		*taken = 0;
	}
}

TEST_F(device, bad_batch_headers)
{
	struct ktrigger_move item = { .id = ADD(self->fd, .deadline = FAR) };
	__u64 id = POISON;
	struct ktrigger_batch batch = {
		.items = POINTER(&item),
		.ids = POINTER(&id),
		.count = 1,
	};

	EXPECT_EQ(-EINVAL, call(self->fd, KTRIGGER_IOC_MOVE, &batch));
	EXPECT_EQ(-EINVAL, call(self->fd, KTRIGGER_IOC_CANCEL, &batch));
	batch.count = KTRIGGER_MAX_BATCH + 1;
	EXPECT_EQ(-EINVAL, call(self->fd, KTRIGGER_IOC_ADD, &batch));
	batch.ids = 0;
	EXPECT_EQ(-EINVAL, call(self->fd, KTRIGGER_IOC_MOVE, &batch));
	EXPECT_EQ(-EINVAL, call(self->fd, KTRIGGER_IOC_CANCEL, &batch));
	batch.count = 1;
	EXPECT_EQ(-EFAULT, call(self->fd, KTRIGGER_IOC_ADD, &batch));
	batch.items = -PAGE;
	EXPECT_EQ(-EFAULT, call(self->fd, KTRIGGER_IOC_CANCEL, &batch));
	/* Not the same address, even for a 32-bit caller. */
	batch.items = POINTER(&item) | 1ULL << 63;
	EXPECT_EQ(-EFAULT, call(self->fd, KTRIGGER_IOC_CANCEL, &batch));

	EXPECT_EQ(POISON, id);
	EXPECT_EQ(1, status_of(self->fd).live);
	EXPECT_EQ(FAR, info_of(self->fd, item.id).due);
}

TEST_F(device, empty_batch)
{
	struct ktrigger_batch batch = { .error = POISON };

	EXPECT_EQ(0, call(self->fd, KTRIGGER_IOC_CANCEL, &batch));
	EXPECT_EQ(0, batch.error);
}

static void add_until_fault(struct __test_metadata *_metadata, enum array bad,
			    int good)
{
	struct ktrigger_add *items = new_array(sizeof(*items), bad == ITEMS,
					       good);
	__u64 *ids = new_array(sizeof(*ids), bad == IDS, good);
	__s32 *errors = new_array(sizeof(*errors), bad == ERRORS, good);
	struct ktrigger_batch batch = { POINTER(items), POINTER(ids),
					POINTER(errors), COUNT, POISON };
	int fd = CREATE(.clock = CLOCK_MONOTONIC);
	int taken;

	for (int i = 0; i < (bad == ITEMS ? good : COUNT); i++)
		items[i] = (struct ktrigger_add){ .cookie = i,
						  .deadline = PAST };
	taken = call(fd, KTRIGGER_IOC_ADD, &batch);
	expect_stopped(_metadata, &taken, good);

	ASSERT_EQ(taken, status_of(fd).live);
	for (int i = 0; i < taken; i++) {
		ASSERT_EQ(0, errors[i]);
		ASSERT_EQ(ids[i], take(fd).id);
	}
	EXPECT_EQ(-EAGAIN, try_take(fd));
	close(fd);
}

TEST_F(device, faulting_add_leaves_no_unknown_trigger)
{
	for (size_t i = 0; i < ARRAY_SIZE(cuts); i++)
		for (enum array bad = ITEMS; bad <= ERRORS; bad++)
			add_until_fault(_metadata, bad, cuts[i]);
}

static void edit_until_fault(struct __test_metadata *_metadata, bool moves,
			     enum array bad, int good)
{
	size_t size = moves ? sizeof(struct ktrigger_move) : sizeof(__u64);
	char *items = new_array(size, bad == ITEMS, good);
	__s32 *errors = new_array(sizeof(*errors), bad == ERRORS, good);
	struct ktrigger_batch batch = { POINTER(items), 0, POINTER(errors),
					COUNT, POISON };
	int fd = CREATE(.clock = CLOCK_MONOTONIC);
	__u64 ids[COUNT];
	int taken;

	fill(fd, COUNT, PAST, 0, ids);
	for (int i = 0; i < (bad == ITEMS ? good : COUNT); i++) {
		struct ktrigger_move item = { .id = ids[i], .deadline = FAR };

		memcpy(items + i * size, &item, size);
	}
	taken = call(fd, moves ? KTRIGGER_IOC_MOVE : KTRIGGER_IOC_CANCEL,
		     &batch);
	expect_stopped(_metadata, &taken, good);

	take_in_order(fd, taken, COUNT - taken);
	EXPECT_EQ(moves ? taken : 0, status_of(fd).live);
	close(fd);
}

TEST_F(device, faulting_edit_leaves_the_rest_alone)
{
	for (size_t i = 0; i < ARRAY_SIZE(cuts); i++) {
		for (int moves = 0; moves < 2; moves++) {
			edit_until_fault(_metadata, moves, ITEMS, cuts[i]);
			edit_until_fault(_metadata, moves, ERRORS, cuts[i]);
		}
	}
}

TEST_F(device, read_only_outputs)
{
	struct ktrigger_batch *batch = before_bad_page(PAGE);
	struct ktrigger_add item = { .deadline = FAR };
	struct ktrigger_batch writable;
	__u64 id = POISON;

	*batch = (struct ktrigger_batch){ .items = POINTER(&item),
					  .ids = POINTER(&id),
					  .count = 1 };
	ASSERT_EQ(0, mprotect(batch, PAGE, PROT_READ));
	EXPECT_EQ(-EFAULT, call(self->fd, KTRIGGER_IOC_ADD, batch));
	writable = *batch;
	writable.ids = POINTER(batch);
	EXPECT_EQ(-EFAULT, call(self->fd, KTRIGGER_IOC_ADD, &writable));
	EXPECT_EQ(0, status_of(self->fd).live);
}

/* A restart would replay the part that was done. */
TEST_F(device, signal_stops_a_batch_without_replay)
{
	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL,
				  .sigev_signo = SIGUSR1 };
	struct itimerspec often = { { 0, 2 * MS }, { 0, 2 * MS } };
	const int count = 200000;
	struct ktrigger_add *items = calloc(count, sizeof(*items));
	__u64 *ids = calloc(count, sizeof(*ids));
	struct ktrigger_batch batch = { POINTER(items), POINTER(ids), 0, count,
					0 };
	timer_t timer;
	int taken;

	catch_signal(SA_RESTART);
	ASSERT_EQ(0, timer_create(CLOCK_MONOTONIC, &event, &timer));
	ASSERT_EQ(0, timer_settime(timer, 0, &often, NULL));
	do {
		int fd = CREATE(.clock = CLOCK_MONOTONIC);

		taken = call(fd, KTRIGGER_IOC_ADD, &batch);
		ASSERT_LT(0, taken);
		ASSERT_EQ(taken, status_of(fd).live);
		ASSERT_EQ(0, cancel(fd, ids[taken - 1]));
		close(fd);
	} while (taken == count);
	timer_delete(timer);
}

TEST_F(device, faulting_list_skips_nothing)
{
	struct ktrigger_info *room = before_bad_page(COUNT * sizeof(*room));
	struct ktrigger_list list = { .items = POINTER(room) };
	bool seen[COUNT] = {};
	int listed = 0;
	int count;

	fill(self->fd, COUNT, FAR, 1, NULL);
	EXPECT_EQ(-EINVAL, call(self->fd, KTRIGGER_IOC_LIST, &list));
	list = (struct ktrigger_list){ .capacity = COUNT };
	EXPECT_EQ(-EFAULT, call(self->fd, KTRIGGER_IOC_LIST, &list));
	EXPECT_EQ(0, list.cursor);

	/* The first call claims more room than there is. */
	for (int first = COUNT - 700;; first = 0) {
		list.items = POINTER(room + first);
		count = call(self->fd, KTRIGGER_IOC_LIST, &list);
		if (first && count == -EFAULT)
			continue;
		if (count <= 0)
			break;
		for (int i = 0; i < count; i++, listed++) {
			ASSERT_FALSE(seen[room[first + i].cookie]);
			seen[room[first + i].cookie] = true;
		}
	}
	EXPECT_EQ(0, count);
	EXPECT_EQ(COUNT, listed);

	list.cursor = UINT32_MAX;
	EXPECT_EQ(0, call(self->fd, KTRIGGER_IOC_LIST, &list));
}

TEST_HARNESS_MAIN
