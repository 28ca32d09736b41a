/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Finding the daemon's programs, and making its folders. */
#ifndef KTRIGGERD_PATHS_H
#define KTRIGGERD_PATHS_H

#include <sys/types.h>

/* Where the program @name is, in the folder of this one. Free the result. */
char *path_beside_self(const char *name);

/* Make the folder @path, and those above it, with @mode. Exits on failure. */
void make_folders(const char *path, mode_t mode);

#endif /* KTRIGGERD_PATHS_H */
