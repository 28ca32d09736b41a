// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Making and ending a scheduler. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>

#include "fail.h"
#include "plan.h"
#include "slots.h"

int kt_scheduler_watch(struct ktrigger_scheduler *s, int fd, unsigned int ready)
{
	struct epoll_event event = { .events = EPOLLIN, .data.u32 = ready };

	return epoll_ctl(s->epoll_fd, EPOLL_CTL_ADD, fd, &event) ? -errno : 0;
}

static int open_descriptors(struct ktrigger_scheduler *s)
{
	s->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
	if (s->epoll_fd < 0)
		return -errno;
	s->nudge_fd = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
	if (s->nudge_fd < 0)
		return -errno;
	return kt_scheduler_watch(s, ktrigger_fd(s->boot), KT_READY_BOOT);
}

static int set_up(struct ktrigger_scheduler *s, struct ktrigger_error *error)
{
	const struct ktrigger_config config = {
		.clock = CLOCK_BOOTTIME,
		.slack = s->config.slack,
	};
	int ret;

	ret = ktrigger_create(&s->boot, &config, s->config.engine, error);
	if (ret)
		return ret;
	ret = open_descriptors(s);
	if (ret)
		return kt_fail(error, ret,
			       "cannot open a scheduler's descriptors: %s",
			       strerrordesc_np(-ret));
	ret = kt_slots_init(s);
	if (ret)
		return kt_fail(error, ret, "%s", ktrigger_strerror(ret));
	return s->config.clock_stepped ? kt_wall_open(s, error) : 0;
}

int ktrigger_scheduler_create(struct ktrigger_scheduler **scheduler,
			      const struct ktrigger_scheduler_config *config,
			      struct ktrigger_error *error)
{
	struct ktrigger_scheduler *s;
	int ret;

	s = calloc(1, sizeof(*s));
	if (!s)
		return kt_fail(error, -ENOMEM, "out of memory");
	if (config)
		s->config = *config;
	s->next_move = s->moves;
	s->covered_from = UINT64_MAX;
	s->defer_from = UINT64_MAX;
	s->epoll_fd = -1;
	s->nudge_fd = -1;
	s->step_fd = -1;
	s->pid = getpid();
	s->root.scheduler = s;
	s->root.started = true;

	ret = set_up(s, error);
	if (ret)
		ktrigger_scheduler_destroy(s);
	else
		*scheduler = s;
	return ret;
}

static void shut_down(struct ktrigger_scheduler *s)
{
	if (s->joinable) {
		ktrigger_scheduler_quit(s);
		pthread_join(s->thread, NULL);
	}
	kt_lock(&s->lock);
	kt_scope_drain(&s->root);
	kt_unlock(&s->lock);
	kt_slots_destroy(s);
}

static void close_if_open(int fd)
{
	if (fd >= 0)
		close(fd);
}

void ktrigger_scheduler_destroy(struct ktrigger_scheduler *s)
{
	if (!s)
		return;
	if (!kt_scheduler_forked(s))
		shut_down(s);
	close_if_open(s->epoll_fd);
	close_if_open(s->nudge_fd);
	close_if_open(s->step_fd);
	ktrigger_close(s->wall);
	ktrigger_close(s->boot);
	free(s);
}

int ktrigger_scheduler_fd(const struct ktrigger_scheduler *s)
{
	return s->epoll_fd;
}

enum ktrigger_engine
ktrigger_scheduler_engine(const struct ktrigger_scheduler *s)
{
	return ktrigger_engine(s->boot);
}

const char *ktrigger_scheduler_engine_reason(const struct ktrigger_scheduler *s)
{
	return ktrigger_engine_reason(s->boot);
}
