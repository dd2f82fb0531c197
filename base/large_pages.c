#include "base/large_pages.h"

#include <glib.h>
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

void heap_expect(G_GNUC_UNUSED enum heap_use use)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, LARGEST_ON_HEAP);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    if (use != HEAP_FOR_LARGE_INPUT)
        return;
    /* The heap is grown by a block that is never touched, and keeps its room when that is freed. */
    enum { BLOCK_SIZE = 256 << 20, USUAL_MOST_MAPPED = 1 << 16 };
    mallopt(M_MMAP_MAX, 0);
    char *block = malloc(BLOCK_SIZE);
    mallopt(M_MMAP_MAX, USUAL_MOST_MAPPED);
    if (block)
        large_pages_prefer(block, BLOCK_SIZE);
    free(block);
#endif
}
