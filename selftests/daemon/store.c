// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The store, where SQLite does not do what one would expect. */
#include <kselftest_harness.h>
#include <sys/stat.h>

#include "../../tools/ktriggerd/store/query.h"

#define NOBODY 65534

FIXTURE(folder)
{
	char path[32];
};

FIXTURE_SETUP(folder)
{
	/* Root could write any file. */
	ASSERT_EQ(0, seteuid(geteuid() ?: NOBODY));
	strcpy(self->path, "/tmp/store.XXXXXX");
	ASSERT_NE(NULL, mkdtemp(self->path));
	ASSERT_EQ(0, chdir(self->path));
}

FIXTURE_TEARDOWN(folder)
{
	char command[64];

	snprintf(command, sizeof(command), "rm -r %s", self->path);
	EXPECT_EQ(0, system(command));
}

/* Run @action in a child. Returns what it logged if that made it give up. */
static const char *last_words(void (*action)(void))
{
	static char words[512];
	int ends[2], status;
	ssize_t length;

	if (pipe(ends))
		abort();
	if (!fork()) {
		dup2(ends[1], STDERR_FILENO);
		action();
		_exit(EXIT_SUCCESS);
	}
	close(ends[1]);
	wait(&status);
	length = read(ends[0], words, sizeof(words) - 1);
	close(ends[0]);
	words[status == W_EXITCODE(EXIT_FAILURE, 0) && length > 0 ? length :
								    0] = 0;
	return words;
}

static void open_and_close(void)
{
	store_close(store_open("state.db"));
}

/* SQLite would fall back on reading, and stay so after a chmod. */
TEST_F(folder, a_file_that_cannot_be_written_is_refused)
{
	static const char *const files[] = { "state.db", "state.db-wal",
					     "state.db-shm" };

	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		/* An empty file would get the database's mode back. */
		ASSERT_EQ(0, system("rm -f state.db*"));
		if (!fork())
			_exit(!store_open("state.db"));
		wait(NULL);

		ASSERT_EQ(0, chmod(files[i], 0400));
		EXPECT_NE(NULL,
			  strstr(last_words(open_and_close), "cannot write"))
		TH_LOG("%s", files[i]);
	}
}

TEST_F(folder, a_path_is_never_a_uri)
{
	ASSERT_EQ(0, mkdir("file:a", 0700));
	ASSERT_EQ(0, mkdir("a", 0700));
	store_close(store_open("file:a/state.db"));
	EXPECT_EQ(0, access("file:a/state.db", F_OK));
	EXPECT_EQ(-1, access("a/state.db", F_OK));
}

static bool is_bound(sqlite3_stmt *statement, const char *text)
{
	char *sql = sqlite3_expanded_sql(statement);
	bool bound = strstr(sql, text);

	sqlite3_free(sql);
	return bound;
}

/* Callers free their strings as soon as a query is over, however it ended. */
TEST(no_string_stays_bound)
{
	struct store *store = store_open(":memory:");
	sqlite3_stmt *row = query(store, "SELECT ?", TEXT("finished"));

	ASSERT_TRUE(is_bound(row, "finished"));
	query_finish(store, row);
	EXPECT_FALSE(is_bound(row, "finished"));

	row = query(store, "SELECT ?", TEXT("exhausted"));
	while (query_row(store, row))
		;
	EXPECT_FALSE(is_bound(row, "exhausted"));

	row = query(store, "INSERT INTO jobs (name) VALUES (?)",
		    TEXT("failed"));
	query_finish(store, row);
	EXPECT_EQ(-EIO, store_check(store, NULL));
	EXPECT_FALSE(is_bound(row, "failed"));
	store_close(store);
}

static void read_without_memory(void)
{
	struct store *store = store_open(":memory:");
	sqlite3_stmt *row = query(store, "SELECT zeroblob(?)", NUMBER(100000));

	query_row(store, row);
	sqlite3_hard_heap_limit64(1);
	column_text(row, 0);
}

/* A job whose keys were taken for NULL would be dropped, as having no file. */
TEST(lack_of_memory_is_not_taken_for_null)
{
	EXPECT_NE(NULL,
		  strstr(last_words(read_without_memory), "out of memory"));
}

TEST_HARNESS_MAIN
