/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Holding off the signals that would end the program halfway through a step. */
#ifndef KTRIGCTL_SIGNALS_H
#define KTRIGCTL_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

/* Those signals, less any that whoever started us had ignored or blocked. */
const sigset_t *ending_signals(void);

void hold_signals(void);

/* Whether one came while they were held. */
bool signal_is_held(void);

/* If one came, the program now dies of it, as its parent expects. */
void release_signals(void);

#endif /* KTRIGCTL_SIGNALS_H */
