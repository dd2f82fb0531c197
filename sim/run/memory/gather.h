/* A shortcut for the commonest loads: all lanes read LDS or global memory, in the pattern that the
 * instruction had the time before. It saves working out each lane's address, and changes nothing. */
#pragma once

#include "sim/exec/execute.h"
#include "sim/run/memory/lane_pattern.h"

/* What holds for every eight neighbouring lanes. */
enum octets { OCTETS_ANY, OCTETS_SHARE_AN_ADDRESS, OCTETS_ARE_CONSECUTIVE };

struct gather {
    struct plain_load load;
    const struct lane_pattern *pattern; /* NULL until one has been learnt. */
    enum octets octets;
    unsigned passes;       /* Through the banks of LDS, */
    uint32_t misalignment; /* which depend on this. */
    /* These are relative to lane 0's address register. */
    int32_t lowest, highest, offsets[MAX_LANES];
};

/* Kept with an instruction that is a plain load; NULL for any other. */
struct gather *gather_new(const struct operation *operation, struct arena *arena);
/* All of the wave's lanes are making the load in the ordinary way, with this pattern. */
void gather_learn(struct gather *gather, const struct wave *wave, const struct lane_pattern *pattern,
                  unsigned passes);
/* Whether the wave's load has the pattern. */
bool gather_matches(const struct gather *gather, const struct wave *wave);
void gather_from_lds(const struct gather *gather, struct wave *wave, const uint8_t *lds);
