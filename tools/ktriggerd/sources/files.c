// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Loading and reloading job files. At start, a file's good jobs are taken
 * whatever is wrong with the rest. Later a file is taken whole or not at all,
 * and one that is refused keeps the jobs that it had. So a reload first has
 * other processes try the plugins that it would load.
 */
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "../buffer.h"
#include "../log.h"
#include "../plugin/host.h"
#include "../runs/hosting.h"
#include "../slots/clock.h"
#include "../slots/ledger.h"
#include "fail.h"
#include "sources.h"

struct load {
	struct daemon *daemon;
	struct load_listener *listener;
	struct job_file *files;
	void *paths; /* a tree of the files, by path */
	struct buffer held; /* references to the jobs that were claimed */

	LIST_HEAD(, trial) trials; /* that are not over */

	TAILQ_ENTRY(load) link; /* only the first has read its files */
};

/* Of one job's plugins. */
struct trial {
	struct load *load;
	struct job_file *file;
	const struct job_def *def;
	struct plugin_host *host;

	LIST_ENTRY(trial) link;
};

static int compare_files(const void *a, const void *b)
{
	const struct job_file *left = a, *right = b;

	return strcmp(left->path, right->path);
}

static void tell(const struct load *load, const struct job_file *file,
		 const struct job_diagnostic *problem)
{
	int level = problem->error ? LOG_ERR : LOG_NOTICE;

	if (problem->line)
		log_at(level, "%s:%u: %s", file->label, problem->line,
		       problem->message);
	else
		log_at(level, "%s: %s", file->label, problem->message);
	if (load->listener)
		load->listener->problem(load->listener, file->label, problem);
}

static void find_fault(const struct load *load, struct job_file *file,
		       const struct job_def *def, char *message)
{
	tell(load, file, &(struct job_diagnostic){ def->line, true, message });
	file->error_count++;
}

static void read_source(struct load *load, struct job_file ***end,
			const struct source *source)
{
	struct job_reader reader = { .zones = load->daemon->zones,
				     .format = source->format };
	struct job_file *file, *next;

	need_success(job_files_read(&file, source->path, &reader));
	for (; file; file = next) {
		struct job_file **node =
			need(tsearch(file, &load->paths, compare_files));

		next = file->next;
		file->next = NULL;
		if (*node != file) {
			/* It was named twice. */
			job_files_free(file);
			continue;
		}
		for (size_t i = 0; i < file->diagnostic_count; i++)
			tell(load, file, &file->diagnostics[i]);
		**end = file;
		*end = &file->next;
	}
}

static bool refused(const struct load *load, const struct job_file *file)
{
	return file->error_count && !file->missing && load->daemon->started;
}

/* Whether the job stays as it is, whatever the files now say. */
static bool untouchable(const struct load *load, const struct job *job)
{
	struct job_file key, **found;

	if (!job->def || !job->def->file)
		return job->def || job->broken;

	key.path = strdupa(job->def->file);
	found = tfind(&key, &load->paths, compare_files);
	if (found)
		return refused(load, *found);

	/* A folder that cannot be read, or is not mounted, stands for its files. */
	*strrchr(key.path, '/') = '\0';
	found = tfind(&key, &load->paths, compare_files);
	return found && (*found)->error_count;
}

static int check_claim(const struct load *load, const struct job *job,
		       const struct job_def *def, struct ktrigger_error *error)
{
	const struct job_def *rival = job->claim ?: job->def;

	if (!job->claim && !untouchable(load, job))
		return job_acceptable(load->daemon, def, error);
	if (rival && rival->file)
		return kt_fail(error, -EEXIST,
			       "job %s is already defined at %s:%u", job->name,
			       rival->file, rival->line);
	return kt_fail(
		error, -EEXIST,
		"job %s was added with ktrigctl; remove that, or rename this",
		job->name);
}

/*
 * Claim for @file the names that it has now, or else the others. Returns false
 * if that got it refused.
 */
static bool claim_names(struct load *load, struct job_file *file, bool its_own)
{
	for (size_t i = 0; i < file->job_count; i++) {
		struct job_def *def = file->jobs[i];
		struct job *job = job_get(load->daemon, def->owner, def->name);
		const char *holder = job->def ? job->def->file : NULL;
		struct ktrigger_error error;

		buffer_append(&load->held, &job, sizeof(struct job *));
		if (its_own != (holder && !strcmp(holder, file->path)))
			continue;
		if (!check_claim(load, job, def, &error)) {
			job->claim = def;
			continue;
		}
		find_fault(load, file, def, error.message);
		if (refused(load, file))
			return false;
	}
	return true;
}

static void drop_claim(struct job *job, void *data)
{
	job->claim = NULL;
}

/* Returns false if a file was refused, which changes what the others may have. */
static bool claim_all(struct load *load)
{
	bool settled = true;

	jobs_each(load->daemon, drop_claim, NULL);
	for (int its_own = 1; its_own >= 0; its_own--)
		for (struct job_file *file = load->files; file;
		     file = file->next)
			if (!refused(load, file))
				settled &= claim_names(load, file, its_own);
	return settled;
}

