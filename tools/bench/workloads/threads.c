// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Edits from two threads, on one instance and on one each, against one thread. */
#include <pthread.h>

#include "workload.h"

#define ROUNDS 10

struct team {
	unsigned int threads;
	unsigned int instances;
	double cost;
};

struct editor {
	const struct trial *trial;
	void *self;
	uint32_t first;
	size_t count;
	uint64_t *added;
	uint64_t *moved;
	uint32_t *order;
	pthread_t thread;
};

static void *edit(void *data)
{
	struct editor *e = data;

	for (int round = 0; round < ROUNDS; round++) {
		trial_add(e->trial, e->self, e->first, e->added, e->count, 0);
		trial_move(e->trial, e->self, e->order, e->moved, e->count);
		trial_cancel(e->trial, e->self, e->order, e->count);
	}
	return NULL;
}

/* The cost is real time on every thread, so waiting for a lock counts. */
static void measure(const struct trial *trial, void *data)
{
	struct team *team = data;
	size_t count = howmany(trial->n, team->threads);
	struct editor editors[2];
	uint64_t start;

	for (unsigned int i = 0; i < team->threads; i++)
		editors[i] = (struct editor){
			.trial = trial,
			.self = i < team->instances ?
					trial_open(trial, 2 * count) :
					editors[0].self,
			.first = i * count,
			.count = count,
			.added = far_deadlines(count),
			.moved = far_deadlines(count),
			.order = shuffle(sequence(i * count, count), count),
		};
	start = now();
	for (unsigned int i = 0; i < team->threads; i++)
		must_code(-pthread_create(&editors[i].thread, NULL, edit,
					  &editors[i]),
			  "pthread_create");
	for (unsigned int i = 0; i < team->threads; i++)
		pthread_join(editors[i].thread, NULL);
	team->cost = (double)(now() - start) / (3 * ROUNDS * count);
}

static void run_team(const struct trial *trial, const char *name,
		     unsigned int threads, unsigned int instances)
{
	struct team team = { threads, instances, 0 };

	trial_run(trial, measure, &team, sizeof(team));
	row(name, trial->n, "ns", team.cost);
}

static void run(const struct trial *trial)
{
	run_team(trial, "threads-control", 1, 1);
	run_team(trial, "threads-shared", 2, 1);
	run_team(trial, "threads-apart", 2, 2);
}

WORKLOAD(threads, .name = "threads", .needs = SUBJECT_THREADS, .run = run);
