// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The syntax of cron expressions, and remarks on steps that mislead. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cron.h"
#include "fail.h"
#include "scan.h"

/* How much of the user's text a message repeats. */
#define QUOTE_LIMIT 40

static const struct field_type {
	const char *name;
	const char *parent; /* in which the field starts again */
	const char *accepts;
	const char *const *names;
	unsigned int low;
	unsigned int high;
} types[KT_CRON_FIELDS] = {
	{ "second", "minute", "0 to 59", NULL, 0, 59 },
	{ "minute", "hour", "0 to 59", NULL, 0, 59 },
	{ "hour", "day", "0 to 23", NULL, 0, 23 },
	{ "day of month", "month", "1 to 31, ?, L, L-n, nW or LW", NULL, 1,
	  31 },
	{ "month", "year", "1 to 12 or jan to dec", kt_month_names, 1, 12 },
	{ "day of week", "week", "0 to 7, sun to sat, ?, dL or d#n",
	  kt_weekday_names, 0, 7 },
};

static const struct macro {
	const char *name;
	const char *meaning;
} macros[] = {
	{ "@yearly", "0 0 1 1 *" },  { "@annually", "0 0 1 1 *" },
	{ "@monthly", "0 0 1 * *" }, { "@weekly", "0 0 * * 0" },
	{ "@daily", "0 0 * * *" },   { "@midnight", "0 0 * * *" },
	{ "@hourly", "0 * * * *" },  {},
};

struct parser {
	struct kt_cron_fields *fields;
	struct ktrigger_error *error;
	enum kt_cron_field field;
	const char *field_start;
	const char *item; /* the member of the list being read */
	const char *at;
	bool remarked; /* on this field */
};

struct range {
	unsigned int first;
	unsigned int last;
	unsigned int step;
	bool open; /* it runs to the end of the field */
};

static bool ends_field(char c)
{
	return !c || kt_is_blank(c);
}

static bool ends_item(char c)
{
	return c == ',' || ends_field(c);
}

static int quoted_length(const char *text, bool (*ends)(char c))
{
	int length = 0;

	while (length < QUOTE_LIMIT && !ends(text[length]))
		length++;
	return length;
}

static int refuse(const struct parser *parser, const char *cause,
		  const char *detail)
{
	const char *text = ends_item(*parser->item) ? parser->field_start :
						      parser->item;
	bool (*ends)(char c) = text == parser->item && *text != ',' ?
				       ends_item :
				       ends_field;

	return kt_fail(parser->error, -EINVAL, "bad %s \"%.*s\": %s%s",
		       types[parser->field].name, quoted_length(text, ends),
		       text, cause, detail);
}

static int refuse_value(const struct parser *parser)
{
	return refuse(parser, "expected ", types[parser->field].accepts);
}

static bool scan_value(struct parser *parser, unsigned int *value)
{
	const struct field_type *type = &types[parser->field];
	uint64_t number;
	int index;

	if (kt_scan_number(&parser->at, &number)) {
		*value = number;
		return number >= type->low && number <= type->high;
	}
	index = type->names ? kt_scan_name(&parser->at, type->names) : -1;
	*value = type->low + index;
	return index >= 0;
}

static void __attribute__((format(printf, 2, 3)))
remark(struct parser *parser, const char *format, ...)
{
	char *text = parser->fields->remark;
	size_t used = strlen(text);
	va_list arguments;
	char meaning[112];

	va_start(arguments, format);
	vsnprintf(meaning, sizeof(meaning), format, arguments);
	va_end(arguments);
	snprintf(text + used, sizeof(parser->fields->remark) - used,
		 "%s%s \"%.*s\" %s", used ? "; " : "",
		 types[parser->field].name,
		 quoted_length(parser->item, ends_item), parser->item, meaning);
	parser->remarked = true;
}

/* People read a step as an interval, which it is only if it divides evenly. */
static void judge_step(struct parser *parser, const struct range *range)
{
	const struct field_type *type = &types[parser->field];
	unsigned int width = range->last - range->first, step = range->step;
	unsigned int reach = width / step * step;
	unsigned int span = type->high - type->low + 1;
	bool alone = parser->item == parser->field_start && *parser->at != ',';

	if (parser->field == KT_CRON_WEEKDAY)
		span = 7;
	if (step == 1 || parser->remarked)
		return;
	if (range->open && parser->field != KT_CRON_DAY && span % step == 0 &&
	    range->first - type->low < step)
		return;

	if (!reach)
		remark(parser,
		       "means %s %u only, as a step cannot run on into the next %s",
		       type->name, range->first, type->parent);
	else if (range->open && alone)
		remark(parser,
		       "is uneven: it starts again each %s, so %u is followed by %u",
		       type->parent, range->first + reach, range->first);
}

static int parse_step(struct parser *parser, struct range *range)
{
	uint64_t step = 1;

	if (kt_scan_char(&parser->at, '/') &&
	    (!kt_scan_number(&parser->at, &step) || !step || step > INT32_MAX))
		return refuse(parser, "a step is a whole number from 1 up", "");
	range->step = step;
	judge_step(parser, range);

	for (uint64_t i = range->first; i <= range->last; i += step)
		parser->fields->values[parser->field] |= UINT64_C(1) << i;
	return 0;
}

