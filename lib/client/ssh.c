// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Reaching another machine's daemon through OpenSSH. ssh's own keep-alives find
 * a dead link on this side. sshd sends none by default, so the relay on the
 * other side listens for a heartbeat, which a thread sends however busy the
 * program is.
 */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/pidfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "detach.h"
#include "../thread.h"
#include "client.h"
#include "relay.h"

#define TEXT(number) #number
#define OPTION(name, number) ("-o" #name "=" TEXT(number))
#define EXIT_PATIENCE_MS 1000
#define HOST_MAX 512

/* ssh_config may put the name into a shell command, as %h or %r. */
#define HOST_CHARACTERS                                        \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" \
	"0123456789%+-./:@[]_"

struct kt_ssh {
	int process; /* a pidfd, or -1 */
	int messages; /* ssh's stderr, or -1 */
	pthread_t heart;
	bool beating;
	char last_words[1024];
	char host[];
};

const char *kt_ssh_host(const struct kt_ssh *ssh)
{
	return ssh->host;
}

const char *kt_ssh_last_words(struct kt_ssh *ssh)
{
	struct pollfd ended = { .fd = ssh->process, .events = POLLIN };
	off_t room = sizeof(ssh->last_words) - 1, size;
	char *text = ssh->last_words;
	ssize_t length;

	poll(&ended, 1, EXIT_PATIENCE_MS);
	size = lseek(ssh->messages, 0, SEEK_END);
	length = pread(ssh->messages, text, room,
		       size > room ? size - room : 0);
	while (length > 0 && strchr("\r\n.", text[length - 1]))
		length--;
	text[length > 0 ? length : 0] = '\0';
	return strrchr(text, '\n') ? strrchr(text, '\n') + 1 : text;
}

void kt_ssh_free(struct kt_ssh *ssh, bool own)
{
	siginfo_t ending;

	if (own && ssh->beating)
		pthread_join(ssh->heart, NULL);
	if (own && ssh->process >= 0) {
		pidfd_send_signal(ssh->process, SIGKILL, NULL, 0);
		TEMP_FAILURE_RETRY(
			waitid(P_PIDFD, ssh->process, &ending, WEXITED));
	}
	if (ssh->process >= 0)
		close(ssh->process);
	if (ssh->messages >= 0)
		close(ssh->messages);
	free(ssh);
}

/* It ends when the socket is shut down. */
static void *beat(void *data)
{
	const struct ktrigger_client *client = data;
	struct pollfd link = { .fd = client->fd };
	const char heartbeat = KT_HEARTBEAT;

	while (poll(&link, 1, KT_HEARTBEAT_SECONDS * 1000) <= 0)
		send(link.fd, &heartbeat, 1, MSG_DONTWAIT | MSG_NOSIGNAL);
	return NULL;
}

/* Returns an errno. */
static int spawn(struct kt_ssh *ssh, int link)
{
	/* clang-format off */
	const char *const argv[] = {
		"ssh", "-T", "-a", "-x",
		"-oBatchMode=yes",
		"-oClearAllForwardings=yes",
		"-oRemoteCommand=none",
		OPTION(ConnectTimeout, KT_SILENCE_SECONDS),
		/* It gives up one interval after the last of these. */
		OPTION(ServerAliveInterval, KT_HEARTBEAT_SECONDS),
		"-oServerAliveCountMax=3",
		/* A shared connection would not heed them. */
		"-oControlPath=none",
		"--", ssh->host, KT_RELAY_COMMAND, NULL
	};
	/* clang-format on */
	posix_spawn_file_actions_t files;
	pid_t pid;
	int err;

	posix_spawn_file_actions_init(&files);
	posix_spawn_file_actions_adddup2(&files, link, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&files, ssh->messages, STDERR_FILENO);
	posix_spawn_file_actions_adddup2(&files, STDIN_FILENO, STDOUT_FILENO);
	posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

	/* In a session of its own, it is not ended by a Ctrl-C that we handle. */
	err = kt_spawn_detached(&pid, *argv, &files, POSIX_SPAWN_SETSIGMASK,
				(char **)argv, environ);
	if (err)
		return err;
	ssh->process = pidfd_open(pid, 0);
	return ssh->process < 0 ? errno : 0;
}

static int start(struct ktrigger_client *client, const char *host, int link,
		 struct ktrigger_error *error)
{
	size_t size = strlen(host) + 1;
	struct kt_ssh *ssh = calloc(1, sizeof(*ssh) + size);
	int err;

	if (!ssh)
		return kt_fail(error, -ENOMEM, "out of memory");
	client->ssh = ssh;
	memcpy(ssh->host, host, size);
	ssh->process = -1;
	ssh->messages = memfd_create("ssh", MFD_CLOEXEC);
	err = ssh->messages < 0 ? errno : spawn(ssh, link);
	if (!err)
		err = -kt_thread_start(&ssh->heart, "ktrigger-ssh", beat,
				       client);
	ssh->beating = !err;
	if (err)
		return kt_fail(error, -err, "cannot run ssh: %s%s",
			       strerrordesc_np(err),
			       err == ENOENT ? "; install OpenSSH's client" :
					       "");
	return 0;
}

/* The remote shell's start-up files may print anything before the relay runs. */
static int await_relay(struct ktrigger_client *client)
{
	size_t length, ready = strlen(KT_RELAY_READY);
	int err = 0;

	while (!err) {
		const char *line = kt_link_line(client, &length);

		if (!line)
			err = kt_link_read(client, true);
		else if (length >= ready &&
			 !memcmp(line + length - ready, KT_RELAY_READY, ready))
			break;
	}
	return err;
}

static int explain(struct kt_ssh *ssh, struct ktrigger_error *error)
{
	const char *words = kt_ssh_last_words(ssh);
	const char *relay = "ktrigctl: ";

	/* The relay's own message has its remedy. */
	if (!strncmp(words, relay, strlen(relay)))
		return kt_fail(error, -EHOSTUNREACH, "on %s: %s", ssh->host,
			       words + strlen(relay));
	return kt_fail(
		error, -EHOSTUNREACH,
		"cannot reach %.100s (%.200s); 'ssh %.100s ktrigctl clock' must work with no question asked",
		ssh->host, *words ? words : "no answer", ssh->host);
}

int ktrigger_client_connect_ssh(struct ktrigger_client **client,
				const char *host, struct ktrigger_error *error)
{
	size_t length = strspn(host, HOST_CHARACTERS);
	struct ktrigger_client *made;
	int ends[2], err;

	if (!length || length > HOST_MAX || host[length] || *host == '-' ||
	    strstr(host, "@-") || strstr(host, "/-"))
		return kt_fail(
			error, -EINVAL,
			"\"%.100s\" is not [USER@]HOST or ssh://[USER@]HOST:PORT",
			host);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return kt_fail(error, -errno, "cannot make a socket: %m");
	err = kt_client_new(&made, ends[0], error);
	err = err ?: start(made, host, ends[1], error);
	close(ends[1]);
	if (!err && await_relay(made))
		err = explain(made->ssh, error);
	if (err)
		ktrigger_client_close(made);
	else
		*client = made;
	return err;
}
