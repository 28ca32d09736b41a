// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * orphan_socket PATH: listens there and exits, like a daemon that is killed as it
 * starts a child. That child is held up, with the socket, until 2 s after a call.
 */
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "require.h"

int main(int argc, char **argv)
{
	struct pollfd listener = { .fd = socket(AF_UNIX, SOCK_STREAM, 0),
				   .events = POLLIN };
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	pid_t child;

	REQUIRE(argc == 2);
	snprintf(address.sun_path, sizeof(address.sun_path), "%s", argv[1]);
	REQUIRE(!bind(listener.fd, (struct sockaddr *)&address,
		      sizeof(address)));
	REQUIRE(!listen(listener.fd, SOMAXCONN));
	child = fork();
	REQUIRE(child >= 0);
	if (!child && poll(&listener, 1, 60000) > 0)
		sleep(2);
	return 0;
}
