/* A shortcut for the commonest access of a tiled kernel: all lanes load whole words from LDS, in the pattern
 * that the instruction had the time before. It saves working out each lane's address, and changes nothing. */
#pragma once

#include "sim/exec/execute.h"
#include "sim/run/memory/lane_pattern.h"

enum { MAX_GATHER_EXTENTS = 4 };

/* What holds for every eight neighbouring lanes. */
enum octets { OCTETS_ANY, OCTETS_SHARE_AN_ADDRESS, OCTETS_ARE_CONSECUTIVE };

struct lds_gather {
    struct lds_word_load load;
    const struct lane_pattern *pattern;
    enum octets octets;
    unsigned passes; /* Through the banks; 0 until a pattern has been learnt. */
    uint32_t misalignment;
    /* These are relative to lane 0's address register. */
    unsigned extent_count;
    struct extent extents[MAX_GATHER_EXTENTS];
    int64_t lowest, end;
    int32_t offsets[MAX_LANES];
};

/* Kept with an instruction that is a load of whole words from LDS; NULL for any other. */
struct lds_gather *gather_new(const struct operation *operation, struct arena *arena);

/* The wave is making the access in the ordinary way, with this footprint. */
void gather_learn(struct lds_gather *gather, struct wave *wave, const struct access_footprint *footprint,
                  const struct lane_pattern *pattern, unsigned passes);
/* Whether the wave's access has the pattern and lies below `limit`. If so, this is its footprint. */
bool gather_matches(const struct lds_gather *gather, const struct wave *wave, int64_t limit,
                    struct access_footprint *footprint);
void gather_load(const struct lds_gather *gather, struct wave *wave, const uint8_t *lds);
