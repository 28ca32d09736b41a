// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Scheduling, following and cancelling triggers on the server. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "client.h"

static json_t *request_about(const char *kind, uint64_t id)
{
	char name[sizeof(KT_TRIGGER_PREFIX) + 20];

	snprintf(name, sizeof(name), KT_TRIGGER_PREFIX "%" PRIu64, id);
	return json_pack("{ss ss}", "request", kind, "name", name);
}

static int ask_and_follow(struct ktrigger_client *client, json_t *request,
			  uint64_t id, const char *name,
			  const struct ktrigger_server_action *action,
			  struct ktrigger_error *error)
{
	/* The first event may come before the answer. */
	int err = kt_follow(client, id, name, action, error);

	if (err) {
		json_decref(request);
		return err;
	}
	err = kt_ask(client, request, NULL, error);
	if (err)
		kt_unfollow(client, id, false);
	return err;
}

int ktrigger_client_schedule(struct ktrigger_client *client,
			     const struct ktrigger_schedule *schedule,
			     const struct ktrigger_server_action *action,
			     uint64_t *id, struct ktrigger_error *error)
{
	bool follows = action->notify || action->done;
	uint64_t chosen = client->next_id++;
	json_t *request = request_about("add", chosen);
	int err;

	if (id)
		*id = chosen;
	if (json_object_set_new(request, "keys", json_object()) ||
	    json_object_set(request, "bound", json_boolean(!action->durable)) ||
	    json_object_set(request, "follow", json_boolean(follows)))
		err = kt_fail(error, -ENOMEM, "out of memory");
	else
		err = kt_define(client, request, schedule, action, error);
	if (err) {
		json_decref(request);
		return err;
	}
	if (!follows)
		return kt_ask(client, request, NULL, error);
	return ask_and_follow(client, request, chosen, schedule->name, action,
			      error);
}

int ktrigger_client_follow(struct ktrigger_client *client, uint64_t id,
			   const struct ktrigger_server_action *action,
			   struct ktrigger_error *error)
{
	return ask_and_follow(client, request_about("follow", id), id, NULL,
			      action, error);
}

int ktrigger_client_unschedule(struct ktrigger_client *client, uint64_t id,
			       struct ktrigger_error *error)
{
	int err = kt_ask(client, request_about("remove", id), NULL, error);

	if (!err || err == -ENOENT)
		kt_unfollow(client, id, true);
	return err;
}
