// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Linked with probe.c, this makes another build of it. */
const char *probe_build = "second";
