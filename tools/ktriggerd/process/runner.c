// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The daemon's side of running commands: sending launches, hearing reports. */
#include <dirent.h>
#include <errno.h>
#include <search.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/pidfd.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../base.h"
#include "../buffer.h"
#include "../log.h"
#include "../loop.h"
#include "../paths.h"
#include "detach.h"
#include "runner.h"

struct attempt {
	int64_t run;
	uint32_t number; /* zero if it was adopted */
	struct runner *runner;
	void *data;
	sd_event_source *keeper; /* its pidfd, once that is known */
	bool stop_wanted;
	bool vanished;

	TAILQ_ENTRY(attempt) link; /* in runner->vanished */
};

struct runner {
	sd_event *loop;
	report_handler *handler;
	int folder;
	int locks;
	struct rlimit descriptors; /* the limit that commands inherit */

	pid_t launcher;
	sd_event_source *launches;
	struct buffer unsent;

	sd_event_source *reports;
	void *attempts; /* a tree, by run */
	/* Those whose keepers are gone, perhaps with a report still unread. */
	TAILQ_HEAD(, attempt) vanished;
	struct buffer filed; /* the runs whose files the next commit frees */
};

static int compare_attempts(const void *a, const void *b)
{
	const struct attempt *left = a, *right = b;

	return (left->run > right->run) - (left->run < right->run);
}

static struct attempt *attempt_new(struct runner *runner, int64_t run,
				   void *data)
{
	struct attempt *attempt = need(malloc(sizeof(*attempt)));

	*attempt =
		(struct attempt){ .run = run, .runner = runner, .data = data };
	need(tsearch(attempt, &runner->attempts, compare_attempts));
	return attempt;
}

static struct attempt *find_attempt(struct runner *runner, int64_t run)
{
	struct attempt key = { .run = run };
	struct attempt **found = tfind(&key, &runner->attempts,
				       compare_attempts);

	return found ? *found : NULL;
}

static void attempt_free(void *data)
{
	struct attempt *attempt = data;

	sd_event_source_disable_unref(attempt->keeper);
	free(attempt);
}

static void attempt_end(struct runner *runner, struct attempt *attempt,
			const struct report *report)
{
	void *data = attempt->data;

	buffer_append(&runner->filed, &attempt->run, sizeof(attempt->run));
	if (attempt->vanished)
		TAILQ_REMOVE(&runner->vanished, attempt, link);
	tdelete(attempt, &runner->attempts, compare_attempts);
	attempt_free(attempt);
	runner->handler(data, report);
}

static void note_vanished(struct attempt *attempt)
{
	if (!attempt->vanished)
		TAILQ_INSERT_TAIL(&attempt->runner->vanished, attempt, link);
	attempt->vanished = true;
}

static int on_keeper_exit(sd_event_source *source, int fd, uint32_t events,
			  void *data)
{
	struct attempt *attempt = data;

	note_vanished(attempt);
	runner_collect(attempt->runner);
	return 0;
}

static pid_t find_keeper(const struct attempt *attempt)
{
	struct flock lock = run_lock(attempt->run);

	if (fcntl(attempt->runner->locks, F_GETLK, &lock) ||
	    lock.l_type == F_UNLCK)
		return 0;
	return lock.l_pid;
}

static void watch_keeper(struct attempt *attempt)
{
	pid_t pid;
	int fd;

	if (attempt->keeper)
		return;
	pid = find_keeper(attempt);
	fd = pid ? pidfd_open(pid, 0) : -1;

	/* The second look proves that the pid had not been reused. */
	if (!pid || find_keeper(attempt) != pid) {
		note_vanished(attempt);
		if (fd >= 0)
			close(fd);
	} else if (fd < 0) {
		log_error("cannot watch the keeper with pid %d: %m", pid);
	} else {
		attempt->keeper = watch_fd(attempt->runner->loop, fd,
					   on_keeper_exit, attempt);
		if (attempt->stop_wanted)
			attempt_stop(attempt);
	}
}

void attempt_stop(struct attempt *attempt)
{
	attempt->stop_wanted = true;
	if (attempt->keeper)
		pidfd_send_signal(sd_event_source_get_io_fd(attempt->keeper),
				  SIGTERM, NULL, 0);
}

static bool is_whole(const struct report *report, ssize_t size)
{
	return size >= (ssize_t)REPORT_HEADER_SIZE &&
	       (size_t)size == REPORT_HEADER_SIZE + report->length;
}

static bool read_file(const struct runner *runner, int64_t run,
		      struct report *report)
{
	char name[REPORT_NAME_SIZE];
	int fd = openat(runner->folder, report_name(name, run),
			O_RDONLY | O_CLOEXEC);
	bool whole;

