/* For a function whose loops over lanes dominate a run. It is compiled a second time for AVX2, and the
 * loader picks the version that the processor has. Both give the same results. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* ThreadSanitizer has not started yet when the loader chooses. Clang wants the attribute on every
 * declaration. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
/* The same with AVX-512 too, for loops long enough to repay it. */
#define WIDELY_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED
#define WIDELY_VECTORISED
#endif

/* For a part of such a function, and for one that is specialised by its constant arguments. */
#define ALWAYS_INLINE inline __attribute__((always_inline))

/* Of the caches of the processor that wavesim runs on. */
enum { HOST_LINE_BYTES = 64 };

/* The first line that starts in a block, which is to be a line longer than what it holds. */
static inline void *host_line_from(void *block)
{
    return (char *)block + -(uintptr_t)block % HOST_LINE_BYTES;
}

/* The bytes need not exist, so their address is not worked out as a pointer. */
static ALWAYS_INLINE void host_prefetch_at(const void *start, uintptr_t offset)
{
    __builtin_prefetch((const void *)((uintptr_t)start + offset));
}

static ALWAYS_INLINE void host_prefetch(const void *start, size_t size)
{
#pragma GCC unroll 8
    for (size_t offset = 0; offset < size; offset += HOST_LINE_BYTES)
        host_prefetch_at(start, offset);
}
