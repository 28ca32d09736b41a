// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * What happens after the suspend notifiers and before the freezer. The kernel
 * waits there, for 5 s at most, for its own helper programs to end. So these
 * tests have it start a modprobe that does not end until they say so.
 */
#include <sys/socket.h>
#include <sys/wait.h>

#include "fixture.h"

#define MODPROBE "/proc/sys/kernel/modprobe"
#define SCRIPT "/tmp/slow-modprobe"
#define FIFO "/tmp/slow-modprobe.fifo"
#define ATTEMPTS 5

struct descent {
	pid_t asker;
	pid_t suspender;
	int hold;
};

static bool sleeps_in(pid_t pid, const char *function)
{
	char path[32], stack[PAGE] = "";
	int fd;

	sprintf(path, "/proc/%d/stack", pid);
	fd = open(path, O_RDONLY);
	REQUIRE(read(fd, stack, sizeof(stack) - 1) >= 0);
	close(fd);
	return strstr(stack, function);
}

static bool has_ended(pid_t child)
{
	siginfo_t info = {};

	REQUIRE(!waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT));
	return info.si_pid;
}

static void start_modprobe(struct descent *descent)
{
	char *usual = strdup(read_text(MODPROBE));

	close(creat(SCRIPT, 0700));
	REQUIRE(!write_text(SCRIPT,
			    "#!/bin/sh\nread -r line <" FIFO "\nexit 1\n"));
	REQUIRE(!mkfifo(FIFO, 0600) && !write_text(MODPROBE, SCRIPT));
	descent->asker = spawn();
	if (!descent->asker)
		_exit(socket(AF_APPLETALK, SOCK_DGRAM, 0) >= 0);
	descent->hold = open(FIFO, O_WRONLY);
	REQUIRE(descent->hold >= 0 && !write_text(MODPROBE, usual));
	REQUIRE(!unlink(FIFO) && !unlink(SCRIPT));
	free(usual);
}

static struct descent start_descent(void)
{
	struct descent descent;

	start_modprobe(&descent);
	descent.suspender = spawn();
	if (!descent.suspender)
		_exit(-suspend(15));
	WAIT_FOR(sleeps_in(descent.suspender, "usermodehelper_disable") ||
		 has_ended(descent.suspender));
	return descent;
}

/* Returns the suspend's errno, which is EAGAIN if it had given up waiting. */
static int finish_descent(struct descent descent)
{
	int status;

	/* Children hold the descriptor too, so closing it would not do. */
	REQUIRE(write(descent.hold, "\n", 1) == 1);
	close(descent.hold);
	REQUIRE(!reap(descent.asker));
	status = reap(descent.suspender);
	REQUIRE(WIFEXITED(status));
	return WEXITSTATUS(status);
}

static int create_waking(void)
{
	return CREATE(.clock = CLOCK_BOOTTIME, .flags = KTRIGGER_SCHEDULE_WAKE);
}

/* With a period, one deadline is still ahead when the add returns. */
static void pass_a_deadline(int fd)
{
	ADD(fd, .deadline = MS, .period = 50 * MS, .flags = KTRIGGER_RELATIVE);
	take(fd);
	take(fd);
}

TEST_F(device, firing_on_the_way_down_stops_the_suspend)
{
	int error = EAGAIN;

	for (int i = 0; i < ATTEMPTS && error == EAGAIN; i++) {
		int fd = create_waking();
		struct descent descent = start_descent();

		pass_a_deadline(fd);
		error = finish_descent(descent);
		close(fd);
	}
	EXPECT_EQ(EBUSY, error);
}

/* It would hear of no suspend, and so set no alarm for what is added to it. */
TEST_F(device, new_schedule_waits_until_the_suspend_is_over)
{
	bool created = false;
	int error = EAGAIN;

	for (int i = 0; i < ATTEMPTS && error == EAGAIN; i++) {
		int fd = create_waking();
		struct descent descent = start_descent();
		pid_t creator = spawn();

		if (!creator)
			_exit(create_waking() < 0);
		WAIT_FOR(sleeps_in(creator, "lock_system_sleep") ||
			 has_ended(creator));
		created = has_ended(creator);
		pass_a_deadline(fd);
		error = finish_descent(descent);
		EXPECT_EQ(0, reap(creator));
		close(fd);
	}
	EXPECT_EQ(EBUSY, error);
	EXPECT_FALSE(created);
}

TEST_HARNESS_MAIN
