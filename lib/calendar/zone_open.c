// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Finding a zone by its name or from the system's settings, and its lifetime. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fail.h"
#include "scan.h"
#include "zone.h"

#define SYSTEM_ZONE "/etc/localtime"
#define RULE_PREFIX "TZ="
#define NAME_LIMIT 255
/* The largest real zone takes 4 KiB. */
#define FILE_LIMIT (256 * 1024)

static int no_memory(struct ktrigger_error *error)
{
	return kt_fail(error, -ENOMEM, "no memory for a time zone");
}

static const char *zone_folder(void)
{
	const char *folder = secure_getenv("TZDIR");

	return folder && *folder ? folder : "/usr/share/zoneinfo";
}

static int set_name(struct ktrigger_zone *zone, const char *prefix,
		    const char *text, struct ktrigger_error *error)
{
	char *name;

	if (asprintf(&name, "%s%s", prefix, text) < 0)
		return no_memory(error);
	zone->name = name;
	return 0;
}

/* Returns the file's size, or a negative errno. */
static ssize_t read_open_file(struct ktrigger_zone *zone, int fd)
{
	ssize_t size;

	if (fstat(fd, &zone->status))
		return -errno;
	if (!S_ISREG(zone->status.st_mode))
		return -ENOENT;
	if (zone->status.st_size > FILE_LIMIT)
		return -EFBIG;
	zone->file = malloc(zone->status.st_size ?: 1);
	if (!zone->file)
		return -ENOMEM;
	size = read(fd, zone->file, zone->status.st_size);
	return size < 0 ? -errno : size;
}

static int load_file(struct ktrigger_zone *zone, const char *path,
		     struct ktrigger_error *error)
{
	ssize_t size;
	int fd;

	zone->path = strdup(path);
	if (!zone->path)
		return no_memory(error);

	/* Without O_NONBLOCK, a FIFO would keep the caller waiting. */
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (fd < 0) {
		size = errno == ENOTDIR ? -ENOENT : -errno;
	} else {
		size = read_open_file(zone, fd);
		close(fd);
	}
	if (size < 0)
		return kt_fail(error, size,
			       "cannot read the time zone file %s: %s", path,
			       strerrordesc_np(-size));
	return kt_tzif_parse(zone, size, error);
}

static int load_utc(struct ktrigger_zone *zone, struct ktrigger_error *error)
{
	kt_rule_parse(&zone->rule, "UTC0", strlen("UTC0"));
	return set_name(zone, "", "UTC", error);
}

static int load_rule(struct ktrigger_zone *zone, const char *text,
		     struct ktrigger_error *error)
{
	if (!kt_rule_parse(&zone->rule, text, strlen(text)))
		return kt_fail(
			error, -EINVAL,
			"\"%.128s\" is not a time zone rule, such as CET-1CEST,M3.5.0,M10.5.0/3",
			text);
	return set_name(zone, RULE_PREFIX, text, error);
}

/* With no dot and no leading slash, a name cannot leave the zone folder. */
static bool is_zone_name(const char *name)
{
	const char *at = name;

	while (kt_is_letter(*at) || kt_is_digit(*at) ||
	       (*at && strchr("/_+-", *at)))
		at++;
	return !*at && kt_is_letter(*name) && at - name <= NAME_LIMIT;
}

static int load_named(struct ktrigger_zone *zone, const char *name,
		      struct ktrigger_error *error)
{
	const char *at = name;
	char *path;
	int ret;

	kt_scan_word(&at, "etc/");
	if (kt_scan_word(&at, "utc") && !*at)
		return load_utc(zone, error);
	if (!is_zone_name(name))
		return kt_fail(
			error, -EINVAL,
			"\"%.128s\" is not the name of a time zone, such as Europe/London or UTC",
			name);

	if (asprintf(&path, "%s/%s", zone_folder(), name) < 0)
		return no_memory(error);
	ret = load_file(zone, path, error);
	free(path);
	if (ret == -ENOENT)
		return kt_fail(
			error, ret,
			"unknown time zone \"%s\": it is not in %s, which the package tzdata fills; names are spelt like Europe/London, and case matters",
			name, zone_folder());
	return ret ?: set_name(zone, "", name, error);
}

