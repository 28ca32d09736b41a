// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * One client's connection. Nothing here blocks, each turn does a bounded amount
 * of work, and a client that does not read is not read from.
 */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "../jobs/account.h"
#include "../log.h"
#include "connection.h"
#include "fail.h"

#define READ_SIZE 65536
#define REQUESTS_PER_TURN 64
#define STALL_SECONDS 10

/* With this much unsent, no more is made. */
#define OUTPUT_PAUSE 65536

/* Events cannot pause, so with this much unsent the connection ends. */
#define BACKLOG_MAX (8 << 20)

static int append(const char *bytes, size_t length, void *buffer)
{
	buffer_append(buffer, bytes, length);
	return 0;
}

static void queue_line(struct connection *connection, json_t *message)
{
	uint32_t events = 0;

	json_dump_callback(message, append, &connection->output, JSON_COMPACT);
	buffer_append(&connection->output, "\n", 1);
	json_decref(message);
	if (connection->in_turn)
		return;
	sd_event_source_get_io_events(connection->socket, &events);
	sd_event_source_set_io_events(connection->socket, events | EPOLLOUT);
}

static void queue(struct connection *connection, json_t *message)
{
	if (connection->id)
		json_object_set(message, "id", connection->id);
	queue_line(connection, message);
}

void send_event(struct connection *connection, json_t *event)
{
	if (!connection->overrun &&
	    buffer_length(&connection->output) > BACKLOG_MAX) {
		log_warning(
			"uid %u loses a connection whose events it left unread",
			connection->uid);
		/* Closing would remove jobs under the caller's feet. */
		shutdown(sd_event_source_get_io_fd(connection->socket),
			 SHUT_RDWR);
		connection->overrun = true;
	}
	if (connection->overrun)
		json_decref(event);
	else
		queue_line(connection, event);
}

static void end_answer(struct connection *connection)
{
	struct sequel *sequel = connection->sequel;

	connection->sequel = NULL;
	if (sequel)
		sequel->release(sequel);
	json_decref(connection->id);
	connection->id = NULL;
}

void reply_item(struct connection *connection, json_t *item)
{
	queue(connection, need(json_pack("{so}", "item", item)));
}

void reply_result(struct connection *connection, json_t *result)
{
	queue(connection,
	      need(json_pack("{so}", "result", result ?: json_object())));
	end_answer(connection);
}

void reply_error(struct connection *connection,
		 const struct ktrigger_error *error)
{
	queue(connection,
	      need(json_pack("{so ss}", "error", describe_text(error->message),
			     "code", strerrorname_np(-error->code))));
	end_answer(connection);
}

void connection_close(struct connection *connection)
{
	end_answer(connection);
	ties_end(connection);
	LIST_REMOVE(connection, link);
	connection->account->connections--;
	sd_event_source_disable_unref(connection->socket);
	sd_event_source_disable_unref(connection->stall);
	free(connection->input.bytes);
	free(connection->output.bytes);
	free(connection);
}

static int send_output(struct connection *connection)
{
	return buffer_send(&connection->output,
			   sd_event_source_get_io_fd(connection->socket));
}

static void expel(struct connection *connection,
		  const struct ktrigger_error *error)
{
	reply_error(connection, error);
	send_output(connection);
	connection_close(connection);
}

static bool is_about_to_read(const struct connection *connection)
{
	struct pollfd input = {
		.fd = sd_event_source_get_io_fd(connection->socket),
		.events = POLLIN,
	};
	uint32_t events = 0;

	sd_event_source_get_io_events(connection->socket, &events);
	return events & EPOLLIN && poll(&input, 1, 0) > 0;
}

static int on_stall(sd_event_source *source, uint64_t time, void *data)
{
	struct connection *connection = data;
	struct ktrigger_error error;

	/* It may be the daemon that stood still. */
	if (is_about_to_read(connection))
		return 0;
	kt_fail(&error, -ETIMEDOUT,
		"a request must be ended by a newline, and not pause for %d seconds",
		STALL_SECONDS);
	expel(connection, &error);
	return 0;
}

