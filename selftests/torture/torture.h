/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the programs that run for a given time, from a given seed, share. */
#ifndef TORTURE_H
#define TORTURE_H

#include <kselftest.h>

#include "../device/helper.h"

extern __thread unsigned int seed;

/* A number below @bound. */
static inline __u32 roll(__u32 bound)
{
	return rand_r(&seed) % bound;
}

/*
 * The whole of a program "NAME [SECONDS [SEED]]": call @round at least once,
 * each time with the next seed. Any fault aborts. @report prints the totals, and
 * says whether they show that something was tested.
 */
int repeat(int argc, char **argv, void (*round)(void), bool (*report)(void));

#endif /* TORTURE_H */
