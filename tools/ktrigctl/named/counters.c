// SPDX-License-Identifier: GPL-2.0 OR MIT
/* status NAME: a schedule's counters, with its lateness and buckets as bars. */
#include <sys/param.h>

#include "../output/format.h"
#include "../output/owners.h"
#include "../output/progress.h"
#include "counters.h"
#include "named.h"

#define BAR_WIDTH 40

/* Each bucket width is 64 times the last. */
#define WIDTH_BITS 6

struct chart {
	struct bar {
		char label[KTRIGGER_TIME_SIZE + 16];
		uint64_t count;
	} bars[KTRIGGER_LATENESS_BINS];
	int length;
};

static void add_bar(struct chart *chart, const char *first, const char *second,
		    uint64_t count)
{
	struct bar *bar = &chart->bars[chart->length++];

	snprintf(bar->label, sizeof(bar->label), "%s%s", first, second);
	bar->count = count;
}

static void print_chart(const struct chart *chart, const char *title)
{
	const struct bar *end = chart->bars + chart->length;
	uint64_t most = 0, total = 0;

	for (const struct bar *bar = chart->bars; bar < end; bar++) {
		most = MAX(most, bar->count);
		total += bar->count;
	}
	if (!total)
		return;

	printf("\n%s%s%s\n", colour(stdout, BOLD), title,
	       colour(stdout, PLAIN));
	for (const struct bar *bar = chart->bars; bar < end; bar++) {
		printf("  %-14s %11s", bar->label, grouped(bar->count).text);
		if (bar->count)
			printf(" %5.1f%%  ", 100.0 * bar->count / total);
		print_bar(stdout, bar->count, most, BAR_WIDTH);
		putchar('\n');
	}
}

static void print_lateness(const __u64 *bins)
{
	struct chart chart = {};
	int first = 0, last = KTRIGGER_LATENESS_BINS - 2;

	while (first < last && !bins[first])
		first++;
	while (last > first && !bins[last])
		last--;
	for (int bin = first; bin <= last; bin++) {
		/* One empty row stands for any stretch of them. */
		if (bins[bin] || (bin < last && bins[bin + 1]))
			add_bar(&chart, "under ",
				rough(UINT64_C(2) << bin).text, bins[bin]);
	}
	print_chart(&chart, "Firings, by how late they were taken");
}

static void print_buckets(const struct ktrigger_buckets *buckets)
{
	struct chart chart = {};

	add_bar(&chart, "sorted", "", buckets->sorted);
	for (int width = 0; width < KTRIGGER_WIDTHS; width++) {
		if (buckets->unsorted[width])
			add_bar(&chart,
				rough(UINT64_C(1) << (WIDTH_BITS * width)).text,
				" wide", buckets->unsorted[width]);
	}
	if (buckets->idle)
		add_bar(&chart, "idle", "", buckets->idle);
	print_chart(&chart, "Triggers, by the bucket that they wait in");
}

static void print_counters(const struct ktrigger_status *status)
{
	const struct ktrigger_config *config = &status->config;

	print_field("Schedule", "%s (%s)", schedule_label(status),
		    schedule_state(status));
	print_field("Clock", "%s, %s slack", clock_name(config->clock),
		    config->slack ? exact(config->slack).text : "no");
	print_field("Owner", "%s, group %s, mode %04o",
		    user_name(status->owner), group_name(config->group),
		    config->mode);
	print_field("Live", "%s", grouped(status->live).text);
	print_field("Fired", "%s", grouped(status->fired).text);
	print_field("Missed", "%s", grouped(status->missed).text);
	print_field("Wake-ups", "%s", grouped(status->wakeups).text);
	print_field("Memory", "%s", byte_size(status->memory).text);
}

static json_t *json_counts(const __u64 *counts, int length)
{
	json_t *array = must(json_array());

	for (int i = 0; i < length; i++)
		json_array_append_new(array, json_integer(counts[i]));
	return array;
}

void show_counters(const char *name, bool json)
{
	struct ktrigger_buckets buckets;
	struct named named;
	json_t *object;
	int code;

	named_open(&named, name, 0);
	code = ktrigger_buckets(named.handle, &buckets);
	if (code)
		fail("%s: %s", name, ktrigger_strerror(code));
	ktrigger_close(named.handle);

	if (!json) {
		print_counters(&named.status);
		print_lateness(named.status.lateness);
		print_buckets(&buckets);
		return;
	}
	object = must(schedule_json(&named.status));
	json_object_update_new(
		object,
		json_pack("{ss so sI sI so}", "engine", "kernel", "lateness",
			  json_counts(named.status.lateness,
				      KTRIGGER_LATENESS_BINS),
			  "idle", buckets.idle, "sorted", buckets.sorted,
			  "unsorted",
			  json_counts(buckets.unsorted, KTRIGGER_WIDTHS)));
	print_json(object);
}
