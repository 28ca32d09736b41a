// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A plugin inside a client: the same object that hosted.sh gives ktriggerd. */
#include <kselftest_harness.h>
#include <ktrigger/plugin.h>
#include <ktrigger/pool.h>
#include <pthread.h>
#include <semaphore.h>

#define START(...) start(self, (const char *[]){ __VA_ARGS__, NULL })

FIXTURE(client)
{
	struct ktrigger_instance_config config;
	const struct ktrigger_plugin *plugin;
	struct ktrigger_instance *instance;
	struct ktrigger_error error;
	sem_t working, finished;
	pthread_mutex_t lock; /* for the rest */
	char calls[512];
	uint64_t due;
	int result;
};

typedef FIXTURE_DATA(client) bench;

static void on_log(void *data, int level, const char *text)
{
	bench *self = data;

	(void)level;
	pthread_mutex_lock(&self->lock);
	strncat(self->calls, text,
		sizeof(self->calls) - strlen(self->calls) - 1);
	pthread_mutex_unlock(&self->lock);
	if (!strcmp(text, "<work>"))
		sem_post(&self->working);
}

static void on_finished(void *data, const struct ktrigger_event *event,
			int result)
{
	bench *self = data;

	pthread_mutex_lock(&self->lock);
	self->due = event->due;
	self->result = result;
	pthread_mutex_unlock(&self->lock);
	sem_post(&self->finished);
}

FIXTURE_SETUP(client)
{
	self->config.log = on_log;
	self->config.finished = on_finished;
	self->config.data = self;
	pthread_mutex_init(&self->lock, NULL);
	sem_init(&self->working, 0, 0);
	sem_init(&self->finished, 0, 0);
	ASSERT_EQ(0, ktrigger_scheduler_create(&self->config.scheduler, NULL,
					       NULL));
	ASSERT_EQ(0, ktrigger_pool_create(&self->config.pool, 2, 8, NULL));
	ASSERT_EQ(0, ktrigger_plugin_load(&self->plugin,
					  "build/selftests/plugins/probe.so",
					  NULL));
}

FIXTURE_TEARDOWN(client)
{
	ktrigger_pool_destroy(self->config.pool);
	ktrigger_scheduler_destroy(self->config.scheduler);
	ktrigger_plugin_unload(self->plugin);
}

static int start(bench *self, const char **parameters)
{
	self->calls[0] = '\0';
	self->config.parameters = parameters;
	return ktrigger_instance_start(&self->instance, self->plugin,
				       &self->config, &self->error);
}

TEST_F(client, its_schedule_drives_its_action)
{
	struct ktrigger_scheduler *scheduler = self->config.scheduler;
	struct ktrigger_schedule schedule;
	struct ktrigger_action action;
	const char *parameters[3] = { "do=fail" };

	ASSERT_EQ(0, start(self, parameters));
	ASSERT_EQ(0,
		  ktrigger_instance_schedule(self->instance, &schedule, NULL));
	ASSERT_EQ(0, ktrigger_instance_action(self->instance, &action, NULL));
	ASSERT_EQ(0,
		  ktrigger_schedule(scheduler, &schedule, &action, NULL, NULL));
	ASSERT_EQ(0, ktrigger_scheduler_start(scheduler));
	sem_wait(&self->finished);
	sem_wait(&self->finished);
	ktrigger_instance_stop(self->instance);
	EXPECT_EQ(-EIO, self->result);
	EXPECT_NE(0, self->due);
	EXPECT_EQ(0, self->due % (200 * KTRIGGER_MILLISECOND));
}

TEST_F(client, stopping_releases_work_between_the_hooks)
{
	const char *parameters[3] = { "do=submit" };
	struct ktrigger_action action;

	ASSERT_EQ(0, start(self, parameters));
	ASSERT_EQ(0, ktrigger_instance_action(self->instance, &action, NULL));
	ASSERT_EQ(0, ktrigger_submit(self->config.scheduler, &action));
	sem_wait(&self->working);
	ktrigger_instance_stop(self->instance);
	EXPECT_STREQ(
		"<init><before_start><after_start><work><before_stop><released><after_stop><exit>",
		self->calls);
}

TEST_F(client, a_failed_start_is_undone)
{
	EXPECT_EQ(-EIO, START("do=fail", "in=init"));
	EXPECT_STREQ("<init>", self->calls);
	EXPECT_STREQ("its init failed: as it was told to", self->error.message);
	EXPECT_EQ(-EIO, START("do=fail", "in=before_start"));
	EXPECT_STREQ("<init><before_start><exit>", self->calls);
	EXPECT_EQ(-EIO, START("do=fail", "in=after_start"));
	EXPECT_STREQ(
		"<init><before_start><after_start><before_stop><after_stop><exit>",
		self->calls);
}

TEST_F(client, parameters_are_checked_first)
{
	EXPECT_EQ(-EINVAL, START("do=x", "inn=run"));
	EXPECT_STREQ("it has no parameter 'inn'", self->error.message);
	EXPECT_EQ(-EINVAL, START("in=run"));
	EXPECT_STREQ("it needs the parameter 'do'", self->error.message);
	EXPECT_STREQ("", self->calls);
}

TEST(only_plugins_load)
{
	const struct ktrigger_plugin *plugin = NULL;

	EXPECT_EQ(-EINVAL, ktrigger_plugin_load(&plugin, "libc.so.6", NULL));
	EXPECT_EQ(-ENOEXEC, ktrigger_plugin_load(&plugin, "./Makefile", NULL));
	EXPECT_EQ(NULL, plugin);
}

TEST_HARNESS_MAIN
