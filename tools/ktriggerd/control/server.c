// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The listening socket. */
#include <errno.h>
#include <libgen.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "../log.h"
#include "../paths.h"
#include "connection.h"
#include "server.h"

#define HANG_UP_MS 1000
#define ORPHAN_HANG_UP_MS 30000

struct server {
	struct daemon *daemon;
	sd_event_source *listener;
	sd_event_source *rest;
	struct connection_list connections;
};

static int on_rested(sd_event_source *source, uint64_t time, void *data)
{
	struct server *server = data;

	return sd_event_source_set_enabled(server->listener, SD_EVENT_ON);
}

static int on_client(sd_event_source *source, int listener, uint32_t events,
		     void *data)
{
	int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
	socklen_t size = sizeof(struct ucred);
	struct server *server = data;
	struct ucred peer;

	if (fd < 0 && errno != EAGAIN && errno != ECONNABORTED) {
		/* The client stays queued, so trying again at once would spin. */
		log_error("cannot accept a client: %m");
		sd_event_source_set_enabled(source, SD_EVENT_OFF);
		start_timer(server->daemon->loop, &server->rest, SECOND,
			    on_rested, server);
	}
	if (fd < 0)
		return 0;
	if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size))
		close(fd);
	else
		connection_open(server->daemon, &server->connections, fd,
				peer.uid);
	return 0;
}

/* Whether the process that listened on the other end of @fd is no more. */
static bool is_orphaned(int fd)
{
	socklen_t size = sizeof(struct ucred);
	struct ucred peer;

	return !getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) &&
	       kill(peer.pid, 0) && errno == ESRCH;
}

static bool hangs_up(int fd)
{
	struct pollfd probe = { .fd = fd };

	return poll(&probe, 1,
		    is_orphaned(fd) ? ORPHAN_HANG_UP_MS : HANG_UP_MS) > 0;
}

/* Remove the socket of a daemon that died, but nothing else. */
static void clear_path(const struct sockaddr_un *address)
{
	const char *path = address->sun_path;
	struct stat file;
	int probe;

	if (lstat(path, &file))
		return;
	if (!S_ISSOCK(file.st_mode))
		die("%s exists and is no socket; name another with --socket",
		    path);
	probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (probe < 0)
		die("cannot make a socket: %m");

	/* A child that it was starting may keep its socket open for a while. */
	if (connect(probe, (struct sockaddr *)address, sizeof(*address)) ?
		    errno != ECONNREFUSED :
		    !hangs_up(probe))
		die("%s is in use; stop the other ktriggerd, or name another with --socket",
		    path);
	close(probe);
	unlink(path);
}

static int listen_on(const char *path, bool for_everyone)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	size_t length = strlen(path);
	mode_t mask;
	int fd;

	if (!length || length >= sizeof(address.sun_path))
		die("a socket's path takes 1 to %zu bytes, and %s has %zu; name another with --socket",
		    sizeof(address.sun_path) - 1, path, length);
	memcpy(address.sun_path, path, length + 1);
	make_folders(dirname(strdupa(path)), for_everyone ? 0755 : 0700);
	clear_path(&address);

	fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	mask = umask(for_everyone ? 0111 : 0177);
	if (fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof(address)) ||
	    listen(fd, SOMAXCONN))
		die("cannot listen on %s: %m", path);
	umask(mask);
	return fd;
}

struct server *server_new(struct daemon *daemon)
{
	struct server *server = need(calloc(1, sizeof(*server)));
	int fd = listen_on(daemon->options.socket, !daemon->uid);

	server->daemon = daemon;
	server->listener = watch_fd(daemon->loop, fd, on_client, server);
	return server;
}

void server_free(struct server *server)
{
	struct connection *connection, *next;

	for (connection = LIST_FIRST(&server->connections); connection;
	     connection = next) {
		next = LIST_NEXT(connection, link);
		connection_close(connection);
	}
	unlink(server->daemon->options.socket);
	sd_event_source_disable_unref(server->listener);
	sd_event_source_disable_unref(server->rest);
	free(server);
}
