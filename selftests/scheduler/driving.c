// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The three ways to drive a scheduler, quitting, and fork(). */
#include <dirent.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/syscall.h>

#include "fixture.h"

TEST_F(scheduler, edge_triggered_loop_gets_a_whole_burst)
{
	struct epoll_event event = { .events = EPOLLIN | EPOLLET };
	int epoll = epoll_create1(0), fired = 0, dispatches = 0, i;

	MUST(epoll_ctl(epoll, EPOLL_CTL_ADD, ktrigger_scheduler_fd(self->s),
		       &event));
	for (i = 0; i < 10000; i++)
		call_at(self->s, 1 + i % 7, note, &self->a);
	add(self->s, SCHEDULE(.at = 1), probing(note, &self->a, NULL));
	for (; self->a.begun < 10001; dispatches++) {
		ASSERT_EQ(1, epoll_wait(epoll, &event, 1, -1));
		fired += ktrigger_scheduler_dispatch(self->s);
	}
	EXPECT_EQ(10001, fired);
	EXPECT_GT(dispatches, 1);
	close(epoll);
}

static void drive_again(const struct ktrigger_event *event)
{
	MUST(ktrigger_scheduler_dispatch(event->scheduler) != -EALREADY);
	MUST(ktrigger_scheduler_run(event->scheduler) != -EALREADY);
	MUST(ktrigger_scheduler_start(event->scheduler) != -EALREADY);
	note(event);
}

TEST_F(scheduler, one_driver_at_a_time)
{
	call_at(self->s, 0, drive_again, &self->a);
	turn(self->s);
	ASSERT_EQ(0, ktrigger_scheduler_start(self->s));
	EXPECT_EQ(-EALREADY, ktrigger_scheduler_dispatch(self->s));
	EXPECT_NE(NULL, strstr(ktrigger_strerror(-EALREADY), "has a driver"));
	call_at(self->s, 0, drive_again, &self->a);
	WAIT_FOR(self->a.begun == 2);
}

static void quit(const struct ktrigger_event *event)
{
	ktrigger_scheduler_quit(event->scheduler);
}

TEST_F(scheduler, quit_loses_no_firing_that_was_read)
{
	call_at(self->s, 1, quit, NULL);
	call_at(self->s, 2, note, &self->a);
	ASSERT_EQ(0, ktrigger_scheduler_run(self->s));
	EXPECT_ATOMIC(0, self->a.begun);
	turn(self->s);
	EXPECT_ATOMIC(1, self->a.begun);
}

static struct ktrigger_scheduler *interrupted;

static void on_signal(int number UNUSED)
{
	/* NOLINTNEXTLINE(bugprone-signal-handler): it promises to be safe */
	ktrigger_scheduler_quit(interrupted);
}

TEST_F(scheduler, quit_from_a_signal_handler)
{
	interrupted = self->s;
	call_at(self->s, NEVER, note, &self->a);
	signal(SIGALRM, on_signal);
	ualarm(5000, 0);
	EXPECT_EQ(0, ktrigger_scheduler_run(self->s));
}

static void *cancel_later(void *probe)
{
	const struct ktrigger_event *event = ((struct probe *)probe)->events;

	WAIT_FOR(((struct probe *)probe)->begun);
	usleep(10000);
	MUST(ktrigger_unschedule(event->scheduler, event->id));
	return NULL;
}

TEST_F(scheduler, run_returns_when_another_thread_cancels_the_last)
{
	pthread_t thread;

	add(self->s, SCHEDULE(.period = NEVER), probing(note, &self->a, NULL));
	MUST(pthread_create(&thread, NULL, cancel_later, &self->a));
	EXPECT_EQ(0, ktrigger_scheduler_run(self->s));
	EXPECT_ATOMIC(1, self->a.done);
	pthread_join(thread, NULL);
}

static void postpone(const struct ktrigger_event *event)
{
	MUST(ktrigger_move_to(event->scheduler, event->id, NEVER));
	note(event);
}

TEST_F(scheduler, run_returns_when_another_thread_cancels_the_last_call)
{
	pthread_t thread;

	call_at(self->s, 0, postpone, &self->a);
	MUST(pthread_create(&thread, NULL, cancel_later, &self->a));
	EXPECT_EQ(0, ktrigger_scheduler_run(self->s));
	pthread_join(thread, NULL);
}

