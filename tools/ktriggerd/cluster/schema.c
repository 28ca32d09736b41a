// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * What the nodes share. Every request is one call of a function, so no lock is
 * ever held while the server waits for a node. Each takes a JSON object with the
 * caller's "node" and "name" and an "argument". Times are nanoseconds since 1970.
 */
#include "internal.h"

/* clang-format off */

/* An index on `due` itself would be picked to find one slot among thousands. */
#define SECOND_DUE "(due / 1000000000)"

/*
 * A job's slots up to `forgotten` can no longer be claimed. Whoever adds or
 * deletes a job's slots locks its row first, in the order of names.
 *
 * The unlogged tables hold only what each node says again when it connects. A
 * node counts while it holds the shared advisory lock on its id.
 */
#define TABLES \
	"CREATE TABLE ktrigger_schema (version integer NOT NULL);" \
	"INSERT INTO ktrigger_schema VALUES (" STRING(CLUSTER_SCHEMA) ");" \
	"CREATE TABLE ktrigger_jobs (" \
	"  job text COLLATE \"C\" PRIMARY KEY," \
	"  forgotten bigint NOT NULL DEFAULT 0);" \
	"CREATE TABLE ktrigger_slots (" \
	"  job text COLLATE \"C\", due bigint, node bigint NOT NULL," \
	"  name text NOT NULL, token bigint NOT NULL, PRIMARY KEY (job, due));" \
	"CREATE INDEX ON ktrigger_slots (" SECOND_DUE ");" \
	"CREATE UNLOGGED TABLE ktrigger_running (" \
	"  job text COLLATE \"C\", node bigint, name text NOT NULL," \
	"  PRIMARY KEY (node, job));" \
	"CREATE UNLOGGED TABLE ktrigger_definitions (" \
	"  job text COLLATE \"C\", node bigint, name text NOT NULL," \
	"  digest bigint NOT NULL, shared boolean NOT NULL," \
	"  PRIMARY KEY (node, job));" \
	"CREATE VIEW ktrigger_connected AS" \
	"  SELECT classid::bigint << 32 | objid::bigint AS node FROM pg_locks" \
	"  JOIN pg_database ON oid = database AND datname = current_database()" \
	"  WHERE locktype = 'advisory' AND objsubid = 1" \
	"  AND mode = 'ShareLock' AND granted;"

#define FUNCTION(name, body) \
	"CREATE FUNCTION ktrigger_" name "(request jsonb) RETURNS json" \
	" LANGUAGE plpgsql AS $body$ DECLARE" \
	"  me bigint := request->>'node';" \
	"  my_name text := request->>'name';" \
	"  argument jsonb := request->'argument';" \
	"  others bigint[];" \
	"  names text[];" \
	"  answer json;" \
	" BEGIN " body " RETURN coalesce(answer, '{}'); END $body$;"

#define FIND_OTHERS \
	"others := ARRAY(SELECT node FROM ktrigger_connected WHERE node <> me);"

#define LOCK_JOBS \
	"PERFORM FROM ktrigger_jobs WHERE job = ANY (names) ORDER BY job FOR UPDATE;"

#define CLAIMS \
	" jsonb_to_recordset(argument)" \
	"  AS a (job text, due bigint, token bigint, alone boolean) "

#define ITS_SLOT " ktrigger_slots s WHERE s.job = a.job AND s.due = a.due "

#define ITS_RIVAL \
	" ktrigger_running r" \
	" WHERE a.alone AND r.job = a.job AND r.node = ANY (others) "

/*
 * The verdicts are read back by token, so a claim whose answer was lost can be
 * made again. That too locks the job's row: only a commit that has written waits
 * for the standby, which may still lack the first.
 *
 * A job that must run alone is left to the node that is running it.
 */
#define CLAIM FUNCTION("claim", \
	"names := ARRAY(SELECT DISTINCT job FROM" CLAIMS \
	"  WHERE (SELECT s.token = a.token FROM" ITS_SLOT ") IS NOT FALSE);" \
	"INSERT INTO ktrigger_jobs SELECT job COLLATE \"C\" FROM unnest(names) job" \
	"  ORDER BY 1 ON CONFLICT DO NOTHING;" \
	LOCK_JOBS FIND_OTHERS \
	"INSERT INTO ktrigger_slots SELECT job, due, me, my_name, token FROM" CLAIMS \
	"  WHERE (SELECT true FROM" ITS_SLOT ") IS NULL" \
	"  AND due > (SELECT forgotten FROM ktrigger_jobs j WHERE j.job = a.job)" \
	"  AND (SELECT min(name) FROM" ITS_RIVAL ") IS NULL" \
	"  ON CONFLICT DO NOTHING;" \
	"INSERT INTO ktrigger_running SELECT job, me, my_name FROM" CLAIMS \
	"  WHERE alone AND token = (SELECT token FROM" ITS_SLOT ")" \
	"  ON CONFLICT DO NOTHING;" \
	"answer := json_object_agg(token, coalesce(" \
	"  (SELECT json_build_object(CASE s.token WHEN a.token" \
	"    THEN 'won' ELSE 'lost' END, name) FROM" ITS_SLOT ")," \
	"  (SELECT '{\"forgotten\": true}'::json FROM ktrigger_jobs j" \
	"    WHERE j.job = a.job AND a.due <= forgotten)," \
	"  (SELECT json_build_object('busy', min(name)) FROM" ITS_RIVAL ")))" \
	"  FROM" CLAIMS ";")

