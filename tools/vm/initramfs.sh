# SPDX-License-Identifier: GPL-2.0 OR MIT
# Assembles the guest's files in $root. They keep the paths they have here.
# shellcheck shell=bash disable=SC2154 # tools/vm/run sets what this file does not

add_base() {
	mkdir -p "$root"/{dev,proc,sys,root,run,tmp,var/tmp,"$top","$PWD"} \
		"$root"/usr/{bin,sbin,lib,lib64,share}
	ln -s usr/{bin,sbin,lib,lib64} "$root"
	ln -s ../run "$root/var/run"
	cp -r "$top"/tools/vm/{init,etc} "$root"
	cp "$top/build/cache/busybox/bin/busybox" "$root/usr/bin"
	tar -c -C / --exclude right --exclude posix usr/share/zoneinfo |
		tar -x -C "$root"
	ln -s /usr/share/zoneinfo/UTC "$root/etc/localtime"
}

# add_files PATH...: files or whole folders.
add_files() {
	local paths

	mapfile -t paths < <(realpath -sm -- "$@" | sort -u)
	cp -RHf --parents --preserve=timestamps -t "$root" "${paths[@]}"
}

# add_program NAME: it takes the place of busybox's.
add_program() {
	local path=/usr/sbin:/usr/bin:$PATH program

	[ "$kernel" != arm64 ] || path=$system/usr/sbin:$system/usr/bin:$system/bin
	program=$(PATH=$path type -P "$1") ||
		die 2 "there is no program $1 to copy into the guest"
	cp -f "$program" "$root/usr/bin"
}

# ldd cannot read another architecture's programs, so they get every library.
add_foreign_libraries() {
	(cd "$system" && find lib usr/lib -name '*.so*' \
		-exec cp -P --parents -t "$root" {} +)
}

# The C library loads libgcc_s by itself, to end a thread.
add_libraries() {
	local libraries

	mapfile -t libraries < <(
		find "$root" -type f \( -perm -u+x -o -name '*.so*' \) \
			-exec ldd {} + 2>/dev/null |
			sed -n 's,^\t\(.* => \)\?\(/.*\) (0x.*,\2,p' |
			grep -vF "$root/"
	)
	add_files "${libraries[@]}" /usr/lib/x86_64-linux-gnu/libgcc_s.so.1
}

# Uncompressed, since the emulated CPU would have to undo it.
write_archive() {
	chmod -R go+rX,go-w "$root"
	chmod 1777 "$root"/{tmp,var/tmp}
	(cd "$root" && find . | cpio -o -H newc -R 0:0 -C 65536 --quiet)
}
