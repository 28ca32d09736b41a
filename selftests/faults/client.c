// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The client of ktriggerd, short of memory and descriptors. */
#include <kselftest_harness.h>
#include <ktrigger/client.h>
#include <sys/prctl.h>

#include "inject.h"

struct heard {
	int outcomes;
	int ends;
};

FIXTURE(server)
{
	char folder[32];
	pid_t pid;
};

static bool answers(void)
{
	struct ktrigger_client *client;

	if (ktrigger_client_connect(&client, NULL, NULL))
		return false;
	ktrigger_client_close(client);
	return true;
}

FIXTURE_SETUP(server)
{
	strcpy(self->folder, "/tmp/faults.XXXXXX");
	ASSERT_TRUE(mkdtemp(self->folder));
	ASSERT_EQ(0, chdir(self->folder));
	setenv("KTRIGGER_SOCKET", "socket", true);
	setenv("TZ", "UTC", true);
	self->pid = fork();
	if (!self->pid) {
		prctl(PR_SET_PDEATHSIG, SIGTERM);
		execlp("ktriggerd", "ktriggerd", "--state", "state",
		       "--log-level", "error", NULL);
		_exit(1);
	}
	WAIT_FOR(answers());
}

FIXTURE_TEARDOWN(server)
{
	char command[64];
	int status;

	kill(self->pid, SIGTERM);
	EXPECT_EQ(self->pid, waitpid(self->pid, &status, 0));
	EXPECT_EQ(0, status);
	snprintf(command, sizeof(command), "rm -r %s", self->folder);
	EXPECT_EQ(0, system(command));
}

/* In mid-answer a lack of memory costs the connection, and must be named. */
static int cause_of(int ret)
{
	if (ret == -ECONNRESET && strstr(why.message, "out of memory"))
		why.code = -ENOMEM;
	else if (ret)
		REQUIRE(why.code == ret);
	return ret ? why.code : 0;
}

static void hear(const struct ktrigger_server_event *event)
{
	if (event->news != KTRIGGER_NEWS_OUTCOME)
		return;
	REQUIRE(!strcmp(event->outcome, "ok") && !strcmp(event->output, "hi"));
	((struct heard *)event->data)->outcomes++;
}

static void hear_end(void *heard)
{
	((struct heard *)heard)->ends++;
}

static int try_command(void)
{
	const struct ktrigger_schedule at_once = { .name = "greeting" };
	struct heard heard = {};
	const struct ktrigger_server_action action = {
		.argv = (const char *[]){ "printf", "hi", NULL },
		.keys = (const char *[]){ "timeout=1h", NULL },
		.notify = hear,
		.done = hear_end,
		.data = &heard,
	};
	struct ktrigger_client *client;
	bool accepted;
	int ret;

	ret = ktrigger_client_connect(&client, NULL, &why);
	if (ret)
		return cause_of(ret);
	ret = ktrigger_client_schedule(client, &at_once, &action, NULL, &why);
	accepted = !ret;
	if (accepted)
		ret = ktrigger_client_run(client, &why);
	ktrigger_client_close(client);
	REQUIRE(heard.ends == accepted && (ret || heard.outcomes == 1));
	return cause_of(ret);
}

static void command(void)
{
	RETRY(try_command());
}

TEST_F(server, an_outcome_comes_or_the_cause_is_named)
{
	EXPECT_GT(fail_in_turn(command), 20);
}

static int try_cancel(void)
{
	const struct ktrigger_schedule yearly = { .cron = "@yearly" };
	const struct ktrigger_server_action action = { .command = "true" };
	struct ktrigger_client *client;
	uint64_t id;
	int ret;

	ret = ktrigger_client_connect(&client, NULL, &why);
	if (ret)
		return cause_of(ret);
	ret = ktrigger_client_schedule(client, &yearly, &action, &id, &why);
	ret = ret ?: ktrigger_client_follow(client, id, &action, &why);
	ret = ret ?: ktrigger_client_unschedule(client, id, &why);
	ktrigger_client_close(client);
	return cause_of(ret);
}

static void cancel(void)
{
	RETRY(try_cancel());
}

TEST_F(server, a_trigger_is_followed_and_cancelled)
{
	EXPECT_GT(fail_in_turn(cancel), 20);
}

TEST_F(server, a_key_in_any_case_replaces_the_default)
{
	const struct ktrigger_schedule yearly = { .cron = "@yearly" };
	const struct ktrigger_server_action action = {
		.command = "true",
		.keys = (const char *[]){ "Zone=UTC", "CATCHUP=all", NULL },
	};
	struct ktrigger_client *client;

	ASSERT_EQ(0, ktrigger_client_connect(&client, NULL, NULL));
	EXPECT_EQ(0, ktrigger_client_schedule(client, &yearly, &action, NULL,
					      &why))
	TH_LOG("%s", why.message);
	ktrigger_client_close(client);
}

TEST_HARNESS_MAIN
