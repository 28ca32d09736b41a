// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The request for a list of plugins, which another process has to make. */
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "../jobs/account.h"
#include "../plugin/host.h"
#include "connection.h"

struct plugin_listing {
	struct sequel sequel;
	struct connection *connection; /* NULL once it has no more interest */
	struct account *account;
};

static void release(struct sequel *sequel)
{
	((struct plugin_listing *)sequel)->connection = NULL;
}

static void on_listed(void *data, json_t *plugins)
{
	struct plugin_listing *listing = data;
	json_t *plugin;
	size_t i;

	if (listing->connection) {
		json_array_foreach(plugins, i, plugin)
			reply_item(listing->connection, json_incref(plugin));
		reply_result(listing->connection, NULL);
	}
	listing->account->connections--;
	free(listing);
}

static char *folder_of(const char *path)
{
	struct stat file;

	if (!stat(path, &file) && S_ISDIR(file.st_mode))
		return need(strdup(path));
	return need(strdup(dirname(strdupa(path))));
}

/* The plugin folder and, for those who may see them, the job files' folders. */
static char **list_folders(const struct daemon *daemon, uid_t client)
{
	const struct options *options = &daemon->options;
	char **folders =
		need(calloc(options->source_count + 2, sizeof(char *)));
	size_t count = 0;

	folders[count++] = need(strdup(options->plugins));
	for (size_t i = 0; i < options->source_count; i++)
		if (is_admin(daemon, client) &&
		    options->sources[i].format == JOB_FORMAT_KEYS)
			folders[count++] = folder_of(options->sources[i].path);
	return folders;
}

int request_plugins(struct request *request)
{
	struct plugin_listing *listing = need(calloc(1, sizeof(*listing)));
	struct connection *connection = request->connection;
	char **folders = list_folders(request->daemon, connection->uid);
	int err;

	err = plugin_list(request->daemon->loop, (const char **)folders,
			  connection->uid, on_listed, listing, &request->error);
	for (char **folder = folders; *folder; folder++)
		free(*folder);
	free(folders);
	if (err) {
		free(listing);
		return err;
	}

	/* Counted until it ends, so that hanging up does not beat the limit. */
	listing->account = connection->account;
	listing->account->connections++;
	listing->connection = connection;
	listing->sequel.release = release;
	connection->sequel = &listing->sequel;
	return 0;
}
