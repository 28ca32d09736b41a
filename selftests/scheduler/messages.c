// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The library's words for what the module refuses. */
#include <fcntl.h>
#include <kselftest_harness.h>
#include <ktrigger/scheduler.h>
#include <sys/resource.h>

#define PARAMETERS "/sys/module/ktrigger/parameters"

static struct ktrigger_error error;

#define EXPECT_WORD(word) \
	EXPECT_NE(NULL, strstr(error.message, word)) TH_LOG("%s", error.message)

TEST(each_limit_names_parameters_that_exist)
{
	static const int codes[] = { -EDQUOT, -ENOSPC, -EMFILE, -ENFILE,
				     -EBUSY,  -EUSERS, -ENOBUFS };
	int folder = open(PARAMETERS, O_DIRECTORY);

	for (size_t i = 0; i < ARRAY_SIZE(codes); i++) {
		char *rest = strdupa(ktrigger_strerror(codes[i])), *word;
		int named = 0;

		EXPECT_NE(NULL, strstr(rest, PARAMETERS));
		while ((word = strsep(&rest, " ,"))) {
			if (!strchr(word, '_'))
				continue;
			EXPECT_EQ(0, faccessat(folder, word, W_OK, 0))
			TH_LOG("%s", word);
			named++;
		}
		EXPECT_NE(0, named);
	}
	close(folder);
}

TEST(a_lack_of_descriptors_is_not_taken_for_a_limit_on_schedules)
{
	struct ktrigger *handle;
	struct rlimit before;

	ASSERT_EQ(0, getrlimit(RLIMIT_NOFILE, &before));
	ASSERT_EQ(0, setrlimit(RLIMIT_NOFILE,
			       &(struct rlimit){ 0, before.rlim_max }));
	EXPECT_EQ(-EMFILE, ktrigger_open(&handle, 0, "jobs", 0, &error));
	ASSERT_EQ(0, setrlimit(RLIMIT_NOFILE, &before));
	EXPECT_WORD("open files");
}

TEST(a_scheduler_says_which_engine_it_has)
{
	struct ktrigger_scheduler_config config = {};
	struct ktrigger_scheduler *s;

	for (config.engine = KTRIGGER_ENGINE_KERNEL;
	     config.engine <= KTRIGGER_ENGINE_PROCESS; config.engine++) {
		bool kernel = config.engine == KTRIGGER_ENGINE_KERNEL;

		ASSERT_EQ(0, ktrigger_scheduler_create(&s, &config, NULL));
		EXPECT_EQ(config.engine, ktrigger_scheduler_engine(s));
		EXPECT_NE(NULL, strstr(ktrigger_scheduler_engine_reason(s),
				       kernel ? "module" : "process"));
		ktrigger_scheduler_destroy(s);
	}
}

TEST_HARNESS_MAIN
