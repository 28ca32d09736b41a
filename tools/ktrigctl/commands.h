/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Every command, in the order of --help. COMMAND(x) stands for the struct
 * command x_command, which is defined beside its code.
 */

/* clang-format off */
HEADING("The module")
COMMAND(load)
COMMAND(unload)
COMMAND(status)

HEADING("In the foreground, with or without the module")
COMMAND(wait)
COMMAND(run)

HEADING("Named schedules, kept in the kernel")
COMMAND(create)
COMMAND(destroy)
COMMAND(pause)
COMMAND(resume)
COMMAND(add)
COMMAND(move)
COMMAND(cancel)
COMMAND(list)
COMMAND(watch)

HEADING("Calendars and job files")
COMMAND(next)
COMMAND(check)

HEADING("Jobs, run by ktriggerd")
COMMAND(job_list)
COMMAND(job_history)
COMMAND(job_add)
COMMAND(job_run)
COMMAND(job_pause)
COMMAND(job_resume)
COMMAND(job_remove)
COMMAND(job_reload)
COMMAND(job_plugins)
COMMAND(clock)
COMMAND(relay)
