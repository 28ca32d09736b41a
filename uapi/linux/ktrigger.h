/* SPDX-License-Identifier: ((GPL-2.0 WITH Linux-syscall-note) OR MIT) */
/*
 * ktrigger: timed triggers behind /dev/ktrigger.
 *
 * Open the device, bind the file to a schedule with KTRIGGER_IOC_CREATE or
 * KTRIGGER_IOC_OPEN, add triggers with KTRIGGER_IOC_ADD, then poll() and
 * read() their firings. A descriptor may be inherited or passed on, and keeps
 * the access and the time namespace of the process that opened it. O_RDONLY
 * and O_WRONLY limit that access.
 *
 * Times are nanoseconds on the schedule's clock, from 0 to 2^63 - 1. Triggers
 * fire in the order of their deadlines and never early. Equal deadlines fire
 * in the order in which they were armed. In a time namespace, a deadline from
 * before the host's boot is moved up to it, in whole periods where it can be.
 *
 * Structures have one layout for 32-bit and 64-bit callers, and pointers
 * travel as 64-bit integers. An ioctl's argument may grow at its end; the
 * kernel takes a longer one than it knows if the excess is zero, and zeroes the
 * excess of an output.
 *
 * Any ioctl can fail with:
 *   ENOTTY    unknown command
 *   EFAULT    bad pointer
 *   EINVAL    unknown flag, non-zero reserved field, or too short an argument
 *   E2BIG     too long an argument, with a non-zero excess
 * and any that works on a schedule, like read(), with:
 *   ENOTCONN  the file is not bound yet
 *   ENODEV    the schedule was destroyed
 *   EBADF     the file was opened or bound without the access needed
 */
#ifndef _UAPI_LINUX_KTRIGGER_H
#define _UAPI_LINUX_KTRIGGER_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define KTRIGGER_DEVICE "/dev/ktrigger"

/* The size of a name, with its terminating zero. */
#define KTRIGGER_NAME_SIZE 64
/* The most triggers that one schedule can hold, whatever the limits allow. */
#define KTRIGGER_MAX_TRIGGERS 16777000
/* The most elements in one batch. */
#define KTRIGGER_MAX_BATCH 16777216
/* As an owner: the caller's effective user. */
#define KTRIGGER_SELF 0xffffffffU

/* Each trigger signals an eventfd of its own, and nothing is read. */
#define KTRIGGER_SCHEDULE_SIGNAL 0x1
/* Unless paused, a firing ends a suspend. Realtime and boottime only. */
#define KTRIGGER_SCHEDULE_WAKE 0x2
/* The schedule belongs to @group, and not to the caller's effective group. */
#define KTRIGGER_SCHEDULE_GROUP 0x4
/* Reported by KTRIGGER_IOC_STATUS only. */
#define KTRIGGER_SCHEDULE_PAUSED 0x8

/**
 * struct ktrigger_config - the argument of KTRIGGER_IOC_CREATE
 * @clock: CLOCK_REALTIME, CLOCK_MONOTONIC, CLOCK_BOOTTIME or CLOCK_TAI
 * @flags: KTRIGGER_SCHEDULE_*
 * @slack: how late a firing may come so as to share a wake-up with others
 * @mode: read and write bits as for a file (at most 0666; the umask plays no
 *	part). Read takes firings and lists triggers; write edits triggers.
 *	Zero for a private schedule.
 * @group: with KTRIGGER_SCHEDULE_GROUP, the group that @mode speaks of;
 *	otherwise zero
 * @name: letters, digits, '.', '_' and '-', starting with a letter or a digit
 *	and padded with zeros. Each user has names of their own. Empty for a
 *	private schedule.
 *
 * A private schedule ends with its last descriptor. A named one lives until it
 * is destroyed, keeps due firings while nobody reads, and pins the module.
 */
struct ktrigger_config {
	__u32 clock;
	__u32 flags;
	__aligned_u64 slack;
	__u32 mode;
	__u32 group;
	char name[KTRIGGER_NAME_SIZE];
};

#define KTRIGGER_ACCESS_WRITE 0x2
#define KTRIGGER_ACCESS_READ 0x4

/**
 * struct ktrigger_open - the argument of KTRIGGER_IOC_OPEN
 * @owner: the owner's uid, or KTRIGGER_SELF
 * @access: KTRIGGER_ACCESS_*; zero is enough for status and control
 * @name: the schedule's name
 */
