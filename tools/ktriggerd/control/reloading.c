// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The request to reload, whose answer may have to wait for other processes. */
#include <stdlib.h>

#include "../slots/ledger.h"
#include "../sources/sources.h"
#include "connection.h"

struct reloading {
	struct sequel sequel;
	struct load_listener listener;
	struct connection *connection; /* NULL once it has no more interest */
};

static void release(struct sequel *sequel)
{
	container_of(sequel, struct reloading, sequel)->connection = NULL;
}

static void on_problem(struct load_listener *listener, const char *file,
		       const struct job_diagnostic *problem)
{
	struct connection *connection =
		container_of(listener, struct reloading, listener)->connection;

	if (!connection)
		return;
	reply_item(connection,
		   json_pack("{so si sb so}", "file", describe_text(file),
			     "line", problem->line, "error", problem->error,
			     "message", describe_text(problem->message)));
}

static void on_done(struct load_listener *listener, unsigned int bad_files)
{
	struct reloading *reloading = container_of(listener, struct reloading,
						   listener);
	struct connection *connection = reloading->connection;

	if (connection) {
		ledger_catch_up(connection->daemon);
		conclude(connection,
			 need(json_pack("{si}", "bad_files", bad_files)));
	}
	free(reloading);
}

int request_reload(struct request *request)
{
	struct reloading *reloading = need(malloc(sizeof(*reloading)));

	*reloading = (struct reloading){ .sequel.release = release,
					 .listener = { on_problem, on_done },
					 .connection = request->connection };
	request->connection->sequel = &reloading->sequel;
	files_load(request->daemon, &reloading->listener);
	return 0;
}
