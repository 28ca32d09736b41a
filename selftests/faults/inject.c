// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * These definitions come before those of the C library and the sanitizer, so
 * they also see what tsearch() or asprintf() allocates.
 */
#include <dirent.h>
#include <dlfcn.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/timerfd.h>

#include "inject.h"

/* The loader allocates before the sanitizer is ready. */
#define EARLY __attribute__((no_sanitize("address", "undefined")))

/* The function that one of these stands in for. */
#define REAL(name)                                      \
	({                                              \
		static typeof(name) *real;              \
		if (!real)                              \
			real = dlsym(RTLD_NEXT, #name); \
		real;                                   \
	})

static __thread struct {
	int countdown; /* to the request that is refused; zero for none */
	bool lasting;
	bool granting;
	int refusals;
	int refusals_before_call;
} fault;

struct ktrigger_error why;

static EARLY bool refuse(int cause)
{
	if (fault.granting || !fault.countdown || --fault.countdown)
		return false;
	fault.countdown = fault.lasting;
	fault.refusals++;
	errno = cause;
	return true;
}

EARLY void *malloc(size_t size)
{
	return refuse(ENOMEM) ? NULL : REAL(malloc)(size);
}

EARLY void *calloc(size_t nmemb, size_t size)
{
	return refuse(ENOMEM) ? NULL : REAL(calloc)(nmemb, size);
}

EARLY void *realloc(void *ptr, size_t size)
{
	return refuse(ENOMEM) ? NULL : REAL(realloc)(ptr, size);
}

/* The sanitizer's versions of these two do not go through the above. */
void *reallocarray(void *ptr, size_t nmemb, size_t size)
{
	return refuse(ENOMEM) ? NULL : REAL(reallocarray)(ptr, nmemb, size);
}

char *strdup(const char *s)
{
	return refuse(ENOMEM) ? NULL : REAL(strdup)(s);
}

/* The library's name for it, as it is built with large files. */
void *mmap64(void *addr, size_t len, int prot, int flags, int fd,
	     off64_t offset)
{
	return refuse(ENOMEM) ?
		       MAP_FAILED :
		       REAL(mmap64)(addr, len, prot, flags, fd, offset);
}

void *mremap(void *addr, size_t old_len, size_t new_len, int flags, ...)
{
	return refuse(ENOMEM) ? MAP_FAILED :
				REAL(mremap)(addr, old_len, new_len, flags);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attr,
		   void *(*routine)(void *), void *arg)
{
	int ret;

	if (refuse(EAGAIN))
		return errno;
	/* The sanitizer does not survive a failure inside. */
	fault.granting = true;
	ret = REAL(pthread_create)(thread, attr, routine, arg);
	fault.granting = false;
	return ret;
}

int eventfd(unsigned int count, int flags)
{
	return refuse(EMFILE) ? -1 : REAL(eventfd)(count, flags);
}

int timerfd_create(clockid_t id, int flags)
{
	return refuse(EMFILE) ? -1 : REAL(timerfd_create)(id, flags);
}

int epoll_create1(int flags)
{
	return refuse(EMFILE) ? -1 : REAL(epoll_create1)(flags);
}

int epoll_ctl(int epfd, int op, int fd, struct epoll_event *event)
{
	if (op == EPOLL_CTL_ADD && refuse(ENOMEM))
		return -1;
	return REAL(epoll_ctl)(epfd, op, fd, event);
}

void begin_call(void)
{
	fault.refusals_before_call = fault.refusals;
	why = (struct ktrigger_error){};
}

bool call_failed(int result, const char *call)
{
	bool expected = result == -ENOMEM || result == -EAGAIN ||
			result == -EMFILE;

	if (result >= 0)
		return false;
	fault.countdown = 0;
	if (!expected || fault.refusals == fault.refusals_before_call) {
		fprintf(stderr, "# %s: %d, %s\n", call, result, why.message);
		abort();
	}
	if (strstr(call, "&why"))
		REQUIRE(why.code == result && *why.message);
	return true;
}

static int entries_in(const char *path)
{
	DIR *folder = opendir(path);
	int count = 0;

	REQUIRE(folder);
	while (readdir(folder))
		count++;
	closedir(folder);
	return count;
}

/* Returns whether the scenario got as far as that request. */
static bool fail_one(void (*scenario)(void), int request, bool lasting)
{
	int descriptors = entries_in("/proc/self/fd");

	fault.refusals = 0;
	fault.lasting = lasting;
	fault.countdown = request;
	scenario();
	fault.countdown = 0;

	REQUIRE(entries_in("/proc/self/fd") == descriptors);
	/* Only ".", ".." and this thread. One that was joined stays a while. */
	WAIT_FOR(entries_in("/proc/self/task") == 3);
	return fault.refusals;
}

int fail_in_turn(void (*scenario)(void))
{
	int request = 1;

	/* The C library sets some things up on first use. */
	fail_one(scenario, 0, false);
	while (fail_one(scenario, request, false))
		fail_one(scenario, request++, true);
	printf("# refused each of %d requests\n", request - 1);
	return request - 1;
}
