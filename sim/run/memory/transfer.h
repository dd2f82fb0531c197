/* Moves an access's data between its lanes and the bytes of one address space. A load or an atomic leaves
 * what it read in the access's data. Each function returns whether memory changed. `is_dense` is as in struct
 * lane_shape, and may always be false. */
#pragma once

#include "sim/exec/execute.h"
#include "sim/run/memory/caches/hierarchy.h"
#include "sim/run/memory/flat_store.h"
#include "sim/run/memory/lane_pattern.h"

/* Word N of lane L goes to first[N * pitch + L]. */
struct word_rows {
    uint32_t *first;
    size_t pitch;
};

static inline struct word_rows word_rows_of(struct access_data *data)
{
    return (struct word_rows){(uint32_t *)data->word, MAX_LANES};
}

/* Loads go through the trip's caches; writes go to memory alone. With no trip, loads read memory too. */
bool transfer_global(const struct operation *operation, struct access *access, struct hierarchy *hierarchy,
                     const struct trip *trip, bool is_dense);
/* The same for a load that has the pattern, which is faster. */
void transfer_pattern(const struct lane_pattern *pattern, uint64_t base, struct word_rows rows,
                      struct hierarchy *hierarchy, const struct trip *trip);
/* And for one of consecutive bytes. */
void transfer_bytes(uint64_t address, void *bytes, unsigned size, struct hierarchy *hierarchy,
                    const struct trip *trip);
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
