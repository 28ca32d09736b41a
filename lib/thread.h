/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Starting the library's threads. */
#ifndef KT_THREAD_H
#define KT_THREAD_H

#include <pthread.h>

/* Start a named thread that takes none of the program's signals. */
int kt_thread_start(pthread_t *thread, const char *name, void *(*run)(void *),
		    void *argument);

#endif /* KT_THREAD_H */
