// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Giving up on the cluster's database, in a loop that always has other work. */
#include <kselftest_harness.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/un.h>

#undef ARRAY_SIZE
#include "../../tools/ktriggerd/cluster/link.h"

#define CLIENTS 8

/* Far more than it takes to give each source a turn. */
#define TURNS 1000

typeof(start_timer) __real_start_timer, __wrap_start_timer;

/* The link's patience has run out by the time that the loop looks. */
void __wrap_start_timer(sd_event *loop, sd_event_source **timer, uint64_t delay,
			sd_event_time_handler_t handler, void *data)
{
	__real_start_timer(loop, timer, 0, handler, data);
	usleep(1000);
}

struct attempt {
	struct sql_link link;
	char cause[256];
};

FIXTURE(busy)
{
	sd_event *loop;
	sd_event_source *clients[CLIENTS];
	struct attempt attempt;
};

static int on_client(sd_event_source *source, int fd, uint32_t events,
		     void *data)
{
	return 0;
}

static void on_failed(void *data, const char *cause)
{
	struct attempt *attempt = data;

	snprintf(attempt->cause, sizeof(attempt->cause), "%s", cause);
	sql_close(&attempt->link);
}

static const struct sql_events events = { .failed = on_failed };

FIXTURE_SETUP(busy)
{
	ASSERT_EQ(0, clearenv());
	self->loop = loop_new();
	for (int i = 0; i < CLIENTS; i++)
		self->clients[i] = watch_fd(self->loop, eventfd(1, EFD_CLOEXEC),
					    on_client, NULL);
}

FIXTURE_TEARDOWN(busy)
{
	sql_close(&self->attempt.link);
	for (int i = 0; i < CLIENTS; i++)
		sd_event_source_unref(self->clients[i]);
	sd_event_unref(self->loop);
}

static void run(struct attempt *attempt)
{
	for (int turn = 0; turn < TURNS && !*attempt->cause; turn++)
		sd_event_run(attempt->link.loop, 0);
}

TEST_F(busy, a_hung_database_is_given_up)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	struct pollfd caller = { .fd = server, .events = POLLIN };
	char conninfo[80];
	int length;

	/* It listens at an abstract address, and never accepts. */
	length = sprintf(address.sun_path + 1, "hung%d/.s.PGSQL.1", getpid());
	ASSERT_EQ(0, bind(server, (struct sockaddr *)&address,
			  offsetof(struct sockaddr_un, sun_path) + 1 + length));
	ASSERT_EQ(0, listen(server, 1));
	sprintf(conninfo, "host=@hung%d port=1 user=a connect_timeout=0",
		getpid());
	ASSERT_EQ(0, sql_open(&self->attempt.link, self->loop, conninfo,
			      &events, &self->attempt));
	ASSERT_EQ(1, poll(&caller, 1, -1));

	run(&self->attempt);
	EXPECT_STREQ("it does not answer", self->attempt.cause);
}

TEST_F(busy, an_answer_that_waits_is_read_first)
{
	struct pollfd answer = { .events = POLLIN };

	ASSERT_EQ(0, sql_open(&self->attempt.link, self->loop, "nonsense=1",
			      &events, &self->attempt));
	answer.fd = sd_event_source_get_io_fd(self->attempt.link.socket);
	ASSERT_EQ(1, poll(&answer, 1, -1));

	/* Either may come first, so see to it that the timer does. */
	sd_event_source_set_priority(self->attempt.link.socket,
				     SD_EVENT_PRIORITY_IDLE);
	run(&self->attempt);
	EXPECT_NE(NULL, strstr(self->attempt.cause, "nonsense"));
}

TEST_HARNESS_MAIN
