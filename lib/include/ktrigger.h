/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* All of libktrigger. Each header below documents its own part. */
#ifndef KTRIGGER_H
#define KTRIGGER_H

#include <ktrigger/calendar.h>
#include <ktrigger/clock.h>
#include <ktrigger/error.h>
#include <ktrigger/handle.h>
#include <ktrigger/notifier.h>
#include <ktrigger/pool.h>
#include <ktrigger/plugin.h>
#include <ktrigger/scheduler.h>
#include <ktrigger/scope.h>

#endif
