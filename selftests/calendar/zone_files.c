// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Finding zones, and zone files that are old, odd, damaged or replaced. */
#include <fcntl.h>
#include <sys/stat.h>

#include "helpers.h"

#define SUMMER utc("2030-07-01T00:00:00Z")
#define HEADER_SIZE 44

/* A zone folder, which is the current one, and London's file to put in it. */
FIXTURE(folder)
{
	char path[32];
	uint8_t bytes[8192];
	size_t size;
	size_t second_header;
};

FIXTURE_SETUP(folder)
{
	int fd = open("build/zoneinfo/fat/Europe/London", O_RDONLY);
	uint8_t *second;

	ASSERT_LE(0, fd);
	self->size = read(fd, self->bytes, sizeof(self->bytes));
	close(fd);
	second = memmem(self->bytes + 1, self->size - 1, "TZif", 4);
	ASSERT_NE(NULL, second);
	self->second_header = second - self->bytes;

	ASSERT_NE(NULL,
		  mkdtemp(strcpy(self->path, "/tmp/ktrigger-zones-XXXXXX")));
	ASSERT_EQ(0, chdir(self->path));
	setenv("TZDIR", self->path, 1);
}

FIXTURE_TEARDOWN(folder)
{
	remove("Here");
	remove("There");
	remove("link");
	EXPECT_EQ(0, rmdir(self->path));
}

static void save(const char *name, const void *bytes, size_t size)
{
	int fd;

	unlink(name);
	fd = open(name, O_WRONLY | O_CREAT, 0600);
	if (write(fd, bytes, size) != (ssize_t)size || close(fd))
		abort();
}

/* The offset at @time, or the errno of opening the zone. */
static int offset_in(const char *name, int64_t time,
		     struct ktrigger_error *error)
{
	struct ktrigger_offset offset;
	struct ktrigger_zone *zone;
	int ret = ktrigger_zone_open(&zone, name, error);

	if (ret)
		return ret;
	ktrigger_zone_offset(zone, time, &offset);
	ktrigger_zone_close(zone);
	return offset.seconds;
}

TEST_F(folder, every_version)
{
	for (int version = '2'; version <= '5'; version++) {
		self->bytes[4] = version;
		self->bytes[self->second_header + 4] = version;
		save("Here", self->bytes, self->size);
		EXPECT_EQ(version <= '4' ? HOUR : -EBADMSG,
			  offset_in("Here", utc("2090-07-01T00:00:00Z"), NULL));
	}

	self->bytes[4] = 0;
	save("Here", self->bytes, self->size);
	EXPECT_EQ(-EBADMSG, offset_in("Here", SUMMER, NULL));
	save("Here", self->bytes, self->second_header);
	EXPECT_EQ(HOUR, offset_in("Here", SUMMER, NULL));
	EXPECT_EQ(HOUR, offset_in("Here", utc("1950-07-01T00:00:00Z"), NULL));
	EXPECT_EQ(0, offset_in("Here", utc("2090-07-01T00:00:00Z"), NULL));
}

TEST_F(folder, cut_short_anywhere)
{
	struct ktrigger_error error;

	save("Here", self->bytes, self->size);
	while (self->size--) {
		ASSERT_EQ(0, truncate("Here", self->size));
		ASSERT_EQ(-EBADMSG, offset_in("Here", SUMMER, &error));
		EXPECT_HOLDS(error.message, "/Here is damaged");
	}
}

TEST_F(folder, each_kind_of_damage)
{
	size_t header = self->second_header, times = header + HEADER_SIZE;
	size_t count = self->bytes[header + 34] << 8 | self->bytes[header + 35];
	size_t types = times + 9 * count;
	size_t names = types + 6 * self->bytes[header + 39];
	const struct {
		size_t place;
		uint8_t value;
		const char *cause;
	} cases[] = {
		{ header, 'X', "does not start with TZif" },
		{ header + 39, 0, "counts are impossible" },
		{ header + 32, 0xff, "shorter than its header says" },
		{ times + 80, 0x7f, "out of order" },
		{ types - 1, 200, "a transition has no offset" },
		{ types, 0x80, "an offset is impossible" },
		{ types + 4, 2, "an offset is impossible" },
		{ types + 5, 200, "an abbreviation is not text" },
		{ names, '\033', "an abbreviation is not text" },
		{ self->size - 2, '7', "closing rule is malformed" },
		{ self->size - 1, ' ', "does not end in a rule" },
	};
	struct ktrigger_error error;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		uint8_t was = self->bytes[cases[i].place];

		self->bytes[cases[i].place] = cases[i].value;
		save("Here", self->bytes, self->size);
		self->bytes[cases[i].place] = was;
		ASSERT_EQ(-EBADMSG, offset_in("Here", SUMMER, &error));
		EXPECT_HOLDS(error.message, cases[i].cause);
	}
}

