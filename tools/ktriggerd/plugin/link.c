// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The daemon's hold on a host process: its socket, its output and its end. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../base.h"
#include "../buffer.h"
#include "../loop.h"
#include "../process/launch.h"
#include "detach.h"
#include "fail.h"
#include "host.h"
#include "link.h"

#define BACKLOG_MAX (128 << 20)
#define READ_SIZE 16384
/* Enough reads to empty a pipe or a socket, but not to keep up with a flood. */
#define READS_MAX 32

struct link {
	const struct link_events *events;
	void *data;
	sd_event *loop;
	pid_t pid;
	sd_event_source *child, *socket, *pipe, *timer;
	struct buffer incoming, outgoing, output;
	const char *timer_reason;
	char *reason; /* the first cause of its end that became known */
};

/* The leader is not reaped before the link is freed, so the id is still its. */
static void kill_host(struct link *link, const char *why)
{
	if (!link->reason)
		set_text(&link->reason, why);
	kill(-link->pid, SIGKILL);
}

static void keep_output(struct link *link, const char *bytes, size_t length)
{
	buffer_append(&link->output, bytes, length);
	length = buffer_length(&link->output);
	if (length > OUTPUT_KEPT)
		buffer_consume(&link->output, length - OUTPUT_KEPT);
}

/* Returns how much was read. The source goes quiet at the end of its file. */
static size_t read_some(sd_event_source *source, char bytes[READ_SIZE])
{
	ssize_t got = read(sd_event_source_get_io_fd(source), bytes, READ_SIZE);

	if (got > 0)
		return got;
	if (!got || errno != EAGAIN)
		sd_event_source_set_enabled(source, SD_EVENT_OFF);
	return 0;
}

static void read_output(struct link *link)
{
	char bytes[READ_SIZE];
	size_t got = 1;
	int reads;

	for (reads = 0; got && reads < READS_MAX; reads++) {
		got = read_some(link->pipe, bytes);
		keep_output(link, bytes, got);
	}
}

void link_note(struct link *link, const char *line)
{
	read_output(link);
	keep_output(link, line, strlen(line));
	keep_output(link, "\n", 1);
}

char *link_take_output(struct link *link)
{
	struct buffer *output = &link->output;
	char *text;
	size_t i, length;

	read_output(link);
	length = buffer_length(output);
	text = need(calloc(1, length + 1));
	for (i = 0; i < length; i++)
		text[i] = (char)(output->bytes[output->start + i] ?: '?');
	buffer_consume(output, length);
	return text;
}

/* Pass on the first message that has come in whole, if any has. */
static bool deliver(struct link *link)
{
	struct buffer *in = &link->incoming;
	struct wire_header header;
	char *text;

	if (buffer_length(in) < sizeof(header))
		return false;
	memcpy(&header, in->bytes + in->start, sizeof(header));
	if (!header.length || header.length > WIRE_TEXT_MAX) {
		kill_host(link, "it wrote to a descriptor that is not its own");
		buffer_consume(in, buffer_length(in));
		return false;
	}
	if (buffer_length(in) < sizeof(header) + header.length)
		return false;

	text = in->bytes + in->start + sizeof(header);
	text[header.length - 1] = '\0';
	if (header.type == WIRE_FATAL)
		kill_host(link, text);
	else
		link->events->message(link->data, &header, text);
	buffer_consume(in, sizeof(header) + header.length);
	return true;
}

static bool receive(struct link *link)
{
	char bytes[READ_SIZE];
	size_t got = read_some(link->socket, bytes);

	buffer_append(&link->incoming, bytes, got);
	while (deliver(link))
		;
	return got;
}

static void flush(struct link *link)
{
	struct buffer *out = &link->outgoing;

	/* A host that no longer listens is exiting, or will be timed out. */
	if (buffer_send(out, sd_event_source_get_io_fd(link->socket)))
		buffer_consume(out, buffer_length(out));
	sd_event_source_set_io_events(
		link->socket, EPOLLIN | (buffer_length(out) ? EPOLLOUT : 0));
}

void link_send(struct link *link, struct wire_header header, const char *text)
{
	if (buffer_length(&link->outgoing) > BACKLOG_MAX) {
		kill_host(link, "it stopped taking requests");
		return;
	}
	text = text ?: "";
	header.length = strlen(text) + 1;
	buffer_append(&link->outgoing, &header, sizeof(header));
	buffer_append(&link->outgoing, text, header.length);
	flush(link);
}

static int on_socket(sd_event_source *source, int fd, uint32_t events,
		     void *link)
{
	if (events & EPOLLOUT)
		flush(link);
	receive(link);
	return 0;
}

static int on_pipe(sd_event_source *source, int fd, uint32_t events, void *link)
{
	read_output(link);
	return 0;
}

