// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Staying connected to the cluster's database, and asking one thing at a time. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "../jobs/account.h"
#include "../log.h"
#include "internal.h"

/* The rest between connections doubles, until one has lasted. */
#define REST_FIRST (50 * MILLISECOND)
#define REST_LONGEST (2 * SECOND)

/* How much longer than this node another may take to connect. */
#define STRAGGLING (250 * MILLISECOND)

#define PRUNE_DELAY (60 * SECOND)

/* Ids and tokens stay clear of the sign of a bigint. */
#define TOKENS_END (INT64_C(1) << 62)

static json_t *prepare_prune(struct cluster *cluster)
{
	return json_integer(read_clock(CLOCK_REALTIME) / SECOND);
}

static void take_prune(struct cluster *cluster, json_t *answer)
{
	if (json_integer_value(answer) >= PRUNE_BATCH)
		errand_want(cluster, ERRAND_PRUNE);
}

static const struct errand prune_errand = { "SELECT ktrigger_prune($1)",
					    prepare_prune, take_prune };

static const struct errand *const errands[ERRAND_KINDS] = {
	[ERRAND_RUNNING] = &running_errand, [ERRAND_PUBLISH] = &publish_errand,
	[ERRAND_COMPARE] = &compare_errand, [ERRAND_RECHECK] = &recheck_errand,
	[ERRAND_PRUNE] = &prune_errand,	    [ERRAND_CLAIM] = &claim_errand,
};

/* Any database can hold ASCII, whatever its encoding. */
static char *escape(const char *text)
{
	char *escaped = need(calloc(strlen(text) + 1, 3)), *end = escaped;

	for (const unsigned char *byte = (const void *)text; *byte; byte++)
		end += sprintf(end,
			       *byte < ' ' || *byte > '~' || *byte == '%' ?
				       "%%%02X" :
				       "%c",
			       *byte);
	return escaped;
}

json_t *job_key(const struct job *job)
{
	const char *owner = account_name(job->account);
	char *plain, *escaped;
	json_t *key;

	if (!owner)
		return NULL;
	plain = format_text("%s/%s", owner, job->name);
	escaped = escape(plain);
	key = need(json_string(escaped));
	free(escaped);
	free(plain);
	return key;
}

static void ask(struct cluster *cluster, enum errand_kind kind)
{
	json_t *argument, *request;
	char *text;

	if (cluster->asked || !cluster->errands[kind].wanted)
		return;
	/* See join(). */
	if (kind == ERRAND_CLAIM && cluster->errands[kind].timer)
		return;
	cluster->errands[kind].wanted = false;
	argument = errands[kind]->prepare(cluster);
	if (!argument)
		return;

	request = need(json_pack("{sI ss so}", "node",
				 (json_int_t)cluster->node, "name",
				 cluster->name, "argument", argument));
	text = need(json_dumps(request, JSON_COMPACT));
	cluster->asked = errands[kind];
	cluster->claimed_last = kind == ERRAND_CLAIM;
	sql_ask(&cluster->link, errands[kind]->sql, text);
	free(text);
	json_decref(request);
}

static int on_soon(sd_event_source *source, void *data)
{
	struct cluster *cluster = data;

	if (cluster->phase != CLUSTER_JOINED)
		return 0;
	if (!cluster->claimed_last)
		ask(cluster, ERRAND_CLAIM);
	for (int i = 0; i < ERRAND_CLAIM && !cluster->asked; i++) {
		ask(cluster, cluster->turn);
		cluster->turn = (cluster->turn + 1) % ERRAND_CLAIM;
	}
	ask(cluster, ERRAND_CLAIM);
	return 0;
}

void errand_want(struct cluster *cluster, enum errand_kind kind)
{
	cluster->errands[kind].wanted = true;
	sd_event_source_set_enabled(cluster->soon, SD_EVENT_ONESHOT);
}

static int on_errand_due(sd_event_source *source, uint64_t time, void *data)
{
	struct cluster *cluster = data;

	for (int kind = 0; kind < ERRAND_KINDS; kind++) {
		if (cluster->errands[kind].timer == source) {
			cluster->errands[kind].timer =
				sd_event_source_unref(source);
			errand_want(cluster, kind);
			break;
		}
	}
	return 0;
}

void errand_want_within(struct cluster *cluster, enum errand_kind kind,
			uint64_t delay)
{
	struct errand_state *state = &cluster->errands[kind];
	uint64_t end = read_clock(CLOCK_BOOTTIME) + delay;

	if (cluster->daemon->stopping ||
	    (state->timer && state->timer_end <= end))
		return;
	state->timer_end = end;
	start_timer(cluster->daemon->loop, &state->timer, delay, on_errand_due,
		    cluster);
}

static uint64_t next_rest(const struct cluster *cluster)
{
	return MIN(REST_FIRST << MIN(cluster->failures, 16), REST_LONGEST);
}

static int on_rested(sd_event_source *source, uint64_t time, void *data);

