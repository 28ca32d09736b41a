// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Steps of four bytes each, played on the core and on its model. */
#include "../../core/model.h"
#include "../fuzz.h"

/* The model's cost grows with the square of this. */
#define SIZE 1200
#define MOST_STEPS 100

struct step {
	uint8_t action;
	uint8_t count;
	/* For the step's own draws, so that changing one step changes no other. */
	uint8_t seed[2];
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct step *step = (const struct step *)data;
	size_t steps = kt_min(size / sizeof(*step), MOST_STEPS);
	struct rig *rig = rig_new(0);
	struct model *model = model_new(rig);

	for (; steps--; step++) {
		u32 action = step->action % (MODEL_ACTIONS + 4);

		rig->random = step->seed[0] << 8 | step->seed[1];
		if (action < MODEL_ACTIONS)
			model_play(model, action, 1 + step->count % KT_CHUNK,
				   SIZE);
		else if (action == MODEL_ACTIONS)
			/* With no room, an add becomes a cancel. */
			model_play(model, 0, 1 + step->count % KT_CHUNK, 0);
		else if (action == MODEL_ACTIONS + 1)
			model_compare(model);
		else
			model_pick_clusters(model);
	}
	model_finish(model);
	REQUIRE(!rig_free(rig));
	return 0;
}
