// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Stands in for libFuzzer, so that `make test` needs no clang: runs stdin once. */
#include "fuzz.h"

int main(void)
{
	static uint8_t input[1 << 16];
	size_t size = fread(input, 1, sizeof(input), stdin);
	uint8_t *exact = malloc(size);

	REQUIRE(feof(stdin));
	LLVMFuzzerTestOneInput(memcpy(exact, input, size), size);
	free(exact);
	return 0;
}
