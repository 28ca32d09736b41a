// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Notifications: filters, handbacks, stopping and removal. */
#include "fixture.h"

/* A listener's handback. */
struct inbox {
	struct ktrigger_notifier *notifier;
	struct ktrigger_notification last;
	char messages[16]; /* the first letter of each */
	uint64_t id;
};

static void receive(const struct ktrigger_notification *notification,
		    void *handback)
{
	struct inbox *inbox = handback;
	size_t count = strlen(inbox->messages);

	inbox->last = *notification;
	if (count < sizeof(inbox->messages) - 1)
		inbox->messages[count] = notification->message[0];
}

static struct ktrigger_notifier *new_notifier(struct ktrigger_scheduler *s)
{
	struct ktrigger_notifier *notifier;

	MUST(ktrigger_notifier_create(&notifier, s));
	return notifier;
}

static void subscribe(struct ktrigger_notifier *notifier, struct inbox *inbox,
		      struct ktrigger_listener listener)
{
	inbox->notifier = notifier;
	listener.notify = listener.notify ?: receive;
	listener.handback = inbox;
	MUST(ktrigger_notifier_listen(notifier, &listener, &inbox->id));
}

#define LISTENER(...) ((struct ktrigger_listener){ __VA_ARGS__ })

static uint64_t post(struct ktrigger_notifier *notifier, const char *type,
		     const char *message, struct ktrigger_schedule schedule)
{
	const struct ktrigger_notification notification = {
		.type = type,
		.message = message,
		.data = notifier,
	};
	uint64_t id;

	MUST(ktrigger_notifier_add(notifier, &notification, &schedule, &id,
				   NULL));
	return id;
}

static bool is_not_b(const struct ktrigger_notification *notification,
		     void *handback UNUSED)
{
	return notification->message[0] != 'b';
}

TEST_F(scheduler, each_listener_gets_what_its_filter_passes)
{
	struct ktrigger_notifier *notifier = new_notifier(self->s);
	struct inbox all = {}, typed = {}, filtered = {};
	uint64_t id;

	subscribe(notifier, &all, LISTENER());
	subscribe(notifier, &typed, LISTENER(.type = "backup"));
	subscribe(notifier, &filtered, LISTENER(.filter = is_not_b));
	post(notifier, "backup", "a", SCHEDULE(.at = 1));
	post(notifier, "backup.full", "b", SCHEDULE(.at = 2));
	post(notifier, "backups", "c", SCHEDULE(.at = 3));
	id = post(notifier, "back", "d", SCHEDULE(.at = 4));
	ASSERT_EQ(0, ktrigger_scheduler_run(self->s));

	EXPECT_STREQ("abcd", all.messages);
	EXPECT_STREQ("ab", typed.messages);
	EXPECT_STREQ("acd", filtered.messages);
	EXPECT_EQ(id, all.last.id);
	EXPECT_EQ(4, all.last.due);
	EXPECT_EQ(notifier, all.last.data);
	EXPECT_EQ(-ENOENT, ktrigger_notifier_remove(notifier, id, NULL));
	ktrigger_notifier_destroy(notifier);
}

TEST_F(scheduler, unknown_ones_are_not_found_and_bad_ones_refused)
{
	struct ktrigger_notifier *notifier = new_notifier(self->s);
	struct ktrigger_notification notification = {};
	struct ktrigger_error error;
	uint64_t id = post(notifier, "type", "a", SCHEDULE(.period = 1));

	EXPECT_EQ(-ENOENT, ktrigger_notifier_unlisten(notifier, id, &error));
	EXPECT_STREQ("listener 1 not found", error.message);
	EXPECT_EQ(0, ktrigger_notifier_remove(notifier, id, NULL));
	EXPECT_EQ(-ENOENT, ktrigger_notifier_remove(notifier, id, &error));
	EXPECT_STREQ("notification 1 not found", error.message);

	EXPECT_EQ(-EINVAL,
		  ktrigger_notifier_listen(notifier, &LISTENER(), NULL));
	EXPECT_EQ(-EINVAL, ktrigger_notifier_add(notifier, &notification,
						 &SCHEDULE(), NULL, NULL));
	notification.type = "type";
	EXPECT_EQ(-ERANGE,
		  ktrigger_notifier_add(notifier, &notification,
					&SCHEDULE(.at = -1), NULL, NULL));
	EXPECT_EQ(0, ktrigger_scheduler_run(self->s));
	ktrigger_notifier_destroy(notifier);
}

static void receive_and_leave(const struct ktrigger_notification *notification,
			      void *handback)
{
	struct inbox *inbox = handback;

	MUST(ktrigger_notifier_remove(inbox->notifier, notification->id, NULL));
	MUST(ktrigger_notifier_unlisten(inbox->notifier, inbox->id, NULL));
	receive(notification, handback);
}

TEST_F(scheduler, stop_withholds_and_start_delivers_each_once)
{
	struct ktrigger_notifier *notifier = new_notifier(self->s);
	struct inbox all = {}, periodic = {};
	uint64_t removed;
	int i;

	subscribe(notifier, &periodic,
		  LISTENER(.type = "periodic", .notify = receive_and_leave));
	subscribe(notifier, &all, LISTENER());
	ktrigger_notifier_stop(notifier);
	post(notifier, "once", "a", SCHEDULE());
	removed = post(notifier, "once", "b", SCHEDULE());
	post(notifier, "periodic", "c", SCHEDULE(.period = MS));
	for (i = 0; i < 4; i++)
		run_for(self->s, MS);
	EXPECT_STREQ("", all.messages);

	EXPECT_EQ(0, ktrigger_notifier_remove(notifier, removed, NULL));
	ASSERT_EQ(0, ktrigger_notifier_start(notifier));
	ASSERT_EQ(0, ktrigger_scheduler_run(self->s));
	EXPECT_STREQ("ac", all.messages);
	EXPECT_STREQ("c", periodic.messages);
	EXPECT_GE(periodic.last.missed, 3);

	/* One that is still withheld goes with the notifier. */
	ktrigger_notifier_stop(notifier);
	post(notifier, "once", "d", SCHEDULE());
	run_for(self->s, 0);
	ktrigger_notifier_destroy(notifier);
}

/* The sanitizers see any listener that is called after it was removed. */
TEST_F(scheduler, another_thread_removes_while_it_delivers)
{
	struct ktrigger_notifier *notifier = new_notifier(self->s);
	int i;

	MUST(ktrigger_scheduler_start(self->s));
	for (i = 0; i < 300; i++) {
		struct inbox *inbox = calloc(1, sizeof(*inbox));
		uint64_t id = post(notifier, "a", "a",
				   SCHEDULE(.period = 50000));

		subscribe(notifier, inbox, LISTENER());
		usleep(i % 100);
		if (i % 2) {
			ktrigger_notifier_stop(notifier);
			inbox->messages[0] = 0;
			ASSERT_EQ(0, ktrigger_notifier_start(notifier));
		}
		MUST(ktrigger_notifier_unlisten(notifier, inbox->id, NULL));
		free(inbox);
		ASSERT_EQ(0, ktrigger_notifier_remove(notifier, id, NULL));
	}
	ktrigger_notifier_destroy(notifier);
}

TEST_HARNESS_MAIN