static void takes_no_signals(const struct ktrigger_event *event)
{
	sigset_t blocked;

	pthread_sigmask(SIG_BLOCK, NULL, &blocked);
	MUST(!sigismember(&blocked, SIGTERM));
	note(event);
}

TEST_F(scheduler, thread_can_quit_and_start_again)
{
	int round;

	for (round = 1; round <= 20; round++) {
		ASSERT_EQ(0, ktrigger_scheduler_start(self->s));
		call_at(self->s, 0, takes_no_signals, &self->a);
		WAIT_FOR(self->a.begun == round);
		ktrigger_scheduler_quit(self->s);
	}
}

static int count_entries(const char *path)
{
	DIR *folder = opendir(path);
	int count = 0;

	MUST(!folder);
	while (readdir(folder))
		count++;
	closedir(folder);
	return count;
}

static int count_descriptors(void)
{
	return count_entries("/proc/self/fd");
}

TEST(no_thread_is_started_unasked)
{
	int threads = count_entries("/proc/self/task");
	struct ktrigger_scheduler *s = new_scheduler();
	struct ktrigger_notifier *notifier;
	struct probe probe = {};

	MUST(ktrigger_notifier_create(&notifier, s));
	add(s, SCHEDULE(.cron = "@daily", .zone = "UTC"),
	    probing(note, &probe, NULL));
	run_for(s, MS);
	EXPECT_EQ(threads, count_entries("/proc/self/task"));
	ktrigger_notifier_destroy(notifier);
	ktrigger_scheduler_destroy(s);
}

TEST(child_destroys_everything_and_the_parent_goes_on)
{
	int descriptors = count_descriptors(), status;
	struct ktrigger_scheduler *s = new_scheduler();
	struct ktrigger_pool *pool = new_pool(2, 2);
	struct ktrigger_notifier *notifier;
	struct probe work = {}, boot = {}, wall = {};
	struct ktrigger_action action = probing(hold, &work, pool);
	int boot_count, wall_count;
	pid_t child;

	MUST(ktrigger_notifier_create(&notifier, s));
	MUST(ktrigger_scope_create(&action.scope, s, NULL));
	MUST(ktrigger_scope_start(action.scope));
	MUST(ktrigger_submit(s, &action));
	add(s, SCHEDULE(.period = MS), probing(note, &boot, NULL));
	add(s, SCHEDULE(.at = 1, .period = MS), probing(note, &wall, NULL));
	MUST(ktrigger_scheduler_start(s));
	/* A thread that is still starting may hold the sanitizer's locks. */
	WAIT_FOR(work.begun && boot.begun && wall.begun);

	child = fork();
	if (child) {
		ASSERT_EQ(child, waitpid(child, &status, 0));
		EXPECT_EQ(0, status);
		boot_count = boot.begun;
		wall_count = wall.begun;
		WAIT_FOR(boot.begun > boot_count + 1 &&
			 wall.begun > wall_count + 1);
		EXPECT_ATOMIC(0, work.ended);
	}
	ktrigger_notifier_destroy(notifier);
	ktrigger_scope_destroy(action.scope);
	ktrigger_scheduler_destroy(s);
	ktrigger_pool_destroy(pool);
	/* Past the sanitizers, which miss the threads of the parent. */
	if (!child)
		syscall(SYS_exit_group,
			work.done || count_descriptors() != descriptors);
	EXPECT_ATOMIC(1, work.done);
	EXPECT_EQ(descriptors, count_descriptors());
}

TEST(errnos_of_the_calls_are_put_in_their_own_words)
{
	EXPECT_NE(NULL, strstr(ktrigger_strerror(-ETIMEDOUT), "no firing"));
	EXPECT_NE(NULL, strstr(ktrigger_strerror(-EAGAIN), "pool is full"));
	EXPECT_NE(NULL, strstr(ktrigger_strerror(-EBADF), "access"));
	EXPECT_NE(NULL, strstr(ktrigger_strerror(-EOPNOTSUPP), "engine"));
	EXPECT_NE(NULL, strstr(ktrigger_strerror(-EDEADLK), "scope"));
}

TEST_HARNESS_MAIN
