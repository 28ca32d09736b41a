ktrigger-jobs(5)

; SPDX-License-Identifier: GPL-2.0 OR MIT

# NAME

ktrigger-jobs - job files and crontabs for ktriggerd

# DESCRIPTION

*ktriggerd*(8) runs the jobs in the files and folders that it is given with
*--jobs*, *--crontab* and *--user-crontab*. *ktrigctl check* reads them with the
same code, and runs nothing: see *ktrigctl*(1).

Every error gives its file, line and cause. At start it costs only the job that
it is in; if that job was known, it is listed as *invalid*, with its history. At a
reload, a file with an error keeps all the jobs that it had, and so does a folder
that is missing. A plugin that is missing or does not load is then an error too.

CRLF, a byte-order mark and a missing final newline make no difference.

# JOB FILES

A line is blank, a comment that starts with *#* or *;*, a heading, or
_KEY_ = _VALUE_. A heading is only a prefix for the keys under it, so these
mean the same:

```
[job.orders]
cron = 0 17 * * *
```

```
job.orders.cron = 0 17 * * *
```

A value runs to the end of its line, less the blanks around it. Quotes, *;*, *#*
and *%* in it are ordinary, and nothing continues a line. The keys below may be
in any case. A key given twice is an error.

A key holds no blanks. It ends at the first *=* or *:*, so a job with either in
its name needs a heading.

A job's name is UTF-8 with no dots, slashes, spaces or control characters. It
does not start with a hyphen, and no other job of the same owner has it. A job
has one schedule and one thing to run. Any key not listed here is an error,
unless the job has a *pluginName*.

## When

*ktrigger-calendar*(7) has the syntax of cron expressions, times and durations.

*cron* = _CRON_
	Five fields, or six with seconds first. *@reboot* means once per boot,
	however often the daemon restarts.

*every* = _DURATION_
	A period of 1 ms or more, counted from *at*, or else from when the job was
	first seen.

*at* = _TIME_
	One time, with its date.

*schedule* = _PLUGIN_
	A plugin that says when. Its parameters are *schedule.*_KEY_.

*zone* = _ZONE_
	The zone of *cron* and of a local *at*, such as Europe/London. The default
	is the system's.

*jitter* = _DURATION_
	The most that a start is delayed. The delay is always the same for a given
	job and host.

*enabled* = *true*|*false*
	Also *yes*, *no*, *on*, *off*, *1* and *0*. The default is *true*.

*cluster* = *true*|*false*
	Run each slot on one machine only. *cron* and a local *at* then need a
	*zone*, and *every* counts from *at* or from 1970. The default is *false*.

## What

*command* = _LINE_
	Run by *shell* with *-c*.

*argv.0* = _PROGRAM_, *argv.1* = _ARGUMENT_...
	A program and its arguments, with no shell.

*pluginName* = _PLUGIN_
	A plugin's action. It gets every key not listed here as a parameter.

*user* = _NAME_
	Whom to run as; by default the file's owner. Only root may name another.

*shell* = _PATH_
	The default is /bin/sh.

*stdin* = _TEXT_
	The command's standard input, which is otherwise empty.

*env.*_NAME_ = _VALUE_
	A variable.

*mailto*, *mailfrom* = _ADDRESS_
	Mail any output, through sendmail. Part addresses with commas alone. By
	default no mail is sent.

## Policies

*overlap* = *skip*|*queue*|*replace*|*allow*
	What becomes of a slot while the last run is still going. *skip*, the
	default, only records it. *queue* holds one slot until that run ends.
	*replace* stops that run first.

*catchup* = *skip*|*once*|*all*
	What becomes of slots that passed while the daemon was down or the machine
	asleep, or that the clock was set past. *skip*, the default, only records
	them. *once* runs the last, and *all* up to the last 100, in order. With a
	*schedule* plugin it is the first, or the first 100. A slot that is late only
	because the machine is busy still runs.

*catchup_within* = _DURATION_
	How old such a slot may be, when the outage or the jump ends, and still run.
	By default there is no limit.

*timeout* = _DURATION_
	The limit of each attempt, after which all its processes get TERM, and then
	KILL. By default there is none.

*retries* = _N_
	Further attempts after a failure or a timeout, with a rest between them
	that doubles from a second to five minutes. The default is 0.

## Outside any job

*enabled* = *false*
	Turns off every job of the file.

*impl.*_NAME_*.class* = _PLUGIN_
	Gives a plugin another name in this file.

## Dogtag's CS.cfg