static int on_timer(sd_event_source *source, uint64_t now, void *data)
{
	struct link *link = data;

	kill_host(link, link->timer_reason);
	return 0;
}

void link_kill_after(struct link *link, uint64_t delay, const char *why)
{
	link->timer_reason = why;
	start_timer(link->loop, &link->timer, delay, on_timer, link);
}

void link_spare(struct link *link)
{
	link->timer = sd_event_source_disable_unref(link->timer);
}

static void link_free(struct link *link)
{
	sd_event_source_disable_unref(link->child);
	sd_event_source_disable_unref(link->socket);
	sd_event_source_disable_unref(link->pipe);
	sd_event_source_disable_unref(link->timer);
	free(link->incoming.bytes);
	free(link->outgoing.bytes);
	free(link->output.bytes);
	free(link->reason);
	free(link);
}

static char *describe_exit(const siginfo_t *info)
{
	if (info->si_code != CLD_EXITED)
		return format_text("it was killed by signal %d (%s)",
				   info->si_status, strsignal(info->si_status));
	if (info->si_status)
		return format_text("it exited with status %d", info->si_status);
	return format_text("it stopped");
}

static int on_child(sd_event_source *source, int fd, uint32_t events,
		    void *data)
{
	struct link *link = data;
	siginfo_t info = {};
	int reads = 0;

	/* A debugger has its end first. Another edge comes when that lets go. */
	waitid(P_PID, link->pid, &info, WEXITED | WNOHANG | WNOWAIT);
	if (!info.si_pid)
		return 0;

	kill_host(link, NULL);
	while (reads++ < READS_MAX && receive(link))
		;
	if (!link->reason)
		link->reason = describe_exit(&info);
	link->events->ended(link->data, link->reason);
	waitpid(link->pid, NULL, 0);
	link_free(link);
	return 0;
}

/* The environment is empty, as a plugin could read it for ever after. */
static int spawn(pid_t *pid, int socket, int output, const int *copies)
{
	static const char *const argv[] = { "ktriggerd", PLUGIN_HOST_OPTION,
					    NULL };
	char *const environment[] = { NULL };
	posix_spawn_file_actions_t files;
	int err;

	posix_spawn_file_actions_init(&files);
	posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
	posix_spawn_file_actions_adddup2(&files, socket, WIRE_FD);
	for (enum role role = 0; role < ROLE_COUNT; role++) {
		if (copies && copies[role] >= 0)
			posix_spawn_file_actions_adddup2(&files, copies[role],
							 COPY_FD(role));
		else
			posix_spawn_file_actions_addclose(&files,
							  COPY_FD(role));
	}
	posix_spawn_file_actions_addclosefrom_np(&files, COPY_FD(ROLE_COUNT));
	posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null",
					 O_RDONLY, 0);
	err = kt_spawn_detached(pid, "/proc/self/exe", &files,
				POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK,
				(char **)argv, environment);
	return -err;
}

static sd_event_source *watch(struct link *link, int fd,
			      sd_event_io_handler_t handler)
{
	fcntl(fd, F_SETFL, O_NONBLOCK);
	return watch_fd(link->loop, fd, handler, link);
}

static int start(struct link *link, const int *copies)
{
	int socket[2], output[2], pidfd, err;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, socket))
		return -errno;
	link->socket = watch(link, socket[0], on_socket);
	if (pipe2(output, O_CLOEXEC)) {
		err = -errno;
	} else {
		link->pipe = watch(link, output[0], on_pipe);
		err = spawn(&link->pid, socket[1], output[1], copies);
		close(output[1]);
	}
	close(socket[1]);
	if (err)
		return err;

	/* sd_event_add_child() looks only once, and so misses a traced host. */
	pidfd = pidfd_open(link->pid, 0);
	if (pidfd >= 0) {
		link->child = watch_fd(link->loop, pidfd, on_child, link);
		sd_event_source_set_io_events(link->child, EPOLLIN | EPOLLET);
		return 0;
	}
	err = -errno;
	kill_host(link, NULL);
	waitpid(link->pid, NULL, 0);
	return err;
}

int link_open(struct link **result, sd_event *loop, uid_t owner,
	      const char *user, const int *copies,
	      const struct link_events *events, void *data,
	      struct ktrigger_error *error)
{
	struct link *link = need(calloc(1, sizeof(*link)));
	int err;

	*link = (struct link){ .events = events, .data = data, .loop = loop };
	err = start(link, copies);
	if (err) {
		link_free(link);
		return kt_fail(error, err,
			       "cannot start a process for plugins: %s",
			       strerror(-err));
	}
	link_send(link,
		  (struct wire_header){ .type = WIRE_OWNER, .number = owner },
		  user);
	*result = link;
	return 0;
}
