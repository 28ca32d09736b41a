// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Holding off the signals that would end the program halfway through a step. */
#include "command.h"
#include "signals.h"

static const int numbers[] = { SIGHUP,	SIGINT,	 SIGQUIT, SIGTERM, SIGUSR1,
			       SIGUSR2, SIGALRM, SIGPIPE, SIGXCPU, SIGXFSZ };

const sigset_t *ending_signals(void)
{
	static sigset_t ending;
	static bool known;
	sigset_t blocked;

	if (known)
		return &ending;

	sigprocmask(SIG_BLOCK, NULL, &blocked);
	sigemptyset(&ending);
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++) {
		struct sigaction action;

		sigaction(numbers[i], NULL, &action);
		if (action.sa_handler != SIG_IGN &&
		    !sigismember(&blocked, numbers[i]))
			sigaddset(&ending, numbers[i]);
	}
	known = true;
	return &ending;
}

void hold_signals(void)
{
	sigprocmask(SIG_BLOCK, ending_signals(), NULL);
}

bool signal_is_held(void)
{
	sigset_t pending;

	sigpending(&pending);
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++) {
		if (sigismember(&pending, numbers[i]) &&
		    sigismember(ending_signals(), numbers[i]))
			return true;
	}
	return false;
}

void release_signals(void)
{
	sigprocmask(SIG_UNBLOCK, ending_signals(), NULL);
}
