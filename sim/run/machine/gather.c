#include "sim/run/machine/gather.h"

#include "base/vectorised.h"
#include "sim/run/inquiry.h"

enum { LANE_GROUP = 32 };

/* What holds for every eight neighbouring lanes. */
enum octets { OCTETS_ANY, OCTETS_SHARE_AN_ADDRESS, OCTETS_ARE_CONSECUTIVE };

struct lds_gather {
    struct lds_word_load load;
    enum octets octets;
    unsigned passes; /* 0 until a pattern has been learnt. */
    uint32_t misalignment;
    bool is_uniform;
    /* These are relative to lane 0's address register. */
    unsigned extent_count;
    struct quiet_extent extents[MAX_QUIET_EXTENTS]; /* Modulo the size of LDS. */
    int64_t lowest, end;
    int32_t offsets[MAX_LANES];
};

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
                  unsigned passes)
{
    const uint32_t *addresses = wave_register(wave, gather->load.address);
    uint32_t highest = 0;
    for (unsigned lane = 0; footprint->count <= MAX_QUIET_EXTENTS && lane < wave->lanes; lane++)
        highest = MAX(highest, addresses[lane]);
    /* An address that relies on wrapping round is left to the ordinary way. */
    if (footprint->count > MAX_QUIET_EXTENTS || highest >= MAX_WORKGROUP_LDS)
        return;
    for (unsigned lane = 0; lane < wave->lanes; lane++)
        gather->offsets[lane] = (int32_t)(addresses[lane] - addresses[0]);
    gather->octets = octets_have_stride(gather, wave->lanes, 0)   ? OCTETS_SHARE_AN_ADDRESS
                     : octets_have_stride(gather, wave->lanes, 4) ? OCTETS_ARE_CONSECUTIVE
                                                                  : OCTETS_ANY;
    gather->passes = passes;
    gather->misalignment = addresses[0] % 4;
    gather->extent_count = footprint->count;
    gather->is_uniform = detector_is_uniform(footprint, gather->load.size);
    gather->lowest = INT64_MAX;
    gather->end = (int64_t)footprint_end(footprint) - addresses[0];
    for (unsigned i = 0; i < footprint->count; i++) {
        const struct extent *extent = &footprint->extents[i];
        gather->lowest = MIN(gather->lowest, (int64_t)extent->start - addresses[0]);
        gather->extents[i] =
            (struct quiet_extent){extent->start - addresses[0], extent->end - 1 - addresses[0]};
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

VECTORISED bool gather_issue(struct gpu *gpu, struct gpu_wave *resident, const struct lds_gather *gather,
                             struct completion *completion)
{
    const struct lds_word_load *load = &gather->load;
    struct workgroup *group = resident->group;
    struct wave *wave = &resident->registers;
    if (!gather->passes || wave_exec(wave) != wave_all_lanes(wave) || wave->unknown ||
        group->unknown_lds.origins ||
        MAX(load->address + 1, load->result + load->word_count) > REG_VGPR + wave->vgpr_count)
        return false;
    const uint32_t *addresses = wave_register(wave, load->address);
    int64_t base = addresses[0], limit = (int64_t)MIN(gpu->lds_limit, group->lds.size);
    if (base + gather->lowest < 0 || base + gather->end > limit ||
        !has_pattern(gather, addresses, wave->lanes))
        return false;
    struct quiet_read *read =
        detector_quiet_load(&resident->order, group->quiet, resident->statement, gather->is_uniform);
    if (!read)
        return false;
    read->extent_count = gather->extent_count;
    for (unsigned i = 0; i < MAX_QUIET_EXTENTS; i++)
        read->extents[i] =
            (struct quiet_extent){gather->extents[i].first + base, gather->extents[i].last + base};

    inquiry_note_load(gpu->inquiry, resident, SPACE_LDS, (uint16_t)(gather->extents[0].first + base));
    lds_book(gpu, resident, ACCESS_LOAD, load->word_count, gather->passes, completion);
    uint32_t *result = wave_register(wave, load->result);
    const uint8_t *bytes = group->lds.bytes + base;
    if (gather->octets == OCTETS_ARE_CONSECUTIVE)
        load_words(result, bytes, gather, wave->lanes, OCTETS_ARE_CONSECUTIVE);
    else if (gather->octets == OCTETS_SHARE_AN_ADDRESS)
        load_words(result, bytes, gather, wave->lanes, OCTETS_SHARE_AN_ADDRESS);
    else
        load_words(result, bytes, gather, wave->lanes, OCTETS_ANY);
    return true;
}
