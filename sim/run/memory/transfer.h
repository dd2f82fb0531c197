/* Moves an access's data between its lanes and the bytes of one address space. A load or an atomic leaves
 * what it read in the access's data. Each function returns whether memory changed. `is_dense` is as in struct
 * shape, and may always be false. */
#pragma once

#include "sim/exec/execute.h"
#include "sim/run/memory/flat_store.h"
#include "sim/run/memory/hierarchy.h"

/* Loads go through the trip's caches; writes go to memory alone. With no trip, loads read memory too. */
bool transfer_global(const struct operation *operation, struct access *access, struct hierarchy *hierarchy,
                     const struct trip *trip, bool is_dense);
/* Every address must have been reached. */
bool transfer_lds(const struct operation *operation, struct access *access, const struct flat_store *lds,
                  bool is_dense);
/* The store must have scratch_bytes for the highest address. */
bool transfer_scratch(const struct operation *operation, struct access *access,
                      const struct access_footprint *footprint, const struct flat_store *scratch,
                      unsigned lanes);

/* The lanes' words are interleaved, as in the hardware. */
static inline uint64_t scratch_offset(uint64_t address, unsigned lane, unsigned lanes)
{
    return (address / 4 * lanes + lane) * 4 + address % 4;
}

static inline uint64_t scratch_bytes(uint64_t bytes_per_lane, unsigned lanes)
{
    return (bytes_per_lane + 3) / 4 * 4 * lanes;
}
