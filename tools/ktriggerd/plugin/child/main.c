// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A host's start: it becomes the user, and only then hears the rest. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../../base.h"
#include "../../process/identity.h"
#include "../host.h"
#include "child.h"

/* Plugins do not outlive the daemon, whose successor will start them again. */
static void abandon(int signal)
{
	kill(-getpid(), SIGKILL);
	_exit(EXIT_FAILURE);
}

static void receive_bytes(void *bytes, size_t length)
{
	char *to = bytes;

	while (length) {
		ssize_t got = TEMP_FAILURE_RETRY(read(WIRE_FD, to, length));

		if (got <= 0)
			abandon(0);
		to += got;
		length -= got;
	}
}

char *child_receive(struct wire_header *header)
{
	char *text;

	receive_bytes(header, sizeof(*header));
	text = need(malloc(header->length));
	receive_bytes(text, header->length);
	return text;
}

static void send_bytes(const void *bytes, size_t length)
{
	const char *from = bytes;

	while (length) {
		ssize_t sent = TEMP_FAILURE_RETRY(
			send(WIRE_FD, from, length, MSG_NOSIGNAL));

		if (sent < 0)
			abandon(0);
		from += sent;
		length -= sent;
	}
}

void child_send(struct wire_header header, const char *text)
{
	static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

	text = text ?: "";
	header.length = MIN(strlen(text) + 1, WIRE_TEXT_MAX);
	/* What a plugin printed belongs before what it now says. */
	fflush(stdout);
	pthread_mutex_lock(&turn);
	send_bytes(&header, sizeof(header));
	send_bytes(text, header.length);
	pthread_mutex_unlock(&turn);
}

void child_fail(const char *format, ...)
{
	va_list arguments;
	char text[1024];

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	child_send((struct wire_header){ .type = WIRE_FATAL }, text);
	_exit(EXIT_FAILURE);
}

static void become_user(void)
{
	struct ktrigger_error error;
	struct wire_header header;
	struct identity identity;
	char *user = child_receive(&header);
	pid_t daemon = getppid();
	int err;

	if (identity_find(&identity, header.number, *user ? user : NULL,
			  &error))
		child_fail("%s", error.message);
	err = identity_assume(&identity);
	if (err)
		child_fail("cannot become %s: %s", identity.name,
			   strerror(-err));
	free(user);

	/* A change of user clears this, so it comes after. */
	signal(SIGRTMAX, abandon);
	prctl(PR_SET_PDEATHSIG, SIGRTMAX);
	if (getppid() != daemon)
		abandon(0);

	setenv("LOGNAME", identity.name, true);
	setenv("HOME", identity.home, true);
	umask(022);
}

static void add_string(struct strings *list, const char *text)
{
	list->items = need(
		reallocarray(list->items, list->count + 2, sizeof(char *)));
	list->items[list->count++] = text;
	list->items[list->count] = NULL;
}

/* Returns the request that ended it. The texts are kept for good. */
static enum wire_type read_setup(struct setup *setup)
{
	for (;;) {
		struct wire_header header;
		char *text = child_receive(&header);

		switch (header.type) {
		case WIRE_NAME:
			setup->name = text;
			break;
		case WIRE_ZONE:
			setup->zone = text;
			break;
		case WIRE_VARIABLE:
			putenv(text);
			break;
		case WIRE_PLUGIN:
			setup->paths[header.number] = text;
			break;
		case WIRE_PARAMETER:
			add_string(&setup->parameters[header.number], text);
			break;
		case WIRE_FOLDER:
			add_string(&setup->folders, text);
			break;
		default:
			free(text);
			return header.type;
		}
	}
}

int plugin_host_main(void)
{
	static struct setup setup;
	enum wire_type purpose;

	prctl(PR_SET_NAME, "ktrigger-plugin");
	fcntl(WIRE_FD, F_SETFD, FD_CLOEXEC);
	setlinebuf(stdout);
	become_user();
	purpose = read_setup(&setup);
	if (purpose == WIRE_LIST)
		child_list(&setup);
	else if (purpose == WIRE_TRY)
		child_try(&setup);
	else
		child_serve(&setup);
	return EXIT_SUCCESS;
}
