// SPDX-License-Identifier: GPL-2.0 OR MIT
/* ktriggerd's command line. */
#include <fcntl.h>
#include <getopt.h>
#include <jansson.h>
#include <ktrigger/calendar.h>
#include <ktrigger/client.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon.h"
#include "log.h"
#include "plugin/host.h"

#define EXIT_USAGE 2
#define HISTORY_MAX 1000000

static const char help[] =
	"Usage: ktriggerd [OPTION]...\n"
	"Run jobs on their schedules, and keep a record of every slot.\n"
	"\n"
	"  --jobs PATH          a job file, or a folder of them; may be repeated\n"
	"  --crontab PATH       the same for crontabs that have a user column\n"
	"  --user-crontab PATH  the same for those that have none\n"
	"  --plugins DIR        where plugins are\n"
	"  --state DIR          where history is kept (/var/lib/ktrigger for root,\n"
	"                       else ~/.local/state/ktrigger)\n"
	"  --socket PATH        where ktrigctl reaches it (/run/ktrigger/socket for\n"
	"                       root, else in $XDG_RUNTIME_DIR/ktrigger)\n"
	"  --cluster CONNINFO   the PostgreSQL database in which cluster jobs are claimed\n"
	"  --history N          records kept for each job (1000)\n"
	"  --grace DURATION     time between TERM and KILL (5s)\n"
	"  --log-level LEVEL    error, warning, notice (the default), info or debug\n"
	"  --help, --version\n"
	"\n"
	"SIGHUP reloads the files. SIGTERM stops the jobs, and then the daemon.\n";

static const struct option known[] = {
	{ "jobs", required_argument, NULL, 'j' },
	{ "crontab", required_argument, NULL, 'c' },
	{ "user-crontab", required_argument, NULL, 'u' },
	{ "plugins", required_argument, NULL, 'p' },
	{ "state", required_argument, NULL, 'd' },
	{ "socket", required_argument, NULL, 's' },
	{ "cluster", required_argument, NULL, 'C' },
	{ "history", required_argument, NULL, 'n' },
	{ "grace", required_argument, NULL, 'g' },
	{ "log-level", required_argument, NULL, 'l' },
	{ "help", no_argument, NULL, 'h' },
	{ "version", no_argument, NULL, 'V' },
	{}
};

static _Noreturn void bad_usage(const char *what, const char *why)
{
	log_error("%s: %s", what, why);
	exit(EXIT_USAGE);
}

static void add_source(struct options *options, enum job_format format)
{
	options->sources = need(reallocarray(options->sources,
					     options->source_count + 1,
					     sizeof(*options->sources)));
	options->sources[options->source_count++] = (struct source){ optarg,
								     format };
}

static unsigned int parse_history(const char *text)
{
	char *end;
	long count = strtol(text, &end, 10);

	if (*end || count < 1 || count > HISTORY_MAX)
		bad_usage("--history", "give a number from 1 to 1000000");
	return count;
}

static void take_option(struct options *options, int option)
{
	struct ktrigger_error error;

	switch (option) {
	case 'j':
		add_source(options, JOB_FORMAT_KEYS);
		break;
	case 'c':
		add_source(options, JOB_FORMAT_CRONTAB);
		break;
	case 'u':
		add_source(options, JOB_FORMAT_USER_CRONTAB);
		break;
	case 'p':
		options->plugins = optarg;
		break;
	case 'd':
		set_text(&options->state, optarg);
		break;
	case 's':
		set_text(&options->socket, optarg);
		break;
	case 'C':
		set_text(&options->cluster, optarg);
		/* Any user can read the command line, and a password in it. */
		memset(optarg, 0, strlen(optarg));
		break;
	case 'n':
		options->history = parse_history(optarg);
		break;
	case 'g':
		if (ktrigger_duration_parse(optarg, &options->grace, &error))
			bad_usage("--grace", error.message);
		break;
	case 'l':
		if (!log_set_level(optarg))
			bad_usage("--log-level",
				  "give error, warning, notice, info or debug");
		break;
	case 'h':
		fputs(help, stdout);
		exit(EXIT_SUCCESS);
	case 'V':
		puts("ktriggerd " KTRIGGER_VERSION);
		exit(EXIT_SUCCESS);
	default:
		fputs("Try 'ktriggerd --help'.\n", stderr);
		exit(EXIT_USAGE);
	}
}

static char *default_state(void)
{
	const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");

	if (!geteuid())
		return need(strdup("/var/lib/ktrigger"));
	if (state && *state == '/')
		return format_text("%s/ktrigger", state);
	if (!home || *home != '/')
		bad_usage("HOME is not set", "name a folder with --state");
	return format_text("%s/.local/state/ktrigger", home);
}

/* Keep what is opened later from being taken for stdin, stdout or stderr. */
static void fill_standard_descriptors(void)
{
	int fd;

	do {
		fd = open("/dev/null", O_RDWR);
	} while (fd >= 0 && fd <= STDERR_FILENO);
	if (fd >= 0)
		close(fd);
}

/* jansson overruns a buffer that it could not grow. */
static void *need_bytes(size_t size)
{
	return need(malloc(size));
}

int main(int argc, char **argv)
{
	struct options options = { .plugins = JOB_PLUGIN_FOLDER,
				   .grace = 5 * SECOND,
				   .history = 1000 };
	int option, status;

	json_set_alloc_funcs(need_bytes, free);
	if (argc >= 2 && !strcmp(argv[1], PLUGIN_HOST_OPTION))
		return plugin_host_main();

	fill_standard_descriptors();
	while ((option = getopt_long(argc, argv, "h", known, NULL)) != -1)
		take_option(&options, option);
	if (optind < argc)
		bad_usage(argv[optind],
			  "put --jobs or --crontab before a path");
	if (!options.state)
		options.state = default_state();
	if (!options.socket)
		options.socket = ktrigger_client_default_socket();
	if (!options.socket)
		bad_usage("HOME is not set", "name a path with --socket");

	status = daemon_run(&options);
	free(options.sources);
	free(options.state);
	free(options.socket);
	free(options.cluster);
	return status;
}
