// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The triggers that have callbacks, and bringing their events to them. */
#include <errno.h>
#include <poll.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "../texts.h"
#include "client.h"

struct kt_followed {
	uint64_t id;
	const char *name;
	void (*notify)(const struct ktrigger_server_event *event);
	void (*done)(void *data);
	void *data;
	bool over; /* in its own callback, which must return first */
};

static int by_id(const void *a, const void *b)
{
	const struct kt_followed *left = a, *right = b;

	return (left->id > right->id) - (left->id < right->id);
}

static struct kt_followed *find(struct ktrigger_client *client, uint64_t id)
{
	struct kt_followed key = { .id = id };
	struct kt_followed **node = tfind(&key, &client->followed, by_id);

	return node ? *node : NULL;
}

int kt_follow(struct ktrigger_client *client, uint64_t id, const char *name,
	      const struct ktrigger_server_action *action,
	      struct ktrigger_error *error)
{
	struct kt_followed *trigger;

	if (find(client, id))
		return kt_fail(error, -EEXIST,
			       "the trigger is followed already");
	trigger = malloc(sizeof(*trigger) + kt_text_size(name));
	if (trigger) {
		kt_text_keep((char *)(trigger + 1), &name);
		*trigger = (struct kt_followed){ .id = id,
						 .name = name,
						 .notify = action->notify,
						 .done = action->done,
						 .data = action->data };
		if (tsearch(trigger, &client->followed, by_id))
			return 0;
	}
	free(trigger);
	return kt_fail(error, -ENOMEM, "out of memory");
}

void kt_unfollow(struct ktrigger_client *client, uint64_t id, bool done)
{
	struct kt_followed *trigger = find(client, id);

	if (!trigger)
		return;
	trigger->over = true;
	if (trigger == client->notifying)
		return;
	tdelete(trigger, &client->followed, by_id);
	if (done && trigger->done)
		trigger->done(trigger->data);
	free(trigger);
}

/* As with what tfind() returns, the root of a tree points to its item. */
void kt_unfollow_all(struct ktrigger_client *client)
{
	while (client->followed)
		kt_unfollow(client,
			    (*(struct kt_followed **)client->followed)->id,
			    true);
}

static void notify(struct ktrigger_client *client, struct kt_followed *trigger,
		   enum ktrigger_news news, const json_t *message)
{
	const json_t *status = json_object_get(message, "exit_status");
	struct ktrigger_server_event event = {
		.client = client,
		.id = trigger->id,
		.name = trigger->name,
		.data = trigger->data,
		.news = news,
		.due = time_of(message, "due"),
		.missed = number_of(message, "missed"),
		.outcome = text_of(message, "outcome"),
		.detail = text_of(message, "detail"),
		.output = text_of(message, "output"),
		.exit_status = status ? json_integer_value(status) : -1,
	};

	if (!trigger->notify)
		return;
	client->notifying = trigger;
	trigger->notify(&event);
	client->notifying = NULL;
	if (trigger->over)
		kt_unfollow(client, trigger->id, true);
}

static void deliver(struct ktrigger_client *client, const json_t *message)
{
	const char *name = text_of(message, "name");
	const char *kind = text_of(message, "event");
	size_t prefix = strlen(KT_TRIGGER_PREFIX);
	struct kt_followed *trigger = NULL;

	if (!strncmp(name, KT_TRIGGER_PREFIX, prefix))
		trigger = find(client, strtoull(name + prefix, NULL, 10));
	if (!trigger)
		return;
	if (!strcmp(kind, "fired"))
		notify(client, trigger, KTRIGGER_NEWS_FIRED, message);
	else if (!strcmp(kind, "outcome"))
		notify(client, trigger, KTRIGGER_NEWS_OUTCOME, message);
	else if (!strcmp(kind, "status"))
		notify(client, trigger, KTRIGGER_NEWS_STATUS, message);
	else if (!strcmp(kind, "ended"))
		kt_unfollow(client, trigger->id, true);
}

/* Events that the callbacks' own calls bring wait for the next dispatch. */
static int deliver_kept(struct ktrigger_client *client)
{
	json_t *events = client->events, *event;
	size_t count;

	if (!json_array_size(events))
		return 0;
	client->events = json_array();
	if (!client->events)
		kt_link_lose(client, -ECONNRESET, "out of memory");
	json_array_foreach(events, count, event)
		deliver(client, event);
	json_decref(events);
	return count;
}

int ktrigger_client_fd(const struct ktrigger_client *client)
{
	return client->poller;
}

int ktrigger_client_dispatch(struct ktrigger_client *client,
			     struct ktrigger_error *error)
{
	eventfd_t rings;
	int count, err;

	if (client->notifying)
		return kt_fail(error, -EBUSY, "a callback cannot dispatch");
	eventfd_read(client->bell, &rings);
	err = client->loss.code ?: kt_link_read(client, false);
	kt_keep_events(client);
	if (err && err != -EAGAIN)
		kt_link_lose(client, err, "");
	count = deliver_kept(client);

	/* There may be more to read, and no new edge would say so. */
	if (!err)
		eventfd_write(client->bell, 1);
	if (!client->loss.code)
		return count;
	deliver_kept(client);
	kt_unfollow_all(client);
	return kt_fail(error, client->loss.code, "%s", client->loss.message);
}

int ktrigger_client_run(struct ktrigger_client *client,
			struct ktrigger_error *error)
{
	struct pollfd events = { .fd = client->poller, .events = POLLIN };
	int ret = 0;

	while (ret >= 0 && client->followed) {
		if (TEMP_FAILURE_RETRY(poll(&events, 1, -1)) < 0)
			return kt_fail(error, -errno, "cannot wait: %m");
		ret = ktrigger_client_dispatch(client, error);
	}
	return ret < 0 ? ret : 0;
}
