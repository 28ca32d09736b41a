/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The little that the core needs, from the kernel or from the C library. */
#ifndef KT_CORE_PLATFORM_H
#define KT_CORE_PLATFORM_H

#ifdef __KERNEL__

#include <linux/bitops.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/math64.h>
#include <linux/prefetch.h>
#include <linux/string.h>
#include <linux/time.h>

#define kt_lowest_bit(word) ((unsigned long)__ffs64(word))
#define kt_highest_bit(word) \
	(BITS_PER_LONG == 64 ? __fls(word) : fls64(word) - 1UL)

#else

#include <errno.h>
#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <time.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __s16 s16;
typedef __u32 u32;
typedef __s32 s32;
typedef __u64 u64;

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define container_of(pointer, type, member) \
	((type *)((char *)(pointer) - (offsetof(type, member))))
#define BIT_ULL(bit) (1ULL << (bit))
#define READ_ONCE(object) (*(const volatile __typeof__(object) *)&(object))
#define OPTIMIZER_HIDE_VAR(variable) __asm__("" : "+r"(variable))
#define barrier() __asm__ __volatile__("" : : : "memory")
#define noinline __attribute__((__noinline__))
#define prefetchw(address) __builtin_prefetch(address, 1)
#define div64_u64(dividend, divisor) ((dividend) / (divisor))

#define kt_lowest_bit(word) ((unsigned long)__builtin_ctzll(word))
#define kt_highest_bit(word) ((unsigned long)__builtin_clzll(word) ^ 63)

#endif

static inline u64 kt_min(u64 a, u64 b)
{
	return a < b ? a : b;
}

static inline u64 kt_max(u64 a, u64 b)
{
	return a > b ? a : b;
}

/* @a - @b, or zero if that is negative. */
static inline u64 kt_minus(u64 a, u64 b)
{
	return a > b ? a - b : 0;
}

#endif /* KT_CORE_PLATFORM_H */
