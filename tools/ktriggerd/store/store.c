// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The database: its schema, its transactions and its prepared statements. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "../base.h"
#include "../log.h"
#include "fail.h"
#include "query.h"

/* Of the whole state folder: this schema, and the reports of process/launch.h. */
#define SCHEMA_VERSION 1
#define STATEMENTS_MAX 64
#define CHECKPOINT_PAGES 1000
#define BUSY_TIMEOUT_MS 1000

struct store {
	sqlite3 *db;
	char *path;
	struct ktrigger_error failure;
	int log_pages;
	bool durable;
	struct {
		const char *sql;
		sqlite3_stmt *statement;
	} prepared[STATEMENTS_MAX];
};

/*
 * `slot` is the due time again, but NULL for a stretch of missed slots or a run
 * that was asked for: those keep nothing from running. `forgotten` holds the
 * spans of time whose slots had records that were pruned.
 */
static const char schema[] =
	"CREATE TABLE jobs ("
	" id INTEGER PRIMARY KEY AUTOINCREMENT, owner INTEGER NOT NULL,"
	" name TEXT NOT NULL, schedule INTEGER, origin INTEGER,"
	" accounted INTEGER, boot INTEGER, records INTEGER, paused INTEGER,"
	" UNIQUE (owner, name));"
	"CREATE INDEX gone ON jobs (owner, accounted) WHERE schedule = 0;"
	"CREATE TABLE definitions ("
	" job INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,"
	" keys TEXT NOT NULL);"
	"CREATE TABLE records ("
	" id INTEGER PRIMARY KEY AUTOINCREMENT,"
	" job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,"
	" slot INTEGER, due INTEGER NOT NULL, last INTEGER, count INTEGER,"
	" at_least INTEGER, manual INTEGER, outcome TEXT NOT NULL,"
	" started INTEGER, ended INTEGER, attempts INTEGER, status INTEGER,"
	" detail TEXT, output BLOB, node TEXT, recheck INTEGER,"
	" UNIQUE (job, slot));"
	"CREATE INDEX history ON records (job);"
	"CREATE INDEX running ON records (id) WHERE outcome = 'running';"
	"CREATE INDEX rechecks ON records (recheck)"
	" WHERE recheck > 0 AND outcome != 'running';"
	"CREATE TABLE node AS SELECT random() & 0x3fffffffffffffff AS id;"
	"CREATE TABLE forgotten ("
	" job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,"
	" first INTEGER NOT NULL, last INTEGER NOT NULL,"
	" PRIMARY KEY (job, first, last)) WITHOUT ROWID;"
	"PRAGMA user_version = " STRING(SCHEMA_VERSION);

static void note_failure(struct store *store)
{
	int code = sqlite3_errcode(store->db);
	int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ?
			    sqlite3_system_errno(store->db) :
			    0;

	if (!store->failure.code)
		kt_fail(&store->failure, code == SQLITE_FULL ? -ENOSPC : -EIO,
			"%s: %s%s%s", store->path, sqlite3_errmsg(store->db),
			cause ? ": " : "", cause ? strerror(cause) : "");
}

static void execute(struct store *store, const char *sql)
{
	if (!store->failure.code &&
	    sqlite3_exec(store->db, sql, NULL, NULL, NULL))
		note_failure(store);
}

static sqlite3_stmt *prepare(struct store *store, const char *sql)
{
	size_t i = 0;

	while (store->prepared[i].sql && store->prepared[i].sql != sql)
		if (++i == STATEMENTS_MAX)
			die("STATEMENTS_MAX is too small");
	if (store->prepared[i].sql)
		return store->prepared[i].statement;

	if (sqlite3_prepare_v3(store->db, sql, -1, SQLITE_PREPARE_PERSISTENT,
			       &store->prepared[i].statement, NULL))
		note_failure(store);
	else
		store->prepared[i].sql = sql;
	return store->prepared[i].statement;
}

sqlite3_stmt *query_bind(struct store *store, const char *sql,
			 const struct value *values)
{
	sqlite3_stmt *statement = store->failure.code ? NULL :
							prepare(store, sql);

	for (int i = 1; statement && values && values->type; i++, values++) {
		if (values->type == SQLITE_INTEGER)
			sqlite3_bind_int64(statement, i, values->number);
		else if (values->type == SQLITE_TEXT)
			sqlite3_bind_text(statement, i, values->bytes, -1,
					  SQLITE_STATIC);
		else
			sqlite3_bind_blob(statement, i, values->bytes,
					  values->length, SQLITE_STATIC);
	}
	return statement;
}

/* SQLite may use what is bound to a statement until that is taken away. */
static void release(sqlite3_stmt *statement)
{
	sqlite3_reset(statement);
	sqlite3_clear_bindings(statement);
}

