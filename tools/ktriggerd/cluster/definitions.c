// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Publishing this node's definitions, and learning who disagrees with them. */
#include <stdlib.h>

#include "internal.h"

/* A node that changes its jobs says so, but not one that goes away. */
#define COMPARE_INTERVAL (5 * SECOND)

/* With those of files, it shows when one node has forgotten cluster = true. */
static bool is_published(const struct job_def *def)
{
	return def && (def->cluster || (def->file && !def->crontab));
}

void cluster_def_changed(struct daemon *daemon, const struct job_def *def)
{
	if (daemon->cluster && is_published(def))
		errand_want(daemon->cluster, ERRAND_PUBLISH);
}

static void add_definition(struct job *job, void *definitions)
{
	const struct job_def *def = job->def;
	json_t *key = is_published(def) ? job_key(job) : NULL;
	uint64_t digest = 0;

	if (!key)
		return;
	for (size_t i = 0; i < def->pair_count; i++)
		digest = hash_text(hash_text(digest, def->pairs[i].key),
				   def->pairs[i].value);
	need_success(json_array_append_new(
		definitions, json_pack("{so sI sb}", "job", key, "digest",
				       (json_int_t)(digest / 2 ^ def->enabled),
				       "shared", def->cluster)));
}

static json_t *prepare_definitions(struct cluster *cluster)
{
	json_t *definitions = need(json_array());

	jobs_each(cluster->daemon, add_definition, definitions);
	return definitions;
}

const struct errand publish_errand = { "SELECT ktrigger_publish($1)",
				       prepare_definitions, NULL };

static json_t *prepare_comparison(struct cluster *cluster)
{
	return json_null();
}

static void take_comparison(struct cluster *cluster, json_t *dissent)
{
	json_decref(cluster->dissent);
	cluster->dissent = json_incref(dissent);
	if (json_object_size(dissent))
		errand_want_within(cluster, ERRAND_COMPARE, COMPARE_INTERVAL);
}

const struct errand compare_errand = { "SELECT ktrigger_compare($1)",
				       prepare_comparison, take_comparison };

json_t *cluster_dissenters(const struct job *job)
{
	const struct cluster *cluster = job->daemon->cluster;
	json_t *key, *nodes;

	if (!cluster || !json_object_size(cluster->dissent))
		return NULL;
	key = job_key(job);
	nodes = json_object_get(cluster->dissent, json_string_value(key));
	json_decref(key);
	return nodes;
}

char *cluster_status(const struct job *job)
{
	const struct cluster *cluster = job->daemon->cluster;
	json_t *node, *nodes = cluster_dissenters(job);
	char *text = NULL;
	size_t i;

	/* The cause is for the log alone, as it may quote a password. */
	if (cluster && cluster->trouble && job->def->cluster)
		return format_text("the cluster's database is away");

	json_array_foreach(nodes, i, node) {
		char *before = text;

		text = format_text("%s %s", before ?: "defined differently on",
				   json_string_value(node) ?: "?");
		free(before);
	}
	return text;
}