/* TZif has no checksum, so some damage gives another zone. It must be usable. */
TEST_F(folder, any_byte_changed)
{
	srandom(1);
	for (size_t i = self->second_header; i < self->size; i++) {
		uint8_t flip = 1 + random() % 255;
		char remark[KTRIGGER_REMARK_SIZE];
		struct ktrigger_zone *zone;
		struct ktrigger_cron *cron;
		int64_t next;
		int ret;

		self->bytes[i] ^= flip;
		save("Here", self->bytes, self->size);
		self->bytes[i] ^= flip;
		ret = ktrigger_zone_open(&zone, "Here", NULL);
		if (ret == -EBADMSG || ret == -EOPNOTSUPP)
			continue;
		ASSERT_EQ(0, ret);
		ASSERT_EQ(0, ktrigger_cron_parse(&cron, "30 1 * * *", zone, 0,
						 NULL));
		ASSERT_EQ(0, ktrigger_cron_next(cron, SUMMER, &next));
		EXPECT_GT(SUMMER + 3 * DAY, next);
		ktrigger_cron_adjustment(cron, INT64_MIN, next, remark);
		ktrigger_cron_free(cron);
		ktrigger_zone_close(zone);
	}
}

TEST_F(folder, what_is_no_zone_file)
{
	ASSERT_EQ(0, mkdir("Here", 0700));
	EXPECT_EQ(-ENOENT, offset_in("Here", 0, NULL));
	ASSERT_EQ(0, mkfifo("link", 0600));
	EXPECT_EQ(-ENOENT, offset_in("link", 0, NULL));
	save("There", self->bytes, self->size);
	EXPECT_EQ(-ENOENT, offset_in("There/Below", 0, NULL));
	ASSERT_EQ(0, truncate("There", 1 << 30));
	EXPECT_EQ(-EFBIG, offset_in("There", 0, NULL));
}

TEST_F(folder, names_stay_inside)
{
	char path[64];

	save("There", self->bytes, self->size);
	ASSERT_EQ(0, mkdir("Here", 0700));
	snprintf(path, sizeof(path), "%s/There", self->path);
	EXPECT_EQ(-EINVAL, offset_in(path, 0, NULL));
	EXPECT_EQ(-EINVAL, offset_in("Here/../There", 0, NULL));
	EXPECT_EQ(-EINVAL, offset_in("", 0, NULL));
	EXPECT_EQ(-ENOENT, offset_in("Europe/London", 0, NULL));
	EXPECT_EQ(0, offset_in("utc", SUMMER, NULL));

	setenv("TZDIR", "Here", 1);
	EXPECT_EQ(-EINVAL, offset_in("../There", 0, NULL));
}

static void expect_system(struct __test_metadata *_metadata,
			  const char *setting, const char *name, int seconds)
{
	struct ktrigger_zone *zone;

	setenv("TZ", setting, 1);
	zone = open_zone(NULL);
	EXPECT_STREQ(name, ktrigger_zone_name(zone));
	EXPECT_EQ(seconds, offset_in(NULL, SUMMER, NULL));
	EXPECT_EQ(seconds, offset_in(name, SUMMER, NULL));
	EXPECT_STREQ(setting, getenv("TZ"));
	ktrigger_zone_close(zone);
}

TEST_F(folder, the_system_s_zone_has_a_name_that_opens)
{
	struct ktrigger_error error;
	char path[64];

	unsetenv("TZDIR");
	expect_system(_metadata, "", "UTC", 0);
	expect_system(_metadata, "Asia/Tokyo", "Asia/Tokyo", 9 * HOUR);
	expect_system(_metadata, ":Asia/Tokyo", "Asia/Tokyo", 9 * HOUR);
	expect_system(_metadata, "JST-9", "TZ=JST-9", 9 * HOUR);
	expect_system(_metadata, "XST5XDT", "TZ=XST5XDT", -4 * HOUR);

	snprintf(path, sizeof(path), ":%s/link", self->path);
	ASSERT_EQ(0, symlink(ZONE_FOLDER "/Asia/Tokyo", "link"));
	expect_system(_metadata, path, "Asia/Tokyo", 9 * HOUR);
	save("link", self->bytes, self->size);
	expect_system(_metadata, path, "TZ=GMT0BST,M3.5.0/1,M10.5.0", HOUR);

	setenv("TZ", "Europe/Atlantis", 1);
	EXPECT_EQ(-ENOENT, offset_in(NULL, 0, &error));
	EXPECT_HOLDS(error.message,
		     "$TZ: unknown time zone \"Europe/Atlantis\"");
}

