#include "base/large_pages.h"

#include <stdint.h>
#include <sys/mman.h>

enum { LARGE_PAGE_SIZE = 2 << 20, LEAST_SIZE = 4 * LARGE_PAGE_SIZE };

void large_pages_prefer(void *memory, size_t size)
{
    size_t skipped = -(uintptr_t)memory % LARGE_PAGE_SIZE;
    if (size >= LEAST_SIZE)
        madvise((char *)memory + skipped, (size - skipped) / LARGE_PAGE_SIZE * LARGE_PAGE_SIZE,
                MADV_HUGEPAGE);
}
