/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Job definitions, and the files that hold them. ktriggerd and `ktrigctl check`
 * share this code. It is for one thread.
 */
#ifndef JOBFILES_H
#define JOBFILES_H

#include <ktrigger/error.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define JOB_NAME_MAX 128
#define JOB_KEYS_MAX 1024 /* of one job; also a crontab's variables */
#define JOB_LINE_MAX 65536
#define JOB_FILE_MAX (16 << 20)
#define JOB_FILE_JOBS_MAX 100000
#define JOB_FILE_KEYS_MAX 1000000

struct job_calendar;
struct job_variable;
struct ktrigger_zone;

/* The zones that definitions use, each read once. It must outlive them. */
struct job_zones;

struct job_zones *job_zones_new(void);
void job_zones_free(struct job_zones *zones);

/*
 * Read again each zone in use whose file has changed; one that cannot be read
 * keeps its rules. Returns whether any did: next slots must then be recomputed.
 */
bool job_zones_refresh(struct job_zones *zones);

struct job_pair {
	const char *key;
	const char *value;
};

enum job_when {
	JOB_WHEN_CRON,
	JOB_WHEN_EVERY,
	JOB_WHEN_AT,
	JOB_WHEN_REBOOT,
	JOB_WHEN_PLUGIN,
};

enum job_overlap {
	JOB_OVERLAP_SKIP,
	JOB_OVERLAP_QUEUE,
	JOB_OVERLAP_REPLACE,
	JOB_OVERLAP_ALLOW,
};

enum job_catchup {
	JOB_CATCHUP_SKIP,
	JOB_CATCHUP_ONCE,
	JOB_CATCHUP_ALL,
};

/*
 * A valid job: read-only and counted. Times are nanoseconds since the epoch.
 * What was not given is NULL or zero.
 */
struct job_def {
	unsigned int references;
	const char *name;
	uid_t owner;
	const char *file; /* absolute; NULL unless read from a file */
	unsigned int line;

	/* The keys as given, sorted. job_def_new() makes the same job of them. */
	const struct job_pair *pairs;
	size_t pair_count;

	enum job_when when;
	struct job_calendar *calendar;
	uint64_t every;
	uint64_t at;
	bool has_at;
	const char *schedule_plugin;

	/* What to run: exactly one of the three. */
	const char *command; /* for `shell -c` */
	const char *const *argv; /* from argv.0, argv.1...; ends with NULL */
	const char *action_plugin;

	const char *user; /* NULL: the owner. Not known to exist. */
	const char *shell; /* never NULL */
	const char *input; /* standard input; NULL: none */
	struct job_variable *variables; /* a crontab's; newest first */

	/* Whom to mail any output, or NULL. Both are safe in a header or argv. */
	const char *mail_to;
	const char *mail_from;

	enum job_overlap overlap;
	enum job_catchup catchup;
	uint64_t catchup_within;
	uint64_t timeout;
	uint64_t jitter;
	unsigned int retries;
	bool enabled;
	bool cluster;
	bool crontab; /* its name then depends on its own line alone */
};

/* What job_def_new() works from. It copies everything. */
struct job_draft {
	const char *name;
	uid_t owner;
	const struct job_pair *pairs;
	size_t pair_count;
	const char *file;
	unsigned int line;

	/* Set on failure: the index of the pair at fault, or -1 for none. */
	ssize_t bad_pair;
};

/*
 * Validate a draft. Fails with -EINVAL, -ENOMEM, or -EPERM if a file's owner
 * other than root names another user. Without a file no user is looked up.
 */
int job_def_new(struct job_def **result, struct job_draft *draft,
		struct job_zones *zones, struct ktrigger_error *error);
struct job_def *job_def_ref(struct job_def *def);
void job_def_unref(struct job_def *def);

/* The same job in every way, wherever in its file it stands. */
bool job_def_equal(const struct job_def *a, const struct job_def *b);

/* The value of a key as given, or NULL. */
const char *job_def_get(const struct job_def *def, const char *key);

/*
 * The first slot later than @after, or zero if there is none, as for @reboot
 * and plugins. `every` without `at` has its slots a whole number of periods
 * from @origin.
 */
uint64_t job_def_next(const struct job_def *def, uint64_t origin,
		      uint64_t after);

/* The job's zone, valid until the next job_zones_refresh(). */
struct ktrigger_zone *job_def_zone(const struct job_def *def);

/* The schedule in words, for listings. Free the result. */
char *job_def_schedule_text(const struct job_def *def);

/* Likewise the command or argv, of a job whose action is no plugin. */
char *job_def_command_text(const struct job_def *def);

/* Read the value of a key such as `enabled`, or fail with -EINVAL. */
int job_parse_boolean(const char *text, bool *value,
		      struct ktrigger_error *error);

/* Whether a time, which is valid, lacks an offset, Z or UTC. */
bool job_time_is_local(const char *text);

/*
 * The parameter that @pair is to the job's schedule plugin or to its action
 * plugin, or NULL if it is none.
 */
const char *job_schedule_parameter(const struct job_pair *pair);
const char *job_action_parameter(const struct job_pair *pair);

/*
 * The environment of a run, in one block to free(): cron's defaults, the job's
 * own variables, then @extra, which ends with NULL. The caller adds LOGNAME
 * and, unless the job has set it, HOME, which is where the run starts.
 */
char **job_def_environment(const struct job_def *def, const char *const *extra);

enum job_format {
	JOB_FORMAT_KEYS, /* sections, flat keys or Dogtag's CS.cfg */
	JOB_FORMAT_CRONTAB,
	JOB_FORMAT_USER_CRONTAB,
};

struct job_diagnostic {
	unsigned int line; /* zero: the file as a whole */
	bool error; /* else a notice */
	char *message; /* safe to print */
};

/* One file: its good jobs, and what was wrong with the rest. */
struct job_file {
	struct job_file *next;
	char *path; /* absolute */
	char *label; /* as the user spelt it, and safe to print */
	struct job_def **jobs; /* in the file's order */
	size_t job_count;
	struct job_diagnostic *diagnostics; /* by line */
	size_t diagnostic_count;
	size_t error_count;
	bool missing; /* the path does not exist, which is also an error */
};

struct job_reader {
	struct job_zones *zones;
	enum job_format format;
	/* For `check`: report an untrusted file, but read its jobs anyway. */
	bool inspect;
};

/*
 * Read a file, or each file of a folder in order of name, into a list. A path
 * that is skipped or cannot be read is an entry too, with no jobs and a
 * diagnostic. Fails only with -ENOMEM.
 */
int job_files_read(struct job_file **files, const char *path,
		   const struct job_reader *reader);

/* Free a list, and drop its references to the jobs. */
void job_files_free(struct job_file *files);

/*
 * Open @name in the folder @dir for reading, if it is a regular file that only
 * its owner can write, reached by no link of another's. Returns a descriptor.
 */
int job_open_trusted(int dir, const char *name, uid_t *owner,
		     struct ktrigger_error *error);

/*
 * The path of the plugin @name: beside the job's file, or else in @folder. It
 * runs no code. Free the result. Fails with -ENOENT or -ENOMEM.
 */
int job_plugin_find(char **path, const struct job_def *def, const char *name,
		    const char *folder, struct ktrigger_error *error);

#endif /* JOBFILES_H */
