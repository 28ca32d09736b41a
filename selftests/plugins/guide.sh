#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# What docs/plugins.md shows works: one source, in a client and on the server.
. selftests/daemon/lib.sh

examples=build/examples/plugins

# shown LANGUAGE: the guide's block in that language.
shown() {
	selftests/docs/shown docs/plugins.md "$1"
}

shown c >"$tmp/hello.c"
check "the plugin builds" \
	sh -c "cd $tmp && $(shown sh) -I '$PWD/lib/include' -I '$PWD/uapi'"
is "it runs inside a client" "$("$examples/client" "$tmp/hello.so" | uniq -c | xargs)" \
	"3 log <6>: hello from example"
is "the client prints what is shown" \
	"$(sh -c "$(shown console | sed -n 's/^\$ //p')")" "$(shown console | sed 1d)"

install -m 644 "$tmp/hello.so" "$examples/counter.so" "$tmp/jobs"
shown ini >"$tmp/jobs/sheep"
printf '[job.greeting]\nevery=100ms\npluginName=hello\n' >"$tmp/jobs/greeting"
start_daemon
await "the same object runs on the server" has greeting ok
like "and logs there" "$(records greeting '.[].output')" 'hello from greeting'
await "the job file runs" has sheep ok
like "and its status is listed" "$(ktrigctl job list)" '[0-9] sheep'
stop_daemon
finish
