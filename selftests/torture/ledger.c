// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Keeping the ledger, and auditing it. */
#include <sys/param.h>

#include "ledger.h"

#define ENTRIES 300000
#define SEGMENT (4 * MOST_PER_READ)
#define JOURNAL (2 * ENTRIES * MOST_PERIODS)

struct ledger {
	atomic_long entries_used;
	atomic_long journal_used;
	struct entry entries[ENTRIES];
	struct ktrigger_firing journal[JOURNAL];
};

static struct ledger *ledger;
static __thread struct ktrigger_firing *room, *room_end;

void open_ledger(void)
{
	ledger = mmap(NULL, sizeof(*ledger), PROT_READ | PROT_WRITE,
		      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	REQUIRE(ledger != MAP_FAILED);
	leave_journal();
}

long new_entries(__u32 count)
{
	long first = atomic_fetch_add(&ledger->entries_used, count);

	return first + count <= ENTRIES ? first : -1;
}

struct entry *entry_of(__u64 cookie)
{
	REQUIRE(cookie < ENTRIES);
	return &ledger->entries[cookie];
}

struct entry *hold_entry(void)
{
	long used = MIN(ledger->entries_used, ENTRIES);
	long back = roll(2) ? roll(100) : roll(5000);
	struct entry *entry = entry_of(MAX(used - 1 - back, 0));

	return atomic_exchange(&entry->settled, false) ? entry : NULL;
}

struct ktrigger_firing *journal_room(void)
{
	if (room_end - room < MOST_PER_READ) {
		long first = atomic_fetch_add(&ledger->journal_used, SEGMENT);

		REQUIRE(first + SEGMENT <= JOURNAL);
		room = &ledger->journal[first];
		room_end = room + SEGMENT;
		/* The last field, which only a whole firing clears. */
		for (int i = 0; i < SEGMENT; i++)
			room[i].reserved = POISON;
	}
	return room;
}

void journal_advance(size_t count)
{
	room += count;
}

void leave_journal(void)
{
	room = NULL;
	room_end = NULL;
}

static void audit_firing(const struct ktrigger_firing *firing)
{
	struct entry *entry = entry_of(firing->cookie);
	__u64 first = 0, end;
	__u32 periods;

	REQUIRE(firing->id == entry->id || (!entry->id && !entry->settled));
	if (entry->period)
		first = (firing->due - entry->deadline) / entry->period;
	REQUIRE(firing->due == entry->deadline + first * entry->period ||
		(!entry->settled && firing->due == entry->moving_to));

	end = first + 1 + firing->missed;
	REQUIRE(end <= entry->periods);
	REQUIRE(firing->flags ==
		(end == entry->periods ? KTRIGGER_FIRING_LAST : 0));
	periods = (1U << end) - (1U << first);
	REQUIRE(!(entry->delivered & periods));
	entry->delivered |= periods;
}

static void audit_entry(const struct entry *entry, struct tally *tally)
{
	bool fired = entry->delivered == (1U << entry->periods) - 1;

	/* No period is passed over, and a cancel does not follow the last. */
	REQUIRE(!(entry->delivered & (entry->delivered + 1)));
	REQUIRE(!(fired && entry->cancelled));
	REQUIRE(fired || entry->cancelled || !entry->settled);

	tally->triggers++;
	tally->fired += fired;
	tally->cancelled += entry->cancelled;
	tally->in_doubt += !fired && !entry->cancelled;
}

void audit_ledger(struct tally *tally)
{
	for (long i = 0; i < ledger->journal_used; i++)
		if (ledger->journal[i].id && !ledger->journal[i].reserved)
			audit_firing(&ledger->journal[i]);
	for (long i = 0; i < MIN(ledger->entries_used, ENTRIES); i++)
		if (ledger->entries[i].periods)
			audit_entry(&ledger->entries[i], tally);
	REQUIRE(!munmap(ledger, sizeof(*ledger)));
}
