/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The version of the module, and through the Makefile of everything else. */
#ifndef KTRIGGER_VERSION
#define KTRIGGER_VERSION "0.1.0"
#endif
