/* Addresses and range checks of accesses through a buffer descriptor. */
#include "sim/exec/access_plan.h"

enum range_check {
    CHECK_INDEX_AND_OFFSET,
    CHECK_INDEX,
    CHECK_NOT_EMPTY,
    CHECK_RAW,
    /* gfx1250 counts in bytes, whatever the stride. */
    CHECK_BYTES,
    CHECK_BYTES_AND_OFFSET,
    CHECK_NOTHING,
};

static const unsigned stride_scales[] = {1, 4, 8, 32};

struct buffer {
    uint64_t base, stride, records;
    unsigned element_size; /* Of a swizzled buffer; otherwise 0. */
    unsigned index_stride;
    bool adds_lane;
    enum range_check check;
    enum access_fault fault;
};

static struct buffer read_gfx1250_descriptor(const uint32_t *word, bool is_scalar)
{
    enum { BASE_BITS = 57, RECORD_BITS = 45, SWIZZLED_BYTES = 16, SWIZZLED_INDICES = 32 };
    uint64_t low = word[0] | (uint64_t)word[1] << 32, high = word[2] | (uint64_t)word[3] << 32;
    bool is_swizzled = word[3] >> 28 & 1;
    return (struct buffer){
        .base = low & low_bits(BASE_BITS),
        .stride = (word[3] >> 12 & low_bits(14)) * (is_scalar ? 1 : stride_scales[word[3] >> 26 & 3]),
        .element_size = is_swizzled ? SWIZZLED_BYTES : 0,
        .records = (low >> BASE_BITS | high << (64 - BASE_BITS)) & low_bits(RECORD_BITS),
        .index_stride = SWIZZLED_INDICES,
        .fault = word[3] >> 30 ? ACCESS_OTHER_RESOURCE : ACCESS_SOUND,
        .check = is_swizzled         ? CHECK_NOTHING
                 : word[3] >> 29 & 1 ? CHECK_BYTES_AND_OFFSET
                                     : CHECK_BYTES,
    };
}

static struct buffer read_descriptor(const struct access_plan *plan, const struct wave *wave)
{
    bool is_scalar = plan->addressing == ADDRESS_SCALAR_BUFFER;
    if (plan->is_gfx1250)
        return read_gfx1250_descriptor(&wave->scalar[plan->descriptor], is_scalar);
    static const unsigned element_sizes[] = {0, 4, 8, 16};
    const uint32_t *word = &wave->scalar[plan->descriptor];
    bool adds_lane = word[3] >> 23 & 1, has_format = word[3] >> 12 & low_bits(6);
    return (struct buffer){
        .base = word[0] | (uint64_t)(word[1] & UINT16_MAX) << 32,
        .stride = (word[1] >> 16 & low_bits(14)) * (is_scalar ? 1 : stride_scales[word[3] >> 18 & 3]),
        .element_size = element_sizes[word[1] >> 30],
        .records = word[2],
        .index_stride = 8U << (word[3] >> 21 & 3),
        .adds_lane = adds_lane,
        .fault = word[3] >> 30             ? ACCESS_OTHER_RESOURCE
                 : has_format || adds_lane ? ACCESS_SOUND
                                           : ACCESS_UNBOUND_BUFFER,
        .check = (enum range_check)(word[3] >> 28 & 3),
    };
}

/* `end` is the offset just past the bytes. Only the raw check counts the scalar offset. */
static inline bool in_range(const struct buffer *buffer, uint64_t index, uint64_t end, uint64_t scalar_offset)
{
    if (buffer->check >= CHECK_BYTES)
        return buffer->check == CHECK_NOTHING || (index * buffer->stride + end <= buffer->records &&
                                                  (buffer->check == CHECK_BYTES || end <= buffer->stride));
    if (buffer->check == CHECK_NOT_EMPTY)
        return buffer->records != 0;
    if (buffer->check == CHECK_RAW && !(buffer->element_size && buffer->stride))
        return end + scalar_offset <= buffer->records;
    return index < buffer->records && (buffer->check == CHECK_INDEX || end <= buffer->stride);
}

static inline uint64_t position(const struct buffer *buffer, uint64_t index, uint64_t offset)
{
    uint64_t size = buffer->element_size, run = buffer->index_stride;
    if (!size)
        return index * buffer->stride + offset;
    return (index / run * buffer->stride + offset / size * size) * run + index % run * size + offset % size;
}

