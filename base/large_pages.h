/* Page faults are a third of the cost of filling an array of many megabytes. */
#pragma once

#include <stddef.h>

/* Asks for large pages behind memory that is about to be filled from its start. Small blocks are left alone.
 */
void large_pages_prefer(void *memory, size_t size);

enum heap_use { HEAP_FOR_SMALL_INPUTS, HEAP_FOR_LARGE_INPUT };

/* Makes the whole process keep the memory that it frees, since the system has to zero fresh pages; and for a
 * large input, take its small allocations from large pages too. So it is for front ends. */
void heap_expect(enum heap_use use);
