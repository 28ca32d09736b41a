// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Finding the daemon on this machine, and making and closing a client. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "client.h"

#define SYSTEM_SOCKET "/run/ktrigger/socket"

/* Ids start anywhere, and stay exact as the numbers of any JSON reader. */
#define ID_BITS 52

static const char *variable(const char *name)
{
	const char *value = secure_getenv(name);

	return value && *value ? value : NULL;
}

char *ktrigger_client_default_socket(void)
{
	const char *named = variable("KTRIGGER_SOCKET");
	const char *runtime = variable("XDG_RUNTIME_DIR");
	const char *home = variable("HOME");
	char *path;

	if (named || !geteuid())
		return strdup(named ?: SYSTEM_SOCKET);
	if (!runtime && !home) {
		errno = ENOENT;
		return NULL;
	}
	if (asprintf(&path, "%s%s/ktrigger/socket", runtime ?: home,
		     runtime ? "" : "/.local/state") < 0)
		return NULL;
	return path;
}

/* Returns a descriptor. */
static int dial(const char *path, struct ktrigger_error *error)
{
	static const struct timeval patience = { KT_PATIENCE_SECONDS, 0 };
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	const char *remedy =
		strcmp(path, SYSTEM_SOCKET) ?
			"start it, or name its socket in KTRIGGER_SOCKET" :
			"start it with 'sudo systemctl start ktriggerd' (or your own with 'ktriggerd --jobs DIR'), or name its socket in KTRIGGER_SOCKET";
	size_t length = strlen(path);
	int fd, err;

	if (length >= sizeof(address.sun_path))
		return kt_fail(error, -ENAMETOOLONG,
			       "%s is too long a path for a socket", path);
	memcpy(address.sun_path, path, length + 1);
	fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	if (fd < 0)
		return kt_fail(error, -errno, "cannot make a socket: %m");
	setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
	if (!TEMP_FAILURE_RETRY(
		    connect(fd, (struct sockaddr *)&address, sizeof(address))))
		return fd;

	err = kt_fail(error, -errno, "cannot reach ktriggerd at %s: %m; %s",
		      path,
		      errno == EACCES ?
			      "it is another user's, so start your own" :
			      remedy);
	close(fd);
	return err;
}

static int dial_default(struct ktrigger_error *error)
{
	char *own = ktrigger_client_default_socket();
	int fd;

	/* That is no reason to turn to another daemon. */
	if (!own && errno == ENOMEM)
		return kt_fail(error, -ENOMEM, "out of memory");
	fd = own ? dial(own, error) : -ENOENT;
	free(own);
	if ((fd == -ENOENT || fd == -ECONNREFUSED) &&
	    !variable("KTRIGGER_SOCKET"))
		fd = dial(SYSTEM_SOCKET, error);
	return fd;
}

int ktrigger_client_dial(const char *path, struct ktrigger_error *error)
{
	return path ? dial(path, error) : dial_default(error);
}

static bool equip(struct ktrigger_client *client)
{
	struct epoll_event readable = { .events = EPOLLIN };

	client->poller = epoll_create1(EPOLL_CLOEXEC);
	client->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	client->events = json_array();
	if (client->poller < 0 || client->bell < 0 || !client->events ||
	    getentropy(&client->next_id, sizeof(client->next_id)))
		return false;
	client->next_id = (client->next_id >> (64 - ID_BITS)) + 1;
	return !epoll_ctl(client->poller, EPOLL_CTL_ADD, client->fd,
			  &readable) &&
	       !epoll_ctl(client->poller, EPOLL_CTL_ADD, client->bell,
			  &readable);
}

int kt_client_new(struct ktrigger_client **result, int fd,
		  struct ktrigger_error *error)
{
	struct ktrigger_client *client = calloc(1, sizeof(*client));
	int err;

	*result = NULL;
	if (!client) {
		close(fd);
		return kt_fail(error, -ENOMEM, "out of memory");
	}
	client->fd = fd;
	client->process = getpid();
	if (equip(client)) {
		*result = client;
		return 0;
	}
	err = kt_fail(error, -errno, "cannot set up a client: %m");
	ktrigger_client_close(client);
	return err;
}

int ktrigger_client_connect(struct ktrigger_client **client, const char *path,
			    struct ktrigger_error *error)
{
	int fd = ktrigger_client_dial(path, error);

	return fd < 0 ? fd : kt_client_new(client, fd, error);
}

void ktrigger_client_close(struct ktrigger_client *client)
{
	bool own;

	if (!client)
		return;
	own = client->process == getpid();
	if (own)
		kt_link_lose(client, -ENOTCONN, "it was closed");
	kt_unfollow_all(client);
	if (client->ssh)
		kt_ssh_free(client->ssh, own);
	close(client->fd);
	if (client->poller >= 0)
		close(client->poller);
	if (client->bell >= 0)
		close(client->bell);
	json_decref(client->events);
	free(client->input);
	free(client);
}
