// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Processes race every call, amid signals, kills, clock steps, CPU hotplug and
 * attempts to unload. Each round ends with an audit and a fresh module.
 *
 * CPUs go offline only if $HOTPLUG is set: in a starved guest, that now and then
 * makes Linux 6.12's scheduler warn about its deadline server.
 */
#include <sys/prctl.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>

#include "racer.h"

#define RACERS 4
#define ROUND (3 * SECOND)
/* A slow machine takes longer over a round, rather than test nothing. */
#define LEAST_CALLS 2000

static pid_t racers[RACERS];
static struct tally tally;
static unsigned int rounds, kills, steps, hotplugs;

/* Each is a process group, which takes in the children that it forks. */
static void start_racer(int racer)
{
	rand_r(&seed);
	racers[racer] = spawn();
	if (!racers[racer]) {
		REQUIRE(!setpgid(0, 0));
		race();
	}
	REQUIRE(!setpgid(racers[racer], 0));
}

static void kill_racer(int racer)
{
	int status;

	REQUIRE(!kill(-racers[racer], SIGKILL));
	while (waitpid(-racers[racer], &status, 0) > 0)
		REQUIRE(!status || status == SIGKILL);
	kills++;

	/* It may have died between a pause and its resume. */
	for (int queue = 0; queue < QUEUES; queue++)
		REQUIRE(!call(arena->queues[queue], KTRIGGER_IOC_RESUME, NULL));
	REQUIRE(!call(arena->signalling, KTRIGGER_IOC_RESUME, NULL));
}

static void step(int64_t by)
{
	__u64 back = by < 0 ? -by : 0;

	arena->back_begun += back;
	step_clock(by);
	arena->back_done += back;
	steps++;
}

static void set_cpu(int cpu, bool online)
{
	char path[64];

	sprintf(path, "/sys/devices/system/cpu/cpu%d/online", cpu);
	write_number(path, online);
}

static void disturb(void)
{
	static const int64_t spans[] = { MS, SECOND, 2 * HOUR, YEAR };
	int racer = roll(RACERS), choice = roll(100);

	if (choice < 3) {
		kill_racer(racer);
		start_racer(racer);
	} else if (choice < 8) {
		step(spans[roll(ARRAY_SIZE(spans))] * (roll(2) ? 1 : -1));
	} else if (choice < 10) {
		step(-clock_stepped);
	} else if (choice < 11 && getenv("HOTPLUG")) {
		int cpu = 1 + roll(get_nprocs_conf() - 1);

		set_cpu(cpu, false);
		set_cpu(cpu, true);
		hotplugs++;
	} else if (choice < 13) {
		REQUIRE(unload() == -EWOULDBLOCK);
	} else {
		REQUIRE(!kill(-racers[racer], SIGUSR1));
	}
}

/* Read all that is due, and cancel the rest, none of which may be. */
static void empty_queue(int queue)
{
	int fd = arena->queues[queue];
	__u64 before = status_of(fd).now;
	struct ktrigger_info info;
	struct ktrigger_list list = { .items = POINTER(&info), .capacity = 1 };

	while (read_queue(queue, 0) > 0)
		;
	while (call(fd, KTRIGGER_IOC_LIST, &list) > 0) {
		struct entry *entry = entry_of(info.cookie);

		REQUIRE(info.due > before && !entry->cancelled);
		REQUIRE(!cancel(fd, info.id));
		entry->cancelled = true;
	}
	REQUIRE(!status_of(fd).live);
	close(fd);
}

static void run_round(void)
{
	__u64 end = now(CLOCK_MONOTONIC) + ROUND;
	__u64 calls = arena->calls + LEAST_CALLS;

	open_ledger();
	open_arena();
	for (int racer = 0; racer < RACERS; racer++)
		start_racer(racer);
	while (now(CLOCK_MONOTONIC) < end || arena->calls < calls) {
		disturb();
		usleep(roll(5000));
	}
	for (int racer = 0; racer < RACERS; racer++)
		kill_racer(racer);

	for (int queue = 0; queue < QUEUES; queue++)
		empty_queue(queue);
	audit_ledger(&tally);
	restore_clock();
	close(arena->signalling);
	close(arena->post[0]);
	close(arena->post[1]);
	clean_up();
	WAIT_FOR(!unload());
	REQUIRE(!load());
	rounds++;
}

static bool report(void)
{
	printf("# %u rounds, %llu calls, %u kills, %u steps, %u hotplugs\n",
	       rounds, (__u64)arena->calls, kills, steps, hotplugs);
	printf("# %llu triggers: %llu fired, %llu cancelled\n", tally.triggers,
	       tally.fired, tally.cancelled);
	printf("# %llu were being added or cancelled at a kill\n",
	       tally.in_doubt);
	return tally.fired && tally.cancelled;
}

int main(int argc, char **argv)
{
	arena = mmap(NULL, sizeof(*arena), PROT_READ | PROT_WRITE,
		     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	REQUIRE(arena != MAP_FAILED && get_nprocs_conf() > 1);
	REQUIRE(!prctl(PR_SET_CHILD_SUBREAPER, 1));
	catch_signal(0);
	return repeat(argc, argv, run_round, report);
}
