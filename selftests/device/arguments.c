// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What all ioctls share: layouts, sizes, bad pointers and the file's state. */
#include "fixture.h"

#define RESIZED(command, size) \
	_IOC(_IOC_DIR(command), _IOC_TYPE(command), _IOC_NR(command), size)

union argument {
	struct ktrigger_config config;
	struct ktrigger_open open;
	struct ktrigger_batch batch;
	struct ktrigger_info info;
	struct ktrigger_list list;
	struct ktrigger_status status;
	struct ktrigger_notify notify;
	unsigned char bytes[1024];
};

static const struct command {
	unsigned long number;
	bool binds;
	bool needs_schedule;
	__u32 access;
} commands[] = {
	{ KTRIGGER_IOC_CREATE, .binds = true },
	{ KTRIGGER_IOC_OPEN, .binds = true },
	{ KTRIGGER_IOC_ADD, false, true, KTRIGGER_ACCESS_WRITE },
	{ KTRIGGER_IOC_MOVE, false, true, KTRIGGER_ACCESS_WRITE },
	{ KTRIGGER_IOC_CANCEL, false, true, KTRIGGER_ACCESS_WRITE },
	{ KTRIGGER_IOC_GET, false, true, KTRIGGER_ACCESS_READ },
	{ KTRIGGER_IOC_LIST, false, true, KTRIGGER_ACCESS_READ },
	{ KTRIGGER_IOC_NOTIFY, false, true, KTRIGGER_ACCESS_READ },
	{ KTRIGGER_IOC_STATUS, .needs_schedule = true },
	{ KTRIGGER_IOC_BUCKETS, .needs_schedule = true },
	{ KTRIGGER_IOC_NEXT_SCHEDULE, .needs_schedule = false },
	{ KTRIGGER_IOC_PAUSE, .needs_schedule = true },
	{ KTRIGGER_IOC_RESUME, .needs_schedule = true },
	{ KTRIGGER_IOC_DESTROY, .needs_schedule = true },
};

#define for_each_command(c)                      \
	for (const struct command *c = commands; \
	     c < commands + ARRAY_SIZE(commands); c++)

#define NAME_COMMAND(c) TH_LOG("command %lu", _IOC_NR((c)->number))

static __u64 known_id;

/* The schedule that valid arguments speak of. */
static int create_target(void)
{
	int fd = CREATE(.name = "target", .mode = 0600);

	known_id = ADD(fd, .deadline = FAR);
	return fd;
}

static union argument *valid_argument(const struct command *command)
{
	static union argument argument;
	static struct ktrigger_info room;
	static __u64 id;

	memset(&argument, 0, sizeof(argument));
	switch (command->number) {
	case KTRIGGER_IOC_OPEN:
		strcpy(argument.open.name, "target");
		break;
	case KTRIGGER_IOC_ADD:
		argument.batch.ids = POINTER(&id);
		break;
	case KTRIGGER_IOC_GET:
		argument.info.id = known_id;
		break;
	case KTRIGGER_IOC_LIST:
		argument.list.items = POINTER(&room);
		argument.list.capacity = 1;
		break;
	case KTRIGGER_IOC_NOTIFY:
		argument.notify.fd = -1;
		break;
	}
	return &argument;
}

/* Zero if @command succeeds as @number, on a fresh file if it binds one. */
static int run(int fd, const struct command *command, unsigned long number,
	       void *argument)
{
	int outcome = call(command->binds ? open_device() : fd, number,
			   argument);

	return outcome < 0 ? outcome : 0;
}

static int run_valid(int fd, const struct command *command)
{
	return run(fd, command, command->number, valid_argument(command));
}

/* The size is part of the number, so this pins the layouts too. */
TEST_F(device, command_numbers_are_fixed)
{
	EXPECT_EQ(0x4058d700, KTRIGGER_IOC_CREATE);
	EXPECT_EQ(0x4048d701, KTRIGGER_IOC_OPEN);
	EXPECT_EQ(0xc020d702, KTRIGGER_IOC_ADD);
	EXPECT_EQ(0xc020d703, KTRIGGER_IOC_MOVE);
	EXPECT_EQ(0xc020d704, KTRIGGER_IOC_CANCEL);
	EXPECT_EQ(0xc028d705, KTRIGGER_IOC_GET);
	EXPECT_EQ(0xc010d706, KTRIGGER_IOC_LIST);
	EXPECT_EQ(0x8290d707, KTRIGGER_IOC_STATUS);
	EXPECT_EQ(0x8068d708, KTRIGGER_IOC_BUCKETS);
	EXPECT_EQ(0xc290d709, KTRIGGER_IOC_NEXT_SCHEDULE);
	EXPECT_EQ(0x4008d70a, KTRIGGER_IOC_NOTIFY);
	EXPECT_EQ(0xd70b, KTRIGGER_IOC_PAUSE);
	EXPECT_EQ(0xd70c, KTRIGGER_IOC_RESUME);
	EXPECT_EQ(0xd70d, KTRIGGER_IOC_DESTROY);
	EXPECT_EQ(32, sizeof(struct ktrigger_add));
	EXPECT_EQ(32, sizeof(struct ktrigger_move));
	EXPECT_EQ(40, sizeof(struct ktrigger_firing));
}

