// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Checking the trie against what its layout promises. A breach aborts. */
#include "../../module/core/trie.h"
#include "audit.h"

static void audit_list(const struct kt_node *node, unsigned int digit)
{
	const struct kt_bucket *bucket = &node->buckets[digit];
	const struct kt_link *head = &bucket->head;
	u64 start = kt_bucket_start(node, digit);
	u64 least = kt_bucket_time(bucket);
	u32 length = 0;

	for (const struct kt_link *link = head->next; link != head;
	     link = link->next, length++) {
		REQUIRE(link->prev->next == link);
		REQUIRE(!((link->time ^ start) >> node->shift));
		REQUIRE(link->time >= least);
		REQUIRE(!(link->time & ~bucket->bits));
		if (bucket->state == KT_SORTED)
			least = link->time;
	}
	REQUIRE(length <= kt_bucket_weight(bucket));
	REQUIRE(bucket->state != KT_SPLIT || !length);
	if (bucket->state == KT_SORTED || length <= KT_HEAVY || !node->shift)
		return;
	/* A survey can find it. */
	for (; node; node = node->parent) {
		REQUIRE(node->heavy & BIT_ULL(kt_digit(node, start)));
		REQUIRE(node->heaviest >= length);
	}
}

/* Returns whether the bucket has a child. */
static bool audit_bucket(const struct kt_node *node, unsigned int digit)
{
	u8 state = node->buckets[digit].state;
	bool has_child = state == KT_SPLITTING || state == KT_SPLIT;

	REQUIRE((node->occupied >> digit & 1) == (state != KT_EMPTY));
	REQUIRE((node->split >> digit & 1) == has_child);
	REQUIRE(node->through[digit] ==
		(state == KT_SPLIT ? node->children[digit] : NULL));
	if (state != KT_EMPTY)
		audit_list(node, digit);
	return has_child;
}

void audit(const struct rig *rig)
{
	const struct kt_store *store = &rig->core.store;
	const struct kt_node *node = &rig->core.root;
	unsigned int digit = 0;
	u32 nodes = 0;

	while (digit < KT_FANOUT || node->parent) {
		if (digit == KT_FANOUT) {
			digit = kt_digit(node->parent, node->start) + 1;
			node = node->parent;
		} else if (audit_bucket(node, digit)) {
			node = node->children[digit];
			digit = 0;
			nodes++;
		} else {
			digit++;
		}
	}
	REQUIRE(nodes == store->nodes);
	REQUIRE(nodes <= kt_store_node_limit(store));
}
