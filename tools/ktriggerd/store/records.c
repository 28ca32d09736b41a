// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The record of each slot. */
#include <string.h>

#include "../base.h"
#include "query.h"

/* In the order in which read_record() takes them. */
#define COLUMNS                                                     \
	"records.id, due, last, count, at_least, manual, outcome, " \
	"started, ended, attempts, status, detail, output, node, recheck"
#define COLUMN_COUNT 15

#define WITH_JOBS         \
	"SELECT " COLUMNS \
	", owner, name FROM records JOIN jobs ON jobs.id = job"
#define TO_RECHECK " WHERE recheck > 0 AND outcome != 'running'"

static const char *const outcome_names[] = {
	[OUTCOME_RUNNING] = "running",
	[OUTCOME_OK] = "ok",
	[OUTCOME_FAILED] = "failed",
	[OUTCOME_TIMEOUT] = "timeout",
	[OUTCOME_REPLACED] = "replaced",
	[OUTCOME_OVERLAP] = "overlap",
	[OUTCOME_MISSED] = "missed",
	[OUTCOME_PAUSED] = "paused",
	[OUTCOME_INTERRUPTED] = "interrupted",
	[OUTCOME_ELSEWHERE] = "elsewhere",
	[OUTCOME_UNCLAIMED] = "unclaimed",
};

const char *outcome_name(enum outcome outcome)
{
	return outcome_names[outcome];
}

static enum outcome column_outcome(sqlite3_stmt *row, int column)
{
	const char *name = column_text(row, column) ?: "";

	for (size_t i = 0; i < ARRAY_SIZE(outcome_names); i++)
		if (!strcmp(name, outcome_names[i]))
			return i;
	return OUTCOME_INTERRUPTED;
}

static void read_record(sqlite3_stmt *row, struct record *record)
{
	record->id = sqlite3_column_int64(row, 0);
	record->due = sqlite3_column_int64(row, 1);
	record->last = sqlite3_column_int64(row, 2);
	record->count = sqlite3_column_int64(row, 3);
	record->at_least = sqlite3_column_int(row, 4);
	record->manual = sqlite3_column_int(row, 5);
	record->outcome = column_outcome(row, 6);
	record->started = sqlite3_column_int64(row, 7);
	record->ended = sqlite3_column_int64(row, 8);
	record->attempts = sqlite3_column_int(row, 9);
	record->status = sqlite3_column_int(row, 10);
	record->detail = (char *)column_text(row, 11);
	record->output = (char *)sqlite3_column_blob(row, 12);
	record->output_length = sqlite3_column_bytes(row, 12);
	record->node = (char *)column_text(row, 13);
	record->recheck = sqlite3_column_int64(row, 14);
}

bool store_has_slot(struct store *store, int64_t job, uint64_t due)
{
	return query_run(
		store,
		"SELECT 1 FROM records WHERE job = ?1 AND slot = ?2 UNION ALL SELECT 1 FROM forgotten WHERE job = ?1 AND first <= ?2 AND last >= ?2",
		NUMBER(job), NUMBER(due));
}

uint64_t store_last_slot(struct store *store, int64_t job, uint64_t end)
{
	return query_run(
		store,
		"SELECT max(slot) FROM records WHERE job = ? AND slot <= ?",
		NUMBER(job), NUMBER(end));
}

bool store_add_record(struct store *store, int64_t job, struct record *record)
{
	bool slot = !record->manual && record->outcome != OUTCOME_MISSED;

	if (slot && store_has_slot(store, job, record->due))
		return false;
	query_run(
		store,
		"INSERT OR IGNORE INTO records (job, slot, due, last, count, at_least, manual, outcome, status, detail, node, recheck, id) VALUES (?1, iif(?2, ?3, NULL), ?3, ?4, ?5, ?6, ?7, ?8, -1, ?9, ?10, ?11, nullif(?12, 0))",
		NUMBER(job), NUMBER(slot), NUMBER(record->due),
		NUMBER(record->last), NUMBER(record->count),
		NUMBER(record->at_least), NUMBER(record->manual),
		TEXT(outcome_name(record->outcome)), TEXT(record->detail),
		TEXT(record->node), NUMBER(record->recheck),
		NUMBER(record->id));
	record->id = query_inserted(store);
	return record->id;
}

void store_update_record(struct store *store, const struct record *record)
{
	query_run(
		store,
		"UPDATE records SET outcome = ?, started = ?, ended = ?, attempts = ?, status = ?, detail = ?, output = ?, node = ?, recheck = ? WHERE id = ?",
		TEXT(outcome_name(record->outcome)), NUMBER(record->started),
		NUMBER(record->ended), NUMBER(record->attempts),
		NUMBER(record->status), TEXT(record->detail),
		BLOB(record->output, record->output_length), TEXT(record->node),
		NUMBER(record->recheck), NUMBER(record->id));
}

void store_revise_record(struct store *store, const struct record *record)
{
	query_run(
		store,
		"UPDATE records SET outcome = ?, last = ?, count = ?, detail = ?, node = ?, recheck = ? WHERE id = ?",
		TEXT(outcome_name(record->outcome)), NUMBER(record->last),
		NUMBER(record->count), TEXT(record->detail), TEXT(record->node),
		NUMBER(record->recheck), NUMBER(record->id));
}

int64_t store_last_id(struct store *store)
{
	return query_run(store,
			 "SELECT seq FROM sqlite_sequence WHERE name = ?",
			 TEXT("records"));
}

unsigned int store_each_record(struct store *store, int64_t job, int64_t after,
			       unsigned int limit, store_record_visitor *visit,
			       void *data)
{
	sqlite3_stmt *row = query(
		store,
		"SELECT " COLUMNS
		" FROM records WHERE job = ? AND id > ? ORDER BY id LIMIT ?",
		NUMBER(job), NUMBER(after), NUMBER(limit));
	unsigned int count = 0;
	struct record record;

	for (; query_row(store, row); count++) {
		read_record(row, &record);
		visit(data, &record);
	}
	return count;
}

unsigned int store_recent(struct store *store, int64_t job,
			  enum outcome *outcomes, unsigned int capacity)
{
	sqlite3_stmt *row = query(
		store,
		"SELECT outcome FROM records WHERE job = ? ORDER BY id DESC LIMIT ?",
		NUMBER(job), NUMBER(capacity));
	unsigned int count = 0;

	while (query_row(store, row))
		outcomes[count++] = column_outcome(row, 0);
	return count;
}

static void visit_with_jobs(struct store *store, sqlite3_stmt *row,
			    store_run_visitor *visit, void *data)
{
	struct record record;

	while (query_row(store, row)) {
		read_record(row, &record);
		visit(data, sqlite3_column_int64(row, COLUMN_COUNT),
		      column_text(row, COLUMN_COUNT + 1), &record);
	}
}

void store_each_running(struct store *store, store_run_visitor *visit,
			void *data)
{
	visit_with_jobs(
		store,
		query_bind(store,
			   WITH_JOBS
			   " WHERE outcome = 'running' ORDER BY records.id",
			   NULL),
		visit, data);
}

void store_each_recheck(struct store *store, uint64_t now, unsigned int limit,
			store_run_visitor *visit, void *data)
{
	visit_with_jobs(store,
			query(store,
			      WITH_JOBS TO_RECHECK
			      " AND recheck <= ? ORDER BY recheck LIMIT ?",
			      NUMBER(now), NUMBER(limit)),
			visit, data);
}

uint64_t store_next_recheck(struct store *store)
{
	return query_finish(
		store,
		query_bind(store, "SELECT min(recheck) FROM records" TO_RECHECK,
			   NULL));
}
