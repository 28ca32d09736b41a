// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Seeded sequences of calls, good and bad, whose every result the model must
 * foretell. Deadlines lie just after a whole hour and the clock is stepped from
 * one half hour to another, so the speed of the machine changes nothing.
 */
#include "model.h"

#define FILES 5
#define CALLS 1000
#define MOST 400
#define EPOCH (500000 * HOUR)
#define HOURS 40

static struct file {
	int fd;
	struct model *model;
	__u32 access;
} files[FILES];

static struct model *models[CALLS], *named[2];
static unsigned int model_count;
static __u64 model_time, unsignalled, calls, firings;
static int event;

static bool is_signalling(const struct model *model)
{
	return model->config.flags & KTRIGGER_SCHEDULE_SIGNAL;
}

/* Why a call that needs @access is refused, or zero. */
static int refusal(const struct file *file, __u32 access)
{
	if (!file->model)
		return -ENOTCONN;
	if (file->model->destroyed)
		return -ENODEV;
	return access & ~file->access ? -EBADF : 0;
}

static void set_time(struct file *unused __attribute__((unused)))
{
	model_time = EPOCH + roll(HOURS) * HOUR + HOUR / 2;
	step_clock(model_time - now(CLOCK_REALTIME));
}

static void reopen(struct file *file)
{
	close(file->fd);
	*file = (struct file){ .fd = open_device() };
}

static void bind_new(struct file *file)
{
	struct ktrigger_config config = { .clock = CLOCK_REALTIME };
	int name = roll(ARRAY_SIZE(named)), error = 0;

	/* A named one would signal on with no file here to wait on. */
	if (!roll(4))
		config.flags = KTRIGGER_SCHEDULE_SIGNAL;
	else if (roll(2))
		config.name[0] = 'a' + name;
	if (file->model)
		error = -EISCONN;
	else if (config.name[0] && named[name] && !named[name]->destroyed)
		error = -EEXIST;
	REQUIRE(call(file->fd, KTRIGGER_IOC_CREATE, &config) == error);
	if (error)
		return;

	file->model = calloc(1, sizeof(*file->model));
	file->model->config = config;
	file->access = READ_WRITE;
	models[model_count++] = file->model;
	if (config.name[0])
		named[name] = file->model;
}

static void bind_named(struct file *file)
{
	int name = roll(ARRAY_SIZE(named)), error = 0;
	struct ktrigger_open request = { .access = roll(2) ? READ_WRITE :
							     2 * roll(4),
					 .name = { 'a' + name } };

	if (file->model)
		error = -EISCONN;
	else if (!named[name] || named[name]->destroyed)
		error = -ENOENT;
	REQUIRE(call(file->fd, KTRIGGER_IOC_OPEN, &request) == error);
	if (!error)
		*file = (struct file){ file->fd, named[name], request.access };
}

static __u64 some_id(const struct model *model)
{
	static __u64 earlier;
	__u64 id = model && model->live ?
			   model->triggers[roll(model->live)].info.id :
			   0;

	if (!roll(20))
		earlier = id;
	if (!roll(10))
		return roll(2) ? earlier : id ^ 1ULL << roll(64);
	return id;
}

/* Mostly good fields for an add or a move, with @cookie left for the caller. */
static struct ktrigger_add some_fields(__u64 hour, __u32 own_flag)
{
	static const __u64 extremes[] = { 0, END_OF_TIME, END_OF_TIME + 1, -1 };
	struct ktrigger_add item = {
		.deadline = EPOCH + (roll(4) ? hour : roll(HOURS)) * HOUR +
			    roll(1U << roll(31)),
		.flags = (roll(10) ? 0 : KTRIGGER_IDLE) |
			 (roll(4) ? 0 : own_flag),
	};

	if (!roll(5)) {
		item.period = (1 + roll(5)) * HOUR;
		item.count = roll(5);
	}
	switch (roll(60)) {
	case 0:
		item.deadline = extremes[roll(ARRAY_SIZE(extremes))];
		break;
	case 1:
		item.period = extremes[roll(ARRAY_SIZE(extremes))];
		break;
	case 2:
		item.count = UINT32_MAX;
		break;
	case 3:
		item.flags |= 4U << roll(30);
		break;
	case 4:
		item.flags |= KTRIGGER_RELATIVE;
		item.deadline = END_OF_TIME;
		break;
	}
	return item;
}

