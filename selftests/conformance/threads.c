// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Threads that share a handle. */
#include <pthread.h>
#include <stdatomic.h>

#include "fixture.h"

#define EDITORS 2
#define READERS 2
#define EACH 4000
#define LAG 8

/* What became of each trigger. The editor's fields are read after its end. */
static struct entry {
	uint64_t id;
	uint64_t due;
	bool cancelled;
	atomic_int firings;
	atomic_ullong fired_due;
} ledger[EDITORS * EACH];

static struct ktrigger *shared;
static atomic_int settled, too_late;

static void *read_firings(void *unused __attribute__((unused)))
{
	struct ktrigger_firing firings[5];
	int count;

	while ((count = ktrigger_wait(shared, firings, 5, -1)) > 0) {
		for (int i = 0; i < count; i++) {
			REQUIRE(firings[i].due <= now(CLOCK_MONOTONIC));
			ledger[firings[i].cookie].fired_due = firings[i].due;
			ledger[firings[i].cookie].firings++;
		}
		settled += count;
	}
	REQUIRE(count == -ENODEV);
	return NULL;
}

static void cancel_or_move(struct entry *entry, bool moves)
{
	uint64_t due = entry->due + MS + 1;
	int error = moves ? MOVE(shared, .id = entry->id, .deadline = due) :
			    cancel(shared, entry->id);

	REQUIRE(!error || error == -ENOENT);
	if (error) {
		too_late++;
	} else if (moves) {
		entry->due = due;
	} else {
		entry->cancelled = true;
		settled++;
	}
}

/* Edit each trigger at about the time when a reader takes it. */
static void *edit_triggers(void *first)
{
	struct entry *entries = first;
	unsigned int seed = entries - ledger;

	for (int i = 0; i < EACH; i++) {
		entries[i].due = now(CLOCK_MONOTONIC) + rand_r(&seed) % 100000;
		entries[i].id = ADD(shared, .cookie = entries + i - ledger,
				    .deadline = entries[i].due);
		/* However the threads are run, readers win some of the races. */
		if (i % 500 == 0)
			WAIT_FOR(entries[i].firings);
		if (i >= LAG)
			cancel_or_move(&entries[i - LAG], rand_r(&seed) % 2);
	}
	return NULL;
}

TEST_F(schedule, edits_race_reads)
{
	pthread_t readers[READERS], editors[EDITORS];

	shared = self->handle;
	for (int i = 0; i < READERS; i++)
		ASSERT_EQ(0, pthread_create(&readers[i], NULL, read_firings,
					    NULL));
	for (int i = 0; i < EDITORS; i++)
		ASSERT_EQ(0, pthread_create(&editors[i], NULL, edit_triggers,
					    ledger + i * EACH));
	for (int i = 0; i < EDITORS; i++)
		pthread_join(editors[i], NULL);
	WAIT_FOR(settled >= EDITORS * EACH);
	EXPECT_EQ(0, status_of(shared).live);

	/* This must wake every thread that waits. */
	ASSERT_EQ(0, ktrigger_destroy(shared));
	for (int i = 0; i < READERS; i++)
		pthread_join(readers[i], NULL);

	EXPECT_LT(0, (int)too_late);
	for (struct entry *entry = ledger; entry < ledger + EDITORS * EACH;
	     entry++) {
		ASSERT_EQ(!entry->cancelled, (int)entry->firings);
		ASSERT_EQ(entry->cancelled ? 0 : entry->due,
			  (uint64_t)entry->fired_due);
	}
}

TEST_HARNESS_MAIN