#define RUNNING FUNCTION("set_running", \
	"PERFORM pg_advisory_lock_shared(me);" \
	"DELETE FROM ktrigger_running WHERE node = me" \
	"  AND job NOT IN (SELECT jsonb_array_elements_text(argument));" \
	"INSERT INTO ktrigger_running SELECT job, me, my_name" \
	"  FROM jsonb_array_elements_text(argument) job ON CONFLICT DO NOTHING;")

#define FIND FUNCTION("find", \
	"answer := json_agg((" \
	"  SELECT json_agg(json_build_array(due, node, name) ORDER BY due) FROM (" \
	"    SELECT * FROM ktrigger_slots" \
	"    WHERE job = a->>'job' AND due BETWEEN (a->>'first')::bigint" \
	"      AND (a->>'last')::bigint" \
	"    ORDER BY due DESC LIMIT " STRING(FOUND_MAX) ") latest) ORDER BY place)" \
	"  FROM jsonb_array_elements(argument) WITH ORDINALITY AS asked (a, place);")

#define PUBLISH FUNCTION("publish", \
	"DELETE FROM ktrigger_definitions WHERE node = me;" \
	"INSERT INTO ktrigger_definitions SELECT job, me, my_name, digest, shared" \
	"  FROM jsonb_to_recordset(argument)" \
	"  AS a (job text, digest bigint, shared boolean) ON CONFLICT DO NOTHING;" \
	"NOTIFY ktrigger;")

#define COMPARE FUNCTION("compare", \
	FIND_OTHERS \
	"answer := json_object_agg(job, nodes) FROM (" \
	"  SELECT job, (SELECT json_agg(name ORDER BY name)" \
	"    FROM ktrigger_definitions theirs" \
	"    WHERE job = mine.job AND node = ANY (others)" \
	"    AND digest <> mine.digest AND (shared OR mine.shared)) AS nodes" \
	"  FROM ktrigger_definitions mine WHERE node = me) jobs" \
	"  WHERE nodes IS NOT NULL;")

/* Unlike a look at the view, this keeps the node away until the commit. */
#define IS_GONE "node <> me AND pg_try_advisory_xact_lock(node)"

/*
 * A slot goes once both the caller's clock and the server's say that it is a
 * week old. `forgotten` rises only to slots that were claimed, so it takes a
 * week of wrong clocks to move it into the future.
 */
#define PRUNE FUNCTION("prune", \
	"DECLARE" \
	"  horizon bigint := least(argument::bigint," \
	"    extract(epoch FROM now())::bigint) - 7 * 86400;" \
	"BEGIN" \
	"  horizon := max(second) FROM (SELECT " SECOND_DUE " AS second" \
	"    FROM ktrigger_slots WHERE " SECOND_DUE " < horizon" \
	"    ORDER BY 1 LIMIT " STRING(PRUNE_BATCH) ") oldest;" \
	"  names := ARRAY(SELECT DISTINCT job FROM ktrigger_slots" \
	"    WHERE " SECOND_DUE " <= horizon);" \
	LOCK_JOBS \
	"  WITH gone AS (DELETE FROM ktrigger_slots WHERE " SECOND_DUE " <= horizon" \
	"    AND (job IN (SELECT unnest(names))) IS TRUE RETURNING job, due)," \
	"  raised AS (UPDATE ktrigger_jobs j SET forgotten = greatest(forgotten, due)" \
	"    FROM (SELECT job, max(due) AS due FROM gone GROUP BY job) latest" \
	"    WHERE j.job = latest.job)" \
	"  SELECT to_json(count(*)) INTO answer FROM gone;" \
	"END;" \
	"DELETE FROM ktrigger_running WHERE " IS_GONE ";" \
	"DELETE FROM ktrigger_definitions WHERE " IS_GONE ";")

/* "ktri", "gger". A pair of keys is never taken for a node's id. */
#define SETUP_LOCK "x'6b747269'::integer, x'67676572'::integer"

/* Sets up the session, and the schema if there is none. Gives its version. */
const char cluster_greeting[] =
	/* Each statement above must see what was committed before its locks. */
	"SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
	"SET default_transaction_isolation = 'read committed';"
	/* ktriggerd-pq must hear the warning of a commit that did not wait. */
	"SET synchronous_commit = on; SET client_min_messages = warning;"
	/* A node that loses its session no longer holds the jobs that it runs. */
	"SET idle_session_timeout = 0; SET lock_timeout = 0;"
	"SET statement_timeout = '8s';"
	/* A node whose machine has died stops counting within a minute. */
	"SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10;"
	"SET tcp_keepalives_count = 3; SET tcp_user_timeout = 60000;"
	/* The tables grow faster than their statistics are gathered. */
	"SET enable_seqscan = off; SET jit = off;"
	"LISTEN ktrigger;"
	"DO $setup$ BEGIN"
	"  PERFORM pg_advisory_xact_lock(" SETUP_LOCK ");"
	"  IF to_regclass('ktrigger_schema') IS NULL THEN "
	TABLES CLAIM RUNNING FIND PUBLISH COMPARE PRUNE
	"  END IF;"
	"END $setup$;"
	"SELECT version FROM ktrigger_schema";

/* clang-format on */
