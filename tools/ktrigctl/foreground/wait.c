// SPDX-License-Identifier: GPL-2.0 OR MIT
/* wait: print the firings of a trigger that is the command's own. */
#include <stdlib.h>
#include <sys/param.h>

#include "../output/format.h"
#include "foreground.h"

static void on_firing(struct foreground *foreground,
		      struct ktrigger_firing *firing)
{
	/* As on the device, missed periods use up the count. */
	firing->missed = MIN(firing->missed, foreground->left - 1);
	foreground->left -= 1 + firing->missed;
	print_firing(firing, foreground->clock, foreground->json);
}

static int wait_for_firings(struct call *call)
{
	struct foreground foreground = { .fired = on_firing };

	foreground_options(&foreground, call);
	expect_operands(call, "");
	foreground_parse(&foreground, call);
	print_firing_heading(foreground.clock, call->json);
	foreground_run(&foreground);
	return EXIT_SUCCESS;
}

const struct command wait_command = {
	.name = "wait",
	.usage = "WHEN [--count N]",
	.summary =
		"Wait for a time, or a series of them, and print each firing",
	.help = WHEN_HELP CRON_HELP
	"\n"
	"  --count N         end after N periods, missed ones included\n",
	.run = wait_for_firings,
};
