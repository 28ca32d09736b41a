// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The stored state of jobs, and the definitions of those that have no file. */
#include "query.h"

void store_load_job(struct store *store, uid_t owner, const char *name,
		    struct job_state *state)
{
	sqlite3_stmt *row = query(
		store,
		"SELECT id, schedule, origin, accounted, boot, records, paused FROM jobs WHERE owner = ? AND name = ?",
		NUMBER(owner), TEXT(name));

	while (query_row(store, row)) {
		state->id = sqlite3_column_int64(row, 0);
		state->schedule = sqlite3_column_int64(row, 1);
		state->origin = sqlite3_column_int64(row, 2);
		state->accounted = sqlite3_column_int64(row, 3);
		state->boot = sqlite3_column_int64(row, 4);
		state->records = sqlite3_column_int(row, 5);
		state->paused = sqlite3_column_int(row, 6);
	}
}

void store_save_job(struct store *store, uid_t owner, const char *name,
		    struct job_state *state)
{
	/* A job that was gone may have been pruned, and still know its id. */
	query_run(
		store,
		"INSERT INTO jobs VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT (id) DO UPDATE SET schedule = ?4, origin = ?5, accounted = ?6, boot = ?7, records = ?8, paused = ?9",
		NUMBER(state->id), NUMBER(owner), TEXT(name),
		NUMBER(state->schedule), NUMBER(state->origin),
		NUMBER(state->accounted), NUMBER(state->boot),
		NUMBER(state->records), NUMBER(state->paused));
	state->id = state->id ?: query_inserted(store);
}

void store_delete_job(struct store *store, struct job_state *state)
{
	query_run(store, "DELETE FROM jobs WHERE id = ?", NUMBER(state->id));
	*state = (struct job_state){};
}

void store_define_job(struct store *store, int64_t job, const char *keys)
{
	if (keys)
		query_run(store, "REPLACE INTO definitions VALUES (?, ?)",
			  NUMBER(job), TEXT(keys));
	else
		query_run(store, "DELETE FROM definitions WHERE job = ?",
			  NUMBER(job));
}

void store_each_job(struct store *store, store_job_visitor *visit, void *data)
{
	sqlite3_stmt *row = query_bind(
		store,
		"SELECT owner, name, keys FROM jobs LEFT JOIN definitions ON job = id WHERE schedule != 0",
		NULL);

	while (query_row(store, row))
		visit(data, sqlite3_column_int64(row, 0), column_text(row, 1),
		      column_text(row, 2));
}
