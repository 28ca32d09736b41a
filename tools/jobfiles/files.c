// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Finds the files that a path stands for, and has each one parsed. */
#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "internal.h"

/* A folder as the user spelt it, with its last slash, and as it really is. */
struct folder {
	const char *label;
	const char *path;
	int fd;
	bool listed; /* all of it is wanted, not one file by name */
};

struct listing {
	const struct job_reader *reader;
	struct job_file **tail;
};

static bool is_leftover(const char *name)
{
	static const char *const patterns[] = {
		".*",	 "*~",	  "#*#",    "*.bak",	"*.disabled",
		"*.new", "*.old", "*.rej",  "*.orig",	"*.save",
		"*.swp", "*.tmp", "*.rpm*", "*.dpkg-*", "*.ucf-*",
		"*.md",	 "*.sh",  "*.c",    NULL
	};
	const char *const *pattern;

	for (pattern = patterns; *pattern; pattern++)
		if (!fnmatch(*pattern, name, 0))
			return true;
	return false;
}

static const char *reason_to_skip(const char *name, enum job_format format)
{
	if (format == JOB_FORMAT_CRONTAB && !made_of(name, ALPHANUMERIC "-_"))
		return "like cron, ktriggerd reads only names made of letters, digits, '-' and '_'";
	if (format == JOB_FORMAT_USER_CRONTAB && after_prefix(name, "tmp."))
		return "crontab(1) gives that name to a file that it is still writing";
	if (is_leftover(name))
		return "its name is that of a hidden file, a backup, a script or a note";
	return NULL;
}

/* `check` reads what the daemon would not, such as a pipe. */
static int open_untrusted(struct source *source, int dir, const char *name)
{
	int fd = openat(dir, name, O_RDONLY | O_NOCTTY | O_CLOEXEC);
	struct stat status;

	if (fd >= 0 && !fstat(fd, &status))
		source->owner = status.st_uid;
	return fd;
}

static int open_source(struct source *source, const struct folder *folder,
		       const char *name)
{
	const struct job_reader *reader = source->reader;
	struct ktrigger_error error;
	struct stat status;
	int fd;

	if (reader->inspect && !folder->listed &&
	    !fstatat(folder->fd, name, &status, 0) &&
	    S_ISFIFO(status.st_mode)) {
		fd = open_untrusted(source, folder->fd, name);
		if (fd >= 0)
			return fd;
	}

	fd = job_open_trusted(folder->fd, name, &source->owner, &error);
	if (fd == -ENODEV && folder->listed)
		file_notice(source, 0, "skipped: %s", error.message);
	else if (fd < 0)
		file_error(source, 0, "%s", error.message);
	source->file->missing = fd == -ENOENT;

	if (fd == -EPERM && reader->inspect &&
	    !fstatat(folder->fd, name, &status, 0) && S_ISREG(status.st_mode))
		return open_untrusted(source, folder->fd, name);
	return fd;
}

/* To cron a spool file's name says whose it is; here it would run as root. */
static bool is_misplaced(struct source *source, const char *name)
{
	const struct passwd *user;

	if (source->reader->format != JOB_FORMAT_USER_CRONTAB || source->owner)
		return false;
	user = getpwnam(name);
	if (!user || !user->pw_uid)
		return false;
	file_error(
		source, 0,
		"refused: it is named after the user %s, but is root's; use chown, or rename it",
		name);
	return true;
}

static void parse_source(struct source *source, const struct folder *folder,
			 const char *name)
{
	enum job_format format = source->reader->format;
	const char *skip = folder->listed ? reason_to_skip(name, format) : NULL;
	char *text = NULL;
	int fd;

	if (skip) {
		file_notice(source, 0, "skipped: %s", skip);
		return;
	}
	fd = open_source(source, folder, name);
	if (fd < 0)
		return;
	if (!folder->listed || !is_misplaced(source, name))
		text = source_load(source, fd);
	close(fd);
	if (text && format == JOB_FORMAT_KEYS)
		jobfile_parse(source);
	else if (text)
		crontab_parse(source);
	free(text);
}

