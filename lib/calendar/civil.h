/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Gregorian arithmetic, on days and seconds counted from 1970. It counts years
 * from March, so that a leap day comes last, and from the year -400, so that
 * every division is unsigned.
 */
#ifndef KT_CIVIL_H
#define KT_CIVIL_H

#include <stdbool.h>
#include <stdint.h>

#define KT_HOUR 3600
#define KT_DAY 86400
/* In 400 years, after which dates and weekdays repeat. */
#define KT_CYCLE_DAYS 146097
/* From 1 March -400, a Wednesday, to 1970. */
#define KT_EPOCH_DAYS (719468 + KT_CYCLE_DAYS)

struct kt_date {
	int year;
	unsigned int month; /* from 1 */
	unsigned int day; /* from 1 */
};

static inline bool kt_leap_year(int year)
{
	return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static inline unsigned int kt_month_length(int year, unsigned int month)
{
	if (month == 2)
		return 28 + kt_leap_year(year);
	return 30 + ((month + month / 8) & 1);
}

static inline bool kt_date_valid(struct kt_date date)
{
	return date.year >= 1 && date.year <= 9999 && date.month >= 1 &&
	       date.month <= 12 && date.day >= 1 &&
	       date.day <= kt_month_length(date.year, date.month);
}

static inline int64_t kt_days(int year, unsigned int month, unsigned int day)
{
	unsigned int years = year + 400 - (month < 3);
	unsigned int months = month < 3 ? month + 9 : month - 3;
	unsigned int days = years * 365 + years / 4 - years / 100 + years / 400;

	days += (153 * months + 2) / 5 + day - 1;
	return (int64_t)days - KT_EPOCH_DAYS;
}

static inline struct kt_date kt_date_of(int64_t days)
{
	/* In quarter days, every century and every year has one length. */
	unsigned int quarters = 4 * (days + KT_EPOCH_DAYS) + 3;
	unsigned int in_century = quarters % KT_CYCLE_DAYS | 3;
	unsigned int in_year = in_century % 1461 / 4;
	unsigned int months = (5 * in_year + 2) / 153;
	int years = quarters / KT_CYCLE_DAYS * 100 + in_century / 1461;

	return (struct kt_date){
		.year = years - 400 + (months >= 10),
		.month = months < 10 ? months + 3 : months - 9,
		.day = in_year - (153 * months + 2) / 5 + 1,
	};
}

/* Sunday is 0. */
static inline unsigned int kt_weekday(int64_t days)
{
	return (unsigned int)(days + KT_EPOCH_DAYS + 3) % 7;
}

/* The day that holds the second @seconds. */
static inline int64_t kt_day_of(int64_t seconds)
{
	uint64_t shifted = seconds + (int64_t)KT_EPOCH_DAYS * KT_DAY;

	return (int64_t)(shifted / KT_DAY) - KT_EPOCH_DAYS;
}

static inline unsigned int kt_time_of_day(int64_t seconds)
{
	return seconds - kt_day_of(seconds) * KT_DAY;
}

static inline int64_t kt_clamp(int64_t value, int64_t low, int64_t high)
{
	if (value < low)
		return low;
	return value > high ? high : value;
}

#endif /* KT_CIVIL_H */