static void on_failed(void *data, const char *cause)
{
	struct cluster *cluster = data;
	bool joined = cluster->phase == CLUSTER_JOINED;

	if (!cluster->trouble || strcmp(cluster->trouble, cause))
		log_error(
			"no cluster job will run while the database is away: %s",
			cause);
	set_text(&cluster->trouble, cause);
	sql_close(&cluster->link);
	cluster->phase = CLUSTER_RESTING;
	cluster->asked = NULL;
	claims_interrupt(cluster, !joined);

	if (joined &&
	    read_clock(CLOCK_BOOTTIME) - cluster->joined > REST_LONGEST)
		cluster->failures = 0;
	start_timer(cluster->daemon->loop, &cluster->rest, next_rest(cluster),
		    on_rested, cluster);
	cluster->failures++;
}

static void join(struct cluster *cluster, const char *version)
{
	sd_event_source **hold = &cluster->errands[ERRAND_CLAIM].timer;

	if (strtol(version, NULL, 10) != CLUSTER_SCHEMA) {
		char *cause = format_text(
			"it has schema version %s, and this ktriggerd knows %d; upgrade ktriggerd",
			version, CLUSTER_SCHEMA);

		on_failed(cluster, cause);
		free(cause);
		return;
	}
	log_notice("joined the cluster as %s", cluster->name);
	set_text(&cluster->trouble, NULL);
	cluster->phase = CLUSTER_JOINED;
	cluster->joined = read_clock(CLOCK_BOOTTIME);
	for (int kind = 0; kind < ERRAND_KINDS; kind++)
		errand_want(cluster, kind);
	ask(cluster, ERRAND_RUNNING);

	/*
	 * A database that was away has forgotten what runs where. The others
	 * rest about as long as this node, and must say that before it claims.
	 */
	*hold = sd_event_source_disable_unref(*hold);
	if (cluster->failures)
		errand_want_within(cluster, ERRAND_CLAIM,
				   next_rest(cluster) + STRAGGLING);
}

static void take_answer(struct cluster *cluster, const char *value)
{
	json_t *answer = json_loads(value, JSON_DECODE_ANY, NULL);
	const struct errand *errand = cluster->asked;

	if (!answer || !errand) {
		on_failed(cluster, "its answer makes no sense");
	} else {
		cluster->asked = NULL;
		if (errand->take)
			errand->take(cluster, answer);
		if (errand == &claim_errand)
			errand_want_within(cluster, ERRAND_PRUNE, PRUNE_DELAY);
		sd_event_source_set_enabled(cluster->soon, SD_EVENT_ONESHOT);
	}
	json_decref(answer);
}

static void on_answered(void *data, const char *value)
{
	struct cluster *cluster = data;

	if (cluster->phase == CLUSTER_CONNECTING) {
		cluster->phase = CLUSTER_GREETING;
		sql_ask(&cluster->link, cluster_greeting, "");
	} else if (cluster->phase == CLUSTER_GREETING) {
		join(cluster, value);
	} else {
		take_answer(cluster, value);
	}
}

static void on_notified(void *data)
{
	errand_want(data, ERRAND_COMPARE);
}

static int on_rested(sd_event_source *source, uint64_t time, void *data)
{
	static const struct sql_events events = { on_answered, on_failed,
						  on_notified };
	struct cluster *cluster = data;
	struct daemon *daemon = cluster->daemon;
	int err;

	cluster->phase = CLUSTER_CONNECTING;
	err = sql_open(&cluster->link, daemon->loop, daemon->options.cluster,
		       &events, cluster);
	if (err) {
		char *cause = format_text(
			"cannot start ktriggerd-pq from ktriggerd's folder: %s",
			strerror(-err));

		on_failed(cluster, cause);
		free(cause);
	}
	return 0;
}

struct cluster *cluster_new(struct daemon *daemon)
{
	char host[HOST_NAME_MAX + 1] = "", *escaped;
	struct cluster *cluster;

	if (!daemon->options.cluster)
		return NULL;
	cluster = need(calloc(1, sizeof(*cluster)));
	cluster->daemon = daemon;
	TAILQ_INIT(&cluster->claims);

	cluster->node = store_node(daemon->store);
	store_check_or_die(daemon->store);
	gethostname(host, sizeof(host) - 1);
	escaped = escape(host);
	cluster->name = format_text("%s/%06" PRIx64, escaped,
				    cluster->node & 0xffffff);
	free(escaped);

	/* Not the node's id: a state folder may be copied, or restored. */
	if (getrandom(&cluster->tokens, sizeof(cluster->tokens),
		      GRND_INSECURE) < 0)
		die("cannot get random bytes: %m");
	cluster->tokens &= TOKENS_END - 1;

	need_success(sd_event_add_defer(daemon->loop, &cluster->soon, on_soon,
					cluster));
	start_timer(daemon->loop, &cluster->rest, 0, on_rested, cluster);
	return cluster;
}

void cluster_free(struct cluster *cluster)
{
	if (!cluster)
		return;
	sql_close(&cluster->link);
	for (int kind = 0; kind < ERRAND_KINDS; kind++)
		sd_event_source_disable_unref(cluster->errands[kind].timer);
	sd_event_source_disable_unref(cluster->soon);
	sd_event_source_disable_unref(cluster->rest);
	rechecks_drop(cluster);
	json_decref(cluster->dissent);
	free(cluster->trouble);
	free(cluster->name);
	free(cluster);
}