static unsigned int count_bad_files(const struct load *load)
{
	unsigned int count = 0;

	for (struct job_file *file = load->files; file; file = file->next) {
		count += file->error_count > 0;
		if (refused(load, file))
			tell(load, file,
			     &(struct job_diagnostic){
				     .message =
					     "not reloaded; its jobs stay as they were" });
	}
	return count;
}

/* Returns how many jobs there now are. */
static size_t apply_claims(struct load *load, bool all_read)
{
	size_t count, defined = 0;
	struct job **jobs = jobs_snapshot(load->daemon, &count);

	for (size_t i = 0; i < count; i++) {
		struct job *job = jobs[i];

		/* One not seen since the start may be in a file with errors. */
		if (job->claim)
			job_define(job, job->claim);
		else if (job_exists(job) && !untouchable(load, job) &&
			 (job->def || all_read))
			job_retire(job);
		job->claim = NULL;
		defined += !!job->def;
		job_unref(job);
	}
	free(jobs);
	return defined;
}

static void keep_node(void *file)
{
}

static void release(struct load *load)
{
	struct job **held = (struct job **)load->held.bytes;

	for (size_t i = 0; i < load->held.end / sizeof(struct job *); i++)
		job_unref(held[i]);
	free(held);
	tdestroy(load->paths, keep_node);
	job_files_free(load->files);
}

static unsigned int apply(struct load *load)
{
	struct daemon *daemon = load->daemon;
	unsigned int bad;

	while (!claim_all(load))
		;
	bad = daemon->bad_files = count_bad_files(load);

	/* Slots that are due by now belong to the old definitions. */
	if (daemon->started) {
		clock_collect(daemon->clock);
		ledger_catch_up(daemon);
	}
	log_notice("jobs loaded: %zu", apply_claims(load, !bad));
	return bad;
}

static void fail_trial(const struct trial *trial, const char *why)
{
	char *message = format_text("job %s: %s", trial->def->name, why);

	find_fault(trial->load, trial->file, trial->def, message);
	free(message);
}

static void advance(struct daemon *daemon);

static void on_tried(void *data, const char *why)
{
	struct trial *trial = data;
	struct daemon *daemon = trial->load->daemon;

	if (why && !daemon->stopping)
		fail_trial(trial, why);
	LIST_REMOVE(trial, link);
	plugin_host_free(trial->host);
	free(trial);
	advance(daemon);
}

static void try_plugins(struct load *load, struct job_file *file,
			const struct job_def *def)
{
	static const struct plugin_host_events events = { .died = on_tried,
							  .trial = true };
	struct daemon *daemon = load->daemon;
	struct plugin_builds *builds;
	struct ktrigger_error error;
	struct trial *trial;

	if (!hosting_would_load(job_find(daemon, def->owner, def->name), def))
		return;
	trial = need(malloc(sizeof(*trial)));
	*trial = (struct trial){ .load = load, .file = file, .def = def };
	builds = plugin_builds_find(def, daemon->options.plugins, &error);
	if (!builds || plugin_host_start(&trial->host, daemon->loop, def,
					 builds, &events, trial, &error)) {
		fail_trial(trial, error.message);
		free(trial);
	} else {
		LIST_INSERT_HEAD(&load->trials, trial, link);
	}
	plugin_builds_free(builds);
}

static void begin(struct load *load)
{
	struct daemon *daemon = load->daemon;
	struct job_file **end = &load->files, *file;

	zones_check(daemon);
	for (size_t i = 0; i < daemon->options.source_count; i++)
		read_source(load, &end, &daemon->options.sources[i]);
	for (file = load->files; daemon->started && file; file = file->next)
		for (size_t i = 0; i < file->job_count; i++)
			try_plugins(load, file, file->jobs[i]);
}

/* End each load that waits for no trial, and begin the one after it. */
static void advance(struct daemon *daemon)
{
	struct load *load = TAILQ_FIRST(&daemon->loads), *next;

	for (; load && LIST_EMPTY(&load->trials); load = next) {
		unsigned int bad = daemon->stopping ? 0 : apply(load);

		next = TAILQ_NEXT(load, link);
		TAILQ_REMOVE(&daemon->loads, load, link);
		release(load);
		if (load->listener)
			load->listener->done(load->listener, bad);
		free(load);
		if (next && !daemon->stopping)
			begin(next);
	}
}

void files_load(struct daemon *daemon, struct load_listener *listener)
{
	struct load *load = need(malloc(sizeof(*load)));

	*load = (struct load){ .daemon = daemon, .listener = listener };
	TAILQ_INSERT_TAIL(&daemon->loads, load, link);
	if (load == TAILQ_FIRST(&daemon->loads)) {
		begin(load);
		advance(daemon);
	}
}

void files_abandon(struct daemon *daemon)
{
	const struct load *load = TAILQ_FIRST(&daemon->loads);
	struct trial *trial;

	if (load)
		LIST_FOREACH(trial, &load->trials, link)
			plugin_host_stop(trial->host, 0);
}