/* The length of the next whole request with its newline, or zero. */
static size_t find_request(struct connection *connection)
{
	const struct buffer *input = &connection->input;
	size_t length = buffer_length(input);
	const char *start, *end;

	if (!length)
		return 0;
	start = input->bytes + input->start;
	end = memchr(start + connection->searched, '\n',
		     length - connection->searched);
	connection->searched = end ? (size_t)(end - start) : length;
	if (end)
		return connection->searched + 1;
	return connection->input_ended ? length : 0;
}

static bool receive(struct connection *connection, int fd)
{
	char bytes[READ_SIZE];
	ssize_t got = read(fd, bytes, sizeof(bytes));

	if (got < 0)
		return errno == EAGAIN;
	connection->stall = sd_event_source_disable_unref(connection->stall);
	buffer_append(&connection->input, bytes, got);
	connection->input_ended = !got;
	return true;
}

static void take_turn(struct connection *connection)
{
	for (int i = 0; i < REQUESTS_PER_TURN; i++) {
		struct buffer *input = &connection->input;
		struct sequel *sequel = connection->sequel;
		size_t length = find_request(connection);
		bool cheap;

		if (buffer_length(&connection->output) >= OUTPUT_PAUSE)
			return;
		if (sequel && sequel->more)
			sequel->more(connection, sequel);
		if (sequel || !length)
			return;

		cheap = request_serve(connection, input->bytes + input->start,
				      length);
		buffer_consume(input, length);
		connection->searched = 0;
		if (!cheap)
			return;
	}
}

/* Asking to write, when nothing is unsent, is asking for another turn. */
static void wait_for_turn(struct connection *connection)
{
	const struct sequel *sequel = connection->sequel;
	uint32_t events = 0;

	if (buffer_length(&connection->output) ||
	    (sequel ? !!sequel->more : find_request(connection) > 0)) {
		events = EPOLLOUT;
	} else if (!sequel && connection->input_ended) {
		connection_close(connection);
		return;
	} else if (!sequel) {
		events = EPOLLIN;
		if (buffer_length(&connection->input) && !connection->stall)
			start_timer(connection->daemon->loop,
				    &connection->stall, STALL_SECONDS * SECOND,
				    on_stall, connection);
	}
	sd_event_source_set_io_events(connection->socket, events);
}

static int on_socket(sd_event_source *source, int fd, uint32_t events,
		     void *data)
{
	struct connection *connection = data;
	struct ktrigger_error error;

	if (events & EPOLLIN ? !receive(connection, fd) :
			       events & (EPOLLHUP | EPOLLERR)) {
		connection_close(connection);
		return 0;
	}
	find_request(connection);
	if (connection->searched > REQUEST_MAX) {
		kt_fail(&error, -EMSGSIZE, "a request may be %d bytes long",
			REQUEST_MAX);
		expel(connection, &error);
		return 0;
	}

	connection->in_turn = true;
	take_turn(connection);
	connection->in_turn = false;
	if (send_output(connection))
		connection_close(connection);
	else
		wait_for_turn(connection);
	return 0;
}

void connection_open(struct daemon *daemon, struct connection_list *list,
		     int fd, uid_t uid)
{
	struct connection *connection = need(calloc(1, sizeof(*connection)));
	struct ktrigger_error error;

	connection->daemon = daemon;
	connection->uid = uid ?: daemon->uid;
	connection->account = account_get(daemon, connection->uid);
	connection->account->connections++;
	LIST_INSERT_HEAD(list, connection, link);
	connection->socket = watch_fd(daemon->loop, fd, on_socket, connection);

	if (!connection->account->limited)
		return;
	if (daemon->uid)
		kt_fail(&error, -EACCES, "this ktriggerd serves only uid %u",
			daemon->uid);
	else if (connection->account->connections > USER_CONNECTIONS_MAX)
		kt_fail(&error, -EDQUOT,
			"a user may have %d connections; close some first",
			USER_CONNECTIONS_MAX);
	else
		return;
	expel(connection, &error);
}
