/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * What passes between ktriggerd and ktriggerd-pq, on the latter's standard input
 * and output. Every string ends with a NUL.
 *
 * The daemon sends a connection string, and then requests, one at a time: SQL
 * and its one parameter. With an empty parameter there may be many statements.
 * Each of these gets one answer, whose first byte is its kind.
 */
#ifndef KTRIGGERD_PQ_WIRE_H
#define KTRIGGERD_PQ_WIRE_H

enum pq_message {
	PQ_RESULT = 'R', /* committed; its first value follows */
	PQ_FAILURE = 'F', /* at any time; the cause follows, and nothing more */
	PQ_NOTIFIED = 'N', /* no answer: a NOTIFY has come */
};

#endif /* KTRIGGERD_PQ_WIRE_H */