A file in which any key starts with *jobsScheduler.* or *jobScheduler.* is read
as above, with that prefix taken off. Keys without the prefix, and comments
such as *jobsScheduler.\_001*, are ignored. *interval*, and an unknown key on a
command's job, get a notice. A class is a plugin's name: com.example.Job loads
com.example.Job.so.

# CRONTABS

A crontab means what it means to Debian's cron; see *crontab*(5). A line holds
five time fields or an *@* word, then in the system format a user, and then a
command. Runs may overlap, and those missed while the daemon was down are not
made up.

_NAME_ = _VALUE_
	A variable for the jobs below it. Either part may be quoted, and nothing is
	expanded.

*SHELL*, *HOME*
	What runs the commands, and where.

*MAILTO*, *MAILFROM*
	Output is mailed to the job's user, unless *MAILTO* names another or is
	empty.

*CONTENT_TYPE*, *CONTENT_TRANSFER_ENCODING*
	Those headers of the mail, which is otherwise plain text in UTF-8.

*CRON_TZ*
	The zone of the jobs below it; empty for the system's. *TZ* reaches only the
	commands.

*%*
	The first ends the command. The rest of the line is its standard input, in
	which each further one is a newline.

*\\%*
	A plain *%*. In the command, *\\\\* is one backslash.

A job is named after its file and a hash of the file's path and its own line,
as in backup-3fa2c41d07. So it keeps its history when other lines are edited or
moved.

ktriggerd differs from cron in these ways:

- One bad line does not disable the file, nor does a missing final newline.
- _NAME_= with no value, long lines, CRLF, *CRON_TZ* and all of ktrigger's
  five-field expressions are accepted. One that can never fire is an error.
- There is no PAM session, so *limits.conf*(5) and *pam_env.conf*(5) do not
  apply.
- An edit takes effect at *ktrigctl job reload*.

# ENVIRONMENT

A run gets nothing of the daemon's environment. It starts in *HOME*, or in / if
it cannot, with a umask of 022 and these variables:

*HOME*, *SHELL*, *PATH*
	The user's home, the job's shell, and /usr/bin:/bin, unless the job sets
	them.

*LOGNAME*
	The user's name. A job cannot set it.

*KTRIGGER_JOB*
	The job's name.

*KTRIGGER_DUE*
	The slot's time, in RFC 3339 and UTC.

*KTRIGGER_MISSED*
	How many slots were missed just before this one.

As under cron, a crontab's jobs also get the other variables of
/etc/environment and /etc/default/locale, which are read when the crontab is.

# FOLDERS

A folder's files are read in order of name, and each one skipped is named in a
notice. Subfolders are not entered. These are skipped:

System crontabs
	As by cron, names with anything but letters, digits, *-* and *\_*.

Job files and users' crontabs
	Names that start with a dot, that start and end with *#*, or that end in ~;
	those with the extension bak, disabled, new, old, orig, rej, save, swp, tmp,
	dpkg-\*, rpm\*, ucf-\*, c, md or sh; and among users' crontabs, tmp.\*.

Names that end in .so are plugins.

# TRUST

A file's jobs belong to its owner. These are refused:

- a file that its group or others can write;
- a symbolic link, at any step of a chain, whose owner is not its target's;
- a hard link in a folder that others can write;
- in a folder of users' crontabs, a file of root's with another user's name.

# LIMITS

A file holds at most 16 MiB, 100,000 jobs and 1,000,000 keys, and a line 65,536
bytes. A job has a name of at most 128 bytes, 1,024 keys and 1,000 retries. A
crontab sets at most 1,024 variables. The first 1,000 errors of a file are
listed, and as many notices.

# EXAMPLES

A job file:

```
# At five in London, or later if the machine was off then.
[job.orders]
cron = 0 17 * * mon-fri
zone = Europe/London
command = /usr/local/bin/submit-orders
catchup = once
catchup_within = 6h
retries = 3

# Never two at a time, and never stuck.
[job.mirror]
every = 15m
jitter = 1m
timeout = 10m
env.RSYNC_RSH = ssh -o BatchMode=yes
command = rsync -a example.org:/srv/files/ files/ ; date >files.stamp
```

A system crontab:

```
MAILTO=ops@example.com
CRON_TZ=Asia/Tokyo
30 2 * * * root tar -czf /var/backups/etc-$(date +\\%F).tgz -C / etc
@weekly    root wall%The backups are in /var/backups.%Check them.
```

Check your own crontab:

```
crontab -l | ktrigctl check --user-crontab /dev/stdin
```

# SEE ALSO

*ktrigctl*(1), *crontab*(5), *ktrigger-calendar*(7), *ktriggerd*(8)
