#include "sim/run/memory/gather.h"

#include "base/vectorised.h"
#include "sim/run/figures.h"
#include "sim/run/memory/shapes.h"

enum { LANE_GROUP = 32 };

struct gather *gather_new(const struct operation *operation, struct arena *arena)
{
    struct gather gather = {0};
    return access_is_plain_load(operation, &gather.load) ? arena_copy(arena, &gather, sizeof gather) : NULL;
}

static bool octets_have_stride(const struct gather *gather, unsigned lanes, int32_t stride)
{
    for (unsigned lane = 0; lane < lanes; lane++)
        if (gather->offsets[lane] != gather->offsets[lane / OCTET * OCTET] + (int32_t)(lane % OCTET) * stride)
            return false;
    return true;
}

void gather_learn(struct gather *gather, const struct wave *wave, const struct lane_pattern *pattern,
                  unsigned passes)
{
    const uint32_t *addresses = wave_register(wave, gather->load.address);
    int64_t lowest = 0, highest = 0;
    bool is_regular = true;
    for (unsigned lane = 0; lane < wave->lanes; lane++) {
        int64_t offset = (int64_t)addresses[lane] - addresses[0];
        gather->offsets[lane] = (int32_t)offset;
        lowest = MIN(lowest, offset);
        highest = MAX(highest, offset);
        is_regular &= addresses[lane] <= gather->load.most &&
                      (!gather->load.is_wide || addresses[wave->lanes + lane] == addresses[wave->lanes]);
    }
    gather->pattern = is_regular && highest - lowest <= INT32_MAX / 2 ? pattern : NULL;
    gather->lowest = (int32_t)lowest;
    gather->highest = (int32_t)highest;
    gather->octets = !gather->pattern || gather->load.space != SPACE_LDS ? OCTETS_ANY
                     : octets_have_stride(gather, wave->lanes, 0)        ? OCTETS_SHARE_AN_ADDRESS
                     : octets_have_stride(gather, wave->lanes, 4)        ? OCTETS_ARE_CONSECUTIVE
                                                                         : OCTETS_ANY;
    gather->passes = passes;
    gather->misalignment = addresses[0] % 4;
}

static ALWAYS_INLINE bool has_pattern(const struct gather *gather, const uint32_t *addresses, unsigned lanes)
{
    uint32_t base = addresses[0],
             difference = gather->load.space == SPACE_LDS ? base % 4 ^ gather->misalignment : 0;
    const uint32_t *upper = addresses + lanes;
    for (const uint32_t *group = upper; gather->load.is_wide && group < upper + lanes; group += LANE_GROUP)
#pragma GCC unroll 4
        for (unsigned lane = 0; lane < LANE_GROUP; lane++)
            difference |= group[lane] ^ upper[0];
    for (const int32_t *offsets = gather->offsets; offsets < gather->offsets + lanes;
         offsets += LANE_GROUP, addresses += LANE_GROUP)
#pragma GCC unroll 4
        for (unsigned lane = 0; lane < LANE_GROUP; lane++)
            difference |= (addresses[lane] - base) ^ (uint32_t)offsets[lane];
    return difference == 0;
}

static ALWAYS_INLINE void load_group(uint32_t *restrict result, const uint8_t *restrict bytes,
                                     const int32_t *restrict offsets, enum octets octets)
{
    if (octets == OCTETS_ARE_CONSECUTIVE) {
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < LANE_GROUP; lane += OCTET)
            memcpy(result + lane, bytes + offsets[lane], OCTET_BYTES);
    } else if (octets == OCTETS_SHARE_AN_ADDRESS) {
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < LANE_GROUP; lane += OCTET) {
            uint32_t word;
            memcpy(&word, bytes + offsets[lane], sizeof word);
            for (unsigned i = 0; i < OCTET; i++)
                (result + lane)[i] = word;
        }
    } else {
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < LANE_GROUP; lane++)
            memcpy(result + lane, bytes + offsets[lane], sizeof *result);
    }
}

static ALWAYS_INLINE void load_words(uint32_t *restrict result, const uint8_t *bytes,
                                     const struct gather *restrict gather, unsigned lanes, enum octets octets)
{
    for (size_t first = 0; first < lanes; first += LANE_GROUP)
        for (size_t word = 0; word < gather->load.word_count; word++)
            load_group(result + word * lanes + first, bytes + gather->load.offsets[word],
                       gather->offsets + first, octets);
}

VECTORISED bool gather_matches(const struct gather *gather, const struct wave *wave)
{
    const struct plain_load *load = &gather->load;
    if (!gather->pattern || wave_exec(wave) != wave_all_lanes(wave) || wave->unknown ||
        MAX(load->address + 1 + load->is_wide, load->result + load->word_count) > REG_VGPR + wave->vgpr_count)
        return false;
    const uint32_t *addresses = wave_register(wave, load->address);
    int64_t base = addresses[0];
    return base + gather->lowest >= 0 && base + gather->highest <= load->most &&
           has_pattern(gather, addresses, wave->lanes);
}

VECTORISED void gather_from_lds(const struct gather *gather, struct wave *wave, const uint8_t *lds)
{
    uint32_t *result = wave_register(wave, gather->load.result);
    const uint8_t *bytes = lds + *wave_register(wave, gather->load.address);
    if (gather->octets == OCTETS_ARE_CONSECUTIVE)
        load_words(result, bytes, gather, wave->lanes, OCTETS_ARE_CONSECUTIVE);
    else if (gather->octets == OCTETS_SHARE_AN_ADDRESS)
        load_words(result, bytes, gather, wave->lanes, OCTETS_SHARE_AN_ADDRESS);
    else
        load_words(result, bytes, gather, wave->lanes, OCTETS_ANY);
}
