// SPDX-License-Identifier: GPL-2.0 OR MIT
/* How a keeper tells the daemon, this one or a later one, what happened. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "../ktriggerd/base.h"
#include "../ktriggerd/log.h"
#include "keeper.h"

bool report_send(const struct run_folder *folder, const struct report *report)
{
	static const struct sockaddr_un address = { AF_UNIX, RUN_REPORTS };
	size_t size = REPORT_HEADER_SIZE + report->length;

	return sendto(folder->socket, report, size, 0,
		      (const struct sockaddr *)&address, sizeof(address)) > 0;
}

void report_end(const struct run_folder *folder, struct report *report)
{
	char name[REPORT_NAME_SIZE];
	int fd, error = 0;

	report->ended = read_clock(CLOCK_REALTIME);
	fd = openat(folder->fd, report_name(name, report->run),
		    O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	if (fd < 0 ||
	    write(fd, report, REPORT_HEADER_SIZE + report->length) < 0)
		error = errno;
	if (fd >= 0)
		close(fd);

	if (!report_send(folder, report) && error)
		log_error("cannot keep the outcome of run %s: %s", name,
			  strerror(error));
}

void report_refusal(const struct run_folder *folder, struct report *report,
		    const char *why, int error)
{
	report->kind = REPORT_REFUSED;
	snprintf(report->output, sizeof(report->output), "%s%s%s", why,
		 error ? ": " : "", error ? strerror(error) : "");
	report->length = strlen(report->output);
	report_end(folder, report);
}

void report_output(struct report *report, const char *bytes, size_t length)
{
	size_t taken = MIN(length, OUTPUT_KEPT);
	size_t kept = MIN(report->length, OUTPUT_KEPT - taken);

	memmove(report->output, report->output + report->length - kept, kept);
	memcpy(report->output + kept, bytes + length - taken, taken);
	report->length = kept + taken;
}
