/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Every command, in the order of --help. COMMAND(x) stands for the struct
 * command x_command, which is defined beside its code.
 */

/* clang-format off */
HEADING("The module")

HEADING("In the foreground, with or without the module")

HEADING("Named schedules, kept in the kernel")

HEADING("Calendars and job files")
COMMAND(next)

HEADING("Jobs, run by ktriggerd")
