// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The thin layer, short of memory and descriptors. */
#include <kselftest_harness.h>
#include <ktrigger/handle.h>

#include "inject.h"

#define COUNT 6000

static struct ktrigger_add adds[COUNT];
static uint64_t ids[COUNT];

/* As one batch, and then singly each element that failed. */
static void add_all(struct ktrigger *handle)
{
	static int errors[COUNT];
	bool failed;
	int ret;

	begin_call();
	ret = ktrigger_add(handle, adds, COUNT, ids, errors);
	failed = call_failed(ret, "ktrigger_add");
	for (int i = 0; i < COUNT; i++) {
		REQUIRE(errors[i] ? failed && errors[i] == ret && !ids[i] :
				    ids[i]);
		if (errors[i])
			REQUIRE(!ktrigger_add(handle, &adds[i], 1, &ids[i],
					      NULL));
	}
}

static void read_all(struct ktrigger *handle)
{
	struct ktrigger_firing firings[256];
	struct ktrigger_status status;
	uint64_t due = 0;

	for (int left = COUNT; left;) {
		ssize_t count = ktrigger_wait(handle, firings, 256, PATIENCE);

		REQUIRE(count > 0);
		for (int i = 0; i < count; i++, left--) {
			REQUIRE(firings[i].due >= due);
			REQUIRE(firings[i].id == ids[firings[i].cookie]);
			due = firings[i].due;
			ids[firings[i].cookie] = 0;
		}
	}
	REQUIRE(!ktrigger_status(handle, &status));
	REQUIRE(!status.live && status.fired == COUNT);
}

/* Only adding may fail: not moving, sorting or firing. */
static void add_move_and_fire(void)
{
	const struct ktrigger_config config = { .clock = CLOCK_MONOTONIC };
	static struct ktrigger_move moves[COUNT];
	struct ktrigger *handle;

	RETRY(ktrigger_create(&handle, &config, KTRIGGER_ENGINE_AUTO, &why));
	add_all(handle);
	for (int i = 0; i < COUNT; i++) {
		moves[i].id = ids[i];
		moves[i].deadline = PAST + i * 7919 % COUNT * 1000;
	}
	REQUIRE(!ktrigger_move(handle, moves, COUNT, NULL));
	read_all(handle);
	ktrigger_close(handle);
}

TEST(each_trigger_that_was_added_fires_once)
{
	for (int i = 0; i < COUNT; i++) {
		adds[i].cookie = i;
		adds[i].deadline = FAR + i * SECOND;
	}
	EXPECT_GT(fail_in_turn(add_move_and_fire), 0);
}

TEST_HARNESS_MAIN
