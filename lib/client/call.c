// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A request and its answer. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "../fail.h"
#include "link.h"

/* Errnos travel by name, since their numbers differ between machines. */
static int errno_named(const char *name)
{
	for (int code = 1; name && code <= EHWPOISON; code++)
		if (!strcmp(strerrorname_np(code) ?: "", name))
			return -code;
	return -EIO;
}

static int lose_link(struct ktrigger_client *client, int err,
		     struct ktrigger_error *error)
{
	close(client->fd);
	client->fd = -1;
	return kt_fail(
		error, err,
		"ktriggerd did not answer (%s); the request may or may not have taken effect",
		strerrordesc_np(-err));
}

int ktrigger_client_call(struct ktrigger_client *client, const json_t *request,
			 ktrigger_item_fn *each, void *data, json_t **result,
			 struct ktrigger_error *error)
{
	json_t *message, *part;
	int err;

	if (client->fd < 0)
		return kt_fail(error, -ENOTCONN,
			       "the connection to ktriggerd was lost");
	if (!json_is_object(request))
		return kt_fail(error, -EINVAL, "a request must be an object");

	/* A daemon that has hung up may first have said why. */
	err = kt_link_send(client, request);
	if (err && err != -ECONNRESET)
		return lose_link(client, err, error);

	for (;;) {
		err = kt_link_receive(client, &message);
		if (err)
			return lose_link(client, err, error);
		part = json_object_get(message, "item");
		if (!part)
			break;
		if (each)
			each(part, data);
		json_decref(message);
	}

	part = json_object_get(message, "error");
	if (json_is_string(part))
		err = kt_fail(error,
			      errno_named(json_string_value(
				      json_object_get(message, "code"))),
			      "%s", json_string_value(part));
	else if (!json_object_get(message, "result"))
		err = lose_link(client, -EPROTO, error);
	else if (result)
		*result = json_incref(json_object_get(message, "result"));
	json_decref(message);
	return err;
}
