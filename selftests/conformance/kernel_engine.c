// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Choosing an engine, and the calls that only the kernel's has. */
#include <fcntl.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/mount.h>
#include <sys/wait.h>

#include "fixture.h"

#define NOBODY 65534

static struct ktrigger_error error;

/* The engine that @asked leads to, or an errno. Its words are in @error. */
static int choose(enum ktrigger_engine asked, const char *name)
{
	struct ktrigger_config config = {};
	struct ktrigger *handle;
	int outcome;

	strcpy(config.name, name);
	outcome = ktrigger_create(&handle, &config, asked, &error);
	if (outcome)
		return outcome;
	outcome = ktrigger_engine(handle);
	snprintf(error.message, sizeof(error.message), "%s",
		 ktrigger_engine_reason(handle));
	ktrigger_close(handle);
	return outcome;
}

#define EXPECT_WORD(word) \
	EXPECT_NE(NULL, strstr(error.message, word)) TH_LOG("%s", error.message)

TEST_F(schedule, suite_runs_on_the_kernel)
{
	EXPECT_EQ(KTRIGGER_ENGINE_KERNEL, ktrigger_engine(self->handle));
}

TEST(variable_picks_the_engine)
{
	EXPECT_EQ(KTRIGGER_ENGINE_KERNEL, choose(KTRIGGER_ENGINE_AUTO, ""));
	setenv("KTRIGGER_ENGINE", "auto", 1);
	EXPECT_EQ(KTRIGGER_ENGINE_KERNEL, choose(KTRIGGER_ENGINE_AUTO, ""));
	setenv("KTRIGGER_ENGINE", "", 1);
	EXPECT_EQ(KTRIGGER_ENGINE_KERNEL, choose(KTRIGGER_ENGINE_AUTO, ""));

	setenv("KTRIGGER_ENGINE", "process", 1);
	EXPECT_EQ(KTRIGGER_ENGINE_PROCESS, choose(KTRIGGER_ENGINE_AUTO, ""));
	EXPECT_WORD("KTRIGGER_ENGINE");
	EXPECT_EQ(KTRIGGER_ENGINE_KERNEL, choose(KTRIGGER_ENGINE_KERNEL, ""));
	EXPECT_EQ(-EOPNOTSUPP, choose(KTRIGGER_ENGINE_AUTO, "jobs"));

	setenv("KTRIGGER_ENGINE", "steam", 1);
	EXPECT_EQ(-EINVAL, choose(KTRIGGER_ENGINE_AUTO, ""));
	EXPECT_WORD("KTRIGGER_ENGINE");
	EXPECT_WORD("steam");
	EXPECT_EQ(-EINVAL, choose(KTRIGGER_ENGINE_PROCESS + 1, ""));
}

static void expect_fallback(struct __test_metadata *_metadata,
			    const char *remedy)
{
	struct ktrigger_status next = {};
	struct ktrigger *handle;

	EXPECT_EQ(KTRIGGER_ENGINE_PROCESS, choose(KTRIGGER_ENGINE_AUTO, ""));
	EXPECT_WORD(KTRIGGER_DEVICE);

	EXPECT_GT(0, choose(KTRIGGER_ENGINE_KERNEL, ""));
	EXPECT_WORD(remedy);
	EXPECT_GT(0, choose(KTRIGGER_ENGINE_AUTO, "jobs"));
	EXPECT_WORD(remedy);
	EXPECT_GT(0, ktrigger_open(&handle, 0, "jobs", 0, &error));
	EXPECT_WORD(remedy);
	EXPECT_GT(0, ktrigger_next_schedule(&next, &error));
	EXPECT_WORD(remedy);

	setenv("KTRIGGER_ENGINE", "kernel", 1);
	EXPECT_GT(0, choose(KTRIGGER_ENGINE_AUTO, ""));
}

TEST(denied_device)
{
	ASSERT_EQ(0, setuid(NOBODY));
	expect_fallback(_metadata, "group");
}

TEST(missing_device)
{
	ASSERT_EQ(0, unshare(CLONE_NEWNS));
	ASSERT_EQ(0, mount("none", "/dev", "tmpfs", 0, NULL));
	expect_fallback(_metadata, "ktrigctl load");
}

TEST(named_schedules)
{
	struct ktrigger *creator = CREATE(.name = "jobs",
					  .clock = CLOCK_BOOTTIME);
	uint64_t id = ADD(creator, .deadline = PAST);
	struct ktrigger_status next = {};
	struct ktrigger *reader;
	char long_name[200] = {};

	ktrigger_close(creator);
	EXPECT_EQ(-EEXIST, choose(KTRIGGER_ENGINE_AUTO, "jobs"));
	EXPECT_WORD("jobs");
	EXPECT_EQ(-EINVAL, choose(KTRIGGER_ENGINE_AUTO, "a/b"));
	EXPECT_WORD("name");
	EXPECT_EQ(-ENOENT, ktrigger_open(&reader, 0, "gone", 0, &error));
	EXPECT_WORD("gone");
	memset(long_name, 'a', sizeof(long_name) - 1);
	EXPECT_EQ(-EINVAL, ktrigger_open(&reader, 0, long_name, 0, &error));

	EXPECT_EQ(1, ktrigger_next_schedule(&next, NULL));
	EXPECT_STREQ("jobs", next.config.name);
	EXPECT_EQ(0, ktrigger_next_schedule(&next, NULL));

	ASSERT_EQ(0, ktrigger_open(&reader, KTRIGGER_SELF, "jobs",
				   KTRIGGER_ACCESS_READ, NULL));
	EXPECT_GE(now(CLOCK_BOOTTIME) + HOUR, ktrigger_now(reader));
	EXPECT_EQ(-EBADF, TRY_ADD(reader, .deadline = PAST));
	EXPECT_EQ(id, take(reader).id);
	EXPECT_EQ(0, ktrigger_destroy(reader));
}

TEST_F(schedule, child_may_use_the_handle)
{
	pid_t child = fork();

	if (!child) {
		ADD(self->handle, .cookie = 7, .deadline = PAST);
		_exit(0);
	}
	EXPECT_EQ(7, take(self->handle).cookie);
	waitpid(child, NULL, 0);
}

TEST_F(schedule, adopts_a_bound_descriptor)
{
	int unbound = open(KTRIGGER_DEVICE, O_RDWR);
	int fd = dup(ktrigger_fd(self->handle));
	struct ktrigger *adopted;

	EXPECT_EQ(-ENOTCONN, ktrigger_adopt(&adopted, unbound, &error));
	EXPECT_EQ(0, close(unbound));

	ASSERT_EQ(0, fcntl(fd, F_SETFL, 0));
	ASSERT_EQ(0, ktrigger_adopt(&adopted, fd, NULL));
	EXPECT_EQ(-EAGAIN, try_take(adopted));
	ADD(adopted, .cookie = 7, .deadline = ktrigger_now(adopted));
	ktrigger_close(adopted);
	EXPECT_EQ(-1, close(fd));
	EXPECT_EQ(7, take(self->handle).cookie);
}

TEST_F(schedule, notifies_an_eventfd)
{
	int event = eventfd(0, EFD_NONBLOCK);
	eventfd_t count;

	ASSERT_EQ(0, ktrigger_notify(self->handle, event));
	ADD(self->handle, .deadline = PAST);
	WAIT_FOR(!eventfd_read(event, &count));
	EXPECT_EQ(0, ktrigger_notify(self->handle, -1));
}

TEST_HARNESS_MAIN
