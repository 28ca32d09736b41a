/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Running SQL, for the files of the store alone. */
#ifndef KTRIGGERD_QUERY_H
#define KTRIGGERD_QUERY_H

#include <sqlite3.h>

#include "store.h"

struct value {
	int64_t number;
	const char *bytes;
	size_t length;
	int type;
};

#define NUMBER(n)                                     \
	{                                             \
		.type = SQLITE_INTEGER, .number = (n) \
	}
#define TEXT(text)                                   \
	{                                            \
		.type = SQLITE_TEXT, .bytes = (text) \
	}
#define BLOB(data, size)                                               \
	{                                                              \
		.type = SQLITE_BLOB, .bytes = (data), .length = (size) \
	}

/*
 * Prepare @sql, a literal, and bind the values that follow. Returns NULL once
 * the store has failed. Step it with query_row() until that returns false.
 */
#define query(store, sql, ...) \
	query_bind(store, sql, (const struct value[]){ __VA_ARGS__, {} })

/* Run @sql, and return the first column of its first row, or zero. */
#define query_run(store, sql, ...) \
	query_finish(store, query(store, sql, __VA_ARGS__))

sqlite3_stmt *query_bind(struct store *store, const char *sql,
			 const struct value *values);
bool query_row(struct store *store, sqlite3_stmt *statement);
int64_t query_finish(struct store *store, sqlite3_stmt *statement);

/* The id of the row that the last INSERT made, or zero if it made none. */
int64_t query_inserted(struct store *store);

/* NULL only for SQL's NULL. It lasts until the next query_row(). */
const char *column_text(sqlite3_stmt *statement, int column);

#endif /* KTRIGGERD_QUERY_H */
