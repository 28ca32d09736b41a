// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Binding a file to a schedule, and finding schedules by name. */
#include "fixture.h"

static const char bad_names[][KTRIGGER_NAME_SIZE] = {
	".hidden",
	"-dash",
	"_under",
	"a/b",
	"a b",
	"a\n",
	"caf\xc3\xa9",
	"a\0b",
	"\0a",
	"a-name-that-fills-its-field-and-leaves-no-room-for-the-last-zero",
};

TEST_F(device, bad_configurations_leave_the_file_unbound)
{
	struct ktrigger_config bad[] = {
		{ .clock = CLOCK_PROCESS_CPUTIME_ID },
		{ .clock = CLOCK_MONOTONIC_RAW },
		{ .clock = CLOCK_BOOTTIME_ALARM },
		{ .clock = -1 },
		{ .flags = KTRIGGER_SCHEDULE_PAUSED },
		{ .flags = 1U << 31 },
		{ .clock = CLOCK_MONOTONIC, .flags = KTRIGGER_SCHEDULE_WAKE },
		{ .clock = CLOCK_TAI, .flags = KTRIGGER_SCHEDULE_WAKE },
		{ .slack = END_OF_TIME + 1 },
		{ .mode = 0600 },
		{ .name = "a", .mode = 0700 },
		{ .name = "a", .mode = 04600 },
		{ .name = "a", .group = BOB },
		{ .name = "a", .flags = KTRIGGER_SCHEDULE_GROUP, .group = -1 },
	};
	struct ktrigger_config good = { .name = "a" };
	int fd = open_device();

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		ASSERT_EQ(-EINVAL, call(fd, KTRIGGER_IOC_CREATE, &bad[i]))
		TH_LOG("configuration %zu", i);
		EXPECT_EQ(-ENOTCONN, try_take(fd));
	}
	EXPECT_EQ(0, call(fd, KTRIGGER_IOC_CREATE, &good));
}

TEST_F(device, bad_names)
{
	int fd = open_device();

	for (size_t i = 0; i < ARRAY_SIZE(bad_names); i++) {
		struct ktrigger_status next = {};
		struct ktrigger_open request = {};

		memcpy(next.config.name, bad_names[i], KTRIGGER_NAME_SIZE);
		memcpy(request.name, bad_names[i], KTRIGGER_NAME_SIZE);
		EXPECT_EQ(-EINVAL, create(next.config)) TH_LOG("name %zu", i);
		EXPECT_EQ(-EINVAL, call(fd, KTRIGGER_IOC_OPEN, &request));
		EXPECT_EQ(-EINVAL, call(fd, KTRIGGER_IOC_NEXT_SCHEDULE, &next));
	}
	EXPECT_EQ(-EINVAL, open_named(0, "", 0));
}

TEST_F(device, status_repeats_the_configuration)
{
	struct ktrigger_config config = {
		.clock = CLOCK_TAI,
		.flags = KTRIGGER_SCHEDULE_GROUP,
		.slack = 7 * MS,
		.mode = 0664,
		.group = BOB,
		.name = "9-Longest.name_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
	};
	struct ktrigger_status status;

	ASSERT_EQ(KTRIGGER_NAME_SIZE - 1, strlen(config.name));
	umask(0777);
	ASSERT_LE(0, create(config));
	status = status_of(open_named(KTRIGGER_SELF, config.name, 0));
	EXPECT_EQ(0, memcmp(&config, &status.config, sizeof(config)));
	EXPECT_EQ(0, status.owner);
}

TEST_F(device, a_file_is_bound_once)
{
	struct ktrigger_config config = { .name = "new" };
	struct ktrigger_open request = { .name = "old" };

	ASSERT_LE(0, CREATE(.name = "old"));
	EXPECT_EQ(-EISCONN, call(self->fd, KTRIGGER_IOC_CREATE, &config));
	EXPECT_EQ(-EISCONN, call(self->fd, KTRIGGER_IOC_OPEN, &request));
	EXPECT_EQ(CLOCK_MONOTONIC, status_of(self->fd).config.clock);
	EXPECT_EQ(-ENOENT, open_named(0, "new", 0));
}

TEST_F(device, a_name_is_taken_until_destroyed)
{
	int first = CREATE(.name = "jobs");

	ADD(first, .deadline = FAR);
	EXPECT_EQ(-EEXIST, CREATE(.name = "jobs", .clock = CLOCK_TAI));
	EXPECT_EQ(-ENOENT, open_named(0, "Jobs", 0));
	EXPECT_EQ(-EINVAL, open_named(0, "jobs", 1));
	EXPECT_EQ(1, status_of(open_named(0, "jobs", 0)).live);

	ASSERT_EQ(0, call(first, KTRIGGER_IOC_DESTROY, NULL));
	EXPECT_EQ(-ENOENT, open_named(0, "jobs", 0));
	EXPECT_EQ(0, status_of(CREATE(.name = "jobs")).live);
	EXPECT_EQ(-ENODEV, call(first, KTRIGGER_IOC_DESTROY, NULL));
	EXPECT_LE(0, open_named(0, "jobs", 0));
}

TEST_F(device, next_walks_by_owner_and_name)
{
	static const struct {
		uid_t owner;
		const char *name;
	} order[] = { { 0, "z" },
		      { ALICE, "B" },
		      { ALICE, "a" },
		      { ALICE, "ab" },
		      { BOB, "a" } };
	struct ktrigger_status next = {};

	for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
		struct ktrigger_config config = {};
		size_t shuffled = (i * 3 + 2) % ARRAY_SIZE(order);

		become(order[shuffled].owner);
		strcpy(config.name, order[shuffled].name);
		fill(create(config), shuffled, FAR, 0, NULL);
	}
	become(0);
	for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
		ASSERT_EQ(0, call(self->fd, KTRIGGER_IOC_NEXT_SCHEDULE, &next));
		EXPECT_EQ(order[i].owner, next.owner);
		EXPECT_STREQ(order[i].name, next.config.name);
		EXPECT_EQ(i, next.live);
		/* The walk survives the loss of the place where it stands. */
		if (i % 2)
			call(open_named(next.owner, next.config.name, 0),
			     KTRIGGER_IOC_DESTROY, NULL);
	}
	EXPECT_EQ(-ENOENT, call(self->fd, KTRIGGER_IOC_NEXT_SCHEDULE, &next));
	EXPECT_EQ(BOB, next.owner);
}

TEST_HARNESS_MAIN
