/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the thin layer asks of an engine. */
#ifndef KT_ENGINE_H
#define KT_ENGINE_H

#include <ktrigger/handle.h>

enum kt_edit {
	KT_ADD,
	KT_MOVE,
	KT_CANCEL
};

/**
 * struct kt_batch - what is left of a batch of edits
 * @edit: which kind
 * @items: the next element
 * @ids: where its id goes, for an add; otherwise NULL
 * @errors: where its result goes, or NULL
 * @count: how many are left
 * @error: the first failure so far, or zero
 */
struct kt_batch {
	enum kt_edit edit;
	const void *items;
	uint64_t *ids;
	int *errors;
	size_t count;
	int error;
};

/**
 * struct kt_engine - an engine's operations, which fail with a negative errno
 * @kind: which engine this is
 * @edit: take some of a batch's elements, and return how many
 * @read: as ktrigger_read()
 * @control: carry out any other ioctl on a schedule
 * @close: free the handle
 */
struct kt_engine {
	enum ktrigger_engine kind;
	int (*edit)(struct ktrigger *handle, struct kt_batch *batch);
	ssize_t (*read)(struct ktrigger *handle,
			struct ktrigger_firing *firings, size_t capacity);
	int (*control)(struct ktrigger *handle, unsigned long command,
		       void *argument);
	void (*close)(struct ktrigger *handle);
};

/* All of it is constant. The process engine embeds it. */
struct ktrigger {
	const struct kt_engine *engine;
	int fd;
	clockid_t clock;
	struct ktrigger_error reason;
};

/* kernel.c. On success kt_kernel_create() owns @fd. */
int kt_open_device(struct ktrigger_error *error);
int kt_kernel_create(struct ktrigger **handle, int fd,
		     const struct ktrigger_config *config,
		     struct ktrigger_error *error);

/* process.c */
int kt_process_create(struct ktrigger **handle,
		      const struct ktrigger_config *config,
		      struct ktrigger_error *error);

#endif /* KT_ENGINE_H */
