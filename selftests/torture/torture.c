// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Repeating a round, seed after seed, until the time is up. */
#include "torture.h"

__thread unsigned int seed;

int repeat(int argc, char **argv, void (*round)(void), bool (*report)(void))
{
	__u64 seconds = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
	unsigned int next = argc > 2 ? strtoul(argv[2], NULL, 10) : 1;
	__u64 end = now(CLOCK_MONOTONIC) + seconds * SECOND;

	ksft_print_header();
	ksft_set_plan(1);
	do {
		ksft_print_msg("seed %u\n", next);
		seed = next++;
		round();
	} while (now(CLOCK_MONOTONIC) < end);
	ksft_test_result(report(), "%s\n", program_invocation_short_name);
	ksft_finished();
}
