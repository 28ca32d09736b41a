// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Mailing a command's output, as cron does. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../ktriggerd/base.h"
#include "../ktriggerd/log.h"
#include "fail.h"
#include "keeper.h"

#define SENDMAIL "/usr/sbin/sendmail"

/* Mail servers commonly refuse messages of 10 MB. */
#define MAIL_MAX (8 << 20)

/* As under cron, the job's @variable replaces the header's @usual value. */
static void write_header(int fd, const struct launch *launch,
			 const char *header, const char *variable,
			 const char *usual)
{
	size_t length = strlen(variable);
	struct ktrigger_error line;

	for (const char *const *entry = launch->envp; *entry; entry++)
		if (!strncmp(*entry, variable, length) &&
		    (*entry)[length] == '=' && (*entry)[length + 1])
			usual = *entry + length + 1;
	kt_fail(&line, 0, "%s: %s", header, usual);
	dprintf(fd, "%s\n", line.message);
}

static void write_headers(int fd, const struct launch *launch,
			  const struct identity *user)
{
	char host[HOST_NAME_MAX + 1] = "";
	struct ktrigger_error subject;

	/* This keeps the subject to one line of bounded length. */
	gethostname(host, sizeof(host) - 1);
	kt_fail(&subject, 0, "Cron <%s@%s> %s", user->name, host,
		launch->title);
	dprintf(fd, "From: %s\nTo: %s\nSubject: %s\nMIME-Version: 1.0\n",
		launch->mail_from ?: "root (Cron Daemon)", launch->mail_to,
		subject.message);
	write_header(fd, launch, "Content-Type", "CONTENT_TYPE",
		     "text/plain; charset=UTF-8");
	write_header(fd, launch, "Content-Transfer-Encoding",
		     "CONTENT_TRANSFER_ENCODING", "8bit");
	dprintf(fd, "Auto-Submitted: auto-generated\n\n");
}

void mail_add(struct mail *mail, const struct launch *launch,
	      const struct identity *user, const char *bytes, size_t length)
{
	if (!launch->mail_to)
		return;
	if (!mail->length) {
		mail->fd = memfd_create("mail", MFD_CLOEXEC);
		write_headers(mail->fd, launch, user);
	}
	if (mail->length < MAIL_MAX &&
	    write(mail->fd, bytes, MIN(length, MAIL_MAX - mail->length)) < 0)
		log_error("cannot keep the output of %s for mail: %m",
			  launch->title);
	mail->length += length;
}

void mail_send(struct mail *mail, const struct launch *launch,
	       const struct identity *user)
{
	const char *program = getenv("KTRIGGER_SENDMAIL") ?: SENDMAIL;
	const char *const argv[] = { program, "-FCronDaemon",
				     "-i",    "-B8BITMIME",
				     "-oem",  launch->mail_to,
				     NULL };
	int status;
	pid_t pid;

	if (!mail->length)
		return;
	if (access(argv[0], X_OK)) {
		log_warning("cannot mail the output of %s: %s: %m",
			    launch->title, argv[0]);
		return;
	}
	if (mail->length > MAIL_MAX)
		dprintf(mail->fd, "\n[%zu more bytes were left out]\n",
			mail->length - MAIL_MAX);
	lseek(mail->fd, 0, SEEK_SET);

	/* The launcher's standard output is /dev/null. */
	pid = command_start(launch, user, argv, mail->fd, STDOUT_FILENO);
	if (pid < 0 || waitpid(pid, &status, 0) < 0 || status)
		log_warning("%s did not take the output of %s", argv[0],
			    launch->title);
}
