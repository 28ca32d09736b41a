// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Notifications, as triggers in a scope whose action calls the listeners. */
#include <errno.h>
#include <inttypes.h>
#include <ktrigger/notifier.h>
#include <ktrigger/scope.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <unistd.h>

#include "fail.h"
#include "../texts.h"

struct notice {
	struct ktrigger_notification notification; /* first: the tree's key */
	struct ktrigger_notifier *notifier;
	uint64_t trigger;
	unsigned int references; /* the tree, the trigger, and a delivery */
	bool listed;
	bool ended; /* its trigger has */
	bool held; /* it fell due and is still to be delivered */

	TAILQ_ENTRY(notice) link;
	char texts[];
};

struct listener {
	struct ktrigger_listener listener;
	uint64_t id;
	bool removed;

	TAILQ_ENTRY(listener) link;
	char texts[];
};

struct ktrigger_notifier {
	struct ktrigger_scheduler *scheduler;
	struct ktrigger_scope *scope;
	pid_t pid;

	pthread_mutex_t lock; /* guards the rest, the notices and listeners */
	pthread_cond_t delivered;
	void *notices; /* a tree by id */

	TAILQ_HEAD(, notice) held;
	TAILQ_HEAD(, listener) listeners;
	struct listener *calling;
	pthread_t caller;
	uint64_t deliveries;
	uint64_t last_id;
	bool stopped;
};

static int compare_ids(const void *a, const void *b)
{
	const struct ktrigger_notification *x = a, *y = b;

	return (x->id > y->id) - (x->id < y->id);
}

static void put(struct notice *notice)
{
	if (!--notice->references)
		free(notice);
}

static void unhold(struct notice *notice)
{
	if (notice->held)
		TAILQ_REMOVE(&notice->notifier->held, notice, link);
	notice->held = false;
}

/* The caller holds a reference besides the tree's. */
static void unlist(struct notice *notice)
{
	if (!notice->listed)
		return;
	unhold(notice);
	tdelete(notice, &notice->notifier->notices, compare_ids);
	notice->listed = false;
	notice->references--;
}

static void tell(const struct ktrigger_listener *listener,
		 const struct ktrigger_notification *notification)
{
	const char *type = notification->type;

	if (listener->type) {
		size_t length = strlen(listener->type);

		if (strncmp(type, listener->type, length) ||
		    (type[length] && type[length] != '.'))
			return;
	}
	if (!listener->filter ||
	    listener->filter(notification, listener->handback))
		listener->notify(notification, listener->handback);
}

static void drop_listener(struct ktrigger_notifier *notifier,
			  struct listener *listener)
{
	TAILQ_REMOVE(&notifier->listeners, listener, link);
	free(listener);
}

static void deliver(struct ktrigger_notifier *notifier, struct notice *notice)
{
	struct listener *listener = TAILQ_FIRST(&notifier->listeners), *next;
	uint64_t last_id = notifier->last_id;

	notice->references++;
	unhold(notice);
	notifier->caller = pthread_self();
	/* A listener that is added meanwhile starts with the next one. */
	for (; listener && listener->id <= last_id; listener = next) {
		notifier->calling = listener;
		pthread_mutex_unlock(&notifier->lock);
		tell(&listener->listener, &notice->notification);
		pthread_mutex_lock(&notifier->lock);
		next = TAILQ_NEXT(listener, link);
		if (listener->removed)
			drop_listener(notifier, listener);
	}
	notifier->calling = NULL;
	notifier->deliveries++;
	pthread_cond_broadcast(&notifier->delivered);
	if (notice->ended)
		unlist(notice);
	put(notice);
}

static void deliver_held(struct ktrigger_notifier *notifier)
{
	while (!notifier->stopped && !TAILQ_EMPTY(&notifier->held))
		deliver(notifier, TAILQ_FIRST(&notifier->held));
}

static void await_delivery(struct ktrigger_notifier *notifier)
{
	uint64_t deliveries = notifier->deliveries;

	if (!notifier->calling ||
	    pthread_equal(notifier->caller, pthread_self()))
		return;
	while (notifier->deliveries == deliveries)
		pthread_cond_wait(&notifier->delivered, &notifier->lock);
}

static void notice_due(const struct ktrigger_event *event)
{
	struct notice *notice = event->data;
	struct ktrigger_notifier *notifier = notice->notifier;

	pthread_mutex_lock(&notifier->lock);
	if (notice->held) {
		notice->notification.missed += 1 + event->missed;
	} else if (notice->listed) {
		notice->notification.due = event->due;
		notice->notification.missed = event->missed;
		notice->held = true;
		TAILQ_INSERT_TAIL(&notifier->held, notice, link);
	}
	deliver_held(notifier);
	pthread_mutex_unlock(&notifier->lock);
}

static void notice_done(void *data)
{
	struct notice *notice = data;
	struct ktrigger_notifier *notifier = notice->notifier;

	pthread_mutex_lock(&notifier->lock);
	notice->ended = true;
	if (!notice->held)
		unlist(notice);
	put(notice);
	pthread_mutex_unlock(&notifier->lock);
}

