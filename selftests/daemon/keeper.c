// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A keeper that is held up just after it has seen its command still running. */
#include <kselftest_harness.h>
#include <require.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "../../tools/ktriggerd-launch/keeper.h"

typeof(clock_gettime) __real_clock_gettime;
typeof(waitpid) __real_waitpid;

static time_t held_for;

int __wrap_clock_gettime(clockid_t clock, struct timespec *time)
{
	int error = __real_clock_gettime(clock, time);

	time->tv_sec += held_for;
	return error;
}

/* The command ends, and then two hours pass, before this returns. */
pid_t __wrap_waitpid(pid_t pid, int *status, int options)
{
	pid_t found = __real_waitpid(pid, status, options);
	siginfo_t info;

	if (!found) {
		close(open("gate", O_WRONLY));
		REQUIRE(!waitid(P_ALL, 0, &info, WEXITED | WNOWAIT));
		held_for = 2 * HOUR / SECOND;
	}
	return found;
}

TEST(command_that_ended_in_time_has_no_timeout)
{
	char path[] = "/tmp/keeper.XXXXXX";
	struct launch launch = {
		.terms = { .run = 1, .timeout = HOUR, .owner = geteuid() },
		.argv = (const char *[]){ "/bin/sh", "-c", "echo; : <$0/gate",
					  path, NULL },
		.envp = (const char *[]){ NULL },
	};
	struct run_folder folder = { .socket = -1 };
	struct report report = {};
	pid_t keeper;

	ASSERT_TRUE(mkdtemp(path) && !chdir(path) && !mkfifo("gate", 0600));
	/* A keeper closes this number. */
	ASSERT_EQ(GATE_FD, dup2(STDIN_FILENO, GATE_FD));
	folder.fd = open(".", O_DIRECTORY);
	folder.locks = creat(RUN_LOCKS, 0600);
	keeper = fork();
	if (!keeper) {
		sigset_t all;

		sigfillset(&all);
		sigprocmask(SIG_SETMASK, &all, NULL);
		keeper_main(&folder, &launch, NULL);
	}
	ASSERT_EQ(keeper, __real_waitpid(keeper, NULL, 0));

	EXPECT_LT(0, read(open("1", O_RDONLY), &report, sizeof(report)));
	EXPECT_EQ(REPORT_EXITED, report.kind);
	EXPECT_EQ(0, report.status);
	EXPECT_LT(HOUR, report.ended - report.started);
	EXPECT_FALSE(unlink("1") || unlink("gate") || unlink(RUN_LOCKS) ||
		     rmdir(path));
}

TEST_HARNESS_MAIN