	if (fd < 0)
		return false;
	whole = is_whole(report, read(fd, report, sizeof(*report)));
	close(fd);
	return whole;
}

static void remove_file(const struct runner *runner, int64_t run)
{
	char name[REPORT_NAME_SIZE];

	unlinkat(runner->folder, report_name(name, run), 0);
}

/* A daemon can die between a commit and the removal of its files. */
static void list_files(struct runner *runner)
{
	struct dirent **files;
	int count = scandirat(runner->folder, ".", &files, NULL, NULL);

	if (count < 0)
		die("cannot list \"runs\" in the state folder: %m");
	while (count--) {
		int64_t run = strtoll(files[count]->d_name, NULL, 10);

		if (run)
			buffer_append(&runner->filed, &run, sizeof(run));
		free(files[count]);
	}
	free(files);
}

void runner_forget_reports(struct runner *runner)
{
	const int64_t *runs = (const int64_t *)runner->filed.bytes;
	size_t length = buffer_length(&runner->filed);

	for (size_t i = 0; i < length / sizeof(*runs); i++) {
		/* The file of a run that is going again is its new attempt's. */
		if (!find_attempt(runner, runs[i]))
			remove_file(runner, runs[i]);
	}
	buffer_consume(&runner->filed, length);
}

/* Returns false once no report is waiting. */
static bool take_report(struct runner *runner)
{
	struct attempt *attempt;
	struct report report;
	ssize_t size;

	size = recv(sd_event_source_get_io_fd(runner->reports), &report,
		    sizeof(report), MSG_DONTWAIT);
	if (!is_whole(&report, size))
		return size >= 0;
	attempt = find_attempt(runner, report.run);
	/* The last attempt may have been ended by its file before it sent this. */
	if (!attempt || report.attempt < attempt->number)
		return true;

	if (report.kind == REPORT_STARTED) {
		watch_keeper(attempt);
		runner->handler(attempt->data, &report);
	} else {
		attempt_end(runner, attempt, &report);
	}
	return true;
}

void runner_collect(struct runner *runner)
{
	struct attempt *attempt;
	struct report report;

	/* It ends: only the daemon's own launches make reports. */
	while (take_report(runner))
		;
	while ((attempt = TAILQ_FIRST(&runner->vanished))) {
		if (!read_file(runner, attempt->run, &report))
			report = (struct report){ .kind = REPORT_LOST };
		attempt_end(runner, attempt, &report);
	}
}

static int on_report(sd_event_source *source, int fd, uint32_t events,
		     void *data)
{
	runner_collect(data);
	return 0;
}

struct attempt *runner_adopt(struct runner *runner, int64_t run, void *data)
{
	struct attempt *attempt = attempt_new(runner, run, data);
	char name[REPORT_NAME_SIZE];
	struct stat file;

	if (!fstatat(runner->folder, report_name(name, run), &file, 0) &&
	    file.st_size)
		note_vanished(attempt);
	else
		watch_keeper(attempt);
	return attempt;
}

static void send_launches(struct runner *runner)
{
	/* If this fails the launcher is dead, which on_launcher() hears. */
	buffer_send(&runner->unsent,
		    sd_event_source_get_io_fd(runner->launches));
	sd_event_source_set_io_events(runner->launches,
				      buffer_length(&runner->unsent) ?
					      EPOLLOUT :
					      0);
}

static void pack(struct buffer *strings, const char *text)
{
	buffer_append(strings, text ?: "", strlen(text ?: "") + 1);
}

struct attempt *runner_launch(struct runner *runner,
			      const struct launch *launch, void *data)
{
	struct launch_header header = { .terms = launch->terms };
	bool backlog = buffer_length(&runner->unsent);
	struct buffer strings = {};
	struct attempt *attempt;

	/* The last attempt's report must not be taken for this one's. */
	if (launch->terms.attempt > 1)
		remove_file(runner, launch->terms.run);

	pack(&strings, launch->user);
	pack(&strings, launch->input);
	pack(&strings, launch->mail_to);
	pack(&strings, launch->mail_from);
	pack(&strings, launch->title);
	while (launch->argv[header.argc])
		pack(&strings, launch->argv[header.argc++]);
	while (launch->envp[header.envc])
		pack(&strings, launch->envp[header.envc++]);
	header.size = buffer_length(&strings);

	buffer_append(&runner->unsent, &header, sizeof(header));
	buffer_append(&runner->unsent, strings.bytes, header.size);
	free(strings.bytes);
	if (!backlog)
		send_launches(runner);
	attempt = attempt_new(runner, launch->terms.run, data);
	attempt->number = launch->terms.attempt;
	return attempt;
}