struct ktrigger_open {
	__u32 owner;
	__u32 access;
	char name[KTRIGGER_NAME_SIZE];
};

/* The deadline counts from now. */
#define KTRIGGER_RELATIVE 0x1
/* The trigger is not armed, and its deadline is ignored. A move arms it. */
#define KTRIGGER_IDLE 0x2
/* Add only: after its last firing the trigger stays, idle, under its id. */
#define KTRIGGER_KEEP 0x4
/* Move only: replace the period and the count, which otherwise stay. */
#define KTRIGGER_SET_PERIOD 0x8

/**
 * struct ktrigger_add - a trigger to add
 * @cookie: comes back in each firing. On a signalling schedule it is instead
 *	the descriptor of an eventfd, which gains 1 for each firing.
 * @deadline: when it first fires; a past time fires at once
 * @period: the time between firings, or zero to fire once
 * @count: how many periods it lasts, missed ones included; zero for no end
 * @flags: KTRIGGER_RELATIVE, KTRIGGER_IDLE, KTRIGGER_KEEP
 *
 * A period also ends, with KTRIGGER_FIRING_LAST, where the clock does.
 */
struct ktrigger_add {
	__aligned_u64 cookie;
	__aligned_u64 deadline;
	__aligned_u64 period;
	__u32 count;
	__u32 flags;
};

/**
 * struct ktrigger_move - a new deadline for a trigger
 * @id: the trigger
 * @deadline: when it next fires
 * @period: zero, unless KTRIGGER_SET_PERIOD is given
 * @count: zero, unless KTRIGGER_SET_PERIOD is given
 * @flags: KTRIGGER_RELATIVE, KTRIGGER_IDLE, KTRIGGER_SET_PERIOD
 *
 * A kept trigger that has used up its count has no period left.
 */
struct ktrigger_move {
	__aligned_u64 id;
	__aligned_u64 deadline;
	__aligned_u64 period;
	__u32 count;
	__u32 flags;
};

/**
 * struct ktrigger_batch - the argument of add, move and cancel
 * @items: points to @count of struct ktrigger_add, of struct ktrigger_move, or,
 *	to cancel, of __u64 ids
 * @ids: add: points to @count of __u64, each set to the new id, or to zero if
 *	that element failed. Zero for move and cancel.
 * @errors: zero, or points to @count of __s32, each set to zero or a negative
 *	errno
 * @count: at most KTRIGGER_MAX_BATCH
 * @error: set to the negative errno of the first element that failed, or zero
 *
 * Elements are taken in order, and one that fails changes nothing. The ioctl
 * returns how many it took, failed ones included. Like write(), it returns
 * fewer than @count when a bad pointer or a signal stops it part of the way;
 * the rest have had no effect. The arrays must not overlap.
 */
struct ktrigger_batch {
	__aligned_u64 items;
	__aligned_u64 ids;
	__aligned_u64 errors;
	__u32 count;
	__s32 error;
};

/* The trigger will not fire again: its id is stale, or, if kept, it is idle. */
#define KTRIGGER_FIRING_LAST 0x1

/**
 * struct ktrigger_firing - what read() returns an array of
 * @id: the trigger
 * @cookie: its cookie
 * @due: the deadline that passed
 * @missed: how many further periods have passed since @due. They are not
 *	delivered, and the next firing is due at @due + (@missed + 1) * period.
 *	None is counted past the trigger's count.
 * @flags: KTRIGGER_FIRING_LAST
 * @reserved: zero
 *
 * read() needs read access, and blocks unless O_NONBLOCK is set. It returns one
 * or more whole firings, each to exactly one reader. It may leave some that are
 * due for the next call, and then signals readiness again. Once a move or a
 * cancel has succeeded, no later read() returns the old firing. Errors:
 *   EAGAIN      nothing is due, or the schedule is paused
 *   EINTR       a signal came first
 *   EINVAL      the buffer is too small for one firing
 *   EFAULT      bad buffer; no firing is lost
 *   EOPNOTSUPP  this is a signalling schedule
 *
 * poll() gives EPOLLIN when a firing is due, EPOLLHUP once the schedule is
 * destroyed, and EPOLLERR on a file that read() would refuse for another
 * reason. EPOLLIN is spurious only after a cancel, a move, a clock step or
 * another reader; read() then clears it.
 */
struct ktrigger_firing {
	__aligned_u64 id;
	__aligned_u64 cookie;
	__aligned_u64 due;
	__aligned_u64 missed;
	__u32 flags;
	__u32 reserved;
};

