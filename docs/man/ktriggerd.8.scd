ktriggerd(8)

; SPDX-License-Identifier: GPL-2.0 OR MIT

# NAME

ktriggerd - run jobs on their schedules, and keep a record of every slot

# SYNOPSIS

*ktriggerd* [*--jobs* _PATH_]... [*--crontab* _PATH_]... [_OPTION_]...

# DESCRIPTION

ktriggerd runs the jobs in the files that it is given (*ktrigger-jobs*(5)), and
those that are added with *ktrigctl*(1) or the client library. It stays in the
foreground, logs to standard error, and tells a service manager when it is
ready. It uses the kernel module if it can open /dev/ktrigger, and works without.

A *slot* is a time at which a job is due. Its record is on disk before the job
starts, so no crash, power cut or change of the clock runs it twice. A slot that
does not run gets a record of why not. *ktrigctl job history* shows both.

# OPTIONS

*--jobs* _PATH_
	A job file, or a folder of them. It may be repeated, as may the next two.

*--crontab* _PATH_
	The same for crontabs with a user column. No crontab is read unless it is
	named, as cron may be running it too.

*--user-crontab* _PATH_
	The same for crontabs without one.

*--plugins* _DIR_
	Where plugins are, besides beside their job files.

*--state* _DIR_
	Where history is kept. It is made if need be, must be the daemon's user's
	alone, and serves one daemon at a time. It must be on a local disk. One
	from a later ktriggerd, in a format that this one does not know, is refused,
	as is one whose database cannot be opened for writing.

*--socket* _PATH_
	Where clients reach the daemon.

*--cluster* _CONNINFO_
	The PostgreSQL database in which jobs with *cluster = true* are claimed, as
	a libpq connection string or URI. See *CLUSTER*.

*--history* _N_
	Records kept for each job, from 1 to 1000000; up to a tenth more may be
	there. The default is 1000. A slot whose record is gone still cannot run
	again.

*--grace* _DURATION_
	The time between TERM and KILL when a run is stopped. The default is 5s.

*--log-level* *error*|*warning*|*notice*|*info*|*debug*
	The default is *notice*. A slot that fails or does not run is a warning, and
	one that succeeds or is paused is *info*.

*--help*, *--version*
	Print that, and exit.

# OUTCOMES

*running*
	It runs, or waits for its turn or for a retry.

*ok*, *failed*
	The last attempt ended with status 0, or did not, or could not start.

*timeout*
	The last attempt was stopped at its *timeout*.

*replaced*
	A later slot stopped it.

*overlap*
	It did not start, as an earlier run was still going.

*missed*
	The daemon was down, the machine asleep, the clock set past it, the disk
	full, or its schedule plugin down or past its owner's rate. A stretch of such
	slots is one record, with their count.

*paused*
	The job was paused. A pause also ends runs that wait for their turn, but not
	one that has begun.

*interrupted*
	It was stopped at shutdown or its job was removed, or its end is not known.
	It may have done any part of its work, and is never retried.

*elsewhere*
	Another node of the cluster claimed it. The record names that node, whose own
	history has the outcome.

*unclaimed*
	The cluster's database was away, or the slot is older than it remembers.

A record holds the last 4096 bytes that the last attempt printed.

# RUNS

A command runs as its user, with that user's groups, in a session of its own. A
process named ktrigger-keep watches over each attempt. The attempt is over when
the command exits; what it left in the background is let be until the *timeout*.
A run that is stopped loses all its processes, even those in other sessions.
A change to the groups or home of the daemon's own user may take a second to show.

A *timeout* does not count time for which the machine sleeps, unless the action
is a plugin's.

# WHEN THINGS GO WRONG

The daemon is killed
	Commands go on, and so do their timeouts. The next daemon counts them as
	running, and records their outcomes. A run that was waiting to start or to
	be retried is *interrupted*.

The clock is set forward, or the machine sleeps
	The slots in between are missed, and *catchup* decides about them. A jump of
	under a second only makes them late. A crontab's jobs make up for every slot
	of a jump of up to 5 minutes, and for one of a jump under 3 hours. ktriggerd
	does not wake the machine.

The clock is set back
	Slots are found from the new time. Those that had a record of their own are
	passed over, and those that were missed run. So after a step of four hours a
	job that had been running waits four hours, but a mistaken jump to 2099
	silences nothing once it is corrected.

The machine is busy
	Late slots still run, in order, up to the last 100 of each job.

A zone's rules change
	An update of tzdata or of /etc/localtime takes effect with no reload.

The state folder cannot be written
	No new slot runs. The log, *ktrigctl job list* and *systemctl status* say
	so. The daemon tries again each second, and then records the slots that it
	missed and the outcomes that came meanwhile.

A 32-bit ktriggerd runs past January 2038 only on a libsystemd that has a 64-bit
*time_t*, which Debian 12's has not.

# CLUSTER

