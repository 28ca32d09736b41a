// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A connection to ktriggerd, as a stream of lines in each direction. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "client.h"

#define READ_SIZE 65536
#define HELD_MAX (16 << 20)

/* Returns the events that came. */
static int await(const struct ktrigger_client *client, short events)
{
	struct pollfd link = { .fd = client->fd, .events = events };
	uint64_t now = ktrigger_boottime();
	uint64_t deadline = now + KT_PATIENCE_SECONDS * KTRIGGER_SECOND;

	for (;; now = ktrigger_boottime()) {
		uint64_t left = deadline > now ? deadline - now : 0;
		int ready = poll(&link, 1, left / KTRIGGER_MILLISECOND);

		if (ready >= 0)
			return ready ? link.revents : -ETIMEDOUT;
		if (errno != EINTR)
			return -ECONNRESET;
	}
}

int kt_link_send(struct ktrigger_client *client, const char *line,
		 size_t length)
{
	for (size_t done = 0; done < length;) {
		ssize_t sent = send(client->fd, line + done, length - done,
				    MSG_DONTWAIT | MSG_NOSIGNAL);
		int ret;

		if (sent >= 0) {
			done += sent;
			continue;
		}
		if (errno != EAGAIN)
			return done ? -ECONNRESET : -ENOTCONN;

		/* The daemon reads nothing while it has events to send. */
		ret = await(client, POLLIN | POLLOUT);
		if (ret > 0 && ret & POLLIN)
			ret = kt_link_read(client, false);
		if (ret < 0 && ret != -EAGAIN)
			return ret;
	}
	return 0;
}

static int make_room(struct ktrigger_client *client)
{
	size_t held = client->end - client->start;
	size_t capacity = 2 * held + READ_SIZE;
	char *input;

	if (held > HELD_MAX)
		return -EPROTO;
	if (client->start)
		memmove(client->input, client->input + client->start, held);
	client->start = 0;
	client->end = held;
	if (client->capacity >= held + READ_SIZE)
		return 0;

	input = realloc(client->input, capacity);
	if (!input) {
		kt_link_lose(client, -ECONNRESET, "out of memory");
		return -ECONNRESET;
	}
	client->input = input;
	client->capacity = capacity;
	return 0;
}

int kt_link_read(struct ktrigger_client *client, bool wait)
{
	int ret = make_room(client);
	ssize_t got;

	if (!ret && wait)
		ret = await(client, POLLIN);
	if (ret < 0)
		return ret;
	got = recv(client->fd, client->input + client->end,
		   client->capacity - client->end, MSG_DONTWAIT);
	if (got <= 0)
		return got && errno == EAGAIN && !wait ? -EAGAIN : -ECONNRESET;
	client->end += got;
	return 0;
}

const char *kt_link_line(struct ktrigger_client *client, size_t *length)
{
	const char *line, *end;

	if (client->start == client->end)
		return NULL;
	line = client->input + client->start;
	end = memchr(line, '\n', client->end - client->start);
	if (!end)
		return NULL;
	*length = end - line + 1;
	client->start += *length;
	return line;
}

void kt_link_lose(struct ktrigger_client *client, int err, const char *why)
{
	if (client->loss.code)
		return;
	if (!*why && err == -ECONNRESET && client->ssh)
		why = kt_ssh_last_words(client->ssh);
	if (!*why)
		why = err == -ETIMEDOUT ? "it said nothing for a minute" :
		      err == -EPROTO	? "what it said made no sense" :
					  "it hung up";
	kt_fail(&client->loss, err,
		"the connection to ktriggerd%s%.100s was lost (%.250s)",
		client->ssh ? " on " : "",
		client->ssh ? kt_ssh_host(client->ssh) : "", why);
	client->start = client->end;
	shutdown(client->fd, SHUT_RDWR);
}
