// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What each key of a job means, and which keys go together. */
#include <pwd.h>
#include <stdlib.h>

#include "internal.h"

#define PERIOD_MIN_NS 1000000
#define RETRIES_MAX 1000
#define PLUGIN_NAME_MAX 128
#define YEAR_NS (366 * KTRIGGER_DAY)

/* One key on its way into a definition. */
struct setting {
	struct job_def *def;
	const char *value;
	void *field;
	struct ktrigger_error *error;
};

struct key {
	const char *name;
	int (*set)(const struct setting *setting);
	size_t offset;
};

#define refuse(setting, ...) kt_fail((setting)->error, -EINVAL, __VA_ARGS__)

/* The place of @text among @words, which end with NULL; or -1. */
static int choose(const char *text, const char *const *words)
{
	int i;

	for (i = 0; words[i]; i++)
		if (!strcasecmp(text, words[i]))
			return i;
	return -1;
}

static bool parse_count(const char *text, size_t most, size_t *count)
{
	*count = strtoul(text, NULL, 10);
	return made_of(text, DIGITS) && *count <= most;
}

int job_parse_boolean(const char *text, bool *value,
		      struct ktrigger_error *error)
{
	static const char *const words[] = { "false", "true", "no",
					     "yes",   "off",  "on",
					     "0",     "1",    NULL };
	int choice = choose(text, words);

	if (choice < 0)
		return kt_fail(error, -EINVAL, "'%s' is neither true nor false",
			       text);
	*value = choice % 2;
	return 0;
}

/* The characters that Debian's cron lets through to sendmail. */
bool is_mail_address(const char *text)
{
	return strspn(text, ALPHANUMERIC) &&
	       made_of(text, ALPHANUMERIC "!%+,-./:=@_");
}

static int set_text(const struct setting *s)
{
	*(const char **)s->field = s->value;
	return 0;
}

static int set_boolean(const struct setting *s)
{
	return job_parse_boolean(s->value, s->field, s->error);
}

static int set_duration(const struct setting *s)
{
	return ktrigger_duration_parse(s->value, s->field, s->error);
}

static int set_period(const struct setting *s)
{
	int err = set_duration(s);

	if (!err && *(uint64_t *)s->field < PERIOD_MIN_NS)
		return refuse(s, "'%s' is too short; the least is 1ms",
			      s->value);
	return err;
}

static int set_cron(const struct setting *s)
{
	if (!strcasecmp(s->value, "@reboot")) {
		s->def->when = JOB_WHEN_REBOOT;
		return 0;
	}
	return calendar_set_cron(s->def->calendar, s->value, s->error);
}

static int set_at(const struct setting *s)
{
	const struct ktrigger_zone *zone = job_def_zone(s->def);
	uint64_t later;
	int err;

	err = ktrigger_time_parse(s->value, zone, YEAR_NS, &s->def->at, s->error) ?:
		      ktrigger_time_parse(s->value, zone, 2 * YEAR_NS, &later,
					  s->error);
	if (err)
		return err;
	/* "The next 17:00" would be a new slot each time the job was read. */
	if (later != s->def->at)
		return refuse(
			s,
			"'%s' needs a date, as in 2027-03-14 09:00; for a time of every day or week, use cron",
			s->value);
	s->def->has_at = true;
	return 0;
}

static int set_plugin(const struct setting *s)
{
	if (!made_of(s->value, ALPHANUMERIC "$-._") || *s->value == '.' ||
	    strlen(s->value) > PLUGIN_NAME_MAX)
		return refuse(
			s,
			"'%s' is not a plugin's name; give its file's name, without the folder and .so",
			s->value);
	return set_text(s);
}

static int set_user(const struct setting *s)
{
	const struct passwd *user;

	if (strpbrk(s->value, "*:/,?" BLANKS) || *s->value == '-')
		return refuse(s, "'%s' is not a user's name", s->value);
	if (s->def->owner && s->def->file) {
		user = getpwnam(s->value);
		if (!user || user->pw_uid != s->def->owner)
			return kt_fail(
				s->error, -EPERM,
				"only root may run a job as another user ('%s'), and this job belongs to uid %u",
				s->value, s->def->owner);
	}
	return set_text(s);
}