static void spawn_launcher(pid_t *pid, int launches, int gate)
{
	char *argv[2] = { path_beside_self(LAUNCHER_PROGRAM) };
	posix_spawn_file_actions_t files;

	posix_spawn_file_actions_init(&files);
	posix_spawn_file_actions_adddup2(&files, launches, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&files, gate, GATE_FD);
	posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null",
					 O_RDWR, 0);
	posix_spawn_file_actions_addclosefrom_np(&files, GATE_FD + 1);
	errno = kt_spawn_detached(pid, argv[0], &files, POSIX_SPAWN_SETSIGDEF,
				  argv, environ);
	if (errno)
		die("cannot start %s, which belongs beside ktriggerd: %m",
		    argv[0]);
	free(argv[0]);
}

static int on_launcher(sd_event_source *source, int fd, uint32_t events,
		       void *data);

static void start_launcher(struct runner *runner)
{
	int gate = openat(runner->folder, ".", O_DIRECTORY | O_CLOEXEC);
	int ends[2];

	if (gate < 0 ||
	    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		die("cannot start the launcher: %m");
	if (flock(gate, LOCK_EX | LOCK_NB)) {
		log_info("waiting for the last launcher to finish");
		flock(gate, LOCK_EX);
	}
	spawn_launcher(&runner->launcher, ends[1], gate);
	prlimit(runner->launcher, RLIMIT_NOFILE, &runner->descriptors, NULL);
	close(gate);
	close(ends[1]);
	runner->launches = watch_fd(runner->loop, ends[0], on_launcher, runner);
}

static void stop_launcher(struct runner *runner)
{
	shutdown(sd_event_source_get_io_fd(runner->launches), SHUT_RDWR);
	sd_event_source_disable_unref(runner->launches);
	buffer_consume(&runner->unsent, buffer_length(&runner->unsent));
	waitpid(runner->launcher, NULL, 0);
}

static void look_again(const void *node, VISIT visit, int depth)
{
	if (visit == leaf || visit == postorder)
		watch_keeper(*(struct attempt *const *)node);
}

static int on_launcher(sd_event_source *source, int fd, uint32_t events,
		       void *data)
{
	struct runner *runner = data;

	if (!(events & (EPOLLHUP | EPOLLERR))) {
		send_launches(runner);
		return 0;
	}
	log_error("the launcher died; starting another");
	stop_launcher(runner);
	start_launcher(runner);
	twalk(runner->attempts, look_again);
	runner_collect(runner);
	return 0;
}

/* The socket for reports, by a path that is short wherever @folder is. */
static struct sockaddr_un report_address(int folder)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	snprintf(address.sun_path, sizeof(address.sun_path),
		 "/proc/self/fd/%d/" RUN_REPORTS, folder);
	return address;
}

struct runner *runner_new(sd_event *loop, int state_folder,
			  report_handler *handler)
{
	struct runner *runner = need(calloc(1, sizeof(*runner)));
	struct sockaddr_un address;
	struct rlimit raised;
	int fd;

	runner->loop = loop;
	runner->handler = handler;
	TAILQ_INIT(&runner->vanished);

	/* Each attempt takes a descriptor. */
	getrlimit(RLIMIT_NOFILE, &runner->descriptors);
	raised.rlim_cur = raised.rlim_max = runner->descriptors.rlim_max;
	setrlimit(RLIMIT_NOFILE, &raised);

	mkdirat(state_folder, "runs", 0700);
	runner->folder = openat(state_folder, "runs",
				O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (runner->folder < 0)
		die("cannot make \"runs\" in the state folder: %m");
	runner->locks = openat(runner->folder, RUN_LOCKS,
			       O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	if (runner->locks < 0)
		die("cannot make \"runs/" RUN_LOCKS
		    "\" in the state folder: %m");
	start_launcher(runner);

	/* Bound only now: a full queue would have held up the old launcher. */
	unlinkat(runner->folder, RUN_REPORTS, 0);
	address = report_address(runner->folder);
	fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	if (fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof(address)))
		die("cannot make a socket in the state folder: %m");
	runner->reports = watch_fd(runner->loop, fd, on_report, runner);
	list_files(runner);
	return runner;
}

void runner_free(struct runner *runner)
{
	sd_event_source_disable_unref(runner->reports);
	stop_launcher(runner);
	tdestroy(runner->attempts, attempt_free);
	free(runner->filed.bytes);
	close(runner->locks);
	close(runner->folder);
	free(runner);
}
