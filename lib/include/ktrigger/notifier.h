/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Notifications: timed messages, each delivered to every listener whose filter
 * matches. Listeners are called like actions, in the order they were added.
 */
#ifndef KTRIGGER_NOTIFIER_H
#define KTRIGGER_NOTIFIER_H

#include <ktrigger/scheduler.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A set of notifications and listeners. */
struct ktrigger_notifier;

/**
 * struct ktrigger_notification - a timed message
 * @type: dotted words for listeners to choose by, such as "backup.full"
 * @message: any text, or NULL
 * @data: the sender's data
 * @id: set on delivery: as ktrigger_notifier_add() gave it
 * @due: set on delivery: as in struct ktrigger_event
 * @missed: set on delivery: as in struct ktrigger_event
 */
struct ktrigger_notification {
	const char *type;
	const char *message;
	void *data;
	uint64_t id;
	uint64_t due;
	uint64_t missed;
};

/**
 * struct ktrigger_listener - who is told; only @notify is needed
 * @notify: gets each notification that passes @type and @filter
 * @type: take only this type and those below it: "backup" takes "backup.full"
 *	but not "backups"
 * @filter: take only those for which this is true
 * @handback: for @notify and @filter
 */
struct ktrigger_listener {
	void (*notify)(const struct ktrigger_notification *notification,
		       void *handback);
	const char *type;
	bool (*filter)(const struct ktrigger_notification *notification,
		       void *handback);
	void *handback;
};

/* Create a notifier, already started. */
int ktrigger_notifier_create(struct ktrigger_notifier **notifier,
			     struct ktrigger_scheduler *scheduler);

/* Free a notifier, or do nothing with NULL. Not for its own listeners. */
void ktrigger_notifier_destroy(struct ktrigger_notifier *notifier);

/*
 * Send @notification, which is copied with its texts, on @schedule: typically a
 * start and a period. Otherwise like ktrigger_schedule().
 */
int ktrigger_notifier_add(struct ktrigger_notifier *notifier,
			  const struct ktrigger_notification *notification,
			  const struct ktrigger_schedule *schedule,
			  uint64_t *id, struct ktrigger_error *error);

/* Add a listener, which is copied with its type. @id may be NULL. */
int ktrigger_notifier_listen(struct ktrigger_notifier *notifier,
			     const struct ktrigger_listener *listener,
			     uint64_t *id);

/*
 * Remove a notification or a listener, or fail with -ENOENT, "not found". Like
 * stop, they wait for a listener that another thread is calling.
 */
int ktrigger_notifier_remove(struct ktrigger_notifier *notifier, uint64_t id,
			     struct ktrigger_error *error);
int ktrigger_notifier_unlisten(struct ktrigger_notifier *notifier, uint64_t id,
			       struct ktrigger_error *error);

/*
 * Stop withholds notifications, while their schedules go on. After start, each
 * that fell due meanwhile is delivered once, with a count of the times missed.
 * Start fails only as adding a trigger can, and then changes nothing.
 */
void ktrigger_notifier_stop(struct ktrigger_notifier *notifier);
int ktrigger_notifier_start(struct ktrigger_notifier *notifier);

#ifdef __cplusplus
}
#endif

#endif /* KTRIGGER_NOTIFIER_H */
