// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The TZif format of tzfile(5), versions 1 to 4. A file is a header and a block
 * with 32-bit times; from version 2 on, these are followed by a header and a
 * block with 64-bit times, and by a POSIX rule between two newlines.
 */
#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "zone.h"

#define HEADER_SIZE 44
#define TYPE_SIZE 6

struct reader {
	struct ktrigger_zone *zone;
	struct ktrigger_error *error;
	const uint8_t *at;
	const uint8_t *end;
};

struct block {
	uint8_t version;
	size_t time_size;
	uint32_t leap_count;
	uint32_t transition_count;
	uint32_t type_count;
	uint32_t character_count;
	const uint8_t *data;
};

static int refuse(const struct reader *reader, const char *cause)
{
	return kt_fail(reader->error, -EBADMSG,
		       "the time zone file %s is damaged: %s; reinstall tzdata",
		       reader->zone->path, cause);
}

static uint32_t get32(const uint8_t *bytes)
{
	uint32_t value;

	memcpy(&value, bytes, sizeof(value));
	return be32toh(value);
}

static int64_t get_time(const uint8_t *bytes, size_t size)
{
	if (size == 4)
		return (int32_t)get32(bytes);
	return (uint64_t)get32(bytes) << 32 | get32(bytes + 4);
}

/* Read a header and step over its block, which is then known to be whole. */
static int take_block(struct reader *reader, size_t time_size,
		      struct block *block)
{
	const uint8_t *header = reader->at;
	uint32_t ut_count, standard_count;
	uint64_t size;

	if (reader->end - header < HEADER_SIZE)
		return refuse(reader, "it ends inside a header");
	if (memcmp(header, "TZif", 4))
		return refuse(reader, "a header does not start with TZif");

	ut_count = get32(header + 20);
	standard_count = get32(header + 24);
	*block = (struct block){
		.version = header[4],
		.time_size = time_size,
		.leap_count = get32(header + 28),
		.transition_count = get32(header + 32),
		.type_count = get32(header + 36),
		.character_count = get32(header + 40),
		.data = header + HEADER_SIZE,
	};
	if (block->version && (block->version < '2' || block->version > '4'))
		return refuse(reader, "its version is not 1 to 4");
	if (!block->type_count || block->type_count > 256 ||
	    (ut_count && ut_count != block->type_count) ||
	    (standard_count && standard_count != block->type_count))
		return refuse(reader, "a header's counts are impossible");

	size = (uint64_t)block->transition_count * (time_size + 1) +
	       (uint64_t)block->type_count * TYPE_SIZE +
	       (uint64_t)block->leap_count * (time_size + 4) +
	       block->character_count + ut_count + standard_count;
	if (size > (uint64_t)(reader->end - block->data))
		return refuse(reader, "it is shorter than its header says");
	reader->at = block->data + size;
	return 0;
}

static int read_transitions(struct reader *reader, const struct block *block)
{
	struct ktrigger_zone *zone = reader->zone;
	size_t count = block->transition_count, size = block->time_size;

	zone->transition_count = count;
	zone->transition_types = block->data + count * size;
	for (size_t i = 0; i < count; i++) {
		zone->transitions[i] = get_time(block->data + i * size, size);
		if (i && zone->transitions[i] <= zone->transitions[i - 1])
			return refuse(reader, "its times are out of order");
		if (zone->transition_types[i] >= block->type_count)
			return refuse(reader, "a transition has no offset");
	}
	return 0;
}

/* Abbreviations reach terminals and logs. */
static bool is_abbreviation(const char *text, const char *end)
{
	for (; text != end; text++)
		if (*text <= ' ' || *text > '~')
			return !*text;
	return false;
}

static int read_types(struct reader *reader, const struct block *block)
{
	struct ktrigger_zone *zone = reader->zone;
	const uint8_t *at = zone->transition_types + zone->transition_count;
	const char *names = (const char *)at + block->type_count * TYPE_SIZE;

	for (size_t i = 0; i < block->type_count; i++, at += TYPE_SIZE) {
		int32_t offset = get32(at);

		if (offset <= -KT_OFFSET_BOUND || offset >= KT_OFFSET_BOUND ||
		    at[4] > 1)
			return refuse(reader, "an offset is impossible");
		if (at[5] >= block->character_count ||
		    !is_abbreviation(names + at[5],
				     names + block->character_count))
			return refuse(reader, "an abbreviation is not text");
		zone->types[i] = (struct kt_zone_type){
			.abbreviation = names + at[5],
			.offset = offset,
			.daylight = at[4],
		};
	}
	return 0;
}

static int read_footer(struct reader *reader)
{
	const char *text = (const char *)reader->at;
	size_t size = reader->end - reader->at;

	if (size < 2 || text[0] != '\n' || text[size - 1] != '\n')
		return refuse(reader, "it does not end in a rule");
	if (size > 2 && !kt_rule_parse(&reader->zone->rule, text + 1, size - 2))
		return refuse(reader, "its closing rule is malformed");
	return 0;
}

int kt_tzif_parse(struct ktrigger_zone *zone, size_t size,
		  struct ktrigger_error *error)
{
	struct reader reader = { zone, error, zone->file, zone->file + size };
	struct block block = {};
	int ret;

	ret = take_block(&reader, 4, &block);
	if (!ret && block.version)
		ret = take_block(&reader, 8, &block);
	if (ret)
		return ret;
	if (block.leap_count)
		return kt_fail(
			error, -EOPNOTSUPP,
			"the time zone file %s counts leap seconds, which the system clock does not; use the zone of that name outside right/",
			zone->path);

	zone->transitions = calloc(block.transition_count + 1, sizeof(int64_t));
	zone->types = calloc(block.type_count, sizeof(*zone->types));
	if (!zone->transitions || !zone->types)
		return kt_fail(error, -ENOMEM, "no memory for a time zone");

	ret = read_transitions(&reader, &block);
	if (!ret)
		ret = read_types(&reader, &block);
	if (ret)
		return ret;
	if (block.time_size == 8)
		return read_footer(&reader);
	if (reader.at != reader.end)
		return refuse(&reader, "it is longer than its header says");
	return 0;
}
