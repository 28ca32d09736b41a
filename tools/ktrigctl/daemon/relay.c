// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * ktrigctl relay: the far end of a link through ssh. When it exits the daemon
 * sees its client go, so it must never block where it cannot see the link die.
 */
#include <errno.h>
#include <fcntl.h>
#include <ktrigger/client.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "../command.h"
#include "../output/output.h"
#include "../when.h"
#include "relay.h"

#define SILENCE (KT_SILENCE_SECONDS * KTRIGGER_SECOND)

/* One direction. The bytes from @start up to @end are not written yet. */
struct flow {
	int from, to;
	size_t start, end;
	bool ended;
	char bytes[PIPE_BUF]; /* which a writable pipe takes without blocking */
};

static struct pollfd wanted(const struct flow *flow)
{
	if (flow->start < flow->end)
		return (struct pollfd){ .fd = flow->to, .events = POLLOUT };
	return (struct pollfd){ .fd = flow->ended ? -1 : flow->from,
				.events = POLLIN };
}

static void advance(struct flow *flow)
{
	size_t held = flow->end - flow->start;
	ssize_t done = held ? write(flow->to, flow->bytes + flow->start, held) :
			      read(flow->from, flow->bytes,
				   sizeof(flow->bytes));

	if (done < 0 && errno == EAGAIN)
		return;
	if (done <= 0) {
		flow->ended = true;
		flow->start = flow->end;
	} else if (held) {
		flow->start += done;
	} else {
		flow->start = 0;
		flow->end = done;
	}
}

static void drop_heartbeats(struct flow *flow)
{
	size_t kept = flow->start;

	for (size_t i = flow->start; i < flow->end; i++)
		if (flow->bytes[i] != KT_HEARTBEAT)
			flow->bytes[kept++] = flow->bytes[i];
	flow->end = kept;
}

/* Returns whether the client was the first to end. */
static bool relay(int daemon)
{
	struct flow up = { .from = STDIN_FILENO, .to = daemon };
	struct flow down = { .from = daemon, .to = STDOUT_FILENO };
	uint64_t heard = read_clock(CLOCK_MONOTONIC);

	while (!down.ended) {
		struct pollfd ready[] = { wanted(&up), wanted(&down) };
		uint64_t silence = read_clock(CLOCK_MONOTONIC) - heard;
		int left = silence < SILENCE ?
				   (SILENCE - silence) / KTRIGGER_MILLISECOND :
				   0;

		if (poll(ready, ARRAY_SIZE(ready), left) < 0)
			continue;
		if (ready[0].revents || (ready[1].revents && up.ended))
			heard = read_clock(CLOCK_MONOTONIC);
		else if (!left)
			fail("nothing came from the client for %d seconds",
			     KT_SILENCE_SECONDS);

		if (ready[0].revents) {
			advance(&up);
			drop_heartbeats(&up);
			if (up.ended)
				shutdown(daemon, SHUT_WR);
		}
		if (ready[1].revents)
			advance(&down);
	}
	return up.ended;
}

static int run(struct call *call)
{
	struct ktrigger_error error;
	int daemon;

	no_options(call);
	expect_operands(call, "");
	daemon = ktrigger_client_dial(NULL, &error);
	if (daemon < 0)
		fail("%s", error.message);
	fcntl(daemon, F_SETFL, O_NONBLOCK);
	fputs(KT_RELAY_READY, stdout);
	flush_output();

	/* A daemon that hangs up may first have said why. */
	signal(SIGPIPE, SIG_IGN);
	if (!relay(daemon))
		fail("ktriggerd hung up");
	return EXIT_SUCCESS;
}

const struct command relay_command = {
	.name = "relay",
	.summary = "Join standard input and output to the daemon",
	.help = "This is what -H runs on the other machine. It ends when its input has been\n"
		"silent for 20 seconds.\n",
	.run = run,
};
