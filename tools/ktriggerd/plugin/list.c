// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The daemon's side of `job plugins`: collects what a host finds. */
#include <stdlib.h>
#include <string.h>

#include "../base.h"
#include "host.h"
#include "link.h"

#define LISTING_BYTES_MAX (1 << 20)

struct listing {
	void (*done)(void *data, json_t *plugins);
	void *data;
	struct link *link;
	json_t *plugins;
	size_t bytes;
	bool complete;
};

static void on_message(void *data, const struct wire_header *header,
		       const char *text)
{
	struct listing *listing = data;
	json_t *plugin;

	if (header->type == WIRE_STOP)
		listing->complete = true;
	if (header->type != WIRE_DESCRIPTION ||
	    listing->bytes > LISTING_BYTES_MAX)
		return;
	listing->bytes += header->length;
	if (listing->bytes > LISTING_BYTES_MAX)
		link_kill_after(listing->link, 0, "the list is over 1 MiB");

	plugin = json_loads(text, 0, NULL);
	if (json_is_object(plugin))
		json_array_append(listing->plugins, plugin);
	json_decref(plugin);
}

static void on_ended(void *data, const char *why)
{
	struct listing *listing = data;

	if (!listing->complete || listing->bytes > LISTING_BYTES_MAX)
		json_array_append_new(listing->plugins,
				      json_pack("{ss ss ss}", "name",
						"(the rest)", "path", "",
						"error", why));
	listing->done(listing->data, listing->plugins);
	json_decref(listing->plugins);
	free(listing);
}

int plugin_list(sd_event *loop, const char *const *folders, uid_t user,
		void (*done)(void *data, json_t *plugins), void *data,
		struct ktrigger_error *error)
{
	static const struct link_events events = { on_message, on_ended };
	struct listing *listing = need(calloc(1, sizeof(*listing)));
	int err = link_open(&listing->link, loop, user, NULL, NULL, &events,
			    listing, error);

	if (err) {
		free(listing);
		return err;
	}
	listing->done = done;
	listing->data = data;
	listing->plugins = need(json_array());

	for (; *folders; folders++)
		link_send(listing->link,
			  (struct wire_header){ .type = WIRE_FOLDER },
			  *folders);
	link_send(listing->link, (struct wire_header){ .type = WIRE_LIST },
		  NULL);
	link_kill_after(listing->link, LINK_PATIENCE_SECONDS * SECOND,
			"loading the plugins took too long");
	return 0;
}
