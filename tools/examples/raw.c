// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The device with no library: add three triggers in one ioctl, poll and read. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/ktrigger.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define SECOND 1000000000ULL
#define COUNT 3

int main(void)
{
	const struct ktrigger_config config = { .clock = CLOCK_BOOTTIME };
	const struct ktrigger_add triggers[COUNT] = {
		{ 3, 3 * SECOND, .flags = KTRIGGER_RELATIVE },
		{ 1, 1 * SECOND, .flags = KTRIGGER_RELATIVE },
		{ 2, 2 * SECOND, .flags = KTRIGGER_RELATIVE },
	};
	uint64_t ids[COUNT];
	struct ktrigger_batch batch = {
		.items = (uintptr_t)triggers,
		.ids = (uintptr_t)ids,
		.count = COUNT,
	};
	struct pollfd device = { .events = POLLIN };
	struct ktrigger_firing firing;
	int left = COUNT;

	device.fd = open(KTRIGGER_DEVICE, O_RDWR | O_NONBLOCK | O_CLOEXEC);
	if (device.fd < 0)
		err(1, KTRIGGER_DEVICE);
	if (ioctl(device.fd, KTRIGGER_IOC_CREATE, &config))
		err(1, "create");
	if (ioctl(device.fd, KTRIGGER_IOC_ADD, &batch) != COUNT)
		err(1, "add");
	if (batch.error) {
		errno = -batch.error;
		err(1, "add");
	}

	while (left) {
		if (poll(&device, 1, -1) < 0)
			err(1, "poll");
		if (read(device.fd, &firing, sizeof(firing)) > 0) {
			printf("cookie %llu fired\n", firing.cookie);
			left--;
		} else if (errno != EAGAIN) {
			err(1, "read");
		}
	}
	return 0;
}
