#include "sim/run/memory/gather.h"

#include "base/vectorised.h"
#include "sim/run/figures.h"
#include "sim/run/memory/shapes.h"

enum { LANE_GROUP = 32 };

struct lds_gather *gather_new(const struct operation *operation, struct arena *arena)
{
    struct lds_gather gather = {0};
    return access_is_lds_word_load(operation, &gather.load) ? arena_copy(arena, &gather, sizeof gather)
                                                            : NULL;
}

static bool octets_have_stride(const struct lds_gather *gather, unsigned lanes, int32_t stride)
{
    for (unsigned lane = 0; lane < lanes; lane++)
        if (gather->offsets[lane] != gather->offsets[lane / OCTET * OCTET] + (int32_t)(lane % OCTET) * stride)
            return false;
    return true;
}

void gather_learn(struct lds_gather *gather, struct wave *wave, const struct access_footprint *footprint,
                  const struct lane_pattern *pattern, unsigned passes)
{
    const uint32_t *addresses = wave_register(wave, gather->load.address);
    uint32_t highest = 0;
    for (unsigned lane = 0; footprint->count <= MAX_GATHER_EXTENTS && lane < wave->lanes; lane++)
        highest = MAX(highest, addresses[lane]);
    /* An address that relies on wrapping round is left to the ordinary way. */
    if (footprint->count > MAX_GATHER_EXTENTS || highest >= MAX_WORKGROUP_LDS_OF_ANY)
        return;
    for (unsigned lane = 0; lane < wave->lanes; lane++)
        gather->offsets[lane] = (int32_t)(addresses[lane] - addresses[0]);
    gather->octets = octets_have_stride(gather, wave->lanes, 0)   ? OCTETS_SHARE_AN_ADDRESS
                     : octets_have_stride(gather, wave->lanes, 4) ? OCTETS_ARE_CONSECUTIVE
                                                                  : OCTETS_ANY;
    gather->passes = passes;
    gather->pattern = pattern;
    gather->misalignment = addresses[0] % 4;
    gather->extent_count = footprint->count;
    gather->lowest = INT64_MAX;
    gather->end = (int64_t)footprint_end(footprint) - addresses[0];
    for (unsigned i = 0; i < footprint->count; i++) {
        const struct extent *extent = &footprint->extents[i];
        gather->lowest = MIN(gather->lowest, (int64_t)extent->start - addresses[0]);
        gather->extents[i] = (struct extent){extent->start - addresses[0], extent->end - addresses[0]};
    }
}

static ALWAYS_INLINE bool has_pattern(const struct lds_gather *gather, const uint32_t *addresses,
                                      unsigned lanes)
{
    uint32_t base = addresses[0], difference = base % 4 ^ gather->misalignment;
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
                                     const struct lds_gather *restrict gather, unsigned lanes,
                                     enum octets octets)
{
    for (size_t first = 0; first < lanes; first += LANE_GROUP)
        for (size_t word = 0; word < gather->load.word_count; word++)
            load_group(result + word * lanes + first, bytes + gather->load.offsets[word],
                       gather->offsets + first, octets);
}

VECTORISED bool gather_matches(const struct lds_gather *gather, const struct wave *wave, int64_t limit,
                               struct access_footprint *footprint)
{
    const struct lds_word_load *load = &gather->load;
    if (!gather->passes || wave_exec(wave) != wave_all_lanes(wave) || wave->unknown ||
        MAX(load->address + 1, load->result + load->word_count) > REG_VGPR + wave->vgpr_count)
        return false;
    const uint32_t *addresses = wave_register(wave, load->address);
    int64_t base = addresses[0];
    footprint->count = gather->extent_count;
    for (unsigned i = 0; i < MAX_GATHER_EXTENTS; i++)
        footprint->extents[i] =
            (struct extent){gather->extents[i].start + base, gather->extents[i].end + base};
    return base + gather->lowest >= 0 && base + gather->end <= limit &&
           has_pattern(gather, addresses, wave->lanes);
}

VECTORISED void gather_load(const struct lds_gather *gather, struct wave *wave, const uint8_t *lds)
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
