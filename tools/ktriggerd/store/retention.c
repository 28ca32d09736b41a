// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Keeping history bounded without ever letting a slot run again.
 *
 * Pruned slots leave the span of time that they covered in `forgotten`. One
 * watermark would not do: after a mistaken jump to 2099 it would silence the job
 * for good. So a span ends wherever slots were missed or the clock went back,
 * and when there are too many, the two that lie closest together are joined.
 */
#include <stdlib.h>

#include "../base.h"
#include "query.h"

#define SPANS_MAX 32
#define GONE_JOBS_KEPT 1000

struct span {
	int64_t first, last;
};

static void forget(struct store *store, int64_t job, struct span span)
{
	if (span.last)
		query_run(store,
			  "INSERT OR IGNORE INTO forgotten VALUES (?, ?, ?)",
			  NUMBER(job), NUMBER(span.first), NUMBER(span.last));
}

/* Join neighbours across the narrowest gap. False if there is no need to. */
static bool join_spans(struct store *store, int64_t job)
{
	sqlite3_stmt *row = query(
		store,
		"SELECT first, last FROM forgotten WHERE job = ? ORDER BY first",
		NUMBER(job));
	struct span previous = {}, joined = {};
	int64_t narrowest = INT64_MAX;
	unsigned int count = 0;

	for (; query_row(store, row); count++) {
		struct span span = { sqlite3_column_int64(row, 0),
				     sqlite3_column_int64(row, 1) };

		if (count && span.first - previous.last < narrowest) {
			narrowest = span.first - previous.last;
			joined.first = previous.first;
			joined.last = MAX(previous.last, span.last);
		}
		previous = span;
	}
	if (count <= SPANS_MAX)
		return false;

	query_run(
		store,
		"DELETE FROM forgotten WHERE job = ? AND first >= ? AND last <= ?",
		NUMBER(job), NUMBER(joined.first), NUMBER(joined.last));
	forget(store, job, joined);
	return true;
}

/* Drop the records up to the id @end, but for those still running. */
static void drop_records(struct store *store, struct job_state *state,
			 int64_t end)
{
	sqlite3_stmt *row = query(
		store,
		"SELECT due, slot IS NULL FROM records WHERE job = ? AND id <= ? AND NOT manual ORDER BY id",
		NUMBER(state->id), NUMBER(end));
	struct span span = {};

	while (query_row(store, row)) {
		int64_t due = sqlite3_column_int64(row, 0);
		bool missed = sqlite3_column_int(row, 1);

		if (missed || due < span.last) {
			forget(store, state->id, span);
			span = (struct span){};
		}
		if (!missed)
			span = (struct span){ span.first ?: due, due };
	}
	forget(store, state->id, span);
	while (join_spans(store, state->id))
		;

	query_run(
		store,
		"DELETE FROM records WHERE job = ? AND id <= ? AND outcome != 'running'",
		NUMBER(state->id), NUMBER(end));
}

/* Some slack, so that the cost is spread over many records. */
static unsigned int with_slack(unsigned int keep)
{
	return keep + keep / 10;
}

/* Those that are running stay, and must be pruned once they have ended. */
static void count_records(struct store *store, struct job_state *state)
{
	state->records = query_run(store,
				   "SELECT count(*) FROM records WHERE job = ?",
				   NUMBER(state->id));
}

void store_prune(struct store *store, struct job_state *state,
		 unsigned int keep)
{
	int64_t end;

	if (state->records <= with_slack(keep))
		return;
	end = query_run(
		store,
		"SELECT id FROM records WHERE job = ? ORDER BY id DESC LIMIT 1 OFFSET ?",
		NUMBER(state->id), NUMBER(keep));
	drop_records(store, state, end);
	count_records(store, state);
}

unsigned int store_count_jobs(struct store *store, uid_t owner)
{
	return query_run(
		store,
		"SELECT count(*) FROM jobs WHERE owner = ? AND (schedule != 0 OR records > 0)",
		NUMBER(owner));
}

void store_each_overgrown(struct store *store, uid_t owner, unsigned int keep,
			  store_job_visitor *visit, void *data)
{
	sqlite3_stmt *row =
		query(store,
		      "SELECT name FROM jobs WHERE owner = ? AND records > ?",
		      NUMBER(owner), NUMBER(with_slack(keep)));

	while (query_row(store, row))
		visit(data, owner, column_text(row, 0), NULL);
}

bool store_drop_record(struct store *store, struct job_state *state, int64_t id)
{
	if (!query_run(store, "DELETE FROM records WHERE id = ? RETURNING 1",
		       NUMBER(id)))
		return false;
	state->records -= !!state->records;
	return true;
}

void store_erase_history(struct store *store, struct job_state *state)
{
	query_run(store,
		  "DELETE FROM records WHERE job = ? AND outcome != 'running'",
		  NUMBER(state->id));
	query_run(store, "DELETE FROM forgotten WHERE job = ?",
		  NUMBER(state->id));
	count_records(store, state);
}

void store_prune_jobs(struct store *store)
{
	query_run(
		store,
		"DELETE FROM jobs WHERE id IN (SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY owner ORDER BY accounted DESC) AS age FROM jobs WHERE schedule = 0) WHERE age > ? EXCEPT SELECT job FROM records WHERE outcome = 'running')",
		NUMBER(GONE_JOBS_KEPT));
}
