#include "sim/run/races/order/knowledge.h"
#include "sim/run/races/pieces.h"
#include "tests/support/unit.h"

enum { HOLDERS = 12, WAVES = 150 };

static uint32_t pick(GRand *random, uint32_t count)
{
    return g_rand_int(random) % count;
}

static void learn_tick(struct knowledge **holder, uint32_t wave, uint32_t tick)
{
    struct knowledge *node = knowledge_new(*holder, wave, 1);
    node->marks[0] = (struct mark){.ticks[DONE_LDS] = tick};
    knowledge_unref(*holder);
    *holder = node;
}

static void compare_with_arrays(bool is_eager, unsigned steps_per_question)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(steps_per_question);
    struct knowledge_keeper keeper = {clock_maker_for(WAVES), .is_eager = is_eager};
    struct knowledge *holders[HOLDERS] = {0};
    uint32_t plain[HOLDERS][WAVES] = {0};
    for (unsigned step = 0; step < 6000; step++) {
        unsigned to = pick(random, HOLDERS), from = pick(random, HOLDERS), wave = pick(random, WAVES);
        if (pick(random, 3) > 0) {
            uint32_t tick = 1 + pick(random, step + 1);
            learn_tick(&holders[to], wave, tick);
            plain[to][wave] = MAX(plain[to][wave], tick);
        } else if (holders[from]) {
            knowledge_add(&keeper, &holders[to], holders[from]);
            holders[to]->is_of_word = to % 2;
            for (unsigned i = 0; i < WAVES; i++)
                plain[to][i] = MAX(plain[to][i], plain[from][i]);
        }
        struct completion_query query = {wave, plain[from][wave], DONE_LDS};
        if (step % steps_per_question > 0 || query.tick == 0)
            continue;
        ck_assert(knowledge_shows(&keeper, holders[from], &query));
        query.tick++;
        ck_assert(!knowledge_shows(&keeper, holders[from], &query));
    }
    for (unsigned i = 0; i < HOLDERS; i++)
        knowledge_unref(holders[i]);
}

TEST(knowledge_acts_as_vector_clocks_whenever_it_is_worked_out)
{
    compare_with_arrays(true, 1);
    for (unsigned steps = 1; steps < 1000; steps *= 7)
        compare_with_arrays(false, steps);
}

TEST(a_long_history_is_worked_out_and_freed_without_recursion)
{
    struct knowledge_keeper keeper = {clock_maker_for(WAVES)};
    struct knowledge *kept = NULL, *dropped = NULL;
    for (uint32_t tick = 1; tick <= 200000; tick++) {
        learn_tick(&kept, tick == 1, tick);
        learn_tick(&dropped, 0, tick);
    }
    ck_assert(knowledge_shows(&keeper, kept, &(struct completion_query){1, 1, DONE_LDS}));
    knowledge_unref(kept);
    knowledge_unref(dropped);
}

enum { ROOM = 1 << 14, MIDDLE = ROOM / 2 };

static void random_store(GRand *random, struct access *access)
{
    static const unsigned sizes[] = {1, 2, 4, 8, 12, 16};
    *access = (struct access){1, sizes[pick(random, G_N_ELEMENTS(sizes))]};
    access->lanes =
        pick(random, 2) ? UINT64_MAX : (uint64_t)g_rand_int(random) << 32 | ~(1U << pick(random, 32));
    access->parts[0].lanes[SPACE_LDS] = access->lanes;
    int stride = pick(random, 2) ? (int)access->size : (int)pick(random, 161) - 80;
    unsigned base = MIDDLE + pick(random, 2) * pick(random, 256), period = 4U << pick(random, 5),
             scatter = pick(random, 4) ? 1 : 300;
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        access->parts[0].address[lane] = base + (int)(lane % period) * stride + pick(random, scatter);
        for (unsigned i = 0; i < access->size; i++)
            access->data.word[i / 4][lane] |= (uint32_t)(uint8_t)((access->parts[0].address[lane] + i) * 7)
                                              << i % 4 * 8;
    }
}

/* Takes the piece's bytes off `is_left`. */
static void check_piece(const struct access *access, const struct line_piece *piece, bool *is_left)
{
    uint8_t image[LINE_BYTES];
    stored_in_line(access, SPACE_LDS, piece->line, image);
    for (unsigned offset = 0; offset < LINE_BYTES; offset++) {
        if (!(piece->bytes >> offset & 1))
            continue;
        unsigned lane = lane_at(piece->spacing, piece->lane, offset);
        uint64_t address = piece->line * LINE_BYTES + offset,
                 within = address - access->parts[0].address[lane % MAX_LANES];
        if (lane >= MAX_LANES || !(access->lanes >> lane & 1) || within >= access->size ||
            image[offset] != (uint8_t)(address * 7))
            ck_abort_msg("byte %u is not lane %u's", offset, lane);
        is_left[address] = false;
    }
}

TEST(pieces_have_every_byte_with_its_lane_and_value)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (unsigned trial = 0; trial < 2000; trial++) {
        struct access access;
        struct lane_pattern pattern;
        struct line_pieces pieces;
        bool is_left[ROOM] = {0};
        random_store(random, &access);
        FOR_EACH_LANE(lane, access.lanes)
            memset(&is_left[access.parts[0].address[lane]], true, access.size);
        lane_pattern_of(&pattern, &access, SPACE_LDS, MIDDLE);
        pieces_of(&pieces, &pattern, MIDDLE, NULL);
        for (unsigned i = 0; i < pieces.count; i++)
            check_piece(&access, &pieces.pieces[i], is_left);
        ck_assert_ptr_null(memchr(is_left, true, sizeof is_left));
    }
}