TEST_F(device, unknown_commands)
{
	union argument argument = {};
	int unbound = open_device();

	for (int nr = _IOC_NR(KTRIGGER_IOC_DESTROY) + 1; nr < 256; nr++) {
		EXPECT_EQ(-ENOTTY, call(self->fd, _IO(KTRIGGER_IOC_MAGIC, nr),
					&argument));
		EXPECT_EQ(-ENOTTY, call(unbound, _IO(KTRIGGER_IOC_MAGIC, nr),
					&argument));
	}
	EXPECT_EQ(-ENOTTY, call(self->fd, KTRIGGER_IOC_DESTROY + 0x100, NULL));
	EXPECT_EQ(0, isatty(self->fd));
	EXPECT_EQ(0, events(self->fd));
}

TEST_F(device, is_a_stream_that_cannot_be_written)
{
	struct ktrigger_firing firing = {};

	EXPECT_EQ(-EINVAL, result(write(self->fd, &firing, sizeof(firing))));
	EXPECT_EQ(-ESPIPE, result(lseek(self->fd, 0, SEEK_SET)));
	EXPECT_EQ(-ESPIPE, result(pread(self->fd, &firing, sizeof(firing), 0)));
}

TEST_F(device, bad_pointers)
{
	int fd = create_target();

	for_each_command(c) {
		size_t size = _IOC_SIZE(c->number);
		void *torn;

		if (!size)
			continue;
		torn = memcpy(before_bad_page(size - 1), valid_argument(c),
			      size - 1);
		EXPECT_EQ(-EFAULT, run(fd, c, c->number, NULL)) NAME_COMMAND(c);
		EXPECT_EQ(-EFAULT, run(fd, c, c->number, (void *)-PAGE))
		NAME_COMMAND(c);
		EXPECT_EQ(-EFAULT, run(fd, c, c->number, torn)) NAME_COMMAND(c);
	}
	EXPECT_EQ(1, status_of(fd).live);
}

TEST_F(device, short_arguments)
{
	int fd = create_target();

	for_each_command(c) {
		size_t size = _IOC_SIZE(c->number);

		if (!size)
			continue;
		EXPECT_EQ(-EINVAL, run(fd, c, RESIZED(c->number, size - 1),
				       valid_argument(c)))
		NAME_COMMAND(c);
		EXPECT_EQ(-EINVAL,
			  run(fd, c, RESIZED(c->number, 0), valid_argument(c)))
		NAME_COMMAND(c);
	}
}

TEST_F(device, long_arguments)
{
	int fd = create_target();

	for_each_command(c) {
		size_t size = _IOC_SIZE(c->number);
		unsigned long longer = RESIZED(c->number, size + 16);
		union argument *argument = valid_argument(c);

		if (!size)
			continue;
		argument->bytes[size + 15] = POISON;
		argument->bytes[size + 16] = POISON;
		if (_IOC_DIR(c->number) & _IOC_WRITE) {
			EXPECT_EQ(-E2BIG, run(fd, c, longer, argument))
			NAME_COMMAND(c);
			argument->bytes[size + 15] = 0;
		}
		EXPECT_EQ(0, run(fd, c, longer, argument)) NAME_COMMAND(c);
		/* A newer caller sees zero in fields that this kernel lacks. */
		EXPECT_EQ(0, argument->bytes[size + 15]) NAME_COMMAND(c);
		EXPECT_EQ(POISON, argument->bytes[size + 16]) NAME_COMMAND(c);
	}
}

TEST_F(device, unbound_file)
{
	int fd = open_device();

	create_target();
	for_each_command(c) {
		EXPECT_EQ(c->needs_schedule ? -ENOTCONN : 0, run_valid(fd, c))
		NAME_COMMAND(c);
	}
	EXPECT_EQ(-ENOTCONN, try_take(fd));
	EXPECT_EQ(POLLERR, events(fd));
}

TEST_F(device, destroyed_schedule)
{
	int fd = create_target();

	ASSERT_EQ(0, call(fd, KTRIGGER_IOC_DESTROY, NULL));
	for_each_command(c) {
		if (c->needs_schedule)
			EXPECT_EQ(-ENODEV, run_valid(fd, c)) NAME_COMMAND(c);
		if (c->binds)
			EXPECT_EQ(-EISCONN,
				  call(fd, c->number, valid_argument(c)));
	}
	EXPECT_EQ(-ENODEV, try_take(fd));
	EXPECT_EQ(POLLHUP, events(fd));
}

static void expect_access(struct __test_metadata *_metadata, int fd,
			  __u32 access)
{
	bool reads = access & KTRIGGER_ACCESS_READ;

	EXPECT_EQ(access, status_of(fd).access);
	EXPECT_EQ(reads ? -EAGAIN : -EBADF, try_take(fd));
	EXPECT_EQ(reads ? 0 : POLLERR, events(fd));
	for_each_command(c) {
		if (c->needs_schedule)
			EXPECT_EQ(c->access & ~access ? -EBADF : 0,
				  run_valid(fd, c))
		NAME_COMMAND(c);
	}
}

TEST_F(device, access_asked_for_when_binding)
{
	for (__u32 access = 0; access <= READ_WRITE; access += 2) {
		create_target();
		expect_access(_metadata, open_named(0, "target", access),
			      access);
	}
}

TEST_F(device, access_asked_for_when_opening)
{
	for (int writes = 0; writes < 2; writes++) {
		struct ktrigger_config config = {};
		int fd = open(KTRIGGER_DEVICE,
			      O_NONBLOCK | (writes ? O_WRONLY : O_RDONLY));

		ASSERT_EQ(0, call(fd, KTRIGGER_IOC_CREATE, &config));
		EXPECT_EQ(writes ? 0 : -EBADF, TRY_ADD(fd, .deadline = FAR));
		EXPECT_EQ(writes ? -EBADF : -EAGAIN, try_take(fd));
	}
}

TEST_HARNESS_MAIN
