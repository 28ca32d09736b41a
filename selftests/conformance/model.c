// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Seeded edits against a plain array, on the real clock. The core has a model
 * of its own; this one is for an engine's timer, which must never go unarmed.
 */
#include "fixture.h"

#define SLOTS 200
#define IDLE UINT64_MAX

static struct {
	uint64_t id;
	uint64_t due;
	uint64_t armed;
} slots[SLOTS];
static uint64_t armings;
static unsigned int seed;

static int first_slot(void)
{
	int first = 0;

	for (int i = 1; i < SLOTS; i++)
		if (slots[i].due < slots[first].due ||
		    (slots[i].due == slots[first].due &&
		     slots[i].armed < slots[first].armed))
			first = i;
	return first;
}

/* Rounded, so that deadlines are often equal. */
static uint64_t random_deadline(void)
{
	uint64_t time = now(CLOCK_MONOTONIC) / 50000 * 50000;

	switch (rand_r(&seed) % 8) {
	case 0:
		return time - rand_r(&seed) % 4 * MS;
	case 1:
		return time + HOUR + rand_r(&seed);
	default:
		return time + rand_r(&seed) % 100 * 50000;
	}
}

static void edit(struct ktrigger *handle)
{
	int i = rand_r(&seed) % SLOTS;
	int choice = rand_r(&seed) % 4;

	slots[i].due = random_deadline();
	slots[i].armed = armings++;
	if (!slots[i].id) {
		slots[i].id = ADD(handle, .cookie = i,
				  .deadline = slots[i].due);
	} else if (choice == 0) {
		REQUIRE(!cancel(handle, slots[i].id));
		slots[i].id = 0;
		slots[i].due = IDLE;
	} else if (choice == 1) {
		REQUIRE(!MOVE(handle, .id = slots[i].id,
			      .flags = KTRIGGER_IDLE));
		slots[i].due = IDLE;
	} else {
		REQUIRE(!MOVE(handle, .id = slots[i].id,
			      .deadline = slots[i].due));
	}
}

/* Read only what poll() announces, as an event loop does. */
static void serve(struct ktrigger *handle)
{
	struct ktrigger_firing firings[16];
	uint64_t before;
	int count;

	if (slots[first_slot()].due > now(CLOCK_MONOTONIC) + SECOND)
		return;
	REQUIRE(events(handle, PATIENCE) == POLLIN);
	before = now(CLOCK_MONOTONIC);
	count = ktrigger_read(handle, firings, 1 + rand_r(&seed) % 16);
	REQUIRE(count > 0 ||
		(count == -EAGAIN && slots[first_slot()].due > before));

	for (int i = 0; i < count; i++) {
		int first = first_slot();

		REQUIRE(firings[i].id == slots[first].id);
		REQUIRE(firings[i].due == slots[first].due);
		REQUIRE(firings[i].due <= now(CLOCK_MONOTONIC));
		slots[first].id = 0;
		slots[first].due = IDLE;
	}
}

TEST_F(schedule, agrees_with_the_model)
{
	seed = 1;
	for (int i = 0; i < SLOTS; i++)
		slots[i].due = IDLE;

	for (int round = 0; round < 1500; round++) {
		int edits = round % 100 ? rand_r(&seed) % 4 : SLOTS;

		while (edits--)
			edit(self->handle);
		if (rand_r(&seed) % 20 == 0) {
			ASSERT_EQ(0, ktrigger_pause(self->handle));
			edit(self->handle);
			ASSERT_EQ(0, ktrigger_resume(self->handle));
		}
		serve(self->handle);
	}
	EXPECT_LT(500, status_of(self->handle).fired);
}

TEST_HARNESS_MAIN
