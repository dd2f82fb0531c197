/* Page faults are a third of the cost of filling an array of many megabytes. */
#pragma once

#include <stddef.h>

/* Asks for large pages behind memory that is about to be filled from its start. Small blocks are left alone.
 */
void large_pages_prefer(void *memory, size_t size);

/* The same for the next many small allocations. It changes how the whole process allocates, so it is for
 * front ends. */
void large_pages_for_heap(void);
/* Makes the whole process keep the memory that it frees, since fresh pages have to be zeroed by the system.
 * For a command that reads one large input after another. */
void heap_keep_freed(void);
