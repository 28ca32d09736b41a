/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the files of the cluster share. */
#ifndef KTRIGGERD_CLUSTER_INTERNAL_H
#define KTRIGGERD_CLUSTER_INTERNAL_H

#include "cluster.h"
#include "link.h"

/* Of the tables and the functions in schema.c. */
#define CLUSTER_SCHEMA 1

/* The most claims that a recheck learns of one stretch at a time: its latest. */
#define FOUND_MAX 1000
#define PRUNE_BATCH 5000

enum errand_kind {
	ERRAND_RUNNING, /* the first of each connection */
	ERRAND_PUBLISH,
	ERRAND_COMPARE,
	ERRAND_RECHECK,
	ERRAND_PRUNE,
	ERRAND_CLAIM, /* has every other turn */
	ERRAND_KINDS,
};

/* One kind of request: a call of one of the functions in schema.c. */
struct errand {
	const char *sql;

	/* Its argument, or NULL if there is nothing to ask after all. */
	json_t *(*prepare)(struct cluster *cluster);
	void (*take)(struct cluster *cluster, json_t *answer);
};

struct errand_state {
	bool wanted;
	sd_event_source *timer; /* that will want it */
	uint64_t timer_end;
};

enum cluster_phase {
	CLUSTER_RESTING,
	CLUSTER_CONNECTING,
	CLUSTER_GREETING,
	CLUSTER_JOINED,
};

struct cluster {
	struct daemon *daemon;
	int64_t node;
	char *name; /* of this node: its host's, and a part of its id */
	int64_t tokens; /* plus a record's id, this tells its claim from any other */

	struct sql_link link;
	enum cluster_phase phase;
	sd_event_source *rest;
	unsigned int failures; /* in a row */
	uint64_t joined; /* when, on the boot clock */
	char *trouble; /* why the database is away */

	struct errand_state errands[ERRAND_KINDS];
	const struct errand *asked;
	unsigned int turn; /* of the errands but claims */
	bool claimed_last;
	sd_event_source *soon;

	struct run_list claims; /* oldest first */
	struct buffer rechecks; /* the records that were last asked about */
	uint64_t recheck_slots; /* how many they stand for */
	json_t *dissent; /* the key of a job: the names of nodes */
};

extern const char cluster_greeting[];

extern const struct errand running_errand, publish_errand, compare_errand,
	recheck_errand, claim_errand;

/* Have it asked as soon as its turn comes, or no later than after @delay. */
void errand_want(struct cluster *cluster, enum errand_kind kind);
void errand_want_within(struct cluster *cluster, enum errand_kind kind,
			uint64_t delay);

/* How every node names @job, in ASCII; NULL if its owner has no name. */
json_t *job_key(const struct job *job);

/* The connection is lost, or with @refused could not be made. */
void claims_interrupt(struct cluster *cluster, bool refused);

void rechecks_drop(struct cluster *cluster);

/* Make @record say that the node @name has its slot. */
void record_elsewhere(struct record *record, const char *name);

#endif /* KTRIGGERD_CLUSTER_INTERNAL_H */