/* A file is known by its place in the zone folder, or failing that its rule. */
static int load_path(struct ktrigger_zone *zone, const char *path,
		     struct ktrigger_error *error)
{
	char file[PATH_MAX], folder[PATH_MAX];
	int ret;

	ret = load_file(zone, path, error);
	if (ret)
		return ret;
	if (realpath(path, file) && realpath(zone_folder(), folder)) {
		size_t length = strlen(folder);

		if (!strncmp(file, folder, length) && file[length] == '/')
			return set_name(zone, "", file + length + 1, error);
	}
	if (zone->rule.text[0])
		return set_name(zone, RULE_PREFIX, zone->rule.text, error);
	return set_name(zone, "", path, error);
}

static int load_localtime(struct ktrigger_zone *zone,
			  struct ktrigger_error *error)
{
	int ret = load_path(zone, SYSTEM_ZONE, error);
	struct stat link;

	/* No setting means UTC, but a link to nothing is a setting gone wrong. */
	if (ret == -ENOENT && lstat(SYSTEM_ZONE, &link))
		return load_utc(zone, error);
	return ret;
}

/* As glibc reads TZ, except that what makes no sense is not taken for UTC. */
static int load_system(struct ktrigger_zone *zone, struct ktrigger_error *error)
{
	const char *setting = secure_getenv("TZ");
	struct kt_rule rule;
	int ret;

	if (!setting)
		return load_localtime(zone, error);
	kt_scan_char(&setting, ':');
	if (!*setting)
		return load_utc(zone, error);
	if (!strcmp(setting, SYSTEM_ZONE))
		return load_localtime(zone, error);
	if (*setting == '/')
		return load_path(zone, setting, error);

	ret = load_named(zone, setting, error);
	if ((ret == -ENOENT || ret == -EINVAL) &&
	    kt_rule_parse(&rule, setting, strlen(setting)))
		return load_rule(zone, setting, error);
	return ret;
}

int ktrigger_zone_open(struct ktrigger_zone **zone, const char *name,
		       struct ktrigger_error *error)
{
	struct ktrigger_zone *made = calloc(1, sizeof(*made));
	struct ktrigger_error cause;
	int ret;

	if (!made)
		return no_memory(error);
	atomic_init(&made->references, 1);

	if (!name)
		ret = load_system(made, &cause);
	else if (!strncmp(name, RULE_PREFIX, strlen(RULE_PREFIX)))
		ret = load_rule(made, name + strlen(RULE_PREFIX), &cause);
	else
		ret = load_named(made, name, &cause);
	if (ret) {
		ktrigger_zone_close(made);
		return kt_fail(error, ret, "%s%s",
			       !name && secure_getenv("TZ") ? "$TZ: " : "",
			       cause.message);
	}
	*zone = made;
	return 0;
}

struct ktrigger_zone *ktrigger_zone_ref(struct ktrigger_zone *zone)
{
	atomic_fetch_add(&zone->references, 1);
	return zone;
}

void ktrigger_zone_close(struct ktrigger_zone *zone)
{
	if (!zone || atomic_fetch_sub(&zone->references, 1) > 1)
		return;
	free(zone->types);
	free(zone->transitions);
	free(zone->file);
	free(zone->path);
	free(zone->name);
	free(zone);
}

const char *ktrigger_zone_name(const struct ktrigger_zone *zone)
{
	return zone->name;
}

bool ktrigger_zone_changed(const struct ktrigger_zone *zone)
{
	const struct stat *then = &zone->status;
	struct stat now;

	if (!zone->path)
		return false;
	if (stat(zone->path, &now))
		return zone->file;
	return now.st_dev != then->st_dev || now.st_ino != then->st_ino ||
	       now.st_size != then->st_size ||
	       now.st_ctim.tv_sec != then->st_ctim.tv_sec ||
	       now.st_ctim.tv_nsec != then->st_ctim.tv_nsec;
}
