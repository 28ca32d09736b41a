/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * How libktrigger reports failure. A call that fails returns a negative errno.
 * Where the errno cannot say enough, the call also takes a struct
 * ktrigger_error, which may be NULL and is written only on failure.
 */
#ifndef KTRIGGER_ERROR_H
#define KTRIGGER_ERROR_H

#ifdef __cplusplus
extern "C" {
#endif

/**
 * struct ktrigger_error - why a call failed
 * @code: the negative errno that the call returned
 * @message: the cause, the place and any remedy, on one line of UTF-8. Controls
 *	and stray bytes from the caller's text are replaced, so it is safe to print.
 */
struct ktrigger_error {
	int code;
	char message[508];
};

/*
 * What a negative errno means when it comes from a call on a schedule, a
 * scheduler or their triggers. The string is static.
 */
const char *ktrigger_strerror(int code);

#ifdef __cplusplus
}
#endif

#endif /* KTRIGGER_ERROR_H */