/**
 * struct ktrigger_info - one trigger as it stands
 * @id: the trigger
 * @cookie: its cookie; zero on a signalling schedule
 * @due: its next deadline; zero if it is idle
 * @period: its period
 * @count: how many periods it has left; zero for no end
 * @flags: KTRIGGER_IDLE, KTRIGGER_KEEP
 */
struct ktrigger_info {
	__aligned_u64 id;
	__aligned_u64 cookie;
	__aligned_u64 due;
	__aligned_u64 period;
	__u32 count;
	__u32 flags;
};

/**
 * struct ktrigger_list - the argument of KTRIGGER_IOC_LIST
 * @items: points to room for @capacity of struct ktrigger_info
 * @capacity: at least 1
 * @cursor: zero at first, then as the last call left it
 */
struct ktrigger_list {
	__aligned_u64 items;
	__u32 capacity;
	__u32 cursor;
};

#define KTRIGGER_LATENESS_BINS 64

/**
 * struct ktrigger_status - a schedule and its counters
 * @config: as created, with @config.group filled in and
 *	KTRIGGER_SCHEDULE_PAUSED set while it is paused
 * @owner: the owner's uid
 * @access: what this file may do, or for KTRIGGER_IOC_NEXT_SCHEDULE what the
 *	caller may ask for: KTRIGGER_ACCESS_*
 * @now: the schedule's clock
 * @live: triggers, idle ones included
 * @fired: firings delivered
 * @missed: periods missed
 * @wakeups: times that the timer woke a reader or signalled
 * @memory: bytes held, reserves included
 * @lateness: firings by how late they were taken: bin n counts 2^n to
 *	2^(n+1) - 1 ns, and bin 0 also those exactly on time
 */
struct ktrigger_status {
	struct ktrigger_config config;
	__u32 owner;
	__u32 access;
	__aligned_u64 now;
	__aligned_u64 live;
	__aligned_u64 fired;
	__aligned_u64 missed;
	__aligned_u64 wakeups;
	__aligned_u64 memory;
	__aligned_u64 lateness[KTRIGGER_LATENESS_BINS];
};

#define KTRIGGER_WIDTHS 11

/**
 * struct ktrigger_buckets - how far a schedule has sorted its triggers
 * @idle: triggers that are not armed
 * @sorted: triggers that are in their final order
 * @unsorted: element n counts those in unsorted buckets 64^n ns wide
 */
struct ktrigger_buckets {
	__aligned_u64 idle;
	__aligned_u64 sorted;
	__aligned_u64 unsorted[KTRIGGER_WIDTHS];
};

/**
 * struct ktrigger_notify - the argument of KTRIGGER_IOC_NOTIFY
 * @fd: an eventfd, or -1 for none
 * @reserved: zero
 */
struct ktrigger_notify {
	__s32 fd;
	__u32 reserved;
};

#define KTRIGGER_IOC_MAGIC 0xD7

/*
 * Create a schedule and bind the file to it, with read and write access.
 *   EISCONN     the file is bound already, even to a destroyed schedule
 *   EINVAL      bad clock, slack, mode, group or name
 *   EEXIST      the caller has a schedule of that name
 *   EPERM       waking needs CAP_WAKE_ALARM, and a group that the caller is not
 *               in needs CAP_CHOWN
 *   EOPNOTSUPP  waking, but no real-time clock can wake this machine
 *   EMFILE      the owner's limit on schedules
 *   ENFILE      the limit on all users' schedules
 *   ENOBUFS     a limit on memory
 *   ENOMEM      out of memory, or at the cgroup's limit
 */
#define KTRIGGER_IOC_CREATE \
	_IOW(KTRIGGER_IOC_MAGIC, 0x00, struct ktrigger_config)

/*
 * Bind the file to a named schedule. CAP_DAC_OVERRIDE overrides the mode, and
 * the owner may always bind with no access.
 *   EISCONN  the file is bound already
 *   EINVAL   bad name or owner
 *   ENOENT   no such schedule, or another user's that grants the caller nothing
 *   EACCES   the mode does not grant all of @access
 */
#define KTRIGGER_IOC_OPEN _IOW(KTRIGGER_IOC_MAGIC, 0x01, struct ktrigger_open)

