// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The client of ktriggerd, when the other end of its socket makes no sense. */
#include <jansson.h>
#include <kselftest_harness.h>
#include <ktrigger/client.h>
#include <require.h>
#include <sys/socket.h>
#include <sys/un.h>

#define EXPECT_WORDS(words)                                 \
	EXPECT_NE(NULL, strstr(self->error.message, words)) \
	TH_LOG("%s", self->error.message)

FIXTURE(peer)
{
	struct ktrigger_client *client;
	struct ktrigger_error error;
	int fd;
};

FIXTURE_SETUP(peer)
{
	struct sockaddr_un address = { AF_UNIX, "socket" };
	int listener = socket(AF_UNIX, SOCK_STREAM, 0);
	char folder[] = "/tmp/replies.XXXXXX";

	REQUIRE(mkdtemp(folder) && !chdir(folder));
	REQUIRE(!bind(listener, (struct sockaddr *)&address, sizeof(address)));
	REQUIRE(!listen(listener, 1));
	REQUIRE(!ktrigger_client_connect(&self->client, "socket", NULL));
	self->fd = accept(listener, NULL, NULL);
	REQUIRE(!close(listener) && !unlink("socket") && !rmdir(folder));
}

FIXTURE_TEARDOWN(peer)
{
	ktrigger_client_close(self->client);
	close(self->fd);
}

/* Make a request whose reply is @reply. */
static int cancel(FIXTURE_DATA(peer) * self, const char *reply)
{
	send(self->fd, reply, strlen(reply), MSG_NOSIGNAL);
	return ktrigger_client_unschedule(self->client, 1, &self->error);
}

TEST_F(peer, text_that_is_no_json_ends_the_connection)
{
	EXPECT_EQ(-EPROTO, cancel(self, "220 mail ready\n"));
	EXPECT_WORDS("may or may not");
	EXPECT_EQ(-ENOTCONN, cancel(self, "{\"result\":{}}\n"));
	EXPECT_WORDS("was not sent");
}

TEST_F(peer, json_that_is_no_answer_ends_the_connection)
{
	EXPECT_EQ(-EPROTO, cancel(self, "{\"error\":7}\n"));
	EXPECT_WORDS("made no sense");
}

TEST_F(peer, two_values_on_a_line_end_the_connection)
{
	EXPECT_EQ(-EPROTO, cancel(self, "{\"result\":{}},{}\n"));
}

TEST_F(peer, an_unknown_code_keeps_its_words)
{
	EXPECT_EQ(-EIO,
		  cancel(self,
			 "{\"error\":\"a\\u001bb\",\"code\":\"ENEW\"}\n"));
	EXPECT_STREQ("a?b", self->error.message);
	EXPECT_EQ(0, cancel(self, "{\"event\":\"fired\"}\n{\"result\":{}}\n"));
}

TEST_F(peer, being_sent_away_gives_the_reason)
{
	dprintf(self->fd, "{\"error\":\"too many\"}\n");
	EXPECT_EQ(-EPROTO,
		  ktrigger_client_dispatch(self->client, &self->error));
	EXPECT_WORDS("too many");
}

TEST_F(peer, a_clock_without_times_is_refused)
{
	struct ktrigger_server_clock clock;

	dprintf(self->fd, "{\"result\":{\"sent\":\"soon\"}}\n");
	EXPECT_EQ(-EBADMSG, ktrigger_client_clock(self->client, &clock, NULL));
}

/* Neither end may wait for the other to read, nor hold all that it is sent. */
TEST_F(peer, an_endless_line_is_cut_off_in_mid_request)
{
	static char text[1 << 20];
	pid_t child = fork();
	json_t *request;

	memset(text, 'x', sizeof(text));
	if (!child) {
		while (send(self->fd, text, sizeof(text), MSG_NOSIGNAL) > 0)
			;
		_exit(0);
	}
	request = json_pack("{ss%}", "long", text, sizeof(text));
	EXPECT_EQ(-EPROTO, ktrigger_client_call(self->client, request, NULL,
						NULL, NULL, NULL));
	json_decref(request);
	EXPECT_EQ(child, waitpid(child, NULL, 0));
}

TEST_HARNESS_MAIN
