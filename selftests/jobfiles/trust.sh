#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# Which files are trusted. It needs root, to make files of two owners.
. selftests/jobfiles/lib.sh

printf 'job.a.every=1h\njob.a.command=x\n' >roots
cp roots theirs
chown 1000 theirs

# verdict NAME PATH REGEX: on the exit status and the first message.
verdict() {
	run ktrigctl check "$2"
	like "$1" "$status $(echo "$err" | grep -v 'no user')" "$3"
}
verdict "root's file" roots '^0 $'
verdict "a user's file" theirs '^0 $'

for mode in 664 646; do
	cp roots open
	chmod $mode open
	verdict "mode $mode" open '^1 .*others can write'
done

mkdir d
ln -s ../roots d/link
ln -s "$tmp/d/link" chain
verdict "links of the file's owner" chain '^0 $'
chown -h 1000 d/link
verdict "a user's link to root's file" d/link '^1 .*link of uid 1000'
verdict "the same in the middle of a chain" chain '^1 .*refused'
ln -s theirs down
verdict "root's link to a user's file" down '^1 .*link of uid 0'
ln -s loop loop
verdict "a loop" loop '^1 .*loop'

mkdir shared
ln roots shared/hard
verdict "a hard link in root's folder" shared/hard '^0 $'
chmod 1777 shared
verdict "a hard link that anyone could have made" shared/hard '^1 .*hard link'

mkdir odd
mkfifo odd/fifo
verdict "a FIFO in a folder is not waited for" odd '^0 .*skipped'
verdict "a device is not read" /dev/zero '^1 .*not a regular file'

mkdir spool
echo '@daily x' | tee spool/root spool/alice >spool/tmp.Ab3dEf
run ktrigctl check --user-crontab spool
like "a user's crontab is not run as root" "$status $err" '^1 .*alice: .*chown'
chown alice spool/alice
run ktrigctl check --user-crontab spool
is "a spool runs as its owners, less what crontab(1) is writing" \
	"$status $(echo "$out" | awk 'NR > 1 { print $3 }' | xargs)" "0 alice root"

echo job.a.user=root >>theirs
verdict "a user's file may not name root" theirs '^0 .*unless root owns'
finish
