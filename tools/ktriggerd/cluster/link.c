// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The daemon's end of ktriggerd-pq. */
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../ktriggerd-pq/wire.h"
#include "../paths.h"
#include "detach.h"
#include "link.h"

#define PROGRAM "ktriggerd-pq"

/* The first is enough for several hosts, each with its connect_timeout. */
#define CONNECT_PATIENCE (30 * SECOND)
#define ANSWER_PATIENCE (10 * SECOND)

static int spawn(pid_t *pid, int socket)
{
	char *argv[2] = { path_beside_self(PROGRAM) };
	posix_spawn_file_actions_t files;
	int err;

	posix_spawn_file_actions_init(&files);
	posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&files, socket, STDOUT_FILENO);
	posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
	err = kt_spawn_detached(pid, argv[0], &files, POSIX_SPAWN_SETSIGMASK,
				argv, environ);
	free(argv[0]);
	return -err;
}

static void send_some(struct sql_link *link)
{
	/* If this fails the child is dead, which receive() hears. */
	buffer_send(&link->unsent, sd_event_source_get_io_fd(link->socket));
	sd_event_source_set_io_events(
		link->socket,
		EPOLLIN | (buffer_length(&link->unsent) ? EPOLLOUT : 0));
}

/* libpq's messages have line breaks and indents. */
static char *make_one_line(char *text)
{
	char *end = text, *rest;

	for (char *word = strtok_r(text, " \t\n", &rest); word;
	     word = strtok_r(NULL, " \t\n", &rest)) {
		size_t length = strlen(word);

		if (end != text)
			*end++ = ' ';
		end = (char *)memmove(end, word, length) + length;
	}
	*end = '\0';
	return text;
}

/* Returns false if no whole message is waiting, or the link is closed. */
static bool pass_message(struct sql_link *link)
{
	struct buffer *received = &link->received;
	char *message;

	if (!buffer_length(received) ||
	    !memchr(received->bytes + received->start, 0,
		    buffer_length(received)))
		return false;
	message = need(strdup(received->bytes + received->start));
	buffer_consume(received, strlen(message) + 1);

	if (*message == PQ_NOTIFIED) {
		link->events->notified(link->data);
	} else if (*message == PQ_RESULT) {
		link->patience = sd_event_source_disable_unref(link->patience);
		link->events->answered(link->data, message + 1);
	} else {
		link->events->failed(link->data,
				     make_one_line(message + !!*message));
	}
	free(message);
	return true;
}

static void receive(struct sql_link *link)
{
	char bytes[65536];
	ssize_t got;

	while ((got = recv(sd_event_source_get_io_fd(link->socket), bytes,
			   sizeof(bytes), MSG_DONTWAIT)) > 0)
		buffer_append(&link->received, bytes, got);
	if (got && errno == EAGAIN)
		got = 1;
	while (pass_message(link))
		;
	if (got <= 0 && link->child)
		link->events->failed(link->data, PROGRAM " has died");
}

static int on_socket(sd_event_source *source, int fd, uint32_t events,
		     void *data)
{
	send_some(data);
	receive(data);
	return 0;
}

static int on_patience_ended(sd_event_source *source, uint64_t time, void *data)
{
	struct sql_link *link = data;

	/* It may be the daemon that was held up. */
	receive(link);
	if (link->patience == source)
		link->events->failed(link->data, "it does not answer");
	return 0;
}

static void pack(struct sql_link *link, const char *text)
{
	buffer_append(&link->unsent, text, strlen(text) + 1);
}

static void await_answer(struct sql_link *link, uint64_t patience)
{
	send_some(link);
	start_timer(link->loop, &link->patience, patience, on_patience_ended,
		    link);
}

int sql_open(struct sql_link *link, sd_event *loop, const char *conninfo,
	     const struct sql_events *events, void *data)
{
	int ends[2], err;
	pid_t child = 0;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return -errno;
	err = spawn(&child, ends[1]);
	close(ends[1]);
	if (err) {
		close(ends[0]);
		return err;
	}

	*link = (struct sql_link){ .loop = loop,
				   .events = events,
				   .data = data,
				   .child = child };
	link->socket = watch_fd(loop, ends[0], on_socket, link);
	pack(link, conninfo);
	await_answer(link, CONNECT_PATIENCE);
	return 0;
}

void sql_ask(struct sql_link *link, const char *sql, const char *parameter)
{
	pack(link, sql);
	pack(link, parameter);
	await_answer(link, ANSWER_PATIENCE);
}

void sql_close(struct sql_link *link)
{
	if (!link->child)
		return;
	kill(link->child, SIGKILL);
	waitpid(link->child, NULL, 0);
	sd_event_source_disable_unref(link->socket);
	sd_event_source_disable_unref(link->patience);
	free(link->unsent.bytes);
	free(link->received.bytes);
	*link = (struct sql_link){};
}
