#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Job files in sections, as flat keys and as Dogtag's CS.cfg.
# shellcheck disable=SC2016,SC2119
. selftests/jobfiles/lib.sh

meaning() {
	fields 'del(.file, .line) | tojson'
}

cat >clean <<'END'
# Orders
[job.orders]
at = 2200-07-01 17:00
zone = Europe/London
command = a ; b # c = "d:e"
END
examine <clean
is "a section is read" "$status $(fields '.name + " " + .next')" \
	"0 orders 2200-07-01T16:00:00Z"
is "a command keeps ; and #" "$(fields .command)" 'a ; b # c = "d:e"'
wanted=$(meaning)

# same NAME: standard input means what the clean file does.
same() {
	is "$1" "$status $(meaning)$err" "0 $wanted"
}
for prefix in job jobsScheduler.job jobScheduler.job; do
	sed -n "s/^\([a-z]*\) = /$prefix.orders.\1=/p" clean >g
	examine <g
	same "flat keys under $prefix"
done
for change in 's/$/\r/' '1s/^/\xef\xbb\xbf/' 's/^/\t \f/' 's/$/ \t/' 'G' \
	's/^/\xef\xbb\xbf\xef\xbb\xbf/' 's/^/ \xef\xbb\xbf/' 's/ = /: /' \
	's/^zone/ZONE/; s/\[job/[Job/' 's/]$/] ; note/' 's/ = /\t=\t/'; do
	sed "$change" clean >g
	examine <g
	same "saved with $change"
done
printf '%s' "$(cat clean)" >g
examine <g
same "no final newline"
tr '\n' '\r' <clean >g
examine <g
same "lines that end in CR alone"
iconv -t UTF-16 clean >g
examine <g
like "UTF-16 is named" "$status $err" '^1 .*f:1: error: .*UTF-16'

long=$(printf '%060000d' 0)
name=$(printf 'n%0100d' 0)
examine <<END
[job.$name]
every = 1h
command = echo $long x=y
END
is "a long name and a long line are whole" "$(fields '.name + .command')" \
	"${name}echo $long x=y"

# refused NAME LINE REGEX: the job on standard input fails, between good ones.
refused() {
	{
		printf 'job.a.every=1h\njob.a.command=a\n'
		cat
		printf '[job.z]\nevery=1h\ncommand=z\n'
	} >g
	examine <g
	like "$1" "$status $(names) $err" "^1 a z ktrigctl: f:$2: error: .*$3"
}

# bad LINE REGEX: the line spoils an otherwise good job.
bad() {
	printf '[job.b]\nevery=1h\ncommand=b\n%s\n' "$1" >job
	refused "$(printf '%.40s' "$1")" 6 "$2" <job
}
bad 'comand = x' 'job b: comand: unknown key'
bad 'command = x' 'more than once'
bad 'enabled false' 'expected KEY = VALUE'
bad '17 * * * * root true' 'with --crontab'
bad '17 * * * * root curl http://example.org' 'with --crontab'
bad 'env.PATH /usr/bin:/bin' 'expected KEY = VALUE'
bad 'env.OPTIONS -Dlevel=2' 'expected KEY = VALUE'
bad 'enabled = maybe' "'maybe'"
bad 'zone = Mars/Olympus' 'Mars/Olympus'
bad 'zone =' 'empty'
bad 'overlap = wait' 'skip, queue, replace or allow'
bad 'catchup = 3' 'skip, once or all'
bad 'timeout = -5s' 'timeout'
bad 'retries = -1' 'retries'
bad 'retries = 99999999999999999999' 'retries'
bad 'at = 17:00' 'needs a date'
bad 'at = fri 17:00' 'needs a date'
bad 'at = 2027-02-30 09:00' 'at:'
bad 'cron = 61 * * * *' '61'
bad 'cron = 0 0 30 2 *' 'never'
bad 'pluginName = ../x' "plugin's name"
bad 'schedule.x = 1' 'no schedule plugin'
bad 'mailto = -oQ/tmp' 'address'
bad 'argv.1 = x' 'no gaps'
bad "stdin = $long$long" 'longer than 65536'
bad "zone = $(printf 'a\033[2Jb')" 'a\?\[2Jb'