static int set_address(const struct setting *s)
{
	if (!is_mail_address(s->value))
		return refuse(
			s,
			"'%s' is not a plain address, or a list parted by commas without spaces",
			s->value);
	return set_text(s);
}

static int set_overlap(const struct setting *s)
{
	static const char *const words[] = { "skip", "queue", "replace",
					     "allow", NULL };
	int choice = choose(s->value, words);

	if (choice < 0)
		return refuse(s, "'%s' is not skip, queue, replace or allow",
			      s->value);
	s->def->overlap = choice;
	return 0;
}

static int set_catchup(const struct setting *s)
{
	static const char *const words[] = { "skip", "once", "all", NULL };
	int choice = choose(s->value, words);

	if (choice < 0)
		return refuse(s, "'%s' is not skip, once or all", s->value);
	s->def->catchup = choice;
	return 0;
}

static int set_retries(const struct setting *s)
{
	size_t retries;

	if (!parse_count(s->value, RETRIES_MAX, &retries))
		return refuse(s, "'%s' is not a number from 0 to %d", s->value,
			      RETRIES_MAX);
	s->def->retries = retries;
	return 0;
}

#define FIELD(name) offsetof(struct job_def, name)

/* clang-format off */
static const struct key keys[] = {
	{ "at",			set_at,		0 },
	{ "catchup",		set_catchup,	0 },
	{ "catchup_within",	set_period,	FIELD(catchup_within) },
	{ "cluster",		set_boolean,	FIELD(cluster) },
	{ "command",		set_text,	FIELD(command) },
	{ "cron",		set_cron,	0 },
	{ "enabled",		set_boolean,	FIELD(enabled) },
	{ "every",		set_period,	FIELD(every) },
	{ "jitter",		set_duration,	FIELD(jitter) },
	{ "mailfrom",		set_address,	FIELD(mail_from) },
	{ "mailto",		set_address,	FIELD(mail_to) },
	{ "overlap",		set_overlap,	0 },
	{ "pluginName",		set_plugin,	FIELD(action_plugin) },
	{ "retries",		set_retries,	0 },
	{ "schedule",		set_plugin,	FIELD(schedule_plugin) },
	{ "shell",		set_text,	FIELD(shell) },
	{ "stdin",		set_text,	FIELD(input) },
	{ "timeout",		set_duration,	FIELD(timeout) },
	{ "user",		set_user,	FIELD(user) },
	{ "zone",		NULL,		0 }, /* goes first: others need it */
};

/* clang-format on */

static int by_name(const void *name, const void *key)
{
	return strcasecmp(name, ((const struct key *)key)->name);
}

static const struct key *find_key(const char *name)
{
	return bsearch(name, keys, sizeof(keys) / sizeof(keys[0]),
		       sizeof(keys[0]), by_name);
}

const char *key_spelling(const char *name)
{
	const struct key *key = find_key(name);

	return key ? key->name : name;
}

bool key_is_known(const char *name)
{
	return find_key(name) || after_prefix(name, "schedule.") ||
	       after_prefix(name, "env.") || after_prefix(name, "argv.");
}

const char *job_schedule_parameter(const struct job_pair *pair)
{
	return after_prefix(pair->key, "schedule.");
}

const char *job_action_parameter(const struct job_pair *pair)
{
	return key_is_known(pair->key) ? NULL : pair->key;
}

static int set_argument(const struct setting *s, const char *number)
{
	struct job_def *def = s->def;
	const char **argv = (const char **)def->argv;
	size_t index, count = 0;

	if (!argv) {
		for (index = 0; index < def->pair_count; index++)
			count += !!after_prefix(def->pairs[index].key, "argv.");
		argv = calloc(count + 1, sizeof(*argv));
		if (!argv)
			return out_of_memory(s->error);
		def->argv = argv;
		/* Until it is given, each word is this mark. */
		while (count)
			argv[--count] = def->name;
	}
	while (argv[count])
		count++;
	if (!parse_count(number, count - 1, &index) || argv[index] != def->name)
		return refuse(s, "number the words from argv.0, with no gaps");
	argv[index] = s->value;
	return 0;
}

