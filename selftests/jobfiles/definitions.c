// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What the daemon gets from the reader, beyond what ktrigctl check shows. */
#include <fcntl.h>
#include <kselftest_harness.h>
#include <ktrigger/calendar.h>
#include <sys/stat.h>

#include "../../tools/jobfiles/jobfiles.h"

#define SECONDS(count) (KTRIGGER_SECOND * (count))

/* Make a job of keys and values in turn. */
#define MAKE(...) make(self, (const char *[]){ __VA_ARGS__, NULL })

FIXTURE(jobs)
{
	struct job_zones *zones;
	struct job_def *made[8];
	size_t count;
	struct job_file *files;
	uid_t owner;
	bool inspect; /* which leaves out this machine's variables */
	struct ktrigger_error error;
	char folder[32];
};

typedef FIXTURE_DATA(jobs) bench;

FIXTURE_SETUP(jobs)
{
	self->zones = job_zones_new();
	strcpy(self->folder, "/tmp/jobs.XXXXXX");
	ASSERT_TRUE(mkdtemp(self->folder));
	ASSERT_EQ(0, chdir(self->folder));
	setenv("TZ", "UTC", true);
}

FIXTURE_TEARDOWN(jobs)
{
	while (self->count)
		job_def_unref(self->made[--self->count]);
	job_files_free(self->files);
	job_zones_free(self->zones);
	unlink("file");
	EXPECT_EQ(0, rmdir(self->folder));
}

static struct job_def *make(bench *self, const char **words)
{
	struct job_pair pairs[16];
	struct job_draft draft = {
		.name = "job",
		.owner = self->owner,
		.file = self->owner ? "/hers" : NULL,
		.pairs = pairs,
	};

	for (; *words; words += 2)
		pairs[draft.pair_count++] = (struct job_pair){ words[0],
							       words[1] };
	if (job_def_new(&self->made[self->count], &draft, self->zones,
			&self->error))
		return NULL;
	return self->made[self->count++];
}

static struct job_file *read_text(bench *self, enum job_format format,
				  const char *text)
{
	const struct job_reader reader = { self->zones, format, self->inspect };
	int fd = open("file", O_WRONLY | O_CREAT | O_TRUNC, 0600);

	dprintf(fd, "%s", text);
	close(fd);
	job_files_free(self->files);
	job_files_read(&self->files, "file", &reader);
	return self->files;
}

static const char *environment_of(const struct job_def *def)
{
	static const char *const extra[] = { "EXTRA=1", NULL };
	char **list = job_def_environment(def, extra);
	static char text[512];
	size_t i, length = 0;

	for (i = 0; list[i]; i++)
		length += snprintf(text + length, sizeof(text) - length, "%s|",
				   list[i]);
	free(list);
	return text;
}

TEST_F(jobs, slots)
{
	const struct job_def *def = MAKE("every", "10s", "command", "x");

	EXPECT_EQ(SECONDS(113), job_def_next(def, SECONDS(103), SECONDS(103)));
	EXPECT_EQ(SECONDS(123), job_def_next(def, SECONDS(103), SECONDS(113)));
	/* The clock was wrong when the job was made. */
	EXPECT_EQ(SECONDS(53), job_def_next(def, SECONDS(103), SECONDS(50)));
	EXPECT_EQ(0, job_def_next(def, 0, INT64_MAX - 1));

	def = MAKE("every", "10s", "at", "@105", "command", "x");
	EXPECT_EQ(SECONDS(105), job_def_next(def, 1, SECONDS(50)));
	EXPECT_EQ(SECONDS(115), job_def_next(def, 1, SECONDS(105)));

	def = MAKE("at", "@105", "command", "x");
	EXPECT_EQ(SECONDS(105), job_def_next(def, 0, SECONDS(105) - 1));
	EXPECT_EQ(0, job_def_next(def, 0, SECONDS(105)));

	def = MAKE("cron", "* * * * *", "command", "x");
	EXPECT_EQ(SECONDS(60), job_def_next(def, 0, SECONDS(60) - 1));
	EXPECT_EQ(SECONDS(120), job_def_next(def, 0, SECONDS(60)));
	EXPECT_EQ(0, job_def_next(def, 0, INT64_MAX - 1));
}

TEST_F(jobs, pairs_make_the_same_job)
{
	const struct job_def *def = MAKE("Every", "1h", "argv.1", "it's",
					 "argv.0", "echo", "argv.2", "",
					 "overlap", "Queue", "retries", "3");
	struct job_draft draft = {
		.name = def->name,
		.pairs = def->pairs,
		.pair_count = def->pair_count,
	};
	char *text = job_def_command_text(def);

	EXPECT_STREQ("echo 'it'\\''s' ''", text);
	free(text);
	EXPECT_EQ(NULL, def->argv[3]);
	EXPECT_EQ(JOB_OVERLAP_QUEUE, def->overlap);
	EXPECT_EQ(3, def->retries);

	ASSERT_EQ(0, job_def_new(&self->made[self->count++], &draft,
				 self->zones, NULL));
	EXPECT_TRUE(job_def_equal(def, self->made[1]));
	EXPECT_FALSE(job_def_equal(MAKE("every", "1h", "command", "x"),
				   MAKE("every", "1h", "command", "y")));
}

