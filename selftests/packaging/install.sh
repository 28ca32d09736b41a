#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR MIT
# make install and make uninstall, from a checkout in which nothing is built.
. selftests/tap.sh

version=$(sed -n 's/.* KTRIGGER_VERSION "\(.*\)"/\1/p' module/version.h)
checkout=$tmp/checkout
stage="$tmp/a stage"
prefix=$tmp/prefix
lib=$prefix/lib

mkdir -p "$checkout/selftests"
cp -r Makefile Kbuild ./*.md docs lib module tools uapi "$checkout"

# Every call names a PREFIX or a DESTDIR of this test's own.
goal() {
	run env -u MAKEFLAGS -u DESTDIR -u LIBDIR -u UNITDIR \
		make --no-print-directory -C "$checkout" CFLAGS=-O0 "$@"
}

files_in() {
	(cd "$1" && find . ! -type d | sort)
}

# built NAME SOURCE FLAG...: compiles to $tmp/NAME.
built() {
	name=$1
	shift
	check "$name links" cc -o "$tmp/$name" "$@"
}

needed() {
	objdump -p "$1" | awk '$1 == "NEEDED" && /ktrigger/ { print $2 }'
}

# Staging, as a packager does it.
umask 077
goal install PREFIX=/usr DESTDIR="$stage"
umask 022
is "make install stages" "$status $err" "0 "
is "only under the prefix" "$(ls "$stage")" usr
is "all can read it, whatever the umask" "$(find "$stage/usr" ! -perm -444 \
	-o -type d ! -perm -111)" ""
is "no file names the stage" "$(grep -rlF "$stage" "$stage")" ""
is "no link leads out" "$(find "$stage" -lname '/*' -o -xtype l)" ""
is "no template is left unfilled" \
	"$(grep -rlE '@(VERSION|PREFIX|LIBDIR)@' "$stage")" ""
for file in bin/ktrigctl sbin/ktriggerd sbin/ktriggerd-launch sbin/ktriggerd-pq \
	lib/udev/rules.d/60-ktrigger.rules \
	lib/modules-load.d/ktrigger.conf lib/sysusers.d/ktrigger.conf \
	lib/systemd/system/ktriggerd.service \
	share/bash-completion/completions/ktrigctl share/man/man1/ktrigctl.1 \
	share/man/man3/libktrigger.3 share/man/man4/ktrigger.4 \
	share/man/man5/ktrigger-jobs.5 share/man/man8/ktriggerd.8; do
	check "$file is there" test -s "$stage/usr/$file"
done

first=$(files_in "$stage")
goal install PREFIX=/usr DESTDIR="$stage"
is "installing again changes nothing" "$status $(files_in "$stage")" "0 $first"
goal uninstall PREFIX=/usr DESTDIR="$stage"
is "make uninstall leaves nothing" \
	"$status $(find "$stage" ! -type d -o -name '*ktrig*')" "0 "

for bad in relative '/a b' "/it's" '/a&b' ''; do
	goal install PREFIX="$bad" DESTDIR="$stage"
	like "PREFIX=$bad is refused" "$status $err" '^2 .*PREFIX is.*absolute path'
done

mkdir -p "$stage/usr/src/ktrigger-$version"
touch "$stage/usr/src/ktrigger-$version/Makefile" \
	"$stage/usr/src/ktrigger-$version/Kbuild"
goal uninstall PREFIX=/usr DESTDIR="$stage"
like "a checkout in the sources' place is refused" "$status $err" '^2 .*move the checkout'
check "and kept" test -e "$stage/usr/src/ktrigger-$version/Kbuild"

# A prefix of one's own, used once the checkout is gone.
goal install PREFIX="$prefix/"
is "make install takes another prefix" "$status $err" "0 " || finish
mv "$checkout" "$tmp/gone"
export PKG_CONFIG_PATH="$lib/pkgconfig" LD_LIBRARY_PATH="$lib"
examples=$prefix/share/doc/ktrigger/examples

is "one version" "$({
	"$prefix/bin/ktrigctl" --version
	"$prefix/sbin/ktriggerd" --version
	pkg-config --modversion ktrigger ktrigger-client
	sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' "$prefix"/src/*/dkms.conf
} | awk '{ print $NF }' | uniq -c | xargs)" "5 $version"
is "the unit runs what was installed" "$(sed -n 's/^Exec.*=\([^ ]*\).*/\1/p' \
	"$lib/systemd/system/ktriggerd.service" | xargs ls | xargs)" \
	"$prefix/bin/ktrigctl $prefix/sbin/ktriggerd"

