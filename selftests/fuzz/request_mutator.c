// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Changing bytes seldom leaves valid JSON, and the daemon's harder cases are
 * sequences of requests. So most mutations put a whole request among the others.
 */
#include "fuzz.h"

#define PICK(seed, ...)                                           \
	({                                                        \
		static const char *const all[] = { __VA_ARGS__ }; \
		all[rand_r(seed) % (sizeof(all) / sizeof(*all))]; \
	})

static const char *pick_schedule(unsigned int *seed)
{
	return PICK(seed, "", "", ",'every':'1ms'", ",'every':'15250w'",
		    ",'at':'@0'", ",'at':'@9223372036.854775807'",
		    ",'every':'2ms','at':'@1'", ",'cron':'* * * * * *'",
		    ",'cron':'@reboot'");
}

static const char *pick_policy(unsigned int *seed)
{
	return PICK(seed, "", ",'overlap':'queue'", ",'overlap':'replace'",
		    ",'overlap':'allow'", ",'catchup':'all'",
		    ",'catchup':'once'", ",'catchup_within':'1ms'",
		    ",'retries':'2'", ",'jitter':'1ms'", ",'jitter':'15250w'",
		    ",'timeout':'15250w'", ",'enabled':'no'");
}

static const char *pick_term(unsigned int *seed)
{
	return PICK(seed, "", "", ",'bound':true", ",'follow':true",
		    ",'in_ns':0", ",'in_ns':1000000", ",'rest_ns':1000000",
		    ",'in_ns':-9223372036854775808",
		    ",'rest_ns':9223372036854775807", ",'owner':65534");
}

static size_t make_request(char *line, unsigned int *seed)
{
	const char *kind = PICK(seed, "add", "add", "add", "run", "run",
				"follow", "history", "list", "pause", "resume",
				"remove", "reload");
	char *at = line + sprintf(line, "{'request':'%s','name':'%s'", kind,
				  PICK(seed, "a", "a", "b"));

	if (!strcmp(kind, "add")) {
		for (int i = 0; i < 3; i++)
			at = stpcpy(at, pick_term(seed));
		at = stpcpy(stpcpy(at, ",'keys':{'command':'x'"),
			    pick_schedule(seed));
		for (int i = 0; i < 2; i++)
			at = stpcpy(at, pick_policy(seed));
		at = stpcpy(at, "}");
	}
	strcpy(at, "}\n");
	for (at = line; *at; at++)
		if (*at == '\'')
			*at = '"';
	return at - line;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room,
			       unsigned int seed)
{
	char line[512];
	size_t length = make_request(line, &seed);
	size_t place = rand_r(&seed) % (size + 1);

	if (!(rand_r(&seed) % 4) || size + length > room)
		return LLVMFuzzerMutate(data, size, room);
	while (place && data[place - 1] != '\n')
		place--;
	memmove(data + place + length, data + place, size - place);
	memcpy(data + place, line, length);
	return size + length;
}
