/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What a timer service must offer to be measured. */
#ifndef BENCH_SUBJECT_H
#define BENCH_SUBJECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The most timers in one call of add, move or cancel. */
#define BATCH 256

/* Needs /dev/ktrigger, and a kernel worker does part of its work. */
#define SUBJECT_MODULE 0x1
/* Takes a period, and keeps its phase. */
#define SUBJECT_PERIODIC 0x2
/* Threads may share an instance. */
#define SUBJECT_THREADS 0x4
/* Moves and cancels stop after half a second, and stand for the rest. */
#define SUBJECT_SAMPLED 0x8
/* A move or a cancel visits every timer, so even one batch is too long. */
#define SUBJECT_SEARCHES 0x10
/* Waits on epoll's timeout, which the kernel stretches by a thousandth. */
#define SUBJECT_OVERSLEEPS 0x20

/**
 * struct subject - a timer service
 * @name: as in bench.tsv
 * @flags: SUBJECT_*
 * @open: make an instance for timers numbered from 0 to @capacity - 1
 * @add: create and arm the timers from @first on
 * @move: give armed timers new deadlines
 * @cancel: disarm timers
 * @turn: one turn of the event loop, calling delivered() for each firing
 * @close: optional; release what would outlive the process
 *
 * Deadlines are nanoseconds on CLOCK_MONOTONIC. Each trial is a process of its
 * own, so a failure exits, and exiting is what frees an instance.
 */
struct subject {
	const char *name;
	unsigned int flags;
	void *(*open)(size_t capacity);
	void (*add)(void *self, uint32_t first, const uint64_t *deadlines,
		    size_t count, uint64_t period);
	void (*move)(void *self, const uint32_t *timers,
		     const uint64_t *deadlines, size_t count);
	void (*cancel)(void *self, const uint32_t *timers, size_t count);
	void (*turn)(void *self, bool block);
	void (*close)(void *self);
};

/* No timer will be moved or cancelled, so a subject need not keep their ids. */
extern bool subject_forgets_ids;

/* The linker gathers what SUBJECT() declares. */
extern const struct subject *const __start_subjects[];
extern const struct subject *const __stop_subjects[];

/* Adds a subject to the program, with no list to keep. */
#define SUBJECT(variable, ...)                                  \
	static const struct subject variable = { __VA_ARGS__ }; \
	static const struct subject *const variable##_entry     \
		__attribute__((used, section("subjects"))) = &variable

#endif /* BENCH_SUBJECT_H */
