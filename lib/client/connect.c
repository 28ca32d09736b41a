// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Finding the daemon on this machine. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "../fail.h"
#include "link.h"

#define SYSTEM_SOCKET "/run/ktrigger/socket"

static const char *variable(const char *name)
{
	const char *value = secure_getenv(name);

	return value && *value ? value : NULL;
}

char *ktrigger_default_socket(void)
{
	const char *named = variable("KTRIGGER_SOCKET");
	const char *runtime = variable("XDG_RUNTIME_DIR");
	const char *home = variable("HOME");
	char *path;

	if (named || !geteuid())
		return strdup(named ?: SYSTEM_SOCKET);
	if (!runtime && !home)
		return NULL;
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
	setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	if (!TEMP_FAILURE_RETRY(
		    connect(fd, (struct sockaddr *)&address, sizeof(address))))
		return fd;

	err = kt_fail(
		error, -errno,
		"cannot reach ktriggerd at %s: %m; start it, or name its socket in KTRIGGER_SOCKET",
		path);
	close(fd);
	return err;
}

static int dial_default(struct ktrigger_error *error)
{
	char *own = ktrigger_default_socket();
	int fd = own ? dial(own, error) : -ENOENT;

	free(own);
	if ((fd == -ENOENT || fd == -ECONNREFUSED) &&
	    !variable("KTRIGGER_SOCKET"))
		fd = dial(SYSTEM_SOCKET, error);
	return fd;
}

int ktrigger_client_connect(struct ktrigger_client **client, const char *path,
			    struct ktrigger_error *error)
{
	int fd = path ? dial(path, error) : dial_default(error);

	if (fd < 0)
		return fd;
	*client = calloc(1, sizeof(**client));
	if (!*client) {
		close(fd);
		return kt_fail(error, -ENOMEM, "out of memory");
	}
	(*client)->fd = fd;
	return 0;
}

void ktrigger_client_close(struct ktrigger_client *client)
{
	if (!client)
		return;
	if (client->fd >= 0)
		close(client->fd);
	free(client->input);
	free(client);
}