static __u64 ids[MOST];
static __s32 errors[MOST];

static __u32 some_count(void)
{
	return roll(4) ? roll(5) : roll(MOST);
}

/* Now and then a bad page cuts the batch short. Returns how many it took. */
static int submit(struct file *file, unsigned long command, const void *items,
		  size_t size, __u32 count)
{
	static char *end;
	struct ktrigger_batch batch = { .errors = POINTER(errors),
					.count = count };
	int good = !count || roll(10) ? count : roll(count);
	int error = refusal(file, KTRIGGER_ACCESS_WRITE), first = 0;

	if (!end)
		end = before_bad_page(MOST * sizeof(struct ktrigger_add)) +
		      MOST * sizeof(struct ktrigger_add);
	batch.items = POINTER(memcpy(end - good * size, items, good * size));
	batch.ids = command == KTRIGGER_IOC_ADD ? POINTER(ids) : 0;
	memset(errors, POISON, sizeof(errors));

	if (!error && count && !good)
		error = -EFAULT;
	REQUIRE(call(file->fd, command, &batch) == (error ?: good));
	for (int i = 0; !error && !first && i < good; i++)
		first = errors[i];
	REQUIRE(batch.error == first);
	return error ? 0 : good;
}

static void add_batch(struct file *file)
{
	struct model *model = file->model;
	__u32 room = MODEL_TRIGGERS - (model ? model->live : 0);
	__u32 count = some_count() % (room + 1);
	struct ktrigger_add items[MOST];
	__u64 hour = roll(HOURS);

	for (__u32 i = 0; i < count; i++) {
		items[i] = some_fields(hour, KTRIGGER_KEEP);
		items[i].cookie = model && is_signalling(model) ? event :
								  rand_r(&seed);
	}
	count = submit(file, KTRIGGER_IOC_ADD, items, sizeof(*items), count);
	for (__u32 i = 0; i < count; i++)
		REQUIRE(errors[i] == model_add(model, &items[i], ids[i]));
}

static void move_batch(struct file *file)
{
	/* A signal could come between two moves of one trigger. */
	__u32 count = file->model && is_signalling(file->model) ? 1 :
								  some_count();
	struct ktrigger_move items[MOST];
	__u64 hour = roll(HOURS);

	for (__u32 i = 0; i < count; i++) {
		struct ktrigger_add item = some_fields(hour,
						       KTRIGGER_SET_PERIOD);

		items[i] = (struct ktrigger_move){ some_id(file->model),
						   item.deadline, item.period,
						   item.count, item.flags };
	}
	count = submit(file, KTRIGGER_IOC_MOVE, items, sizeof(*items), count);
	for (__u32 i = 0; i < count; i++)
		REQUIRE(errors[i] == model_move(file->model, &items[i]));
}

static void cancel_batch(struct file *file)
{
	__u32 count = some_count();
	__u64 items[MOST];

	for (__u32 i = 0; i < count; i++)
		items[i] = some_id(file->model);
	count = submit(file, KTRIGGER_IOC_CANCEL, items, sizeof(*items), count);
	for (__u32 i = 0; i < count; i++)
		REQUIRE(errors[i] == model_cancel(file->model, items[i]));
}

static void read_some(struct file *file)
{
	struct ktrigger_firing got[MOST];
	size_t size = roll(4) ? roll(sizeof(got)) : roll(3 * sizeof(*got));
	long error = refusal(file, KTRIGGER_ACCESS_READ), length;

	if (!error && is_signalling(file->model))
		error = -EOPNOTSUPP;
	if (error)
		REQUIRE(events(file->fd) ==
			(error == -ENODEV ? POLLHUP : POLLERR));
	else if (size < sizeof(*got))
		error = -EINVAL;
	else if (!model_due(file->model, model_time))
		error = -EAGAIN;
	else
		REQUIRE(await_events(file->fd) == POLLIN);

	length = result(read(file->fd, got, size));
	if (error) {
		REQUIRE(length == error);
		REQUIRE(error != -EAGAIN || !events(file->fd));
		return;
	}
	REQUIRE(length > 0 && length % sizeof(*got) == 0);
	for (size_t i = 0; i < length / sizeof(*got); i++, firings++) {
		struct ktrigger_firing wanted = model_fire(file->model,
							   model_time);

		REQUIRE(!memcmp(&got[i], &wanted, sizeof(wanted)));
	}
}

