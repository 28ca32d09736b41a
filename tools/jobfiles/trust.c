// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Opens a file that will run as its owner. Every judgement is of a descriptor,
 * so nothing can be swapped in between the look and the use.
 */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "internal.h"

#define LINKS_MAX 40
#define OTHERS_WRITE 0022

/* A walk along a chain of symbolic links. */
struct walk {
	char path[PATH_MAX];
	const char *name; /* the last part of @path */
	int folder;
	int node;
	struct stat status; /* of @node */
};

static int cannot_open(struct ktrigger_error *error)
{
	return kt_fail(error, -errno, "cannot open it: %s", strerror(errno));
}

static void replace_fd(int *fd, int next)
{
	if (*fd >= 0)
		close(*fd);
	*fd = next;
}

/* Go to what @walk->path names, from @from, without following it. */
static int step(struct walk *walk, int from)
{
	char *slash = strrchr(walk->path, '/');
	const char *folder = ".";
	int fd;

	walk->name = slash ? slash + 1 : walk->path;
	if (slash) {
		folder = slash == walk->path ? "/" : walk->path;
		*slash = '\0';
	}
	fd = openat(from, folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (fd < 0)
		return -1;
	replace_fd(&walk->folder, fd);
	fd = openat(walk->folder, walk->name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	if (fd < 0)
		return -1;
	replace_fd(&walk->node, fd);
	return fstat(fd, &walk->status);
}

static int follow_links(struct walk *walk, struct ktrigger_error *error)
{
	int links;

	for (links = 0; S_ISLNK(walk->status.st_mode); links++) {
		uid_t link_owner = walk->status.st_uid;
		ssize_t length = readlinkat(walk->node, "", walk->path,
					    sizeof(walk->path) - 1);

		if (length < 0)
			return cannot_open(error);
		if (links == LINKS_MAX)
			return kt_fail(error, -ELOOP, "its links form a loop");
		walk->path[length] = '\0';
		if (step(walk, walk->folder))
			return cannot_open(error);
		if (walk->status.st_uid != link_owner)
			return kt_fail(
				error, -EPERM,
				"refused: it is a link of uid %u to a file of uid %u; both must have one owner",
				link_owner, walk->status.st_uid);
	}
	return 0;
}

static int judge(const struct walk *walk, int fd, struct ktrigger_error *error)
{
	struct stat file, folder;

	if (fstat(fd, &file) || fstat(walk->folder, &folder))
		return cannot_open(error);
	if (file.st_dev != walk->status.st_dev ||
	    file.st_ino != walk->status.st_ino)
		return kt_fail(error, -ESTALE,
			       "it was replaced while being opened; try again");
	/* An ACL that lets anyone else write shows in the group's bits. */
	if (file.st_mode & OTHERS_WRITE)
		return kt_fail(
			error, -EPERM,
			"refused: others can write it (mode %04o); use chmod go-w",
			file.st_mode & 07777);
	/* A hard link has no owner of its own, so ask who could have made it. */
	if (file.st_nlink > 1 &&
	    ((folder.st_uid && folder.st_uid != file.st_uid) ||
	     folder.st_mode & OTHERS_WRITE))
		return kt_fail(
			error, -EPERM,
			"refused: it is a hard link in a folder that others can write; use a copy");
	return 0;
}

static int open_end(const struct walk *walk, struct ktrigger_error *error)
{
	int fd, err;

	/* Merely opening a device can do something. */
	if (!S_ISREG(walk->status.st_mode))
		return kt_fail(error, -ENODEV, "it is not a regular file");
	fd = openat(walk->folder, walk->name,
		    O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	if (fd < 0)
		return cannot_open(error);
	err = judge(walk, fd, error);
	if (err)
		close(fd);
	return err ?: fd;
}

int job_open_trusted(int dir, const char *name, uid_t *owner,
		     struct ktrigger_error *error)
{
	struct walk walk = { .folder = -1, .node = -1 };
	int result;

	if (snprintf(walk.path, PATH_MAX, "%s", name) >= PATH_MAX)
		return kt_fail(error, -ENAMETOOLONG, "its path is too long");
	if (step(&walk, dir))
		result = cannot_open(error);
	else
		result = follow_links(&walk, error) ?: open_end(&walk, error);
	*owner = walk.status.st_uid;
	replace_fd(&walk.folder, -1);
	replace_fd(&walk.node, -1);
	return result;
}
