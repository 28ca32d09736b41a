// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Spares each fuzzed daemon the two steps that take far longer than its
 * requests do: making its database, and watching every folder of zones.
 */
#include <sys/inotify.h>

#include "../../tools/ktriggerd/store/query.h"
#include "fuzz.h"

/* In memory, and handed from each daemon to the next. */
static struct store *kept;

typeof(store_open) __real_store_open, __wrap_store_open;
typeof(store_close) __wrap_store_close;
typeof(inotify_init1) __wrap_inotify_init1;

struct store *__wrap_store_open(const char *path)
{
	kept = kept ?: __real_store_open(":memory:");
	return kept;
}

void __wrap_store_close(struct store *store)
{
	REQUIRE(!store_check(store, NULL));
}

/* All else goes with the jobs, and numbers start from 1 again. */
void empty_store(void)
{
	store_begin(kept, false);
	query_finish(kept, query_bind(kept, "DELETE FROM jobs", NULL));
	query_finish(kept,
		     query_bind(kept, "DELETE FROM sqlite_sequence", NULL));
	REQUIRE(!store_commit(kept, NULL));
}

int __wrap_inotify_init1(int flags)
{
	errno = EMFILE;
	return -1;
}
