// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A request and its answer. Events that come meanwhile are kept for dispatch. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>

#include "client.h"

/* Errnos travel by name, since their numbers differ between machines. */
static int errno_named(const char *name)
{
	for (int code = 1; code <= EHWPOISON; code++)
		if (!strcmp(strerrorname_np(code) ?: "?", name))
			return -code;
	return -EIO;
}

/* Returns whether @message is an event, and if so takes it over. */
static bool keep_event(struct ktrigger_client *client, json_t *message)
{
	if (!json_object_get(message, "event"))
		return false;
	if (!client->followed)
		json_decref(message);
	else if (json_array_append_new(client->events, message))
		kt_link_lose(client, -ECONNRESET, "out of memory");
	return true;
}

/* The next line that has been read and is no event, or NULL. */
static json_t *take_message(struct ktrigger_client *client)
{
	const char *line;
	size_t length;

	while ((line = kt_link_line(client, &length))) {
		json_t *message;
		int err = kt_parse_line(&message, line, length);

		if (err == -ENOMEM)
			kt_link_lose(client, -ECONNRESET, "out of memory");
		else if (err)
			kt_link_lose(client, err, "");
		else if (!keep_event(client, message))
			return message;
	}
	return NULL;
}

void kt_keep_events(struct ktrigger_client *client)
{
	json_t *message = take_message(client);

	/* A daemon that sends a client away says why. */
	if (message)
		kt_link_lose(client, -EPROTO, text_of(message, "error"));
	json_decref(message);
}

/* The line that ends the answer, or NULL if the link is lost first. */
static json_t *take_answer(struct ktrigger_client *client,
			   ktrigger_item_fn *each, void *data)
{
	while (!client->loss.code) {
		json_t *message = take_message(client);
		json_t *item = json_object_get(message, "item");
		int err = 0;

		if (json_object_get(message, "result") ||
		    json_is_string(json_object_get(message, "error")))
			return message;
		if (!item)
			err = message ? -EPROTO : kt_link_read(client, true);
		else if (each)
			each(item, data);
		json_decref(message);
		if (err)
			kt_link_lose(client, err, "");
	}
	return NULL;
}

static bool only_reads(const json_t *request)
{
	static const char *const kinds[] = { "clock", "follow", "history",
					     "list", "plugins" };

	for (size_t i = 0; i < sizeof(kinds) / sizeof(*kinds); i++)
		if (!strcmp(text_of(request, "request"), kinds[i]))
			return true;
	return false;
}

static int report_loss(const struct ktrigger_client *client,
		       const json_t *request, bool sent,
		       struct ktrigger_error *error)
{
	const char *effect =
		sent ? "; the request may or may not have taken effect, so look before you repeat it" :
		       "; the request was not sent";

	return kt_fail(error, sent ? client->loss.code : -ENOTCONN, "%s%s",
		       client->loss.message, only_reads(request) ? "" : effect);
}

static int send_request(struct ktrigger_client *client, const json_t *request)
{
	size_t length;
	char *line;
	int err;

	/* Short of memory, jansson may leave out a key and yet succeed. */
	errno = 0;
	line = json_dumps(request, JSON_COMPACT);
	if (!line || errno == ENOMEM) {
		free(line);
		return -ENOMEM;
	}
	length = strlen(line);
	line[length++] = '\n';
	err = kt_link_send(client, line, length);
	free(line);
	return err;
}

int ktrigger_client_call(struct ktrigger_client *client, const json_t *request,
			 ktrigger_item_fn *each, void *data, json_t **result,
			 struct ktrigger_error *error)
{
	json_t *answer;
	int err;

	if (!json_is_object(request))
		return kt_fail(error, -EINVAL, "a request must be an object");
	if (client->loss.code)
		return report_loss(client, request, false, error);

	/* A daemon that has hung up may first have said why. */
	err = send_request(client, request);
	if (err == -ENOMEM)
		return kt_fail(error, err, "out of memory");
	if (err == -ETIMEDOUT || err == -EPROTO)
		kt_link_lose(client, err, "");
	answer = take_answer(client, each, data);
	if (!answer)
		return report_loss(client, request, err != -ENOTCONN, error);

	err = 0;
	if (!json_object_get(answer, "result"))
		err = kt_fail(error, errno_named(text_of(answer, "code")), "%s",
			      text_of(answer, "error"));
	else if (result)
		*result = json_incref(json_object_get(answer, "result"));
	json_decref(answer);

	kt_keep_events(client);
	if (json_array_size(client->events))
		eventfd_write(client->bell, 1);
	return err;
}

int kt_ask(struct ktrigger_client *client, json_t *request, json_t **result,
	   struct ktrigger_error *error)
{
	int err;

	if (!request)
		return kt_fail(error, -ENOMEM, "out of memory");
	err = ktrigger_client_call(client, request, NULL, NULL, result, error);
	json_decref(request);
	return err;
}