/*
 * Add, move and cancel need write access, and return a number of elements.
 * Triggers count against the limits of the schedule's owner. An eventfd trigger
 * counts against the rate for as long as it has a period, armed or not.
 *
 * The call fails with:
 *   EINVAL  @count is too large, or @ids is set for a move or a cancel
 *   EPERM   add or move on a waking schedule without CAP_WAKE_ALARM
 *
 * An element fails with:
 *   EINVAL   an unknown flag, a time of 2^63 or more (a negative one), a count
 *            without a period, a period in a move without KTRIGGER_SET_PERIOD,
 *            or a cookie that should be an eventfd and is another kind of file
 *   ERANGE   a relative deadline ends at 2^63 or later
 *   ENOENT   no such trigger: it was cancelled, or its last firing was read
 *   EBADF    a cookie that should be an eventfd is not an open descriptor
 *   EDQUOT   the owner's limit on triggers
 *   ENOSPC   the limit on all users' triggers
 *   EFBIG    the schedule holds KTRIGGER_MAX_TRIGGERS
 *   EBUSY    the owner's limit on the summed rate of periodic eventfd triggers
 *   EUSERS   the limit on that rate for all users
 *   ENOBUFS  a limit on memory
 *   ENOMEM   out of memory, or at the cgroup's limit
 *
 * A move allocates nothing. With a live id and valid fields it can fail only
 * by raising an eventfd trigger's rate.
 */
#define KTRIGGER_IOC_ADD _IOWR(KTRIGGER_IOC_MAGIC, 0x02, struct ktrigger_batch)
#define KTRIGGER_IOC_MOVE _IOWR(KTRIGGER_IOC_MAGIC, 0x03, struct ktrigger_batch)
#define KTRIGGER_IOC_CANCEL \
	_IOWR(KTRIGGER_IOC_MAGIC, 0x04, struct ktrigger_batch)

/*
 * Describe the trigger @id; the other fields are ignored on the way in. Needs
 * read access.
 *   ENOENT  no such trigger
 */
#define KTRIGGER_IOC_GET _IOWR(KTRIGGER_IOC_MAGIC, 0x05, struct ktrigger_info)

/*
 * Describe more triggers, in no particular order, and return how many: zero
 * when none is left. One that lives from the first call to the last is listed
 * exactly once. Needs read access.
 *   EINVAL  @capacity is zero
 */
#define KTRIGGER_IOC_LIST _IOWR(KTRIGGER_IOC_MAGIC, 0x06, struct ktrigger_list)

/* Describe the schedule. */
#define KTRIGGER_IOC_STATUS \
	_IOR(KTRIGGER_IOC_MAGIC, 0x07, struct ktrigger_status)

/*
 * Count the triggers at each bucket width. This visits every trigger, a few at
 * a time, so the counts of a busy schedule are not of one instant.
 */
#define KTRIGGER_IOC_BUCKETS \
	_IOR(KTRIGGER_IOC_MAGIC, 0x08, struct ktrigger_buckets)

/*
 * Describe the named schedule that follows @owner and @config.name, among those
 * that the caller could open, ordered by owner and name. Start with an empty
 * name. The file need not be bound.
 *   EINVAL  bad name or owner
 *   ENOENT  none is left
 */
#define KTRIGGER_IOC_NEXT_SCHEDULE \
	_IOWR(KTRIGGER_IOC_MAGIC, 0x09, struct ktrigger_status)

/*
 * Signal an eventfd whenever this file becomes readable, and at once if it is.
 * It is signalled again when a read() leaves firings behind, and when the
 * schedule is destroyed. Replaces the file's last eventfd. Needs read access.
 *   EBADF       @fd is not an open descriptor
 *   EINVAL      @fd is not an eventfd
 *   EOPNOTSUPP  this is a signalling schedule
 */
#define KTRIGGER_IOC_NOTIFY \
	_IOW(KTRIGGER_IOC_MAGIC, 0x0a, struct ktrigger_notify)

/*
 * Pause withholds firings and readiness; deadlines stay and edits work. Resume
 * delivers what is overdue, in order. Destroy drops every trigger and frees the
 * name. They take no argument, and pausing or resuming twice is no error.
 *   EPERM  the schedule is named, and the caller neither owns it nor has
 *          CAP_FOWNER
 */
#define KTRIGGER_IOC_PAUSE _IO(KTRIGGER_IOC_MAGIC, 0x0b)
#define KTRIGGER_IOC_RESUME _IO(KTRIGGER_IOC_MAGIC, 0x0c)
#define KTRIGGER_IOC_DESTROY _IO(KTRIGGER_IOC_MAGIC, 0x0d)

#endif /* _UAPI_LINUX_KTRIGGER_H */
