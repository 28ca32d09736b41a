// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A trigger that signals an eventfd each second, five times. Whoever holds the
 * eventfd, be it another process or a virtual machine, need not know ktrigger.
 */
#include <err.h>
#include <inttypes.h>
#include <ktrigger.h>
#include <stdio.h>
#include <sys/eventfd.h>

int main(void)
{
	const struct ktrigger_config config = {
		.clock = CLOCK_BOOTTIME,
		.flags = KTRIGGER_SCHEDULE_SIGNAL,
	};
	int fd = eventfd(0, EFD_CLOEXEC);
	const struct ktrigger_add trigger = {
		.cookie = fd,
		.deadline = KTRIGGER_SECOND,
		.period = KTRIGGER_SECOND,
		.count = 5,
		.flags = KTRIGGER_RELATIVE,
	};
	struct ktrigger_error error;
	struct ktrigger *schedule;
	eventfd_t ticks, total = 0;
	uint64_t id;
	int ret;

	if (fd < 0)
		err(1, "eventfd");
	if (ktrigger_create(&schedule, &config, KTRIGGER_ENGINE_KERNEL, &error))
		errx(1, "%s", error.message);
	ret = ktrigger_add(schedule, &trigger, 1, &id, NULL);
	if (ret)
		errx(1, "%s", ktrigger_strerror(ret));

	while (total < trigger.count) {
		if (eventfd_read(fd, &ticks))
			err(1, "read");
		total += ticks;
		printf("tick %" PRIu64 "\n", total);
	}
	ktrigger_close(schedule);
	return 0;
}