cflags=$(pkg-config --cflags ktrigger)
for header in $(files_in "$prefix/include"); do
	for compiler in 'cc -xc -std=c11' 'c++ -xc++ -std=c++11'; do
		# shellcheck disable=SC2086 # they hold several words
		check "${header#./} stands alone in $compiler" $compiler $cflags \
			-Wall -Wextra -Werror -fsyntax-only \
			-include "${header#./}" -include "${header#./}" /dev/null
	done
done

for library in libktrigger libktrigger-client; do
	is "$library's soname" "$(objdump -p "$lib/$library.so" |
		awk '$1 == "SONAME" { print $2 }')" $library.so.0
	is "$library's symbols have a version" "$(nm -D --defined-only \
		"$lib/$library.so" | awk '$2 != "A" && $3 !~ /^ktrigger_.*@@KTRIGGER_/')" ""
	is "$library.a takes no name of the program's" "$(nm -g --defined-only \
		"$lib/$library.a" | awk 'NF == 3 && $3 !~ /^kt(rigger)?_/')" ""
done

cat >"$tmp/use.cc" <<'END'
#include <ktrigger.h>
#include <ktrigger/client.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	struct ktrigger_client *client;
	struct ktrigger_error error;
	uint64_t duration;

	if (ktrigger_duration_parse("2s", &duration, &error) ||
	    !ktrigger_client_connect(&client, argv[1], &error))
		return 1;
	printf("%lu %s\n", (unsigned long)duration, error.message);
}
END
# shellcheck disable=SC2046 # pkg-config prints several words
{
	built example "$examples/every.c" $(pkg-config --cflags --libs ktrigger)
	built shared "$tmp/use.cc" \
		$(pkg-config --cflags --libs ktrigger ktrigger-client)
	built static "$tmp/use.cc" -static \
		$(pkg-config --static --cflags --libs ktrigger-client)
	built counter.so "$examples/plugins/counter.c" -shared -fPIC \
		$(pkg-config --cflags ktrigger)
}
is "the example needs the soname" "$(needed "$tmp/example")" libktrigger.so.0
for program in shared static; do
	like "$program runs" "$("$tmp/$program" "$tmp/socket")" \
		'^2000000000 cannot reach ktriggerd'
done

plugins=$(pkg-config --variable plugindir ktrigger)
mkdir "$tmp/jobs"
printf '[job.a]\nevery = 1h\npluginName = counter\n' >"$tmp/jobs/a.conf"
run "$prefix/bin/ktrigctl" check "$tmp/jobs/a.conf"
like "ktrigctl misses a plugin" "$out $err" "$plugins"
check "the plugin folder is there" cp "$tmp/counter.so" "$plugins"
run "$prefix/bin/ktrigctl" check "$tmp/jobs/a.conf"
is "and finds it there" "$status $err" "0 "
check "ktriggerd has the same folder" grep -qF "$plugins" "$prefix/sbin/ktriggerd"
is "and so has the manual" \
	"$(grep -rl /usr/lib/ktrigger/plugins "$prefix/share/man")" ""

mv "$tmp/gone" "$checkout"
rm -rf "$checkout/build"
goal uninstall PREFIX="$prefix"
is "make uninstall keeps only the user's plugin" \
	"$status $(files_in "$prefix")" "0 ./lib/ktrigger/plugins/counter.so"
check "and builds nothing" test ! -e "$checkout/build/obj"
finish