static int parse_range(struct parser *parser, unsigned int first)
{
	struct range range = { .first = first, .last = first };

	if (kt_scan_char(&parser->at, '-')) {
		if (!scan_value(parser, &range.last))
			return refuse_value(parser);
		if (parser->field == KT_CRON_WEEKDAY && first && !range.last)
			range.last = 7;
		if (range.last < first)
			return refuse(
				parser, "the range runs backwards",
				"; write it as two, with a comma between");
	} else if (*parser->at == '/') {
		range.last = types[parser->field].high;
		range.open = true;
	}
	return parse_step(parser, &range);
}

/* What follows the L of L, L-n and LW. */
static int parse_last_day(struct parser *parser)
{
	uint64_t days = 0;

	if (kt_scan_char(&parser->at, 'w')) {
		parser->fields->last_workday = true;
		return 0;
	}
	if (kt_scan_char(&parser->at, '-') &&
	    (!kt_scan_number(&parser->at, &days) || days > 30))
		return refuse(parser, "L-n counts back at most 30 days", "");
	parser->fields->before_last |= 1U << days;
	return 0;
}

/* What follows the d of a day of week. */
static int parse_weekday(struct parser *parser, unsigned int weekday)
{
	uint64_t week;

	if (kt_scan_char(&parser->at, 'l')) {
		parser->fields->last_weekdays |= 1U << weekday % 7;
		return 0;
	}
	if (!kt_scan_char(&parser->at, '#'))
		return parse_range(parser, weekday);
	if (!kt_scan_number(&parser->at, &week) || week < 1 || week > 5)
		return refuse(parser, "the n of d#n is 1 to 5", "");
	parser->fields->nth_weekdays[week - 1] |= 1U << weekday % 7;
	return 0;
}

static bool scan_any(struct parser *parser)
{
	if (kt_scan_char(&parser->at, '*'))
		return true;
	return (parser->field == KT_CRON_DAY ||
		parser->field == KT_CRON_WEEKDAY) &&
	       parser->at == parser->field_start && ends_field(parser->at[1]) &&
	       kt_scan_char(&parser->at, '?');
}

static int parse_item(struct parser *parser)
{
	const struct field_type *type = &types[parser->field];
	struct range all = { type->low, type->high, .open = true };
	bool is_day = parser->field == KT_CRON_DAY;
	unsigned int value;

	parser->item = parser->at;
	if (ends_item(*parser->at))
		return refuse(parser, "a comma needs a value on each side", "");
	if (scan_any(parser))
		return parse_step(parser, &all);
	if (is_day && kt_scan_char(&parser->at, 'l'))
		return parse_last_day(parser);
	if (!scan_value(parser, &value))
		return refuse_value(parser);
	if (parser->field == KT_CRON_WEEKDAY)
		return parse_weekday(parser, value);
	if (is_day && kt_scan_char(&parser->at, 'w')) {
		parser->fields->nearest_workday |= 1U << value;
		return 0;
	}
	return parse_range(parser, value);
}

static int parse_field(struct parser *parser)
{
	kt_skip_blanks(&parser->at);
	parser->field_start = parser->at;
	parser->remarked = false;
	parser->fields->starred[parser->field] = *parser->at == '*' ||
						 *parser->at == '?';
	do {
		int ret = parse_item(parser);

		if (ret)
			return ret;
	} while (kt_scan_char(&parser->at, ','));
	return ends_field(*parser->at) ? 0 : refuse_value(parser);
}

static int expand_macro(const char **text, struct ktrigger_error *error)
{
	for (const struct macro *macro = macros; macro->name; macro++) {
		const char *at = *text;

		if (kt_scan_word(&at, macro->name) && kt_only_blanks(at)) {
			*text = macro->meaning;
			return 0;
		}
	}
	return kt_fail(
		error, -EINVAL,
		"\"%.*s\" is not a calendar time: expected @yearly, @annually, @monthly, @weekly, @daily, @midnight or @hourly",
		QUOTE_LIMIT, *text);
}

static size_t count_fields(const char *text)
{
	size_t count = 0;

	for (; *text; text++)
		count += !ends_field(text[0]) && ends_field(text[1]);
	return count;
}

int kt_cron_parse_fields(struct kt_cron_fields *fields, const char *text,
			 struct ktrigger_error *error)
{
	struct parser parser = { .fields = fields, .error = error };
	uint64_t *weekdays = &fields->values[KT_CRON_WEEKDAY];
	size_t count;
	int ret = 0;

	kt_skip_blanks(&text);
	if (*text == '@' && expand_macro(&text, error))
		return -EINVAL;

	count = count_fields(text);
	if (count != 5 && count != 6)
		return kt_fail(
			error, -EINVAL,
			"the cron expression \"%.*s\" has %zu field%s; it needs 5 (minute, hour, day of month, month, day of week), or 6 with seconds first",
			2 * QUOTE_LIMIT, text, count, count == 1 ? "" : "s");

	memset(fields, 0, sizeof(*fields));
	fields->values[KT_CRON_SECOND] = count == 5;
	parser.at = text;
	for (int i = KT_CRON_FIELDS - count; !ret && i < KT_CRON_FIELDS; i++) {
		parser.field = i;
		ret = parse_field(&parser);
	}
	*weekdays = (*weekdays | *weekdays >> 7) & 0x7f;
	return ret;
}
