/* Running out of memory is a limit like any other: a message, and STATUS_UNDECIDED. */
#pragma once

#include <stdint.h>

/* What the machine has, or its container allows. Past that, the kernel kills a process without a word. */
uint64_t host_memory_bytes(void);
/* From now on, that is how the program ends if an allocation fails. */
void host_memory_exit_when_exhausted(void);
