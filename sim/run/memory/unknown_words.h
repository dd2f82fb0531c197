/* Which words of a memory hold a value that is not known. */
#pragma once

#include "sim/exec/access.h"

/* A zeroed one has none. */
struct unknown_words {
    GHashTable *origins; /* From a word's number to 1 + the statement that is to blame. */
};

void unknown_words_clear(struct unknown_words *words);

/* Call it just before an access is performed. Records what the access writes, and adds to `loaded` the lanes
 * that read something unknown. */
void unknown_words_access(struct unknown_words *words, const struct access *access, enum access_kind kind,
                          enum space space, struct unknown *loaded);

/* The statement to blame for an unknown word in the range, or NO_STATEMENT. */
uint32_t unknown_words_in(const struct unknown_words *words, uint64_t address, uint64_t size);
