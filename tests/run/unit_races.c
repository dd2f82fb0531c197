#include "sim/run/races/history.h"
#include "tests/support/unit.h"

enum { CLOCKS = 6, WAVES = 150 };

TEST(shared_clocks_act_as_separate_arrays)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    struct clock *clocks[CLOCKS] = {0};
    uint32_t plain[CLOCKS][WAVES] = {0};
    for (unsigned step = 0; step < 3000; step++) {
        unsigned to = g_rand_int_range(random, 0, CLOCKS), from = g_rand_int_range(random, 0, CLOCKS);
        unsigned wave = g_rand_int_range(random, 0, WAVES), tick = g_rand_int_range(random, 1, step + 2);
        if (g_rand_int_range(random, 0, 4) > 0) {
            clock_add(&clocks[to], clock_depth_for(WAVES), wave, &(struct mark){.ticks[DONE_LDS] = tick});
            plain[to][wave] = MAX(plain[to][wave], tick);
        } else {
            clock_join(&clocks[to], clocks[from]);
            for (unsigned i = 0; i < WAVES; i++)
                plain[to][i] = MAX(plain[to][i], plain[from][i]);
        }
        const struct mark *mark = clock_mark(clocks[from], wave);
        ck_assert_uint_eq(mark ? mark->ticks[DONE_LDS] : 0, plain[from][wave]);
    }
    for (unsigned i = 0; i < CLOCKS; i++)
        clock_unref(clocks[i]);
}

static void add(struct history_keeper *keeper, struct history **history, struct access_record record,
                unsigned bytes)
{
    struct history *next = history_after(keeper, *history, &record, bytes);
    history_unref(keeper, *history, 1);
    *history = next;
}

TEST(a_long_history_keeps_its_store_and_a_read_by_every_wave)
{
    struct history_keeper keeper = {32, 32, 32};
    struct history *history = NULL;
    add(&keeper, &history, (struct access_record){.tick = 1, .kind = ACCESS_STORE}, WHOLE_WORD);
    for (unsigned i = 0; i < 1000; i++)
        add(&keeper, &history, (struct access_record){.wave = i < 32 ? i : i % 2, .tick = i + 2}, WHOLE_WORD);
    uint32_t readers = 0;
    for (const struct history *entry = history; entry; entry = entry->next[WALK_ALL])
        readers |= (uint32_t)(entry->record.kind == ACCESS_LOAD) << entry->record.wave;
    ck_assert_uint_eq(readers, UINT32_MAX);
    ck_assert_uint_lt(history->length, 128);
    ck_assert_uint_eq(history_first(history, WALK_WRITES)->record.tick, 1);
    arena_clear(&keeper.arena);
}

TEST(a_store_of_one_byte_leaves_the_history_of_the_others)
{
    struct history_keeper keeper = {32, 32, 32};
    struct history *history = NULL;
    add(&keeper, &history, (struct access_record){.wave = 0, .kind = ACCESS_STORE}, WHOLE_WORD);
    add(&keeper, &history, (struct access_record){.wave = 1, .kind = ACCESS_STORE}, 0x2);
    ck_assert_uint_eq(history->bytes, 0x2);
    ck_assert_uint_eq(history->next[WALK_WRITES]->bytes, 0xd);
    arena_clear(&keeper.arena);
}
