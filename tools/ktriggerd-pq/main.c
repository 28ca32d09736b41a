// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * One connection to PostgreSQL, on behalf of ktriggerd. Here libpq may block,
 * even on DNS: the daemon kills this process when it has waited long enough. It
 * also keeps libpq's two dozen libraries out of a daemon that forks for each job.
 */
#include <err.h>
#include <libpq-fe.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "wire.h"

static struct pg_conn *connection;

static void tell(enum pq_message kind, const char *text)
{
	printf("%c%s%c", kind, text, '\0');
	fflush(stdout);
}

static _Noreturn void fail(const char *cause)
{
	tell(PQ_FAILURE, cause ?: PQerrorMessage(connection));
	_exit(EXIT_FAILURE);
}

static char *receive(void)
{
	char *text = NULL;
	size_t size = 0;
	ssize_t length = getdelim(&text, &size, '\0', stdin);

	if (length > 0 && !text[length - 1])
		return text;
	PQfinish(connection);
	_exit(EXIT_SUCCESS);
}

static bool says(const PGresult *notice, int field, const char *text)
{
	return !strcmp(PQresultErrorField(notice, field) ?: "", text);
}

/*
 * Two failures come as notices: the reason for ending an idle session, and that
 * a commit, which will be reported as done, has stopped waiting for the standby.
 * The latter has no SQLSTATE of its own, and its words may be translated.
 */
static void on_notice(void *data, const PGresult *notice)
{
	(void)data;
	if (says(notice, PG_DIAG_SEVERITY_NONLOCALIZED, "FATAL") ||
	    says(notice, PG_DIAG_SOURCE_FUNCTION, "SyncRepWaitForLSN"))
		fail(PQresultErrorField(notice, PG_DIAG_MESSAGE_PRIMARY));
}

static void connect_to(const char *target)
{
	/* What @target says overrides those before it. */
	const struct {
		const char *key, *value;
	} settings[] = { { "fallback_application_name", "ktriggerd" },
			 { "connect_timeout", "5" },
			 { "target_session_attrs", "read-write" },
			 { "keepalives_idle", "60" },
			 { "keepalives_interval", "10" },
			 { "keepalives_count", "3" },
			 { "dbname", target },
			 { "client_encoding", "UTF8" },
			 {} };
	enum {
		COUNT = sizeof(settings) / sizeof(*settings)
	};
	const char *keys[COUNT], *values[COUNT];

	for (int i = 0; i < COUNT; i++) {
		keys[i] = settings[i].key;
		values[i] = settings[i].value;
	}
	connection = PQconnectdbParams(keys, values, 1);
	if (PQstatus(connection) != CONNECTION_OK)
		fail(NULL);
	PQsetNoticeReceiver(connection, on_notice, NULL);
	tell(PQ_RESULT, "");
}

static void serve_request(void)
{
	char *sql = receive(), *parameter = receive();
	const char *const values[] = { parameter };
	PGresult *result = *parameter ? PQexecParams(connection, sql, 1, NULL,
						     values, NULL, NULL, 0) :
					PQexec(connection, sql);

	if (PQresultStatus(result) != PGRES_TUPLES_OK)
		fail(PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
	tell(PQ_RESULT, PQgetvalue(result, 0, 0) ?: "");
	PQclear(result);
	free(parameter);
	free(sql);
}

static void serve(void)
{
	struct pollfd fds[] = { { .fd = STDIN_FILENO, .events = POLLIN },
				{ .fd = PQsocket(connection),
				  .events = POLLIN } };
	PGnotify *notification;

	poll(fds, 2, -1);
	if (fds[1].revents && !PQconsumeInput(connection))
		fail(NULL);
	if (fds[0].revents)
		serve_request();
	while ((notification = PQnotifies(connection))) {
		tell(PQ_NOTIFIED, "");
		PQfreemem(notification);
	}
}

int main(void)
{
	char *target;

	if (isatty(STDIN_FILENO))
		errx(2,
		     "this is for ktriggerd's own use; see --cluster in ktriggerd(8)");
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	target = receive();
	connect_to(target);
	free(target);
	for (;;)
		serve();
}
