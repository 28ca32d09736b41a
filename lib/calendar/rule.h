/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A POSIX time zone rule, such as "GMT0BST,M3.5.0/1,M10.5.0". */
#ifndef KT_RULE_H
#define KT_RULE_H

#include <ktrigger/calendar.h>

#define KT_RULE_SIZE 128

enum kt_change_form {
	KT_CHANGE_WEEKDAY, /* Mm.w.d */
	KT_CHANGE_JULIAN, /* Jn: from 1, and 29 February is not counted */
	KT_CHANGE_ORDINAL, /* n: from 0 */
};

/* When in each year the clocks change. */
struct kt_change {
	enum kt_change_form form;
	unsigned int month;
	unsigned int week; /* 5 is the last */
	unsigned int day;
	int32_t time; /* on the clocks as they were; up to a week either way */
};

struct kt_rule_time {
	char abbreviation[16];
	int32_t offset;
	struct kt_change end;
};

struct kt_rule {
	char text[KT_RULE_SIZE]; /* empty if there is no rule */
	struct kt_rule_time standard;
	struct kt_rule_time daylight; /* unnamed if there is none */
};

/* Returns false if the @length bytes of @text are not a rule. */
bool kt_rule_parse(struct kt_rule *rule, const char *text, size_t length);

void kt_rule_offset(const struct kt_rule *rule, int64_t utc,
		    struct ktrigger_offset *offset);

#endif /* KT_RULE_H */
