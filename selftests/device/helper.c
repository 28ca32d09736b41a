// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Shorthand for the device's raw interface. */
#include <grp.h>
#include <limits.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <sys/wait.h>

#include "helper.h"

#define CHUNK 512

static struct {
	char path[64];
	__u64 value;
} saved_limits[16];
static int saved_count;

long result(long value)
{
	return value < 0 ? -errno : value;
}

int call(int fd, unsigned long command, void *argument)
{
	return result(ioctl(fd, command, argument));
}

int open_device(void)
{
	int fd = open(KTRIGGER_DEVICE, O_RDWR | O_NONBLOCK);

	REQUIRE(fd >= 0);
	return fd;
}

static int open_bound(unsigned long command, void *argument)
{
	int fd = open_device();
	int error = call(fd, command, argument);

	if (error)
		close(fd);
	return error ?: fd;
}

int create(struct ktrigger_config config)
{
	return open_bound(KTRIGGER_IOC_CREATE, &config);
}

int create_signalling(void)
{
	return CREATE(.clock = CLOCK_REALTIME,
		      .flags = KTRIGGER_SCHEDULE_SIGNAL);
}

int open_named(uid_t owner, const char *name, __u32 access)
{
	struct ktrigger_open request = { .owner = owner, .access = access };

	memcpy(request.name, name, strnlen(name, sizeof(request.name)));
	return open_bound(KTRIGGER_IOC_OPEN, &request);
}

static int batch_of_one(int fd, unsigned long command, void *item, __u64 *id)
{
	struct ktrigger_batch batch = {
		.items = POINTER(item),
		.ids = POINTER(id),
		.count = 1,
		.error = POISON,
	};
	int taken = call(fd, command, &batch);

	REQUIRE(taken < 0 || taken == 1);
	REQUIRE(taken < 0 || !id || !*id != !batch.error);
	return taken < 0 ? taken : batch.error;
}

int try_add(int fd, struct ktrigger_add trigger, __u64 *id)
{
	__u64 unwanted = POISON;

	return batch_of_one(fd, KTRIGGER_IOC_ADD, &trigger, id ?: &unwanted);
}

__u64 add(int fd, struct ktrigger_add trigger)
{
	__u64 id = POISON;

	errno = -try_add(fd, trigger, &id);
	REQUIRE(!errno);
	return id;
}

int move(int fd, struct ktrigger_move item)
{
	return batch_of_one(fd, KTRIGGER_IOC_MOVE, &item, NULL);
}

int cancel(int fd, __u64 id)
{
	return batch_of_one(fd, KTRIGGER_IOC_CANCEL, &id, NULL);
}

void fill(int fd, __u32 count, __u64 first, __u64 step, __u64 *ids)
{
	struct ktrigger_add items[CHUNK] = {};
	__u64 unwanted[CHUNK];

	for (__u32 done = 0; done < count; done += CHUNK) {
		struct ktrigger_batch batch = {
			.items = POINTER(items),
			.ids = POINTER(ids ? ids + done : unwanted),
			.count = MIN(CHUNK, count - done),
		};

		for (__u32 i = 0; i < batch.count; i++) {
			items[i].cookie = done + i;
			items[i].deadline = first + (done + i) * step;
		}
		REQUIRE(call(fd, KTRIGGER_IOC_ADD, &batch) == (int)batch.count);
		errno = -batch.error;
		REQUIRE(!batch.error);
	}
}

struct ktrigger_status status_of(int fd)
{
	struct ktrigger_status status;

	memset(&status, POISON, sizeof(status));
	REQUIRE(!call(fd, KTRIGGER_IOC_STATUS, &status));
	return status;
}

struct ktrigger_info info_of(int fd, __u64 id)
{
	struct ktrigger_info info;

	memset(&info, POISON, sizeof(info));
	info.id = id;
	REQUIRE(!call(fd, KTRIGGER_IOC_GET, &info));
	return info;
}

static int poll_one(int fd, int timeout)
{
	struct pollfd entry = { .fd = fd, .events = POLLIN | POLLOUT };

	REQUIRE(poll(&entry, 1, timeout) >= 0);
	return entry.revents;
}

int events(int fd)
{
	return poll_one(fd, 0);
}

int await_events(int fd)
{
	return poll_one(fd, PATIENCE / MS);
}

long try_take(int fd)
{
	struct ktrigger_firing firing;

	return result(read(fd, &firing, sizeof(firing)));
}

static size_t take_some(int fd, struct ktrigger_firing *firings, size_t most)
{
	long size;

	while ((size = result(read(fd, firings, most * sizeof(*firings)))) < 0)
		REQUIRE(size == -EAGAIN && await_events(fd) == POLLIN);
	REQUIRE(size && size % sizeof(*firings) == 0);
	return size / sizeof(*firings);
}

struct ktrigger_firing take(int fd)
{
	struct ktrigger_firing firing;

	memset(&firing, POISON, sizeof(firing));
	take_some(fd, &firing, 1);
	REQUIRE(!firing.reserved);
	return firing;
}

void take_in_order(int fd, __u64 cookie, __u64 count)
{
	struct ktrigger_firing firings[CHUNK];

	while (count) {
		size_t taken = take_some(fd, firings, MIN(CHUNK, count));

		for (size_t i = 0; i < taken; i++)
			REQUIRE(firings[i].cookie == cookie + i);
		cookie += taken;
		count -= taken;
	}
}

