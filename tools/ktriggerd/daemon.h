/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * ktriggerd is one thread on one event loop. Work flows through these in turn:
 *
 *   sources/  files, read by ../jobfiles, and requests give definitions
 *   jobs/     each becomes a job, on its owner's account
 *   slots/    time passes, and each of the job's slots gets a record
 *   runs/     a slot that is to run waits, starts, and is retried or ends
 *
 * Each of these is its way to something outside:
 *
 *   control/  clients, on the socket
 *   store/    SQLite, which keeps the records
 *   process/  commands, run by ../ktriggerd-launch so that they can outlive it
 *   plugin/   plugins, hosted by other processes
 *   cluster/  PostgreSQL, reached by ../ktriggerd-pq: who runs a slot
 */
#ifndef KTRIGGERD_DAEMON_H
#define KTRIGGERD_DAEMON_H

#include <ktrigger/error.h>
#include <stdbool.h>

#include "../jobfiles/jobfiles.h"
#include "base.h"
#include "loop.h"

struct source {
	const char *path;
	enum job_format format;
};

struct options {
	struct source *sources;
	size_t source_count;
	const char *plugins;
	char *state;
	char *socket;
	char *cluster; /* how to reach its database, or NULL */
	uint64_t grace;
	unsigned int history;
};

TAILQ_HEAD(job_list, job);
TAILQ_HEAD(run_list, run);

/* Changes that wait for the next commit. See slots/ledger.c. */
struct ledger {
	struct job_list jobs;
	struct run_list fresh; /* added by the open transaction */
	struct run_list changed;
	sd_event_source *soon;
	sd_event_source *later; /* commits starts that nothing else has */
	sd_event_source *retry;
	struct ktrigger_error failure; /* its code is zero while all is well */
};

struct daemon {
	struct options options;
	uid_t uid;
	uint64_t boot; /* hashes that stand for this boot, and this machine */
	uint64_t host;
	bool started;
	bool stopping;

	sd_event *loop;
	struct store *store;
	struct runner *runner;
	struct clock *clock;
	struct job_zones *zones;
	struct zone_watch *zone_watch;
	struct server *server;
	struct cluster *cluster;

	void *jobs; /* a tree, by owner and name */
	size_t job_count;
	unsigned int bad_files; /* at the last load */
	void *accounts; /* a tree, by uid */
	struct run_list runs; /* all that are not over, oldest first */
	struct ledger ledger;

	TAILQ_HEAD(, hosting) hosts; /* of plugins, oldest first */
	TAILQ_HEAD(, load) loads; /* of files, that are not over; likewise */
};

/* Root and the daemon's own user: they see all jobs, and have no quotas. */
static inline bool is_admin(const struct daemon *daemon, uid_t uid)
{
	return !uid || uid == daemon->uid;
}

/* Start, serve until asked to stop, and stop. Returns the exit status. */
int daemon_run(const struct options *options);

/* shutdown.c: stop the jobs, then end the loop. A second call hurries it. */
void daemon_stop(struct daemon *daemon);

#endif /* KTRIGGERD_DAEMON_H */