static void check_info(struct model *model, const struct ktrigger_info *info)
{
	struct model_trigger *trigger = model_find(model, info->id);

	REQUIRE(trigger && !memcmp(info, &trigger->info, sizeof(*info)));
}

static void get_one(struct file *file)
{
	struct ktrigger_info info = { .id = some_id(file->model) };
	int error = refusal(file, KTRIGGER_ACCESS_READ);

	if (!error && !model_find(file->model, info.id))
		error = -ENOENT;
	REQUIRE(call(file->fd, KTRIGGER_IOC_GET, &info) == error);
	if (!error)
		check_info(file->model, &info);
}

static void list_all(struct file *file)
{
	struct ktrigger_info infos[MOST];
	struct ktrigger_list list = { POINTER(infos), 1 + roll(MOST), 0 };
	int error = refusal(file, KTRIGGER_ACCESS_READ), count;
	__u32 listed = 0;

	while ((count = call(file->fd, KTRIGGER_IOC_LIST, &list)) > 0) {
		listed += count;
		while (count--)
			check_info(file->model, &infos[count]);
	}
	REQUIRE(count == error && (error || listed == file->model->live));
}

static void pause_or_resume(struct file *file)
{
	bool paused = !roll(4);
	int error = refusal(file, 0);

	REQUIRE(call(file->fd,
		     paused ? KTRIGGER_IOC_PAUSE : KTRIGGER_IOC_RESUME,
		     NULL) == error);
	if (!error)
		file->model->paused = paused;
}

static void destroy(struct file *file)
{
	int error = refusal(file, 0);

	REQUIRE(call(file->fd, KTRIGGER_IOC_DESTROY, NULL) == error);
	if (!error)
		file->model->destroyed = true;
}

/* Wait for the signals that are due, and compare the counters. */
static void check_status(struct file *file)
{
	struct model *model = file->model;
	struct ktrigger_status status;

	if (refusal(file, 0))
		return;
	for (; is_signalling(model) && model_due(model, model_time);
	     unsignalled++, firings++)
		model_fire(model, model_time);
	WAIT_FOR((status = status_of(file->fd)).fired >= model->fired);
	REQUIRE(status.fired == model->fired && status.live == model->live &&
		status.missed == model->missed);
}

static const struct {
	__u32 percent;
	void (*run)(struct file *file);
} actions[] = {
	{ 22, add_batch }, { 15, move_batch },	   { 10, cancel_batch },
	{ 20, read_some }, { 5, get_one },	   { 2, list_all },
	{ 6, set_time },   { 4, pause_or_resume }, { 1, destroy },
	{ 3, reopen },	   { 6, bind_new },	   { 6, bind_named },
};

static void act(void)
{
	__u32 choice = roll(100);
	size_t i = 0;

	for (; choice >= actions[i].percent; i++)
		choice -= actions[i].percent;
	actions[i].run(&files[roll(FILES)]);

	for (i = 0; i < FILES; i++)
		check_status(&files[i]);
	REQUIRE(signals(event) == unsignalled);
	unsignalled = 0;
	calls++;
}

static void run_round(void)
{
	set_time(NULL);
	for (int i = 0; i < FILES; i++)
		files[i] = (struct file){ .fd = open_device() };
	for (int i = 0; i < CALLS; i++)
		act();

	for (int i = 0; i < FILES; i++)
		close(files[i].fd);
	while (model_count)
		free(models[--model_count]);
	memset(named, 0, sizeof(named));
	clean_up();
	restore_clock();
}

static bool report(void)
{
	printf("# %llu calls, %llu firings\n", calls, firings);
	return firings;
}

int main(int argc, char **argv)
{
	event = new_eventfd();
	return repeat(argc, argv, run_round, report);
}