int new_eventfd(void)
{
	int event = eventfd(0, EFD_NONBLOCK);

	REQUIRE(event >= 0);
	return event;
}

__u64 signals(int event)
{
	eventfd_t count = 0;

	REQUIRE(!eventfd_read(event, &count) || errno == EAGAIN);
	return count;
}

static void *run_reader(void *argument)
{
	struct reader *reader = argument;

	reader->tid = gettid();
	reader->result = result(
		read(reader->fd, &reader->firing, sizeof(reader->firing)));
	return NULL;
}

static bool sleeps_in_read(pid_t tid)
{
	char path[32];
	const char *text;
	char *end;

	snprintf(path, sizeof(path), "/proc/%d/syscall", tid);
	text = read_text(path);
	return strtol(text, &end, 10) == SYS_read && end != text;
}

void start_reader(struct reader *reader, int fd)
{
	*reader = (struct reader){ .fd = fd };
	REQUIRE(!fcntl(fd, F_SETFL, 0));
	REQUIRE(!pthread_create(&reader->thread, NULL, run_reader, reader));
	WAIT_FOR(reader->tid && sleeps_in_read(reader->tid));
}

long join_reader(struct reader *reader)
{
	WAIT_FOR(!pthread_tryjoin_np(reader->thread, NULL));
	return reader->result;
}

static void do_nothing(int number)
{
	(void)number;
}

void catch_signal(int flags)
{
	struct sigaction action = { .sa_handler = do_nothing,
				    .sa_flags = flags };

	REQUIRE(!sigaction(SIGUSR1, &action, NULL));
}

void *before_bad_page(size_t size)
{
	size_t good = roundup(size, PAGE);
	char *memory = mmap(NULL, good + PAGE, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	REQUIRE(memory != MAP_FAILED);
	REQUIRE(!mprotect(memory + good, PAGE, PROT_NONE));
	return memory + good - size;
}

bool is_poisoned(const void *memory, size_t size)
{
	const unsigned char *bytes = memory;

	while (size && bytes[size - 1] == POISON)
		size--;
	return !size;
}

pid_t spawn(void)
{
	pid_t child = fork();

	REQUIRE(child >= 0);
	if (!child)
		REQUIRE(!prctl(PR_SET_PDEATHSIG, SIGKILL));
	return child;
}

int reap(pid_t child)
{
	int status;

	REQUIRE(waitpid(child, &status, 0) == child);
	return status;
}

void become(uid_t uid)
{
	REQUIRE(!setresuid(0, 0, 0));
	REQUIRE(!setgroups(0, NULL));
	REQUIRE(!setresgid(uid, uid, uid));
	REQUIRE(!setresuid(uid, uid, 0));
}

const char *read_text(const char *path)
{
	static char *text;
	static size_t size;
	FILE *file = fopen(path, "r");

	REQUIRE(file);
	REQUIRE(getdelim(&text, &size, 0, file) > 0);
	fclose(file);
	return text;
}

__u64 number_after(const char *text, const char *key)
{
	text = strstr(text, key);
	REQUIRE(text);
	return strtoull(text + strlen(key), NULL, 10);
}

int write_text(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_TRUNC);
	long written;

	REQUIRE(fd >= 0);
	written = result(write(fd, text, strlen(text)));
	close(fd);
	return MIN(written, 0);
}

void write_number(const char *path, __u64 number)
{
	char text[24];

	snprintf(text, sizeof(text), "%llu", number);
	REQUIRE(!write_text(path, text));
}

void set_limit(const char *name, __u64 value)
{
	char *path = saved_limits[saved_count].path;

	snprintf(path, sizeof(saved_limits->path),
		 "/sys/module/ktrigger/parameters/%s", name);
	saved_limits[saved_count++].value = strtoull(read_text(path), NULL, 10);
	write_number(path, value);
}

/* Recording names would patch the scheduler's code: see tools/vm/run. */
void trace(const char *names)
{
	write_number("/sys/kernel/tracing/options/record-cmd", 0);
	REQUIRE(!write_text("/sys/kernel/tracing/set_event", names));
	REQUIRE(!write_text(TRACE, ""));
}

int suspend(int seconds)
{
	struct itimerspec rescue = { .it_value.tv_sec = seconds };
	int timer = timerfd_create(CLOCK_BOOTTIME_ALARM, 0), error;

	REQUIRE(!timerfd_settime(timer, 0, &rescue, NULL));
	error = write_text("/sys/power/state", "mem");
	close(timer);
	return error;
}

int load(void)
{
	int image = open(getenv("KTRIGGER_MODULE"), O_RDONLY);
	int error = result(syscall(SYS_finit_module, image, "", 0));

	close(image);
	return error;
}

int unload(void)
{
	return result(syscall(SYS_delete_module, "ktrigger", O_NONBLOCK));
}

void clean_up(void)
{
	struct ktrigger_status next = {};
	int device;

	become(0);
	while (saved_count--)
		write_number(saved_limits[saved_count].path,
			     saved_limits[saved_count].value);
	saved_count = 0;

	device = open_device();
	while (!call(device, KTRIGGER_IOC_NEXT_SCHEDULE, &next)) {
		int fd = open_named(next.owner, next.config.name, 0);

		REQUIRE(!call(fd, KTRIGGER_IOC_DESTROY, NULL));
		close(fd);
	}
	close(device);
}
