// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A connection to ktriggerd, as a stream of JSON lines in each direction. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "link.h"

#define READ_SIZE 65536
#define LINE_MAX_BYTES (16 << 20)

static int link_errno(void)
{
	return errno == EAGAIN ? -ETIMEDOUT : -ECONNRESET;
}

int kt_link_send(struct ktrigger_client *client, const json_t *message)
{
	char *line = json_dumps(message, JSON_COMPACT);
	size_t length, done = 0;
	int err = 0;

	if (!line)
		return -ENOMEM;
	length = strlen(line);
	line[length++] = '\n';
	while (done < length && !err) {
		ssize_t sent = send(client->fd, line + done, length - done,
				    MSG_NOSIGNAL);

		if (sent >= 0)
			done += sent;
		else if (errno != EINTR)
			err = link_errno();
	}
	free(line);
	return err;
}

static int read_more(struct ktrigger_client *client)
{
	size_t held = client->end - client->start;
	ssize_t got;

	if (held > LINE_MAX_BYTES)
		return -EPROTO;
	if (client->start)
		memmove(client->input, client->input + client->start, held);
	client->start = 0;
	client->end = held;
	if (client->capacity < held + READ_SIZE) {
		size_t capacity = 2 * held + READ_SIZE;
		char *input = realloc(client->input, capacity);

		if (!input)
			return -ENOMEM;
		client->input = input;
		client->capacity = capacity;
	}

	got = TEMP_FAILURE_RETRY(read(client->fd, client->input + held,
				      client->capacity - held));
	if (got <= 0)
		return got ? link_errno() : -ECONNRESET;
	client->end += got;
	return 0;
}

int kt_link_receive(struct ktrigger_client *client, json_t **message)
{
	const char *line, *end;

	for (;;) {
		int err;

		if (client->start < client->end) {
			line = client->input + client->start;
			end = memchr(line, '\n', client->end - client->start);
			if (end)
				break;
		}
		err = read_more(client);
		if (err)
			return err;
	}
	client->start += end - line + 1;
	*message = json_loadb(line, end - line, 0, NULL);
	return *message ? 0 : -EPROTO;
}
