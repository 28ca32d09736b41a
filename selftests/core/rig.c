// SPDX-License-Identifier: GPL-2.0 OR MIT
/* An owner for the core that counts its memory, and seeded random numbers. */
#include <stdlib.h>

#include "rig.h"

static void release(struct kt_core *core, struct kt_memory memory)
{
	container_of(core, struct rig, core)->bytes -= memory.size;
	free(memory.base);
}

static void splitting(struct kt_core *core, u64 start, unsigned int shift,
		      u32 weight)
{
	if (start % BIT_ULL(shift) || weight <= KT_FEW)
		abort();
	container_of(core, struct rig, core)->splits++;
}

struct rig *rig_new(u64 seed)
{
	static const struct kt_owner owner = { release, splitting };
	struct rig *rig = calloc(1, sizeof(*rig));

	kt_core_init(&rig->core, &owner, seed);
	rig->random = seed;
	rig->now = 57 * YEAR + rig_below(rig, YEAR);
	return rig;
}

size_t rig_free(struct rig *rig)
{
	size_t left;

	kt_core_destroy(&rig->core);
	left = rig->bytes;
	free(rig);
	return left;
}

u64 rig_below(struct rig *rig, u64 bound)
{
	u64 high;

	rig->random = rig->random * 6364136223846793005ULL + 1;
	high = rig->random >> 32;
	rig->random = rig->random * 6364136223846793005ULL + 1;
	return (high << 32 | rig->random >> 32) % bound;
}

void rig_reserve(struct rig *rig, u32 count)
{
	struct kt_memory memory;

	while (kt_core_wants(&rig->core, count, &memory)) {
		/* Pages may hold anything. */
		memory.base = memset(malloc(memory.size),
				     memory.page ? 0xa5 : 0, memory.size);
		rig->bytes += memory.size;
		rig->peak_bytes = kt_max(rig->peak_bytes, rig->bytes);
		kt_core_supply(&rig->core, memory);
	}
}

void rig_add(struct rig *rig, const u64 *deadlines, u32 count, u64 *ids)
{
	for (u32 done = 0; done < count; done += KT_CHUNK) {
		u32 chunk = kt_min(count - done, KT_CHUNK);
		struct ktrigger_add adds[KT_CHUNK] = {};
		s32 errors[KT_CHUNK];

		for (u32 i = 0; i < chunk; i++) {
			adds[i].cookie = done + i;
			adds[i].deadline = deadlines[done + i];
		}
		rig_reserve(rig, chunk);
		if (kt_core_add(&rig->core, rig->now, adds, chunk, ids + done,
				errors))
			abort();
		kt_core_plan(&rig->core, rig->now, chunk, false);
	}
}

u32 rig_read(struct rig *rig, struct ktrigger_firing *firings, u32 capacity)
{
	u32 taken = kt_core_take(&rig->core, rig->now, firings, capacity);

	kt_core_settle(&rig->core, rig->now, firings, taken, taken);
	kt_core_plan(&rig->core, rig->now, taken, false);
	return taken;
}

void rig_sleep(struct rig *rig, u64 until)
{
	for (;;) {
		u64 at = kt_core_plan(&rig->core, rig->now, 0, false).split_at;

		if (at > until)
			break;
		rig->now = kt_max(rig->now, at);
		kt_core_idle(&rig->core, rig->now, false);
	}
	rig->now = until;
}

struct ktrigger_buckets rig_buckets(struct rig *rig)
{
	struct ktrigger_buckets buckets = {};

	for (u32 cursor = 0; cursor != KT_WALK_END;)
		kt_core_count_buckets(&rig->core, &cursor, &buckets);
	return buckets;
}
