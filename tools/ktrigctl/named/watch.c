// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * watch. A firing that has been taken exists nowhere else, so firings are taken
 * only when the output has room for them, only as many as one write to a pipe
 * holds, and with signals held off until they are written.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "../output/format.h"
#include "../signals.h"
#include "named.h"

#define BATCH (PIPE_BUF / FIRING_SIZE)

/**
 * struct watch - a schedule and the lines made of its firings
 * @named: the schedule
 * @json: --json
 * @pipe_size: how much the output holds if it is a pipe, or zero
 * @text: the latest lines, at least as many as can still be in the pipe
 * @written: the end of what was written of them
 * @end: the end of them all
 */
struct watch {
	struct named named;
	bool json;
	size_t pipe_size;
	char *text;
	char *written;
	char *end;
};

/* Old lines are dropped only this seldom, so that little is copied. */
#define HISTORY(watch) (8 * (watch)->pipe_size)

/* Stop, and pass on by stderr the lines that reached nobody. */
static _Noreturn void give_up(const struct watch *watch, int cause)
{
	const char *lost = watch->written;
	size_t count = 0;
	int unread;

	if (watch->pipe_size && !ioctl(STDOUT_FILENO, FIONREAD, &unread))
		lost -= MIN(unread, lost - watch->text);
	while (lost > watch->text && lost[-1] != '\n')
		lost--;
	for (const char *byte = lost; byte < watch->end; byte++)
		count += *byte == '\n';

	report("cannot write the output: %s; no more firings are taken from %s",
	       strerror(cause), watch->named.name);
	if (count) {
		report("%zu firing%s had been taken and did not get through:",
		       count, plural(count));
		fwrite(lost, 1, watch->end - lost, stderr);
	}
	exit(EXIT_FAILURE);
}

/* Wait for room in the output, or else for a firing; and for a hang-up. */
static void await(const struct watch *watch, bool room)
{
	struct pollfd fds[] = {
		{ .fd = STDOUT_FILENO, .events = room ? POLLOUT : 0 },
		{ .fd = ktrigger_fd(watch->named.handle), .events = POLLIN },
	};

	if (TEMP_FAILURE_RETRY(poll(fds, room ? 1 : 2, -1)) < 0)
		give_up(watch, errno);
	if (fds[0].revents & (POLLERR | POLLHUP))
		give_up(watch, EPIPE);
}

static void write_out(struct watch *watch)
{
	while (watch->written < watch->end) {
		ssize_t size = write(STDOUT_FILENO, watch->written,
				     watch->end - watch->written);

		if (size >= 0)
			watch->written += size;
		else if (errno == EAGAIN)
			await(watch, true);
		else if (errno != EINTR)
			give_up(watch, errno);
	}
	if (watch->end > watch->text + HISTORY(watch)) {
		memmove(watch->text, watch->end - watch->pipe_size,
			watch->pipe_size);
		watch->written = watch->end = watch->text + watch->pipe_size;
	}
}

static ssize_t pass_on(struct watch *watch, size_t most)
{
	struct ktrigger *handle = watch->named.handle;
	struct ktrigger_firing firings[BATCH];
	ssize_t count = ktrigger_read(handle, firings, most);
	uint64_t now = ktrigger_now(handle);

	for (ssize_t i = 0; i < count; i++)
		watch->end = put_firing(watch->end, &firings[i],
					watch->named.status.config.clock, now,
					watch->json);
	write_out(watch);
	return count;
}

static void take_firings(struct watch *watch, uint64_t left)
{
	/* The output is trusted with more as it proves to work. */
	size_t batch = 1;

	/* This finds an output that is closed or never takes anything. */
	if (write(STDOUT_FILENO, "", 0) < 0)
		give_up(watch, errno);

	while (left) {
		ssize_t count;

		await(watch, true);
		hold_signals();
		count = pass_on(watch, MIN(batch, left));
		release_signals();

		if (count > 0) {
			left -= count;
			batch = MIN(2 * batch, BATCH);
		} else if (count == -EAGAIN) {
			await(watch, false);
		} else if (count != -EINTR) {
			fail("%s: %s", watch->named.name,
			     ktrigger_strerror(count));
		}
	}
}

static int watch_schedule(struct call *call)
{
	static const struct option options[] = { COUNT_OPTION, COMMON_OPTIONS };
	int pipe_size = fcntl(STDOUT_FILENO, F_GETPIPE_SZ);
	struct watch watch = { .pipe_size = MAX(pipe_size, 0) };
	uint64_t count = UINT64_MAX;
	const char *most = NULL;

	while (next_option(call, options))
		keep_once(&most, call, "count");
	if (most)
		count = parse_number("--count", most, 1, UINT64_MAX);
	expect_operands(call, "NAME");
	named_open(&watch.named, call->operands[0], KTRIGGER_ACCESS_READ);
	named_refuse_signalling(&watch.named);

	if ((watch.named.status.config.flags & KTRIGGER_SCHEDULE_PAUSED) &&
	    isatty(STDERR_FILENO))
		report("%s is paused; waiting for 'ktrigctl resume %s'",
		       watch.named.name, watch.named.name);

	watch.json = call->json;
	watch.text = must(malloc(HISTORY(&watch) + PIPE_BUF + LINE_SIZE));
	watch.written = watch.end = watch.text;
	signal(SIGPIPE, SIG_IGN);
	print_firing_heading(watch.named.status.config.clock, call->json);
	take_firings(&watch, count);

	free(watch.text);
	ktrigger_close(watch.named.handle);
	return EXIT_SUCCESS;
}

const struct command watch_command = {
	.name = "watch",
	.usage = "NAME [--count N]",
	.summary = "Take a schedule's firings and print them",
	.help = "  --count N  take N firings and no more, then exit\n"
		"\n"
		"Each firing goes to one reader only. The columns are id, cookie, due time,\n"
		"lateness and periods missed.\n" NAME_HELP,
	.run = watch_schedule,
};