static int add_file(struct listing *listing, struct source *source,
		    const struct folder *folder, const char *name)
{
	struct job_file *file = calloc(1, sizeof(*file));
	const char *slash = *name && strcmp(folder->path, "/") != 0 ? "/" : "";
	struct ktrigger_error safe;

	if (!file)
		return -ENOMEM;
	*listing->tail = file;
	listing->tail = &file->next;
	*source = (struct source){ .reader = listing->reader, .file = file };

	if (asprintf(&file->path, "%s%s%s", folder->path, slash, name) < 0)
		file->path = NULL;
	kt_fail(&safe, 0, "%s%s", folder->label, name);
	file->label = strdup(safe.message);
	return file->path && file->label ? 0 : -ENOMEM;
}

static int read_file(struct listing *listing, const struct folder *folder,
		     const char *name)
{
	struct source source;
	int err = add_file(listing, &source, folder, name);

	if (err)
		return err;
	parse_source(&source, folder, name);
	return source.out_of_memory ? -ENOMEM : 0;
}

/* Record that the folder could not be opened or listed, as errno says. */
static int folder_failed(struct listing *listing, const struct folder *folder,
			 const char *name)
{
	struct source source;
	int cause = errno, err = add_file(listing, &source, folder, name);

	if (err)
		return err;
	file_error(&source, 0, "cannot open it: %s", strerror(cause));
	source.file->missing = cause == ENOENT;
	return source.out_of_memory ? -ENOMEM : 0;
}

/* Plugins belong beside job files, and cron's package leaves a placeholder. */
static int worth_a_word(const struct dirent *entry)
{
	return strcmp(entry->d_name, ".") && strcmp(entry->d_name, "..") &&
	       strcmp(entry->d_name, ".placeholder") &&
	       fnmatch("*.so", entry->d_name, 0);
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
	return strcmp((*a)->d_name, (*b)->d_name);
}

static int read_folder(struct listing *listing, const struct folder *folder)
{
	struct dirent **entries;
	int i, err = 0;
	int count = scandirat(folder->fd, ".", &entries, worth_a_word, by_name);

	if (count < 0)
		return folder_failed(listing, folder, "");
	for (i = 0; i < count; i++) {
		err = err ?: read_file(listing, folder, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return err;
}

/* Read @name in the folder @label, or all of the folder if @name is empty. */
static int read_in(struct listing *listing, const char *label, const char *name)
{
	const char *spelt = *label ? label : ".";
	char *real = realpath(spelt, NULL);
	struct folder folder = {
		.label = label,
		.path = real ?: spelt,
		.fd = open(spelt, O_PATH | O_DIRECTORY | O_CLOEXEC),
		.listed = !*name,
	};
	int err;

	if (folder.fd < 0) {
		err = folder_failed(listing, &folder, name);
	} else {
		err = *name ? read_file(listing, &folder, name) :
			      read_folder(listing, &folder);
		close(folder.fd);
	}
	free(real);
	return err;
}

int job_files_read(struct job_file **files, const char *path,
		   const struct job_reader *reader)
{
	struct listing listing = { .reader = reader, .tail = files };
	const char *slash = strrchr(path, '/');
	const char *name = slash ? slash + 1 : path;
	struct stat status;
	char *label;
	int err;

	*files = NULL;
	if (!*path) {
		errno = ENOENT;
		return folder_failed(
			&listing, &(struct folder){ .label = "", .path = "" },
			"");
	}
	if (*name && !stat(path, &status) && S_ISDIR(status.st_mode)) {
		name = "";
		if (asprintf(&label, "%s/", path) < 0)
			label = NULL;
	} else {
		label = strndup(path, name - path);
	}

	err = label ? read_in(&listing, label, name) : -ENOMEM;
	free(label);
	if (err) {
		job_files_free(*files);
		*files = NULL;
	}
	return err;
}

void job_files_free(struct job_file *files)
{
	while (files) {
		struct job_file *file = files;

		files = file->next;
		while (file->job_count)
			job_def_unref(file->jobs[--file->job_count]);
		while (file->diagnostic_count)
			free(file->diagnostics[--file->diagnostic_count]
				     .message);
		free(file->jobs);
		free(file->diagnostics);
		free(file->label);
		free(file->path);
		free(file);
	}
}
