// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Handing a fuzzer's input to the code under test, and judging its messages. */
#include <ctype.h>
#include <fcntl.h>
#include <ftw.h>
#include <locale.h>
#include <wchar.h>

#include "fuzz.h"

static char *folder;

char *copy_text(const char *text, bool upper)
{
	char *copy = strdup(text);

	for (char *at = copy; upper && *at; at++)
		*at = toupper((unsigned char)*at);
	return copy;
}

/* Each has a block to itself, so that reading past its end is seen. */
void split_lines(const uint8_t *data, size_t size, const char **lines,
		 int count)
{
	static char *kept[4];

	REQUIRE(count <= 4);
	for (int i = 0; i < count; i++) {
		const uint8_t *end = memchr(data, '\n', size);
		size_t length = end ? (size_t)(end - data) : size;

		free(kept[i]);
		kept[i] = strndup((const char *)data, length);
		lines[i] = kept[i];
		data += length + !!end;
		size -= length + !!end;
	}
}

static int remove_entry(const char *path, const struct stat *status, int type,
			struct FTW *place)
{
	(void)status, (void)type, (void)place;
	return remove(path);
}

static void remove_folder(void)
{
	REQUIRE(!nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS));
}

const char *scratch_folder(void)
{
	if (folder)
		return folder;
	REQUIRE(asprintf(&folder, "%s/fuzz.XXXXXX",
			 getenv("TMPDIR") ?: "/tmp") > 0);
	REQUIRE(mkdtemp(folder) && !chdir(folder));
	atexit(remove_folder);
	return folder;
}

void write_input(const void *data, size_t size)
{
	static int fd = -1;

	if (fd < 0 && scratch_folder())
		fd = open(INPUT, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	REQUIRE(pwrite(fd, data, size, 0) == (ssize_t)size);
	REQUIRE(!ftruncate(fd, size));
}

bool is_printable(const char *text)
{
	static locale_t utf8;
	mbstate_t state = {};
	size_t length;
	wchar_t code;

	utf8 = utf8 ?: newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	REQUIRE(utf8);
	uselocale(utf8);
	for (; *text; text += length) {
		length = mbrtowc(&code, text, strnlen(text, 4), &state);
		if (length > 4 || code < ' ' || (code >= 0x7f && code < 0xa0) ||
		    code > 0x10ffff)
			break;
	}
	uselocale(LC_GLOBAL_LOCALE);
	return !*text;
}

void check_error(const struct ktrigger_error *error, int code)
{
	REQUIRE(code < 0 && error->code == code);
	REQUIRE(*error->message && is_printable(error->message));
}
