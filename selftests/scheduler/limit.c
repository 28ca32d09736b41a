// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A scheduler to which the module refuses more. Only for a guest. */
#include <fcntl.h>
#include <kselftest_harness.h>

#include "support.h"

#define PARAMETER "/sys/module/ktrigger/parameters/root_triggers"
#define LIMIT 1000

FIXTURE(limited)
{
	char saved[32];
};

static void set_limit(const char *text)
{
	int fd = open(PARAMETER, O_WRONLY);

	MUST(write(fd, text, strlen(text)) < 0);
	close(fd);
}

FIXTURE_SETUP(limited)
{
	int fd = open(PARAMETER, O_RDONLY);
	char text[16];

	MUST(!getenv("KTRIGGER_MODULE"));
	MUST(read(fd, self->saved, sizeof(self->saved) - 1) <= 0);
	close(fd);
	snprintf(text, sizeof(text), "%d", LIMIT);
	set_limit(text);
}

FIXTURE_TEARDOWN(limited)
{
	set_limit(self->saved);
}

TEST_F(limited, refusal_names_the_limit_and_loses_nothing)
{
	struct ktrigger_scheduler *s = new_scheduler();
	const struct ktrigger_schedule now = {};
	struct ktrigger_error error;
	struct probe probe = {};
	struct ktrigger_action action = probing(note, &probe, NULL);
	int added = 0, ret;

	while (!(ret = ktrigger_call_at(s, 1, note, &probe, NULL)))
		ASSERT_LE(++added, LIMIT);
	EXPECT_EQ(-EDQUOT, ret);
	EXPECT_GT(added, LIMIT - 100);
	EXPECT_EQ(-EDQUOT, ktrigger_schedule(s, &now, &action, NULL, &error));
	EXPECT_NE(NULL, strstr(error.message, "root_triggers"));
	ASSERT_EQ(0, ktrigger_scheduler_run(s));
	EXPECT_ATOMIC(added, probe.begun);
	EXPECT_ATOMIC(0, probe.done);

	/* The slots that got no trigger get one once there is room. */
	set_limit(self->saved);
	for (int i = 0; i < 2 * LIMIT; i++)
		call_at(s, 1, note, &probe);
	ASSERT_EQ(0, ktrigger_scheduler_run(s));
	EXPECT_ATOMIC(added + 2 * LIMIT, probe.begun);
	ktrigger_scheduler_destroy(s);
}

#define NOBODY 65534

TEST(wall_clock_works_after_giving_up_root)
{
	struct ktrigger_scheduler *s, *strict = new_scheduler();
	const struct ktrigger_schedule past = { .at = 1 };
	struct probe probe = {};
	struct ktrigger_action action = probing(note, &probe, NULL);

	MUST(ktrigger_scheduler_create(&s, NULL, NULL));
	ASSERT_EQ(KTRIGGER_ENGINE_KERNEL, ktrigger_scheduler_engine(s));
	EXPECT_NE(NULL, strstr(ktrigger_scheduler_engine_reason(s), "loaded"));
	MUST(setuid(NOBODY));
	ASSERT_EQ(0, ktrigger_schedule(s, &past, &action, NULL, NULL));
	ASSERT_EQ(0, ktrigger_scheduler_run(s));
	EXPECT_ATOMIC(1, probe.begun);

	/* One that asked for the kernel gets nothing else. */
	EXPECT_EQ(-EACCES,
		  ktrigger_schedule(strict, &past, &action, NULL, NULL));
	ktrigger_scheduler_destroy(strict);
	ktrigger_scheduler_destroy(s);
}

TEST_HARNESS_MAIN
