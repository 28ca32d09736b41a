// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Inside libuv: an idle timeout of two seconds, which three "requests", a
 * second apart on a libuv timer, each push back.
 */
#include <err.h>
#include <ktrigger.h>
#include <stdio.h>
#include <uv.h>

#define IDLE (2 * KTRIGGER_SECOND)

static struct ktrigger_scheduler *scheduler;
static uint64_t timeout;

static void on_readable(uv_poll_t *watcher __attribute__((unused)), int status,
			int events __attribute__((unused)))
{
	if (status < 0 || ktrigger_scheduler_dispatch(scheduler) < 0)
		errx(1, "cannot dispatch");
}

static void on_request(uv_timer_t *timer)
{
	static int requests;

	printf("request %d\n", ++requests);
	ktrigger_move_to(scheduler, timeout, ktrigger_boottime() + IDLE);
	if (requests == 3)
		uv_close((uv_handle_t *)timer, NULL);
}

static void on_idle(const struct ktrigger_event *event)
{
	puts("idle");
	uv_close(event->data, NULL);
}

int main(void)
{
	uv_loop_t *loop = uv_default_loop();
	struct ktrigger_error error;
	uv_timer_t requests;
	uv_poll_t watcher;
	int ret;

	if (ktrigger_scheduler_create(&scheduler, NULL, &error))
		errx(1, "%s", error.message);
	ret = ktrigger_call_at(scheduler, ktrigger_boottime() + IDLE, on_idle,
			       &watcher, &timeout);
	if (ret)
		errx(1, "%s", ktrigger_strerror(ret));

	if (uv_poll_init(loop, &watcher, ktrigger_scheduler_fd(scheduler)) ||
	    uv_poll_start(&watcher, UV_READABLE, on_readable) ||
	    uv_timer_init(loop, &requests) ||
	    uv_timer_start(&requests, on_request, 1000, 1000))
		errx(1, "cannot set up libuv");
	uv_run(loop, UV_RUN_DEFAULT);

	ktrigger_scheduler_destroy(scheduler);
	return !!uv_loop_close(loop);
}