/* The usual buffer: a raw one, which the whole access lies in. False if it is not. */
VECTORISED static bool describe_raw(const struct access_plan *plan, const struct wave *wave,
                                    const struct buffer *buffer, struct access *access)
{
    if ((buffer->check != CHECK_RAW && buffer->check != CHECK_BYTES) || buffer->element_size ||
        buffer->adds_lane || plan->index.kind != PLACE_NONE)
        return false;
    uint32_t spare[MAX_LANES], highest = 0;
    const uint32_t *offsets = place_words(&plan->lane_offset, wave, spare);
    uint64_t start = place_scalar(&plan->base, wave) + (uint32_t)plan->offset[0], base = buffer->base + start;
    struct access_part *part = &access->parts[0];
    for (size_t lane = 0, count = wave->lanes; lane < count; lane++) {
        highest = MAX(highest, offsets[lane]);
        part->address[lane] = base + offsets[lane];
    }
    memset(part->lanes, 0, sizeof part->lanes);
    part->lanes[SPACE_GLOBAL] = access->lanes;
    return start + highest + MAX(plan->size, 4) <= buffer->records;
}

void buffer_describe(const struct access_plan *plan, const struct wave *wave, struct access *access)
{
    struct buffer buffer = read_descriptor(plan, wave);
    if (buffer.fault) {
        access->fault = buffer.records && access->lanes ? buffer.fault : ACCESS_SOUND;
        memset(access->parts[0].lanes, 0, sizeof access->parts[0].lanes);
        return;
    }
    if (describe_raw(plan, wave, &buffer, access))
        return;
    uint64_t scalar_offset = place_scalar(&plan->base, wave), indices[MAX_LANES], offsets[MAX_LANES];
    /* gfx1250 treats the scalar offset as it does the others. */
    uint64_t added = (uint32_t)plan->offset[0] + (plan->is_gfx1250 ? scalar_offset : 0);
    scalar_offset = plan->is_gfx1250 ? 0 : scalar_offset;
    place_read(&plan->index, wave, indices, wave->lanes);
    place_read(&plan->lane_offset, wave, offsets, wave->lanes);

    /* Each dword of a load or store is checked and swizzled by itself. */
    bool by_dword = buffer.element_size != 0;
    FOR_EACH_LANE(lane, access->lanes) {
        indices[lane] += buffer.adds_lane ? lane : 0;
        offsets[lane] += added;
        by_dword |= in_range(&buffer, indices[lane], offsets[lane] + 4, scalar_offset) !=
                    in_range(&buffer, indices[lane], offsets[lane] + plan->size, scalar_offset);
    }
    if (by_dword && plan->size > 4 && !plan->atomic) {
        access->part_count = plan->size / 4;
        access->size = 4;
    }

    for (unsigned i = 0; i < access->part_count; i++) {
        struct access_part *part = &access->parts[i];
        memset(part->lanes, 0, sizeof part->lanes);
        FOR_EACH_LANE(lane, access->lanes) {
            uint64_t offset = offsets[lane] + 4 * i;
            part->address[lane] = buffer.base + scalar_offset + position(&buffer, indices[lane], offset);
            if (in_range(&buffer, indices[lane], offset + access->size, scalar_offset))
                part->lanes[SPACE_GLOBAL] |= UINT64_C(1) << lane;
        }
    }
}

/* Only the base, the stride as it stands and the number of records count. */
void buffer_describe_scalar(const struct access_plan *plan, const struct wave *wave, struct access *access)
{
    struct buffer buffer = read_descriptor(plan, wave);
    uint64_t size = buffer.records * MAX(buffer.stride, 1), alignment = ~(uint64_t)(access->size - 1);
    uint64_t offset =
        (place_scalar(&plan->lane_offset, wave) & alignment) + ((uint32_t)plan->offset[0] & alignment);
    access->fault = plan->offset[0] < 0 ? ACCESS_NEGATIVE_OFFSET : ACCESS_SOUND;
    struct access_part *part = &access->parts[0];
    memset(part->lanes, 0, sizeof part->lanes);
    FOR_EACH_LANE(lane, access->lanes) {
        part->address[lane] = (buffer.base & alignment) + offset + 4 * lane;
        if (offset + 4 * lane + access->size <= size)
            part->lanes[SPACE_GLOBAL] |= UINT64_C(1) << lane;
    }
}
