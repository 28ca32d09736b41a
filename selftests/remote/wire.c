// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * wire DELAY_MS CUT COMMAND...: a slow network that can fail.
 *
 * It listens on a free port of loopback, prints its number, and runs COMMAND for
 * each connection, as inetd would. Bytes take DELAY_MS in each direction. Once
 * the file CUT exists nothing gets through, not even a hang-up.
 */
#include <arpa/inet.h>
#include <err.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

static int delay_ms;
static const char *cut;

/* Returns true in a child, which does not outlive its parent. */
static int in_child(void)
{
	pid_t parent = getpid(), child = fork();

	if (child < 0)
		err(1, "fork");
	if (!child && (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent))
		exit(1);
	return !child;
}

/* Being stopped and continued cuts a send short. */
static int send_all(int to, const char *bytes, ssize_t count)
{
	for (ssize_t sent; count; bytes += sent, count -= sent) {
		sent = send(to, bytes, count, MSG_NOSIGNAL);
		if (sent < 0)
			return -1;
	}
	return 0;
}

static _Noreturn void carry(int from, int to)
{
	static char bytes[1 << 20];
	ssize_t count;

	do {
		count = read(from, bytes, sizeof(bytes));
		poll(NULL, 0, delay_ms);
		if (!access(cut, F_OK))
			pause();
	} while (count > 0 && !send_all(to, bytes, count));
	shutdown(to, SHUT_WR);
	exit(0);
}

static void serve(int client, char **command)
{
	int ends[2], on = 1;

	if (setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on)) ||
	    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		err(1, "socket");
	if (in_child()) {
		dup2(ends[1], STDIN_FILENO);
		dup2(ends[1], STDOUT_FILENO);
		signal(SIGCHLD, SIG_DFL);
		execvp(*command, command);
		err(1, "%s", *command);
	}
	close(ends[1]);
	if (in_child())
		carry(client, ends[0]);
	if (in_child())
		carry(ends[0], client);
	close(ends[0]);
	close(client);
}

int main(int argc, char **argv)
{
	struct sockaddr_in address = {
		.sin_family = AF_INET,
		.sin_addr.s_addr = htonl(INADDR_LOOPBACK),
	};
	int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
	socklen_t size = sizeof(address);

	if (argc < 4)
		errx(2, "usage: DELAY_MS CUT COMMAND...");
	delay_ms = atoi(argv[1]);
	cut = argv[2];
	if (bind(listener, (struct sockaddr *)&address, size) ||
	    listen(listener, SOMAXCONN) ||
	    getsockname(listener, (struct sockaddr *)&address, &size))
		err(1, "listen");
	printf("%d\n", ntohs(address.sin_port));
	fflush(stdout);

	signal(SIGCHLD, SIG_IGN);
	for (;;) {
		int client = accept4(listener, NULL, NULL, SOCK_CLOEXEC);

		if (client < 0)
			err(1, "accept");
		serve(client, argv + 3);
	}
}
