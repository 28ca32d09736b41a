// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Following updates of tzdata and of the system's zone, with no polling. */
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "../log.h"
#include "clock.h"
#include "slots.h"

/* An update touches hundreds of files; look once it has had a moment. */
#define SETTLING_TIME (200 * MILLISECOND)

#define CHANGES (IN_CLOSE_WRITE | IN_CREATE | IN_MOVED_TO | IN_MOVE_SELF)

struct zone_watch {
	struct daemon *daemon;
	sd_event_source *changes;
	sd_event_source *settled;
	int etc; /* the watch on /etc, where only localtime matters */
};

static void follow_zone(struct job *job, void *data)
{
	uint64_t now = *(const uint64_t *)data;

	if (!job->def || job->def->when != JOB_WHEN_CRON)
		return;
	/* A slot may have moved into the past. */
	if (!slots_due(job, now))
		job->gap = (struct gap){ .end = now,
					 .why = "its time zone changed" };
	job_reschedule(job);
}

void zones_check(struct daemon *daemon)
{
	uint64_t now;

	if (!job_zones_refresh(daemon->zones))
		return;
	log_notice("a time zone has changed");
	now = clock_check(daemon->clock);
	jobs_each(daemon, follow_zone, &now);
}

static void watch_folders(struct zone_watch *watch)
{
	char *const roots[] = { getenv("TZDIR") ?: "/usr/share/zoneinfo",
				NULL };
	int fd = sd_event_source_get_io_fd(watch->changes);
	FTS *tree = fts_open(roots,
			     FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR |
				     FTS_NOSTAT,
			     NULL);
	const FTSENT *entry;

	watch->etc = inotify_add_watch(fd, "/etc", CHANGES);
	while (tree && (entry = fts_read(tree))) {
		if (entry->fts_info == FTS_D &&
		    inotify_add_watch(fd, entry->fts_path, CHANGES) < 0) {
			log_warning(
				"cannot watch %s: %m; reload after a tzdata update",
				entry->fts_path);
			break;
		}
	}
	if (tree)
		fts_close(tree);
}

static int on_settled(sd_event_source *source, uint64_t time, void *data)
{
	struct zone_watch *watch = data;

	watch->settled = sd_event_source_unref(watch->settled);
	watch_folders(watch);
	zones_check(watch->daemon);
	return 0;
}

static int on_change(sd_event_source *source, int fd, uint32_t events,
		     void *data)
{
	_Alignas(struct inotify_event) char bytes[4096];
	ssize_t length = read(fd, bytes, sizeof(bytes));
	struct zone_watch *watch = data;

	for (ssize_t at = 0; at < length && !watch->settled;) {
		const struct inotify_event *event = (void *)(bytes + at);

		if (event->wd != watch->etc ||
		    (event->len && !strcmp(event->name, "localtime")))
			start_timer(watch->daemon->loop, &watch->settled,
				    SETTLING_TIME, on_settled, watch);
		at += sizeof(*event) + event->len;
	}
	return 0;
}

struct zone_watch *zone_watch_new(struct daemon *daemon)
{
	struct zone_watch *watch = need(calloc(1, sizeof(*watch)));
	int fd = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);

	watch->daemon = daemon;
	if (fd < 0) {
		log_warning(
			"cannot watch time zones: %m; reload after a tzdata update");
		return watch;
	}
	watch->changes = watch_fd(daemon->loop, fd, on_change, watch);
	watch_folders(watch);
	return watch;
}

void zone_watch_free(struct zone_watch *watch)
{
	sd_event_source_disable_unref(watch->settled);
	sd_event_source_disable_unref(watch->changes);
	free(watch);
}