bool query_row(struct store *store, sqlite3_stmt *statement)
{
	int result;

	if (!statement)
		return false;
	result = sqlite3_step(statement);
	if (result == SQLITE_ROW)
		return true;
	if (result != SQLITE_DONE)
		note_failure(store);
	release(statement);
	return false;
}

const char *column_text(sqlite3_stmt *statement, int column)
{
	const char *text = (const char *)sqlite3_column_text(statement, column);

	if (!text &&
	    sqlite3_errcode(sqlite3_db_handle(statement)) == SQLITE_NOMEM)
		die("out of memory");
	return text;
}

int64_t query_finish(struct store *store, sqlite3_stmt *statement)
{
	int64_t first;

	if (!query_row(store, statement))
		return 0;
	first = sqlite3_column_int64(statement, 0);
	release(statement);
	return first;
}

int64_t query_inserted(struct store *store)
{
	if (store->failure.code || !sqlite3_changes(store->db))
		return 0;
	return sqlite3_last_insert_rowid(store->db);
}

static int64_t run_plain(struct store *store, const char *sql)
{
	return query_finish(store, query_bind(store, sql, NULL));
}

int64_t store_node(struct store *store)
{
	return run_plain(store, "SELECT id FROM node");
}

int store_check(struct store *store, struct ktrigger_error *error)
{
	int code = store->failure.code;

	if (code && error)
		*error = store->failure;
	store->failure.code = 0;
	return code;
}

int store_check_and_log(struct store *store)
{
	if (store->failure.code)
		log_error("cannot read %s", store->failure.message);
	return store_check(store, NULL);
}

void store_check_or_die(struct store *store)
{
	if (store_check_and_log(store))
		exit(EXIT_FAILURE);
}

void store_begin(struct store *store, bool durable)
{
	if (durable != store->durable)
		execute(store, durable ? "PRAGMA synchronous = FULL" :
					 "PRAGMA synchronous = NORMAL");
	if (!store->failure.code)
		store->durable = durable;
	run_plain(store, "BEGIN IMMEDIATE");
}

int store_commit(struct store *store, struct ktrigger_error *error)
{
	run_plain(store, "COMMIT");
	if (store->failure.code) {
		sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
		/* On a full disk, emptying the log may make room. */
		store->log_pages = CHECKPOINT_PAGES;
	}
	return store_check(store, error);
}

/* Having this hook stops SQLite from checkpointing while a slot waits. */
static int count_log_pages(void *data, sqlite3 *db, const char *name, int pages)
{
	struct store *store = data;

	store->log_pages = pages;
	return SQLITE_OK;
}

void store_tidy(struct store *store)
{
	if (store->log_pages < CHECKPOINT_PAGES)
		return;
	store->log_pages = 0;
	sqlite3_wal_checkpoint(store->db, NULL);
}

struct store *store_open(const char *path)
{
	struct store *store = need(calloc(1, sizeof(*store)));
	struct ktrigger_error error;
	int64_t version;

	/* SQLite may be built to take what starts with "file:" for a URI. */
	store->path = format_text("%s%s", strncmp(path, "file:", 5) ? "" : "./",
				  path);
	if (sqlite3_open_v2(store->path, &store->db,
			    SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE |
				    SQLITE_OPEN_NOMUTEX,
			    NULL))
		note_failure(store);
	sqlite3_busy_timeout(need(store->db), BUSY_TIMEOUT_MS);

	/* With its index kept, the database opens on a full disk too. */
	sqlite3_file_control(store->db, NULL, SQLITE_FCNTL_PERSIST_WAL,
			     &(int){ 1 });
	version = run_plain(store, "PRAGMA user_version");
	if (version && version != SCHEMA_VERSION)
		die("%s has schema version %lld, and this ktriggerd knows %d; upgrade ktriggerd, or give it another --state",
		    path, (long long)version, SCHEMA_VERSION);

	execute(store, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
		       "PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY;"
		       "PRAGMA journal_size_limit = 16777216");
	if (!version) {
		execute(store, "BEGIN IMMEDIATE");
		execute(store, schema);
		execute(store, "COMMIT");
	}
	if (store_check(store, &error))
		die("cannot open %s", error.message);

	/* SQLite settles for reading a file that it cannot write, for good. */
	if (sqlite3_exec(store->db, "DELETE FROM node WHERE false", NULL, NULL,
			 NULL) == SQLITE_READONLY)
		die("cannot write %s, or its -wal or -shm file; check their owners and modes",
		    path);
	sqlite3_wal_hook(store->db, count_log_pages, store);
	return store;
}

void store_close(struct store *store)
{
	for (size_t i = 0; i < STATEMENTS_MAX; i++)
		sqlite3_finalize(store->prepared[i].statement);
	sqlite3_close(store->db);
	free(store->path);
	free(store);
}
