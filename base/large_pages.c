#include "base/large_pages.h"

#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { LARGE_PAGE_SIZE = 2 << 20, LEAST_SIZE = 4 * LARGE_PAGE_SIZE };
/* Larger blocks would leave holes that raise the peak. */
enum { LARGEST_ON_HEAP = 32 << 20 };

void large_pages_prefer(void *memory, size_t size)
{
    size_t skipped = -(uintptr_t)memory % LARGE_PAGE_SIZE;
    if (size >= LEAST_SIZE)
        madvise((char *)memory + skipped, (size - skipped) / LARGE_PAGE_SIZE * LARGE_PAGE_SIZE,
                MADV_HUGEPAGE);
}

void large_pages_for_heap(void)
{
#ifdef __GLIBC__
    /* The heap is grown by blocks that are never touched, and keeps their room when they are freed. */
    enum { BLOCK_BYTES = 16 << 20, BLOCKS = 16 };
    mallopt(M_MMAP_THRESHOLD, LARGEST_ON_HEAP);
    mallopt(M_TRIM_THRESHOLD, 2 * BLOCKS * BLOCK_BYTES);
    char *blocks[BLOCKS];
    for (unsigned i = 0; i < BLOCKS; i++)
        blocks[i] = malloc(BLOCK_BYTES);
    for (unsigned i = 0; i < BLOCKS; i++)
        if (blocks[i])
            large_pages_prefer(blocks[i], BLOCK_BYTES);
    for (unsigned i = BLOCKS; i-- > 0;)
        free(blocks[i]);
#endif
}

void heap_keep_freed(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, LARGEST_ON_HEAP);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
#endif
}
