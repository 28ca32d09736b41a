// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * What a client sends to ktriggerd. Each input gets a new daemon inside this
 * process, and then a second one on the same state.
 */
#include <jansson.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "../../../tools/ktriggerd/daemon.h"
#include "../../../tools/ktriggerd/log.h"
/* The tests have one of their own. */
#undef SECOND
#include "../fuzz.h"

#define SOCKET "state/socket"

static const uint8_t *input;
static size_t input_size;
/* The jobs that the first daemon was left with. */
static json_t *jobs_before;

/* Send all of @text, and return all that comes back. Free it. */
static char *talk(sd_event *loop, const void *text, size_t size)
{
	const struct sockaddr_un address = { AF_UNIX, SOCKET };
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
	char *replies, bytes[4096];
	size_t length;
	FILE *stream = open_memstream(&replies, &length);
	ssize_t got;

	REQUIRE(!connect(fd, (struct sockaddr *)&address, sizeof(address)));
	REQUIRE(write(fd, text, size) == (ssize_t)size);
	REQUIRE(!shutdown(fd, SHUT_WR));
	while ((got = read(fd, bytes, sizeof(bytes)))) {
		if (got > 0)
			fwrite(bytes, 1, got, stream);
		else
			REQUIRE(errno == EAGAIN &&
				sd_event_run(loop, PATIENCE / 1000) > 0);
	}
	close(fd);
	fclose(stream);
	return replies;
}

/* Each line is one of four kinds of object. Returns them, less the events. */
static json_t *ask(sd_event *loop, const void *text, size_t size)
{
	char *replies = talk(loop, text, size), *end;
	json_t *all = json_array();

	for (char *line = replies; *line; line = end + 1) {
		json_t *reply;

		end = strchr(line, '\n');
		REQUIRE(end);
		reply = json_loadb(line, end - line, JSON_REJECT_DUPLICATES,
				   NULL);
		REQUIRE(json_is_object(json_object_get(reply, "item")) +
				json_is_object(
					json_object_get(reply, "result")) +
				json_is_string(
					json_object_get(reply, "error")) +
				json_is_string(
					json_object_get(reply, "event")) ==
			1);
		if (!json_object_get(reply, "event"))
			json_array_append(all, reply);
		json_decref(reply);
	}
	free(replies);
	return all;
}

/* An answer is items and then a result or an error, all with the request's id. */
static void take_answer(json_t *replies, const uint8_t *line, size_t length)
{
	json_t *request = json_loadb((const char *)line, length,
				     JSON_REJECT_DUPLICATES, NULL);
	json_t *id = json_object_get(request, "id");
	bool more;

	do {
		json_t *reply = json_array_get(replies, 0);
		json_t *error = json_object_get(reply, "error");

		REQUIRE(reply && (request || error));
		REQUIRE(json_is_integer(id) ?
				json_equal(id, json_object_get(reply, "id")) :
				!json_object_get(reply, "id"));
		REQUIRE(!error ||
			(is_printable(json_string_value(error)) &&
			 json_is_string(json_object_get(reply, "code"))));
		more = json_object_get(reply, "item");
		json_array_remove(replies, 0);
	} while (more);
	json_decref(request);
}

static void check_answers(sd_event *loop)
{
	json_t *replies = ask(loop, input, input_size);
	const uint8_t *end = input + input_size, *next;

	for (const uint8_t *line = input; line < end; line = next) {
		next = memchr(line, '\n', end - line);
		next = next ? next + 1 : end;
		take_answer(replies, line, next - line);
	}
	REQUIRE(!json_array_size(replies));
	json_decref(replies);
}

/* All of the listing but what changes as time passes. */
static json_t *list_jobs(sd_event *loop)
{
	static const char *const passing[] = { "state", "running", "next",
					       "recent" };
	static const char list[] = "{\"request\":\"list\"}\n";
	json_t *replies = ask(loop, list, strlen(list)), *jobs = json_array();

	for (size_t i = 0; i + 1 < json_array_size(replies); i++) {
		json_t *job = json_object_get(json_array_get(replies, i),
					      "item");

		/* Those that were bound ended with the connection. */
		REQUIRE(json_is_false(json_object_get(job, "bound")));
		for (size_t j = 0; j < ARRAY_SIZE(passing); j++)
			json_object_del(job, passing[j]);
		if (strstr(json_string_value(json_object_get(job, "schedule")),
			   "after each run"))
			json_object_del(job, "since");
		json_array_append(jobs, job);
	}
	json_decref(replies);
	return jobs;
}

typeof(sd_event_loop) __real_sd_event_loop, __wrap_sd_event_loop;

/* The daemon is ready: be its client, and then have it stop. */
int __wrap_sd_event_loop(sd_event *loop)
{
	if (jobs_before) {
		json_t *jobs = list_jobs(loop);

		if (!json_equal(jobs, jobs_before)) {
			fprintf(stderr, "# before: %s\n# after:  %s\n",
				json_dumps(jobs_before, 0),
				json_dumps(jobs, 0));
			abort();
		}
		json_decref(jobs);
	} else {
		check_answers(loop);
		jobs_before = list_jobs(loop);
	}
	raise(SIGTERM);
	return __real_sd_event_loop(loop);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct options options = {
		.plugins = scratch_folder(),
		.state = "state",
		.socket = SOCKET,
		.history = 4,
	};
	sigset_t blocked;

	input = data;
	input_size = size;
	setenv("TZ", "UTC", true);
	setenv("KTRIGGER_ENGINE", "process", true);
	unsetenv("NOTIFY_SOCKET");
	log_set_level("error");
	sigprocmask(SIG_BLOCK, NULL, &blocked);

	REQUIRE(!daemon_run(&options));
	if (json_array_size(jobs_before))
		REQUIRE(!daemon_run(&options));

	sigprocmask(SIG_SETMASK, &blocked, NULL);
	json_decref(jobs_before);
	jobs_before = NULL;
	empty_store();
	return 0;
}
