// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Shorthand for the thin layer. */
#include "helper.h"

enum ktrigger_engine engine_under_test(void)
{
	return getenv("KTRIGGER_MODULE") ? KTRIGGER_ENGINE_KERNEL :
					   KTRIGGER_ENGINE_PROCESS;
}

struct ktrigger *create_on(enum ktrigger_engine engine,
			   struct ktrigger_config config)
{
	struct ktrigger *handle;

	errno = -ktrigger_create(&handle, &config, engine, NULL);
	REQUIRE(!errno);
	REQUIRE(!engine || ktrigger_engine(handle) == engine);
	return handle;
}

int try_add(struct ktrigger *handle, struct ktrigger_add trigger)
{
	uint64_t id = POISON;
	int error = ktrigger_add(handle, &trigger, 1, &id, NULL);

	REQUIRE(!id != !error);
	return error;
}

uint64_t add(struct ktrigger *handle, struct ktrigger_add trigger)
{
	uint64_t id = 0;

	errno = -ktrigger_add(handle, &trigger, 1, &id, NULL);
	REQUIRE(!errno && id);
	return id;
}

int cancel(struct ktrigger *handle, uint64_t id)
{
	return ktrigger_cancel(handle, &id, 1, NULL);
}

struct ktrigger_status status_of(struct ktrigger *handle)
{
	struct ktrigger_status status;

	memset(&status, POISON, sizeof(status));
	REQUIRE(!ktrigger_status(handle, &status));
	return status;
}

struct ktrigger_info info_of(struct ktrigger *handle, uint64_t id)
{
	struct ktrigger_info info;

	memset(&info, POISON, sizeof(info));
	REQUIRE(!ktrigger_get(handle, id, &info));
	return info;
}

int try_take(struct ktrigger *handle)
{
	struct ktrigger_firing firing;

	return ktrigger_read(handle, &firing, 1);
}

struct ktrigger_firing take(struct ktrigger *handle)
{
	struct ktrigger_firing firing;

	memset(&firing, POISON, sizeof(firing));
	REQUIRE(ktrigger_wait(handle, &firing, 1, PATIENCE) == 1);
	REQUIRE(firing.due <= ktrigger_now(handle));
	REQUIRE(!firing.reserved);
	return firing;
}

int events(struct ktrigger *handle, uint64_t timeout)
{
	struct pollfd entry = { .fd = ktrigger_fd(handle), .events = POLLIN };

	REQUIRE(poll(&entry, 1, timeout / MS) >= 0);
	return entry.revents;
}
