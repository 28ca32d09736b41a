/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Fails each request for memory, a thread or a descriptor in turn. Only the
 * thread that runs the scenario is refused, so that the turns are repeatable.
 */
#ifndef FAULTS_INJECT_H
#define FAULTS_INJECT_H

#include <errno.h>
#include <ktrigger/error.h>
#include <require.h>
#include <stdbool.h>
#include <string.h>

/*
 * Run @scenario twice for each of its requests: with that one refused, and with
 * all refused from there until a call reports it. Each run must close what it
 * opened and end its threads. Returns how many requests there are.
 */
int fail_in_turn(void (*scenario)(void));

/* For calls that take an error. RETRY() checks it, if @call names it. */
extern struct ktrigger_error why;

void begin_call(void);
/* Whether the call failed, as it may only if it met a refusal. Ends the dearth. */
bool call_failed(int result, const char *call);

/* A call that fails must have changed nothing, and so can be made again. */
#define RETRY(call)           \
	do {                  \
		begin_call(); \
	} while (call_failed(call, #call))

#endif /* FAULTS_INJECT_H */
