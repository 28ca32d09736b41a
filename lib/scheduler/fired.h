/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The times at which a calendar has fired, so that no clock step repeats one. */
#ifndef KT_FIRED_H
#define KT_FIRED_H

#include <stdint.h>

#define KT_FIRED_SPANS 16

/* It starts zeroed. */
struct kt_fired {
	uint64_t latest;
	uint64_t follower; /* the first unfired time after @latest */
	unsigned int count;
	struct kt_span {
		uint64_t first;
		uint64_t last;
	} spans[KT_FIRED_SPANS]; /* ascending and apart; one is always spare */
};

/* @time must lie in no span. */
void kt_fired_add(struct kt_fired *fired, uint64_t time);

/* The end of the span that holds @time, or zero if none does. */
uint64_t kt_fired_through(const struct kt_fired *fired, uint64_t time);

#endif /* KT_FIRED_H */
