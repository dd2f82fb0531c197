#include "sim/run/races/inputs.h"

#include "sim/run/machine/gpu.h"

/* Enough for each resident wave to read a few times before the first of them writes. */
enum { MAX_LISTED_READS = 1 << 15, MAX_LISTED_UNTIMED = 1 << 11 };
enum { FIRST_CAPACITY = 16 };

struct listed_read {
    struct extent extent;
    struct record_site site;
    uint32_t wave, tick;
};

struct buffer_use {
    uint64_t address, size;
    enum { BUFFER_LISTED, BUFFER_INPUT, BUFFER_WRITTEN } state;
    uint32_t count, capacity;
    struct listed_read *reads;
};

static void free_use(void *use)
{
    g_free(((struct buffer_use *)use)->reads);
    g_free(use);
}

void inputs_clear(struct input_buffers *inputs)
{
    g_clear_pointer(&inputs->by_address, g_hash_table_unref);
}

G_GNUC_NO_INLINE static struct buffer_use *look_up_use(struct input_buffers *inputs,
                                                       const struct memory *memory, uint64_t address)
{
    const struct region *region = memory_holding(memory, address);
    void *key = GSIZE_TO_POINTER(region->address);
    if (!inputs->by_address)
        inputs->by_address = g_hash_table_new_full(hash_of_number, NULL, NULL, free_use);
    struct buffer_use *use = g_hash_table_lookup(inputs->by_address, key);
    if (!use) {
        use = g_memdup2(&(struct buffer_use){region->address, region->size}, sizeof *use);
        g_hash_table_insert(inputs->by_address, key, use);
    }
    return inputs->recent[inputs->next_recent++ % RECENT_BUFFERS] = use;
}

static inline struct buffer_use *use_at(struct input_buffers *inputs, const struct memory *memory,
                                        uint64_t address)
{
    for (unsigned i = 0; i < RECENT_BUFFERS && inputs->recent[i]; i++)
        if (address - inputs->recent[i]->address < inputs->recent[i]->size)
            return inputs->recent[i];
    return look_up_use(inputs, memory, address);
}

static void stop_listing(struct buffer_use *use)
{
    g_clear_pointer(&use->reads, g_free);
    use->count = 0;
}

bool inputs_hold(struct input_buffers *inputs, const struct memory *memory, const struct access_event *read)
{
    const struct buffer_use *use = read->pattern ? use_at(inputs, memory, read->base) : NULL;
    return use && use->state == BUFFER_INPUT &&
           range_fits(read->base + read->pattern->hull.start - use->address,
                      read->pattern->hull.end - read->pattern->hull.start, use->size);
}

bool inputs_take_read(struct input_buffers *inputs, const struct memory *memory,
                      const struct access_event *read, const struct record_site *site)
{
    const struct access_footprint *footprint = read->footprint;
    struct buffer_use *use = use_at(inputs, memory, footprint->extents[0].start);
    bool is_within = use->state != BUFFER_WRITTEN;
    FOR_EACH_EXTENT(extent, footprint)
        is_within &= range_fits(extent->start - use->address, extent->end - extent->start, use->size);
    if (!is_within || use->state == BUFFER_INPUT)
        return is_within;
    if (use->count + footprint->count > (inputs->is_untimed ? MAX_LISTED_UNTIMED : MAX_LISTED_READS)) {
        stop_listing(use);
        use->state = BUFFER_INPUT;
        return true;
    }
    if (use->count + footprint->count > use->capacity) {
        use->capacity = MAX(FIRST_CAPACITY, 2 * (use->count + footprint->count));
        use->reads = g_renew(struct listed_read, use->reads, use->capacity);
    }
    for (unsigned i = 0; i < footprint->count; i++)
        use->reads[use->count++] =
            (struct listed_read){footprint->extents[i], *site, read->wave->number, read->tick};
    return true;
}

static bool begin_writing(struct buffer_use *use, struct shadow *shadow, struct record_pool *pool)
{
    for (const struct listed_read *read = use->reads; read && read < use->reads + use->count; read++)
        shadow_add_extent(shadow, pool, SPACE_GLOBAL, &read->site, read->extent, read->wave, read->tick);
    stop_listing(use);
    bool is_whole = use->state != BUFFER_INPUT;
    use->state = BUFFER_WRITTEN;
    return is_whole;
}

bool inputs_take_write(struct input_buffers *inputs, const struct memory *memory,
                       const struct access_event *write, struct shadow *shadow, struct record_pool *pool)
{
    const struct access_footprint *footprint = write->footprint;
    bool is_whole = true;
    FOR_EACH_EXTENT(extent, footprint)
        for (uint64_t at = extent->start; at < extent->end;) {
            struct buffer_use *use = use_at(inputs, memory, at);
            if (use->state != BUFFER_WRITTEN)
                is_whole &= begin_writing(use, shadow, pool);
            at = use->address + use->size;
        }
    return is_whole;
}
