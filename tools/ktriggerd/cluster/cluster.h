/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The cluster: PostgreSQL decides which node runs a slot. A slot's record is
 * committed here first, as for any job; then it is claimed there; and only the
 * node whose claim was committed starts it.
 *
 *   link.c         the process that holds the connection
 *   cluster.c      connecting, and asking one thing at a time
 *   schema.c       the tables, and the functions that alone touch them
 *   claims.c       claiming slots, and saying which jobs are running
 *   recheck.c      learning who ran the slots that this node did not
 *   definitions.c  who disagrees about a job
 *
 * Without --cluster, daemon->cluster is NULL and all of these do nothing.
 */
#ifndef KTRIGGERD_CLUSTER_H
#define KTRIGGERD_CLUSTER_H

#include <jansson.h>

#include "../runs/run.h"

/* Starts to connect once the event loop runs. */
struct cluster *cluster_new(struct daemon *daemon);
void cluster_free(struct cluster *cluster);

/* Claim the slot of @run, and then call run_claimed() or run_finish(). */
void cluster_claim(struct run *run);

/* Drop the claim of @run, whatever may have come of it. */
void cluster_withdraw(struct run *run);

/* @run has begun without a claim, or has its outcome. */
void cluster_run_changed(const struct run *run);

/* A job has gained or lost @def, which may be NULL. */
void cluster_def_changed(struct daemon *daemon, const struct job_def *def);

/* The names of the nodes that define @job differently, or NULL. Borrowed. */
json_t *cluster_dissenters(const struct job *job);

/* What is amiss with @job in the cluster, in words to free, or NULL. */
char *cluster_status(const struct job *job);

#endif /* KTRIGGERD_CLUSTER_H */