TEST(without_tz_it_is_glibc_s)
{
	time_t time = SUMMER;

	unsetenv("TZ");
	EXPECT_EQ(localtime(&time)->tm_gmtoff, offset_in(NULL, time, NULL));
}

TEST_F(folder, changes_are_noticed)
{
	struct ktrigger_zone *here, *linked, *fixed = open_zone("UTC");

	save("Here", self->bytes, self->size);
	save("There", self->bytes, self->size);
	ASSERT_EQ(0, symlink("Here", "link"));
	here = open_zone("Here");
	linked = open_zone("link");
	EXPECT_FALSE(ktrigger_zone_changed(linked));

	ASSERT_EQ(0, unlink("link") || symlink("There", "link"));
	EXPECT_TRUE(ktrigger_zone_changed(linked));
	EXPECT_FALSE(ktrigger_zone_changed(here));
	ASSERT_EQ(0, rename("There", "Here"));
	EXPECT_TRUE(ktrigger_zone_changed(here));
	ASSERT_EQ(0, unlink("Here"));
	EXPECT_TRUE(ktrigger_zone_changed(here));
	EXPECT_FALSE(ktrigger_zone_changed(fixed));

	ktrigger_zone_close(here);
	ktrigger_zone_close(linked);
	ktrigger_zone_close(fixed);
}

TEST_F(folder, leap_seconds_are_refused)
{
	/* Version 1: one type, the name UTC, and the leap second of mid 1972. */
	static const uint8_t bytes[] = {
		'T',	    'Z', 'i', 'f', [31] = 1, [39] = 1, [43] = 4,
		[50] = 'U', 'T', 'C', 0,   0x04,     0xb2,     0x58,
		0,	    0,	 0,   0,   1,
	};
	struct ktrigger_error error;

	save("Here", bytes, sizeof(bytes));
	ASSERT_EQ(-EOPNOTSUPP, offset_in("Here", 0, &error));
	EXPECT_HOLDS(error.message, "leap seconds");
}

TEST(rules_that_cross_the_new_year)
{
	const char *always = "TZ=EST5EDT,0/0,J365/25";
	const char *late = "TZ=AAA0BBB,J100,J365/73";
	int64_t new_year = utc("2031-01-01T00:00:00Z");

	for (int hour = -30; hour <= 30; hour++)
		EXPECT_EQ(-4 * HOUR,
			  offset_in(always, new_year + hour * HOUR, NULL));
	EXPECT_EQ(HOUR, offset_in(late, new_year + 2 * DAY - 1, NULL));
	EXPECT_EQ(0, offset_in(late, new_year + 2 * DAY, NULL));
}

TEST(bad_rules)
{
	static const char *const rules[] = {
		"TZ=",
		"TZ=AAA",
		"TZ=AA1",
		"TZ=AAA25",
		"TZ=<AAA1",
		"TZ=AAA1BBB,M3.5.0",
		"TZ=AAA1BBB,M13.1.0,J9",
		"TZ=AAA1BBB,J0,J9",
		"TZ=AAA1BBB,5/168,9",
		"TZ=AAA1BBB,5,9,",
		"TZ=ABCDEFGHIJKLMNOP1",
	};

	for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
		EXPECT_EQ(-EINVAL, offset_in(rules[i], 0, NULL));
}

TEST(local_times_that_are_skipped_repeated_or_impossible)
{
	struct ktrigger_zone *zone = open_zone("Europe/Paris");
	struct tm local = { .tm_year = 125,
			    .tm_mon = 2,
			    .tm_mday = 30,
			    .tm_hour = 2 };
	int64_t time;

	local.tm_min = 30;
	EXPECT_EQ(0, ktrigger_zone_to_utc(zone, &local, &time));
	EXPECT_EQ(utc("2025-03-30T01:00:00Z"), time);
	local.tm_mon = 1;
	EXPECT_EQ(-EINVAL, ktrigger_zone_to_utc(zone, &local, &time));
	local.tm_mon = 9;
	local.tm_mday = 26;
	EXPECT_EQ(2, ktrigger_zone_to_utc(zone, &local, &time));
	EXPECT_EQ(utc("2025-10-26T00:30:00Z"), time);
	local.tm_year = INT32_MAX;
	EXPECT_EQ(-EINVAL, ktrigger_zone_to_utc(zone, &local, &time));
	ktrigger_zone_close(zone);
}

TEST_HARNESS_MAIN
