#include "sim/run/memory/caches/cache.h"
#include "sim/run/memory/shapes.h"
#include "tests/support/unit.h"

enum { SPAN = 1 << 12 };

TEST(a_cache_evicts_the_line_used_longest_ago)
{
    struct cache cache = cache_new(100 * 128, 128);
    for (unsigned line = 0; line < 100; line++)
        cache_add(&cache, line, true);
    ck_assert_ptr_nonnull(cache_use(&cache, 0, true));
    cache_add(&cache, 100, false);
    ck_assert_ptr_null(cache_find(&cache, 1));
    cache_add(&cache, 101, true);
    ck_assert_ptr_null(cache_find(&cache, 100));
    ck_assert_ptr_nonnull(cache_find(&cache, 0));
    ck_assert_ptr_nonnull(cache_find(&cache, 2));

    cache_invalidate(&cache);
    ck_assert(!cache_add(&cache, 7, true)->data);
    ck_assert_ptr_null(cache_find(&cache, 0));
    cache_clear(&cache);
}

TEST(a_cache_holds_what_a_plain_list_would)
{
    enum { LINES = 37 };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GQueue) list = g_queue_new();
    struct cache cache = cache_new(LINES * 64, 64);
    for (unsigned step = 0; step < 20000; step++) {
        uint64_t number = g_rand_int_range(random, 0, 3 * LINES);
        bool retained = g_rand_int_range(random, 0, 4) > 0;
        bool is_there = g_queue_remove(list, GSIZE_TO_POINTER(number));
        ck_assert((cache_use(&cache, number, retained) != NULL) == is_there);
        if (!is_there)
            cache_add(&cache, number, retained);
        if (list->length == LINES)
            g_queue_pop_head(list);
        (retained ? g_queue_push_tail : g_queue_push_head)(list, GSIZE_TO_POINTER(number));
        if (step % 1000 == 999) {
            cache_invalidate(&cache);
            g_queue_clear(list);
        }
    }
    cache_clear(&cache);
}

/* Few patterns at many addresses, so that remembered shapes are both reused and replaced. */
static void make_access(GRand *random, struct access *access)
{
    static const unsigned sizes[] = {1, 4, 16}, strides[] = {0, 4, 68};
    access->size = sizes[g_rand_int_range(random, 0, G_N_ELEMENTS(sizes))];
    access->part_count = g_rand_int_range(random, 1, 3);
    unsigned stride = strides[g_rand_int_range(random, 0, G_N_ELEMENTS(strides))];
    unsigned period = g_rand_boolean(random) ? 8 : 32, base = g_rand_int_range(random, 0, 256) * 2;
    uint64_t lanes = g_rand_int_range(random, 0, 4) > 0 ? UINT32_MAX : g_rand_int(random);
    for (unsigned part = 0; part < access->part_count; part++) {
        access->parts[part].lanes[SPACE_LDS] = lanes;
        for (unsigned lane = 0; lane < MAX_LANES; lane++)
            access->parts[part].address[lane] = base + part * 64 + lane % period * stride;
    }
}

TEST(a_footprint_covers_the_bytes_of_its_lanes_and_no_others)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    struct lane_shapes shapes = {0};
    for (unsigned trial = 0; trial < 2000; trial++) {
        struct access access;
        struct access_footprint footprint;
        make_access(random, &access);
        shapes_footprint(&shapes, 0, &access, SPACE_LDS, &footprint);
        bool wanted[SPAN] = {0}, covered[SPAN] = {0};
        for (unsigned part = 0; part < access.part_count; part++)
            FOR_EACH_LANE(lane, access.parts[part].lanes[SPACE_LDS])
                memset(wanted + access.parts[part].address[lane], true, access.size);
        for (const struct extent *extent = footprint.extents; extent < footprint.extents + footprint.count;
             extent++)
            memset(covered + extent->start, true, extent->end - extent->start);
        ck_assert(memcmp(wanted, covered, SPAN) == 0);
    }
    shapes_clear(&shapes);
}
