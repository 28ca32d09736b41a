# SPDX-License-Identifier: GPL-2.0 OR MIT
# A server of the test's own: ktriggerd, and sshd behind a wire. All their keys
# and settings are in $tmp.
# shellcheck shell=sh
. selftests/daemon/lib.sh

built=$KTRIGGER_BUILD/selftests/remote
# make coverage names a build that counts lines.
scenarios=${SCENARIOS:-$built/scenarios}
examples=$KTRIGGER_BUILD/examples
helpers=
export KTRIGGER_ENGINE=process
unset SSH_AUTH_SOCK

# Root's sshd needs a user and a folder of the system's, so under root the server
# is nobody's. That user may not be able to read the tree, and gets copies.
uid=$(id -u) gid=$(id -g) as_user=
if [ "$uid" = 0 ]; then
	uid=65534 gid=65534
	as_user="setpriv --reuid $uid --regid $gid --clear-groups"
fi
server=$tmp/server
state=$server/state
KTRIGGER_SOCKET=$server/socket
mkdir "$server" "$server/bin" "$server/plugins" "$tmp/bin"
cp "$KTRIGGER_BUILD/bin/ktrigctl" "$KTRIGGER_BUILD/bin/ktriggerd" \
	"$KTRIGGER_BUILD/bin/ktriggerd-launch" \
	"$KTRIGGER_BUILD/cache/openssh/usr/sbin/sshd" "$server/bin"
cp "$ktriggerd" "$server/bin/ktriggerd.asan"
cp "$examples/plugins/counter.so" "$built/ticks.so" "$server/plugins"

ssh-keygen -q -t ed25519 -N '' -f "$server/host_key"
ssh-keygen -q -t ed25519 -N '' -f "$tmp/key"
echo "server $(cat "$server/host_key.pub")" >"$tmp/known_hosts"
cp "$tmp/key.pub" "$server/authorized_keys"
echo "tester:x:$uid:$gid::$server:/bin/sh" >"$server/passwd"
echo "tester:x:$gid:" >"$server/group"
cat >"$server/sshd_config" <<END
HostKey $server/host_key
AuthorizedKeysFile $server/authorized_keys
KexAlgorithms curve25519-sha256
StrictModes no
END
chmod -R go+rX,go-w "$server/bin" "$server/plugins"
chmod 755 "$tmp"
chown -R "$uid:$gid" "$server"

cat >"$tmp/ssh_config" <<END
User tester
HostName 127.0.0.1
HostKeyAlias server
IdentityFile $tmp/key
IdentitiesOnly yes
UserKnownHostsFile $tmp/known_hosts
GlobalKnownHostsFile none
END
printf '#!/bin/sh\nexec %s -F %s "$@"\n' "$(command -v ssh)" "$tmp/ssh_config" \
	>"$tmp/bin/ssh"
chmod +x "$tmp/bin/ssh"
PATH=$tmp/bin:$PATH

# start_server PROGRAM [VARIABLE=VALUE]...: ktriggerd or ktriggerd.asan.
start_server() {
	program=$server/bin/$1
	shift
	$as_user env "$@" "$program" --jobs "$tmp/jobs" --state "$state" \
		--plugins "$server/plugins" 2>>"$log" &
	daemon=$!
	eventually answers || fail "the daemon starts" "$(cat "$log")"
}

# add_host NAME DELAY_MS [SSHD-OPTION]...: a name by which ssh reaches the
# server. Making the file $tmp/NAME.cut cuts that link.
add_host() {
	host=$1 delay=$2
	shift 2
	# shellcheck disable=SC2086 # $as_user is a list of words
	"$built/wire" "$delay" "$tmp/$host.cut" $as_user env \
		LD_PRELOAD=libnss_wrapper.so \
		NSS_WRAPPER_PASSWD="$server/passwd" \
		NSS_WRAPPER_GROUP="$server/group" \
		"$server/bin/sshd" -i -f "$server/sshd_config" \
		-E "$server/sshd.log" "$@" \
		-o "SetEnv PATH=$server/bin:/bin KTRIGGER_SOCKET=$KTRIGGER_SOCKET" \
		>"$tmp/$host.port" &
	helpers="$helpers $!"
	eventually test -s "$tmp/$host.port"
	printf 'Host %s\nPort %s\n' "$host" "$(cat "$tmp/$host.port")" \
		>>"$tmp/ssh_config"
}

# scenarios HOST NAME...: run those of scenarios/; HOST is "" for the socket.
scenarios() {
	host=$1
	shift
	for name; do
		check "$name" timeout 120 "$scenarios" "$name" "$host"
	done
}

# triggers N: the daemon has that many.
triggers() {
	[ "$(ktrigctl job list --json 2>/dev/null | grep -c '"trigger-')" = "$1" ]
}

cleanup() {
	# shellcheck disable=SC2086 # one word a process
	kill $helpers $daemon 2>/dev/null
	[ -z "$daemon" ] || wait "$daemon"
}