TEST_F(jobs, only_root_names_another_user)
{
	EXPECT_TRUE(MAKE("every", "1h", "command", "x", "user", "nobody"));
	self->owner = 65534;
	EXPECT_TRUE(MAKE("every", "1h", "command", "x", "user", "nobody"));
	EXPECT_FALSE(MAKE("every", "1h", "command", "x", "USER", "root"));
	EXPECT_EQ(-EPERM, self->error.code);
	EXPECT_FALSE(MAKE("every", "1h", "command", "x", "user", "absent"));
	EXPECT_EQ(-EPERM, self->error.code);
}

TEST_F(jobs, an_untrusted_file_gives_no_jobs)
{
	ASSERT_EQ(1, read_text(self, JOB_FORMAT_USER_CRONTAB, "@daily x")
			     ->job_count);
	chmod("file", 0602);
	EXPECT_EQ(0, read_text(self, JOB_FORMAT_USER_CRONTAB, "@daily x")
			     ->job_count);
	EXPECT_EQ(1, self->files->error_count);
}

TEST_F(jobs, variables_apply_below_their_line)
{
	static const char text[] =
		"@daily first\nA = one  two\t\n'B C'=\" pad \"\nD=\nLOGNAME=x\n"
		"E=\"'twice'\"\nSHELL=/bin/bash\nMAILTO=a@b\n@daily second\n"
		"A=$A\nMAILTO=\"\"\nEXTRA=2\n@daily third\n";
	struct job_def **jobs;

	self->inspect = true;
	jobs = read_text(self, JOB_FORMAT_USER_CRONTAB, text)->jobs;
	ASSERT_EQ(3, self->files->job_count);
	EXPECT_STREQ("EXTRA=1|SHELL=/bin/sh|PATH=/usr/bin:/bin|",
		     environment_of(jobs[0]));
	EXPECT_STREQ(
		"EXTRA=1|MAILTO=a@b|SHELL=/bin/bash|E=twice|D=|B C= pad|A=one  two|PATH=/usr/bin:/bin|",
		environment_of(jobs[1]));
	EXPECT_STREQ(
		"EXTRA=1|MAILTO=|A=$A|SHELL=/bin/bash|E=twice|D=|B C= pad|PATH=/usr/bin:/bin|",
		environment_of(jobs[2]));
	EXPECT_STREQ("/bin/sh", jobs[0]->shell);
	EXPECT_STREQ("/bin/bash", jobs[1]->shell);
	EXPECT_STREQ("a@b", jobs[1]->mail_to);
	EXPECT_EQ(NULL, jobs[2]->mail_to);
	EXPECT_EQ(JOB_OVERLAP_ALLOW, jobs[0]->overlap);
}

TEST_F(jobs, a_changed_variable_changes_the_job)
{
	const enum job_format format = JOB_FORMAT_USER_CRONTAB;
	struct job_def *def = read_text(self, format, "A=1\n@daily x")->jobs[0];

	self->made[self->count++] = job_def_ref(def);
	EXPECT_TRUE(job_def_equal(
		def, read_text(self, format, "#\nA=1\n@daily x")->jobs[0]));
	EXPECT_FALSE(job_def_equal(
		def, read_text(self, format, "A=2\n@daily x")->jobs[0]));
}

TEST_F(jobs, zones_follow_tzdata)
{
	const struct job_def *def;

	setenv("TZDIR", self->folder, true);
	ASSERT_EQ(0, symlink("/usr/share/zoneinfo/Etc/GMT-1", "file"));
	def = MAKE("cron", "0 12 * * *", "zone", "file", "command", "x");
	ASSERT_TRUE(def);
	EXPECT_FALSE(job_zones_refresh(self->zones));

	unlink("file");
	EXPECT_FALSE(job_zones_refresh(self->zones));
	EXPECT_EQ(SECONDS(11 * 3600), job_def_next(def, 0, 0));

	ASSERT_EQ(0, symlink("/usr/share/zoneinfo/Etc/GMT-3", "file"));
	EXPECT_TRUE(job_zones_refresh(self->zones));
	EXPECT_EQ(SECONDS(9 * 3600), job_def_next(def, 0, 0));
}

/* No jumble above a good job can cost it, nor upset the sanitizers. */
TEST_F(jobs, jumbled_lines_spoil_only_themselves)
{
	static const char *const pieces[] = {
		"\n",	  "\n",	     "\n",	 " ",	   "=",	      "[",
		"]",	  ".",	     "%",	 "\\",	   "'",	      "\"",
		"\r",	  "* ",	     "@daily ",	 "job.a.", "[job.b]", "impl.",
		"class",  "argv.0",  "argv.1",	 "env.",   "every",   "1h",
		"user",	  "at",	     "command",	 "#",	   "\xff",    "x",
		"MAILTO", "enabled", "schedule", "root",   ":",	      "_0",
	};
	unsigned int seed = 1;
	int round, i;

	for (round = 0; round < 1500; round++) {
		bool keys = round % 2;
		char text[1024], *end = text;
		const struct job_file *file;

		for (i = 0; i < 60; i++)
			end = stpcpy(
				end,
				pieces[rand_r(&seed) % ARRAY_SIZE(pieces)]);
		stpcpy(end, keys ? "\n[job.z]\nevery=1h\ncommand=good" :
				   "\n@daily good");
		file = read_text(self,
				 keys ? JOB_FORMAT_KEYS :
					JOB_FORMAT_USER_CRONTAB,
				 text);
		ASSERT_NE(0, file->job_count);
		ASSERT_STREQ("good", file->jobs[file->job_count - 1]->command);
	}
}

TEST_HARNESS_MAIN