static int apply_pair(struct job_def *def, const struct job_pair *pair,
		      struct ktrigger_error *error)
{
	const struct key *key = find_key(pair->key);
	struct setting s = { .def = def, .value = pair->value, .error = error };
	const char *rest;

	if (pair > def->pairs && !strcmp(pair->key, pair[-1].key))
		return refuse(&s, "given more than once");
	if (key && !*pair->value)
		return refuse(&s, "the value is empty");
	if (key) {
		s.field = (char *)def + key->offset;
		return key->set ? key->set(&s) : 0;
	}

	rest = after_prefix(pair->key, "argv.");
	if (rest)
		return set_argument(&s, rest);
	rest = after_prefix(pair->key, "env.");
	if (rest)
		return *rest ? 0 : refuse(&s, "the variable has no name");
	if (job_schedule_parameter(pair))
		return job_def_get(def, "schedule") ?
			       0 :
			       refuse(&s, "the job names no schedule plugin");
	if (!job_def_get(def, "pluginName"))
		return refuse(
			&s,
			"unknown key; a job has cron, every, at, schedule, command, pluginName, zone, user, enabled, overlap, catchup, catchup_within, timeout, retries, jitter, cluster, shell, stdin, mailto, mailfrom and env.NAME");
	return 0;
}

bool job_time_is_local(const char *text)
{
	return !strchr(text, '@') && !strpbrk(strchrnul(text, ':'), "+-UuZz");
}

static int check_when(struct job_def *def, struct ktrigger_error *error)
{
	const char *at = job_def_get(def, "at");
	bool cron = job_def_get(def, "cron");
	int count = cron + (def->every || def->has_at) + !!def->schedule_plugin;

	if (count != 1)
		return kt_fail(
			error, -EINVAL,
			"%s; give one of cron, every, at and schedule, or every with at",
			count ? "more than one schedule" : "no schedule");
	if (def->every)
		def->when = JOB_WHEN_EVERY;
	else if (def->has_at)
		def->when = JOB_WHEN_AT;
	else if (def->schedule_plugin)
		def->when = JOB_WHEN_PLUGIN;

	if (def->cluster && def->when == JOB_WHEN_REBOOT)
		return kt_fail(
			error, -EINVAL,
			"@reboot belongs to one machine, and cannot have cluster = true");
	if (def->cluster && (cron || (at && job_time_is_local(at))) &&
	    !job_def_get(def, "zone"))
		return kt_fail(
			error, -EINVAL,
			"a cluster job with cron or a local time needs a zone, so that all machines agree on its slots");
	return 0;
}

static int check_what(struct job_def *def, struct ktrigger_error *error)
{
	int count = !!def->command + !!def->argv + !!def->action_plugin;

	if (count != 1)
		return kt_fail(error, -EINVAL,
			       "%s to run; give either command or pluginName",
			       count ? "more than one thing" : "nothing");
	if (def->shell && !def->command)
		return kt_fail(error, -EINVAL, "shell goes only with command");
	if (def->input && def->action_plugin)
		return kt_fail(error, -EINVAL, "a plugin takes no stdin");
	def->shell = def->shell ?: DEFAULT_SHELL;
	return 0;
}

int keys_apply(struct job_def *def, struct job_zones *zones,
	       const char **culprit, struct ktrigger_error *error)
{
	const char *key = "zone";
	struct ktrigger_error why;
	size_t i;
	int err;

	def->enabled = true;
	err = calendar_new(&def->calendar, zones, job_def_get(def, key), &why);
	for (i = 0; !err && i < def->pair_count; i++) {
		key = def->pairs[i].key;
		err = apply_pair(def, &def->pairs[i], &why);
	}
	if (!err)
		return check_when(def, error) ?: check_what(def, error);

	*culprit = key;
	if (err != -ENOMEM && err != -EPERM)
		err = -EINVAL;
	return kt_fail(error, err, "%.64s: %s", key, why.message);
}
