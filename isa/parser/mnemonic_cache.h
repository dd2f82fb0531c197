/* Loaded mnemonics, for a caller that reads many small programs. Any number of threads may use one. */
#pragma once

#include "isa/target.h"

struct mnemonic;
struct mnemonic_cache;

/* It must outlive the programs that are read with it. */
struct mnemonic_cache *mnemonic_cache_new(void);
void mnemonic_cache_free(struct mnemonic_cache *cache);

/* As mnemonic_load. */
struct mnemonic *mnemonic_cache_load(struct mnemonic_cache *cache, const struct target *target,
                                     const char *name);
