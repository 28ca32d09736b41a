// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Starting the daemon's parts, in order, and ending them. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <systemd/sd-id128.h>
#include <unistd.h>

#include "cluster/cluster.h"
#include "control/server.h"
#include "jobs/account.h"
#include "jobs/job.h"
#include "log.h"
#include "paths.h"
#include "process/runner.h"
#include "runs/run.h"
#include "slots/clock.h"
#include "slots/ledger.h"
#include "sources/sources.h"

/* Whoever can write the state folder can run any job as anyone. */
static int lock_state(const char *path, int *lock)
{
	struct stat folder;
	int fd;

	make_folders(path, 0700);
	fd = open(path, O_DIRECTORY | O_CLOEXEC);
	if (fd < 0 || fstat(fd, &folder))
		die("cannot open the state folder %s: %m", path);
	if (folder.st_uid != geteuid())
		die("the state folder %s is another user's; name one of your own with --state",
		    path);
	if (folder.st_mode & 0022)
		die("others can write the state folder %s; run chmod go-w on it",
		    path);

	/* Unlike flock(), this lock is never held on by a child. */
	*lock = openat(fd, "lock", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	if (*lock < 0)
		die("cannot write the state folder %s: %m", path);
	if (lockf(*lock, F_TLOCK, 0))
		die("another ktriggerd has locked the state folder %s; stop it, or name another with --state",
		    path);
	return fd;
}

static void identify_machine(struct daemon *daemon)
{
	char text[HOST_NAME_MAX + 1] = "";
	sd_id128_t id;
	int err;

	gethostname(text, sizeof(text) - 1);
	daemon->host = hash_text(0, text);
	if (sd_id128_get_machine(&id) >= 0)
		daemon->host = hash_text(daemon->host,
					 sd_id128_to_string(id, text));

	err = sd_id128_get_boot(&id);
	if (err < 0)
		die("cannot read the boot id (is /proc mounted?): %s",
		    strerror(-err));
	daemon->boot = hash_text(0, sd_id128_to_string(id, text));
}

static int on_signal(sd_event_source *source,
		     const struct signalfd_siginfo *heard, void *data)
{
	struct daemon *daemon = data;

	if (heard->ssi_signo != SIGHUP)
		daemon_stop(daemon);
	else if (!daemon->stopping)
		files_load(daemon, NULL);
	return 0;
}

static void take_signals(struct daemon *daemon)
{
	static const int heard[] = { SIGHUP, SIGINT, SIGTERM };
	sigset_t blocked;

	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
	sigemptyset(&blocked);
	for (size_t i = 0; i < ARRAY_SIZE(heard); i++)
		sigaddset(&blocked, heard[i]);
	sigprocmask(SIG_BLOCK, &blocked, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(heard); i++)
		need_success(sd_event_add_signal(daemon->loop, NULL, heard[i],
						 on_signal, daemon));
}

static void start(struct daemon *daemon, int state)
{
	char *database = format_text("%s/state.db", daemon->options.state);

	TAILQ_INIT(&daemon->runs);
	TAILQ_INIT(&daemon->hosts);
	TAILQ_INIT(&daemon->loads);
	identify_machine(daemon);
	daemon->loop = loop_new();
	take_signals(daemon);

	/* First, so that a folder of a later version is left as it is. */
	daemon->store = store_open(database);
	daemon->server = server_new(daemon);
	daemon->runner = runner_new(daemon->loop, state, run_take_report);
	daemon->clock = clock_new(daemon);
	daemon->zones = need(job_zones_new());
	daemon->zone_watch = zone_watch_new(daemon);
	daemon->cluster = cluster_new(daemon);
	ledger_init(daemon);
	free(database);

	/* What still runs must be known before any slot is judged. */
	stored_jobs_load(daemon);
	files_load(daemon, NULL);
	runs_recover(daemon);
	daemon->started = true;
	ledger_commit(daemon, NULL);

	log_notice("ready on %s", daemon->options.socket);
	sd_notify(0, "READY=1");
}

static void finish(struct daemon *daemon)
{
	cluster_free(daemon->cluster);
	ledger_finish(daemon);
	jobs_free(daemon);
	accounts_free(daemon);
	zone_watch_free(daemon->zone_watch);
	job_zones_free(daemon->zones);
	clock_free(daemon->clock);
	store_close(daemon->store);
	runner_free(daemon->runner);
	sd_event_unref(daemon->loop);
}

int daemon_run(const struct options *options)
{
	struct daemon daemon = { .options = *options, .uid = geteuid() };
	int state, lock, err;

	umask(077);
	state = lock_state(options->state, &lock);
	start(&daemon, state);
	need_success(sd_event_loop(daemon.loop));
	err = ledger_commit(&daemon, NULL);
	finish(&daemon);
	close(state);
	close(lock);
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}
