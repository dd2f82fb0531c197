#include "sim/run/memory/lane_pattern.h"

#include "sim/exec/number.h"

/* Any two lanes are evenly spaced, which means nothing. */
enum { LEAST_SPACED_LANES = 3 };

/* How many of the lanes from `first` on, `most` at most, make a run. */
static unsigned run_length(const uint64_t *addresses, unsigned first, unsigned most, unsigned size)
{
    if (most == 1)
        return 1;
    uint64_t stride = addresses[first + 1] - addresses[first], distance = MIN(stride, -stride);
    unsigned count = 2;
    while (count < most && addresses[first + count] - addresses[first + count - 1] == stride)
        count++;
    return stride == 0 || (count >= LEAST_SPACED_LANES && distance >= size && distance <= INT32_MAX) ? count
                                                                                                     : 1;
}

void lane_pattern_of(struct lane_pattern *pattern, const struct access *access, enum space space,
                     uint64_t base)
{
    unsigned runs = 0;
    for (unsigned part = 0; part < access->part_count; part++) {
        const uint64_t *addresses = access->parts[part].address;
        for (uint64_t lanes = access->parts[part].lanes[space]; lanes;) {
            unsigned first = __builtin_ctzll(lanes);
            unsigned most = lanes == UINT64_MAX ? MAX_LANES : __builtin_ctzll(~(lanes >> first));
            unsigned count = run_length(addresses, first, most, access->size);
            struct lane_run *run = memset(&pattern->runs[runs++], 0, sizeof *run);
            run->offset = addresses[first] - base;
            run->stride = count > 1 ? (int32_t)(addresses[first + 1] - addresses[first]) : 0;
            run->lane = first;
            run->count = count;
            run->part = part;
            lanes &= ~UINT64_C(1) << (first + count - 1);
        }
    }
    pattern->size = access->size;
    pattern->count = runs;
}

void lane_pattern_load(const struct lane_pattern *pattern, uint64_t base, enum space space,
                       struct access *access)
{
    *access = (struct access){.size = pattern->size};
    for (const struct lane_run *run = pattern->runs; run < pattern->runs + pattern->count; run++) {
        struct access_part *part = &access->parts[run->part];
        for (int i = 0; i < run->count; i++)
            part->address[run->lane + i] = base + run->offset + (int64_t)i * run->stride;
        part->lanes[space] |= low_bits(run->count) << run->lane;
        access->lanes |= part->lanes[space];
        access->part_count = run->part + 1;
    }
}
