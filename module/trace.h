/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Tracepoints. A schedule goes by its serial number, which fdinfo shows. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM ktrigger

#if !defined(KT_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define KT_TRACE_H

#include <linux/ktrigger.h>
#include <linux/tracepoint.h>

/* clang-format off */
TRACE_EVENT(ktrigger_add,
	    TP_PROTO(u64 schedule, u64 id, const struct ktrigger_add *add),
	    TP_ARGS(schedule, id, add),
	    TP_STRUCT__entry(__field(u64, schedule)
			     __field(u64, id)
			     __field(u64, cookie)
			     __field(u64, deadline)
			     __field(u64, period)
			     __field(u32, count)
			     __field(u32, flags)),
	    TP_fast_assign(__entry->schedule = schedule;
			   __entry->id = id;
			   __entry->cookie = add->cookie;
			   __entry->deadline = add->deadline;
			   __entry->period = add->period;
			   __entry->count = add->count;
			   __entry->flags = add->flags;),
	    TP_printk("schedule=%llu id=%llu cookie=%llu deadline=%llu period=%llu count=%u flags=%#x",
		      __entry->schedule, __entry->id, __entry->cookie,
		      __entry->deadline, __entry->period, __entry->count,
		      __entry->flags));

TRACE_EVENT(ktrigger_split,
	    TP_PROTO(u64 schedule, u64 start, unsigned int shift, u32 weight),
	    TP_ARGS(schedule, start, shift, weight),
	    TP_STRUCT__entry(__field(u64, schedule)
			     __field(u64, start)
			     __field(u64, width)
			     __field(u32, weight)),
	    TP_fast_assign(__entry->schedule = schedule;
			   __entry->start = start;
			   __entry->width = BIT_ULL(shift);
			   __entry->weight = weight;),
	    TP_printk("schedule=%llu start=%llu width=%llu at_most=%u",
		      __entry->schedule, __entry->start, __entry->width,
		      __entry->weight));

TRACE_EVENT(ktrigger_fire,
	    TP_PROTO(u64 schedule, const struct ktrigger_firing *firing,
		     u64 cookie, u64 now),
	    TP_ARGS(schedule, firing, cookie, now),
	    TP_STRUCT__entry(__field(u64, schedule)
			     __field(u64, id)
			     __field(u64, cookie)
			     __field(u64, due)
			     __field(u64, late)
			     __field(u64, missed)),
	    TP_fast_assign(__entry->schedule = schedule;
			   __entry->id = firing->id;
			   __entry->cookie = cookie;
			   __entry->due = firing->due;
			   __entry->late = now - firing->due;
			   __entry->missed = firing->missed;),
	    TP_printk("schedule=%llu id=%llu cookie=%llu due=%llu late=%llu missed=%llu",
		      __entry->schedule, __entry->id, __entry->cookie,
		      __entry->due, __entry->late, __entry->missed));
/* clang-format on */

#endif /* KT_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
