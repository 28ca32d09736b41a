// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The core against its model, at random. KTRIGGER_SEED picks other runs. */
#include <kselftest_harness.h>

#include "audit.h"
#include "model.h"

#define ROUNDS 1500
#define RUNS 12

static u64 play(struct rig *rig)
{
	struct model *model = model_new(rig);
	u32 size = 0;

	for (int round = 0; round < ROUNDS; round++) {
		u32 count;

		if (!(round % 300))
			size = 1 + rig_below(rig, rig_below(rig, 3) ?
							  MODEL_MOST :
							  70);
		if (!(round % 60)) {
			model_pick_clusters(model);
			model_compare(model);
		}
		count = 1 + rig_below(rig, rig_below(rig, 4) ? KT_CHUNK : 3);
		model_play(model, rig_below(rig, MODEL_ACTIONS), count, size);
		if (!(round % 4))
			audit(rig);
	}
	return model_finish(model);
}

TEST(random_operations_match_the_model)
{
	u64 first_seed = strtoull(getenv("KTRIGGER_SEED") ?: "1", NULL, 0);
	u64 fired = 0, splits = 0;

	for (u64 seed = first_seed; seed < first_seed + RUNS; seed++) {
		struct rig *rig = rig_new(seed);

		TH_LOG("seed %llu", seed);
		fired += play(rig);
		splits += rig->splits;
		ASSERT_EQ(0, rig_free(rig));
	}
	EXPECT_GT(fired, 1000 * RUNS);
	EXPECT_GT(splits, 100 * RUNS);
}

TEST_HARNESS_MAIN
