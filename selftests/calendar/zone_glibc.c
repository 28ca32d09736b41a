// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Every zone, as installed and as zic writes it, against glibc's reading. */
#include <fts.h>
#include <limits.h>

#include "helpers.h"

#define END_OF_2100 INT64_C(4133980800)
/* Shorter than the briefest season, and it drifts through the day. */
#define STRIDE (20 * DAY + 4999)

static bool same_at(const struct ktrigger_zone *zone, time_t time)
{
	struct tm ours, theirs;
	int64_t back;
	int passes;

	ktrigger_zone_to_local(zone, time, &ours);
	localtime_r(&time, &theirs);
	passes = ktrigger_zone_to_utc(zone, &theirs, &back);

	/* The fields from tm_sec to tm_isdst are ints, side by side. */
	if (!memcmp(&ours, &theirs,
		    offsetof(struct tm, tm_isdst) + sizeof(int)) &&
	    ours.tm_gmtoff == theirs.tm_gmtoff &&
	    !strcmp(ours.tm_zone, theirs.tm_zone) &&
	    (back == time ? passes > 0 : passes == 2 && back < time))
		return true;
	ksft_print_msg("%s at %ld: %s %ld, not %s %ld; back to %ld\n",
		       ktrigger_zone_name(zone), time, ours.tm_zone,
		       ours.tm_gmtoff, theirs.tm_zone, theirs.tm_gmtoff, back);
	return false;
}

/* Both sides of every change, and samples between in case one was missed. */
static bool same_as_glibc(const char *setting)
{
	struct ktrigger_offset offset = {};
	struct ktrigger_zone *zone;
	bool same = true;

	set_tz(setting);
	zone = open_zone(NULL);
	for (time_t time = 0; same && time < END_OF_2100; time += STRIDE)
		same = same_at(zone, time);
	while (same) {
		ktrigger_zone_offset(zone, offset.end, &offset);
		if (offset.end >= END_OF_2100)
			break;
		same = same_at(zone, offset.end - 1) &&
		       same_at(zone, offset.end);
	}
	ktrigger_zone_close(zone);
	return same;
}

static void compare_folder(struct __test_metadata *_metadata,
			   const char *folder)
{
	char root[PATH_MAX], *roots[] = { root, NULL };
	int count = 0;
	FTSENT *entry;
	FTS *tree;

	ASSERT_NE(NULL, realpath(folder, root));
	setenv("TZDIR", root, 1);
	tree = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	ASSERT_NE(NULL, tree);
	while ((entry = fts_read(tree))) {
		/* Only zones, and their folders, start with a capital. */
		if (entry->fts_level && entry->fts_name[0] > 'Z') {
			fts_set(tree, entry, FTS_SKIP);
		} else if (entry->fts_info == FTS_F) {
			EXPECT_TRUE(same_as_glibc(entry->fts_path +
						  strlen(root) + 1));
			count++;
		}
	}
	fts_close(tree);
	TH_LOG("%d zones", count);
	EXPECT_LT(300, count);
}

TEST(installed)
{
	compare_folder(_metadata, ZONE_FOLDER);
}

TEST(fat)
{
	compare_folder(_metadata, "build/zoneinfo/fat");
}

TEST(slim)
{
	compare_folder(_metadata, "build/zoneinfo/slim");
}

TEST(rules)
{
	static const char *const rules[] = {
		"JST-9",
		"<+0545>-5:45",
		"AAA+3:25:17BBB,J59,J60/20:15:30",
		"AAA-10BBB-12,300/0,59/24",
		"IST-1GMT0,M10.5.0,M3.5.0/1",
		"<-02>2<-01>,M3.5.0/-1,M10.5.0/0",
		"EET-2EEST,M2.5.4/167,M10.1.6/-100",
	};

	for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
		EXPECT_TRUE(same_as_glibc(rules[i]));
}

TEST_HARNESS_MAIN