A node is a state folder. It is known by its host's name and a part of a random
id, as in web2/3fa2c1. Jobs on different nodes are the same job if they have the
same name, and their owners do. A slot runs on the first node to claim it, so on
the one whose clock is furthest ahead, and its retries stay there. *jitter* comes
after the claim. A slot whose node dies after claiming it is *interrupted*, and
no other node runs it.

*overlap* holds across nodes: while a connected node runs a job, no other claims
its slots, unless it is *allow*. *ktrigctl job pause* and *job run* act on one
node alone; a run by hand needs no claim.

A slot that a node missed, or passed over, becomes *elsewhere* in its history if
another node claims it within a day. *ktrigctl job list* names the connected
nodes on which any key of a job differs, in *disagree* with *--json*.

No cluster job starts while the database is away, and other jobs are not held
up. The daemon waits 10 s for an answer and 30 s for a connection, and then
tries again, at least every 2 s. Its slots meanwhile are *unclaimed*, but for
those that *catchup* lets wait. A claim whose answer was lost is made again
for a minute, and its slot then runs late. A node that has had to connect again
holds its claims for up to 2.25 s, so that the others can first say what they
are running.

The database keeps claims for a week. A job's slots up to the last that was
pruned can never be claimed again; for that, one row stays for each job name.

The connection is held by a child, *ktriggerd-pq*. It honours libpq's variables
and files, such as ~/.pgpass. It has connect_timeout=5 (for each address),
target_session_attrs=read-write and its own times for TCP keepalives; only
_CONNINFO_ itself overrides these, and no variable or service file.

The database's tables carry a version. A node that does not know it logs that,
and treats the database as away.

# USERS

Run by root, ktriggerd serves every user who can reach its socket. A job belongs
to the owner of its file, or to whoever added it. Only root may see or touch
another's jobs, run a job as another, or reload; a user is known to it by the
first name that the system has for that uid. Run by another user, it serves only
that user and root, and runs everything as that user.

Each user but root and the daemon's own may have 64 connections and 2,000 runs
at a time, and may add 1,000 jobs, those bound to a connection included. These
may hold 16 MiB of keys, and have 100 slots a second in all (for *cron*, in a
minute in which it fires). Any job may have 1,000 runs at a time. A slot past a
limit on runs is an *overlap*. Jobs with a schedule plugin share what the others
leave of that rate, or else one slot a second; their other slots are *missed*,
whatever their *catchup*.

Such a user's jobs have equal shares of 50,000 records, where that is less than
*--history*, but at least one each. In the log they are named _UID_/_NAME_.

# SIGNALS

*SIGHUP*
	Read the files again, as *ktrigctl job reload* does. Runs go on, and history
	and pauses stay.

*SIGTERM*, *SIGINT*
	Start nothing more, stop the running jobs one by one, each with the grace
	period, and exit. After a minute, or at a second signal, all that are left
	are stopped together.

# ENVIRONMENT

*KTRIGGER_ENGINE*
	*kernel*, *process* or *auto*.

*KTRIGGER_SOCKET*
	The default for *--socket*.

*KTRIGGER_SENDMAIL*
	What mails a job's output, in the place of /usr/sbin/sendmail.

*TZ*, *TZDIR*
	The zone of jobs that name none, and the folder of zones.

# FILES

ktriggerd-launch, ktriggerd-pq
	The programs that start commands and reach a cluster's database. They must be
	in ktriggerd's own folder.

/var/lib/ktrigger
	Root's state folder. Another user's is ktrigger in *$XDG_STATE_HOME*, or
	else in ~/.local/state. History is the SQLite database state.db in it, whose
	latest part is in state.db-wal. To copy it, stop the daemon and take the whole
	folder, or use the *.backup* command of *sqlite3*(1).

/run/ktrigger/socket
	Root's socket. Another user's is ktrigger/socket in *$XDG_RUNTIME_DIR*, or
	else in ~/.local/state.

/usr/lib/ktrigger/plugins
	The default for *--plugins*.

/etc/ktrigger/jobs.d
	The job files that ktriggerd.service reads.

/usr/share/doc/ktrigger/docs/protocol.md
	What is said on the socket.

# EXIT STATUS

0 after a shutdown; 1 if it could not start, or could not save its last records;
2 for bad usage.

# EXAMPLES

Run a job of your own, as any user, and see how it went:

```
printf '[job.tick]\\nevery = 1s\\ncommand = date\\n' >tick.conf
ktriggerd --jobs tick.conf &
sleep 3
ktrigctl job history tick
```

Take over from cron, once that is stopped:

```
ktriggerd --crontab /etc/crontab --crontab /etc/cron.d \\
	--user-crontab /var/spool/cron/crontabs
```

# SEE ALSO

*ktrigctl*(1), *libktrigger*(3), *ktrigger*(4), *ktrigger-jobs*(5), *ktrigger-calendar*(7)
