/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Those who want to hear what becomes of a job. */
#ifndef KTRIGGERD_FOLLOWER_H
#define KTRIGGERD_FOLLOWER_H

#include "job.h"

enum news {
	NEWS_FIRED, /* a slot is committed, and will run */
	NEWS_OUTCOME, /* of a run, or of slots that get none */
	NEWS_STATUS, /* its plugin's status line may have changed */
	NEWS_ENDED, /* it has no more slots, or is gone */
};

struct follower {
	/* It may free @follower, but must leave the job as it is. */
	void (*tell)(struct follower *follower, enum news news,
		     const struct record *record);
	LIST_ENTRY(follower) in_job;
};

static inline void followers_tell(struct job *job, enum news news,
				  const struct record *record)
{
	struct follower *follower, *next;

	for (follower = LIST_FIRST(&job->followers); follower;
	     follower = next) {
		next = LIST_NEXT(follower, in_job);
		follower->tell(follower, news, record);
	}
}

#endif /* KTRIGGERD_FOLLOWER_H */