# Each case is LINE:REGEX:TEXT.
for case in '4:no schedule:[job.b]\ncommand=x' \
	'4:nothing to run:[job.b]\nevery=1h' \
	'4:least is 1ms:[job.b]\nevery=0s\ncommand=x' \
	'4:more than one schedule:[job.b]\nevery=1h\ncron=@daily\ncommand=x' \
	'4:more than one thing:[job.b]\nevery=1h\npluginName=p\ncommand=x' \
	'4:needs a zone:[job.b]\ncron=@daily\ncluster=true\ncommand=x' \
	'4:needs a zone:[job.b]\nat=2200-01-01 09:00\ncluster=true\ncommand=x' \
	'4:needs a zone:[job.b]\nat=2200-01-01\nevery=1d\ncluster=on\ncommand=x' \
	'4:no dots:[job.b c]\nevery=1h\ncommand=x' \
	'4:control characters:[job.b\0302\0233]\nevery=1h\ncommand=x' \
	'4:is UTF-8:[job.b\0351]\nevery=1h\ncommand=x' \
	'3:heading:[job.b\nevery=1h\ncommand=x' \
	'3:unknown key:every=1h' \
	'4:more than once:enabled=true\nenabled=false' \
	'5:KEY = VALUE:job.b.every=1h\njob.b.command=x\njob.b.enabled no'; do
	rest=${case#*:}
	printf '%b\n' "${rest#*:}" >job
	refused "${rest%%:*}" "${case%%:*}" "${rest%%:*}" <job
done

for time in @5 2200-01-01T09:00:00Z '2200-01-01 09:00 utc' '2200-01-01 09:00-05'; do
	printf '[job.a]\nat=%s\ncluster=true\ncommand=x\n' "$time" >g
	examine <g
	is "a cluster job at $time needs no zone" "$status$err" 0
done

examine <<'END'
[job.b]
cron = */90 * * * *
command = b
user = no-such-user
enabled = No
[job.a]
schedule = moon
schedule.phase = full
pluginName = counter
anything = at all
END
is "jobs come in the file's order, disabled or not" \
	"$status $(fields '"\(.name) \(.enabled)"' | paste -sd' ' -)" \
	"0 b false a true"
like "a surprising step is a notice" "$err" 'f:2: notice: .*90'
like "so is a missing user" "$err" "f:2: notice: .*'no-such-user'"
like "and a missing plugin" "$err" 'f:7: notice: .*counter.so'
touch counter.so moon.so
run ktrigctl check f
is "a plugin is found beside the file" "$(echo "$err" | grep -c plugin)" 0
like "the table shows a disabled job" "$out" '^b .* disabled +b$'

printf '[job.a]\n#every=1h\n[job.b]\nevery=1h\ncommand=b\n[job.c]' >g
examine <g
is "each empty section is a notice" "$status $(names) $err" \
	"0 b ktrigctl: f:1: notice: [job.a] has no keys under it
ktrigctl: f:6: notice: [job.c] has no keys under it"

cat >dogtag <<'END'
ca.other=not ours
a line that means nothing
job.stray.cron=ignored
jobsScheduler._000=##
jobsScheduler.enabled=true
jobsScheduler.interval=1
jobsScheduler.job.p._001=## a comment
jobsScheduler.job.p.cron=0 1 * * *
jobsScheduler.job.p.enabled=true
jobsScheduler.job.p.pluginName=Short
jobsScheduler.job.p.summary.to=
jobsScheduler.impl.Short.class=org.example.Long
END
examine <dogtag
is "Dogtag's other keys are ignored, and impl renames" \
	"$status $(fields '"\(.name) \(.plugin) \(.enabled)"')" \
	"0 p org.example.Long true"
like "a job without the prefix is a notice" "$err" 'f:3: notice: .*ignored'
like "interval is a notice" "$err" 'f:6: notice: interval'
sed '5s/true/false/' dogtag >g
examine <g
is "its enabled=false turns every job off" "$status $(fields .enabled)" \
	"0 false"

mkdir d d/sub
for file in b.conf a a~ a.dpkg-old .a.swp; do
	printf 'job.%s.every=1h\njob.%s.command=x\n' "${file%.*}" "${file%.*}" \
		>"d/$file"
done
touch d/p.so
run ktrigctl check --json d
is "a folder's files are read in order" "$status $(names)" "0 a b"
is "and what is skipped is named" "$(echo "$err" | grep -c ': skipped: ')" 4
run ktrigctl check --json absent clean
like "a missing file spoils no other" "$status $(names) $err" \
	'^1 orders ktrigctl: absent: error: .*No such file'
is "a pipe can be checked" \
	"$(sed 1d clean | ktrigctl check --json /dev/stdin | jq -r .name)" orders

truncate -s 17M big
run ktrigctl check big
like "a file over the limit is refused" "$status $err" '^1 .*16 MiB'
seq 5000 >g
examine <g
is "errors are capped" "$status $(echo "$err" | wc -l)" "1 1001"
seq 10000 | sed 's/.*/[job.j&]\ncron = 0 17 * * *\ncommand = echo &/' >g
examine <g
is "10,000 jobs are read" "$status $(echo "$out" | wc -l)" "0 10000"

if [ -f "${KTRIGGER_CASES:-}/dogtag-CS.cfg" ]; then
	run ktrigctl check --json "$KTRIGGER_CASES/dogtag-CS.cfg"
	is "the sample CS.cfg has five jobs, three enabled" \
		"$status $(fields .enabled | paste -sd' ' -)" \
		"0 true true false true false"
fi
finish
