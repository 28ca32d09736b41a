// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What another user can do, and can learn. */
#include <grp.h>
#include <sched.h>
#include <sys/prctl.h>

#include "fixture.h"

#define STAFF 2000

static void become_staff(uid_t uid)
{
	gid_t staff = STAFF;

	become(0);
	REQUIRE(!setgroups(1, &staff));
	REQUIRE(!setresgid(uid, uid, uid));
	REQUIRE(!setresuid(uid, uid, 0));
}

/* The caller may have just @granted of Alice's only schedule. */
static void expect_granted(struct __test_metadata *_metadata, __u32 granted)
{
	bool hidden = !granted && geteuid() != ALICE;
	struct ktrigger_status next = {};
	int fd = open_device();

	EXPECT_EQ(hidden ? -ENOENT : 0,
		  call(fd, KTRIGGER_IOC_NEXT_SCHEDULE, &next));
	EXPECT_STREQ(hidden ? "" : "jobs", next.config.name);
	EXPECT_EQ(granted, next.access);
	close(fd);

	for (__u32 access = 0; access <= READ_WRITE; access += 2) {
		fd = open_named(ALICE, "jobs", access);
		if (hidden) {
			EXPECT_EQ(-ENOENT, fd);
		} else if (access & ~granted) {
			EXPECT_EQ(-EACCES, fd);
		} else {
			EXPECT_EQ(access, status_of(fd).access);
			close(fd);
		}
	}
}

TEST_F(device, every_mode_grants_what_it_says)
{
	for (__u32 mode = 0; mode <= 0666; mode++) {
		int fd;

		if (mode & 0111)
			continue;
		become_staff(ALICE);
		fd = CREATE(.name = "jobs", .mode = mode, .group = STAFF,
			    .flags = KTRIGGER_SCHEDULE_GROUP);
		ASSERT_LE(0, fd);
		expect_granted(_metadata, mode >> 6);
		become_staff(BOB);
		expect_granted(_metadata, mode >> 3 & 7);
		become(BOB);
		expect_granted(_metadata, mode & 7);
		become(0);
		expect_granted(_metadata, READ_WRITE);
		ASSERT_EQ(0, call(fd, KTRIGGER_IOC_DESTROY, NULL));
		close(fd);
	}
}

TEST_F(device, names_belong_to_their_owner)
{
	become(ALICE);
	ASSERT_LE(0, CREATE(.name = "jobs", .mode = 0666));
	become(BOB);
	EXPECT_EQ(-ENOENT, open_named(KTRIGGER_SELF, "jobs", 0));
	ASSERT_LE(0, CREATE(.name = "jobs"));
	EXPECT_EQ(BOB, status_of(open_named(KTRIGGER_SELF, "jobs", 0)).owner);
	EXPECT_EQ(ALICE, status_of(open_named(ALICE, "jobs", 0)).owner);
	EXPECT_EQ(ALICE, status_of(open_named(ALICE, "jobs", 0)).config.group);
}

TEST_F(device, only_the_owner_or_root_controls)
{
	int owners, others;

	become(ALICE);
	owners = CREATE(.name = "jobs", .mode = 0666);
	become(BOB);
	others = open_named(ALICE, "jobs", READ_WRITE);
	EXPECT_EQ(-EPERM, call(others, KTRIGGER_IOC_PAUSE, NULL));
	EXPECT_EQ(-EPERM, call(others, KTRIGGER_IOC_DESTROY, NULL));
	EXPECT_EQ(-EPERM, call(owners, KTRIGGER_IOC_DESTROY, NULL));
	ADD(others, .deadline = PAST);
	EXPECT_LT(0, try_take(others));

	become(ALICE);
	EXPECT_EQ(0, call(owners, KTRIGGER_IOC_PAUSE, NULL));
	become(BOB);
	EXPECT_EQ(-EPERM, call(others, KTRIGGER_IOC_RESUME, NULL));
	EXPECT_EQ(KTRIGGER_SCHEDULE_PAUSED, status_of(others).config.flags);
	become(0);
	EXPECT_EQ(0, call(others, KTRIGGER_IOC_DESTROY, NULL));
}

TEST_F(device, writer_alone_learns_of_no_firing)
{
	int fd;

	become(ALICE);
	ADD(CREATE(.name = "inbox", .mode = 0622), .deadline = PAST);
	become(BOB);
	fd = open_named(ALICE, "inbox", KTRIGGER_ACCESS_WRITE);
	EXPECT_EQ(POLLERR, events(fd));
	EXPECT_EQ(-EBADF, try_take(fd));
}

TEST_F(device, foreign_group_needs_privilege)
{
	become(ALICE);
	EXPECT_EQ(-EPERM, CREATE(.name = "jobs", .group = STAFF,
				 .flags = KTRIGGER_SCHEDULE_GROUP));
	EXPECT_EQ(-ENOENT, open_named(ALICE, "jobs", 0));
}

TEST_F(device, waking_needs_privilege_each_time)
{
	int fd = CREATE(.flags = KTRIGGER_SCHEDULE_WAKE);
	__u64 id = ADD(fd, .deadline = FAR);

	become(ALICE);
	EXPECT_EQ(-EPERM, CREATE(.flags = KTRIGGER_SCHEDULE_WAKE));
	EXPECT_EQ(-EPERM, TRY_ADD(fd, .deadline = FAR));
	EXPECT_EQ(-EPERM, MOVE(fd, .id = id, .deadline = PAST));
	EXPECT_EQ(FAR, info_of(fd, id).due);
	EXPECT_EQ(0, cancel(fd, id));
	EXPECT_EQ(0, status_of(fd).live);
}

TEST_F(device, root_of_a_user_namespace_is_an_ordinary_user)
{
	pid_t child;

	become(ALICE);
	ASSERT_LE(0, CREATE(.name = "secret", .mode = 0600));
	ASSERT_LE(0, CREATE(.name = "shared", .mode = 0666));
	become(BOB);
	child = spawn();
	if (!child) {
		struct ktrigger_status next = {};
		int shared = open_named(ALICE, "shared", READ_WRITE);

		/* Changing user left /proc/self to root. */
		REQUIRE(!prctl(PR_SET_DUMPABLE, 1));
		REQUIRE(!unshare(CLONE_NEWUSER));
		REQUIRE(!write_text("/proc/self/uid_map", "0 1002 1"));

		REQUIRE(CREATE(.flags = KTRIGGER_SCHEDULE_WAKE) == -EPERM);
		REQUIRE(call(shared, KTRIGGER_IOC_DESTROY, NULL) == -EPERM);
		REQUIRE(open_named(ALICE, "secret", 0) == -EINVAL);
		REQUIRE(status_of(CREATE(.name = "own", .mode = 0600)).owner ==
			0);
		REQUIRE(!call(shared, KTRIGGER_IOC_NEXT_SCHEDULE, &next));
		REQUIRE(!strcmp(next.config.name, "own"));
		REQUIRE(call(shared, KTRIGGER_IOC_NEXT_SCHEDULE, &next) ==
			-ENOENT);
		next.owner = ALICE;
		REQUIRE(call(shared, KTRIGGER_IOC_NEXT_SCHEDULE, &next) ==
			-EINVAL);
		_exit(0);
	}
	EXPECT_EQ(0, reap(child));
	EXPECT_LE(0, open_named(BOB, "own", READ_WRITE));
}

TEST_HARNESS_MAIN
