// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Starting the library's threads. */
#include <signal.h>

#include "thread.h"

int kt_thread_start(pthread_t *thread, const char *name, void *(*run)(void *),
		    void *argument)
{
	sigset_t all, old;
	int ret;

	/* A fault that is blocked kills without calling a crash handler. */
	sigfillset(&all);
	sigdelset(&all, SIGSEGV);
	sigdelset(&all, SIGBUS);
	sigdelset(&all, SIGFPE);
	sigdelset(&all, SIGILL);

	pthread_sigmask(SIG_SETMASK, &all, &old);
	ret = pthread_create(thread, NULL, run, argument);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	if (!ret)
		pthread_setname_np(*thread, name);
	return -ret;
}