int ktrigger_notifier_add(struct ktrigger_notifier *notifier,
			  const struct ktrigger_notification *notification,
			  const struct ktrigger_schedule *schedule,
			  uint64_t *id, struct ktrigger_error *error)
{
	struct ktrigger_action action = {
		.run = notice_due,
		.done = notice_done,
		.scope = notifier->scope,
	};
	struct notice *notice;
	int ret;

	if (!notification->type)
		return kt_fail(error, -EINVAL, "a notification needs a type");
	notice = calloc(1, sizeof(*notice) + kt_text_size(notification->type) +
				   kt_text_size(notification->message));
	if (!notice)
		return kt_fail(error, -ENOMEM, "out of memory");
	notice->notification = *notification;
	kt_text_keep(kt_text_keep(notice->texts, &notice->notification.type),
		     &notice->notification.message);
	notice->notifier = notifier;
	notice->references = 2;
	notice->listed = true;

	pthread_mutex_lock(&notifier->lock);
	notice->notification.id = ++notifier->last_id;
	ret = tsearch(notice, &notifier->notices, compare_ids) ? 0 : -ENOMEM;
	pthread_mutex_unlock(&notifier->lock);
	if (ret) {
		free(notice);
		return kt_fail(error, ret, "out of memory");
	}

	if (id)
		*id = notice->notification.id;
	action.data = notice;
	ret = ktrigger_schedule(notifier->scheduler, schedule, &action,
				&notice->trigger, error);
	if (ret)
		notice_done(notice);
	return ret;
}

static int not_found(struct ktrigger_error *error, const char *what,
		     uint64_t id)
{
	return kt_fail(error, -ENOENT, "%s %" PRIu64 " not found", what, id);
}

int ktrigger_notifier_remove(struct ktrigger_notifier *notifier, uint64_t id,
			     struct ktrigger_error *error)
{
	const struct ktrigger_notification key = { .id = id };
	struct notice **found, *notice;
	uint64_t trigger = 0;

	pthread_mutex_lock(&notifier->lock);
	found = tfind(&key, &notifier->notices, compare_ids);
	if (found) {
		notice = *found;
		trigger = notice->trigger;
		notice->references++;
		unlist(notice);
		put(notice);
	}
	await_delivery(notifier);
	pthread_mutex_unlock(&notifier->lock);
	if (!found)
		return not_found(error, "notification", id);
	ktrigger_unschedule(notifier->scheduler, trigger);
	return 0;
}

int ktrigger_notifier_listen(struct ktrigger_notifier *notifier,
			     const struct ktrigger_listener *listener,
			     uint64_t *id)
{
	struct listener *copy;

	if (!listener->notify)
		return -EINVAL;
	copy = calloc(1, sizeof(*copy) + kt_text_size(listener->type));
	if (!copy)
		return -ENOMEM;
	copy->listener = *listener;
	kt_text_keep(copy->texts, &copy->listener.type);

	pthread_mutex_lock(&notifier->lock);
	copy->id = ++notifier->last_id;
	if (id)
		*id = copy->id;
	TAILQ_INSERT_TAIL(&notifier->listeners, copy, link);
	pthread_mutex_unlock(&notifier->lock);
	return 0;
}

int ktrigger_notifier_unlisten(struct ktrigger_notifier *notifier, uint64_t id,
			       struct ktrigger_error *error)
{
	struct listener *listener;
	bool found;

	pthread_mutex_lock(&notifier->lock);
	TAILQ_FOREACH(listener, &notifier->listeners, link) {
		if (listener->id == id && !listener->removed)
			break;
	}
	found = listener;
	if (found && listener == notifier->calling)
		listener->removed = true;
	else if (found)
		drop_listener(notifier, listener);
	await_delivery(notifier);
	pthread_mutex_unlock(&notifier->lock);
	return found ? 0 : not_found(error, "listener", id);
}

void ktrigger_notifier_stop(struct ktrigger_notifier *notifier)
{
	pthread_mutex_lock(&notifier->lock);
	notifier->stopped = true;
	await_delivery(notifier);
	pthread_mutex_unlock(&notifier->lock);
}

static void catch_up(const struct ktrigger_event *event)
{
	struct ktrigger_notifier *notifier = event->data;

	pthread_mutex_lock(&notifier->lock);
	deliver_held(notifier);
	pthread_mutex_unlock(&notifier->lock);
}

int ktrigger_notifier_start(struct ktrigger_notifier *notifier)
{
	const struct ktrigger_schedule now = {};
	const struct ktrigger_action action = {
		.run = catch_up,
		.data = notifier,
		.scope = notifier->scope,
	};
	int ret = 0;

	pthread_mutex_lock(&notifier->lock);
	if (notifier->stopped && !TAILQ_EMPTY(&notifier->held))
		ret = ktrigger_schedule(notifier->scheduler, &now, &action,
					NULL, NULL);
	if (!ret)
		notifier->stopped = false;
	pthread_mutex_unlock(&notifier->lock);
	return ret;
}

int ktrigger_notifier_create(struct ktrigger_notifier **notifier,
			     struct ktrigger_scheduler *scheduler)
{
	struct ktrigger_notifier *made = calloc(1, sizeof(*made));

	if (!made || ktrigger_scope_create(&made->scope, scheduler, NULL)) {
		free(made);
		return -ENOMEM;
	}
	made->scheduler = scheduler;
	made->pid = getpid();
	pthread_mutex_init(&made->lock, NULL);
	pthread_cond_init(&made->delivered, NULL);
	TAILQ_INIT(&made->held);
	TAILQ_INIT(&made->listeners);
	ktrigger_scope_start(made->scope);
	*notifier = made;
	return 0;
}

void ktrigger_notifier_destroy(struct ktrigger_notifier *notifier)
{
	struct listener *listener, *next;

	if (!notifier)
		return;
	ktrigger_scope_destroy(notifier->scope);
	if (notifier->pid == getpid()) {
		tdestroy(notifier->notices, free);
		listener = TAILQ_FIRST(&notifier->listeners);
		for (; listener; listener = next) {
			next = TAILQ_NEXT(listener, link);
			free(listener);
		}
		pthread_cond_destroy(&notifier->delivered);
		pthread_mutex_destroy(&notifier->lock);
	}
	free(notifier);
}
