#include "sim/run/observers/boards.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static guint hash_board(gconstpointer key)
{
    const struct scoreboard *board = key;
    return XXH3_64bits(board->claims, board->count * sizeof board->claims[0]);
}

static gboolean boards_equal(gconstpointer left, gconstpointer right)
{
    const struct scoreboard *a = left, *b = right;
    return a->count == b->count && a->expert_mode == b->expert_mode &&
           (a->count == 0 || memcmp(a->claims, b->claims, a->count * sizeof a->claims[0]) == 0);
}

void boards_init(struct boards *boards, uint32_t statement_count)
{
    *boards = (struct boards){
        .known = g_hash_table_new_full(hash_board, boards_equal, scoreboard_free, NULL),
        .by_statement = g_new0(struct remembered_steps, statement_count),
    };
}

void boards_clear(struct boards *boards)
{
    g_hash_table_unref(boards->known);
    g_free(boards->by_statement);
    scoreboard_clear(&boards->draft);
}

const struct scoreboard *boards_share(struct boards *boards, const struct scoreboard *board)
{
    struct scoreboard *shared = g_hash_table_lookup(boards->known, board);
    if (!shared) {
        shared = g_new0(struct scoreboard, 1);
        scoreboard_copy(shared, board);
        g_hash_table_add(boards->known, shared);
    }
    return shared;
}

const struct scoreboard *boards_step(struct boards *boards, const struct scoreboard *from, struct code *code,
                                     uint32_t statement, uint32_t m0, GArray *hazards)
{
    const struct timed_instruction *decoded = code_at(code, statement);
    bool is_indexed = decoded_opcode(decoded)->traits & OPCODE_INDEXED;
    scoreboard_copy(&boards->draft, from);
    boards->draft.index_offset = is_indexed ? MIN(m0, MAX_VGPRS) : 0;
    bool has_hazard = scoreboard_step(&boards->draft, &code->rules, statement,
                                      decoded->operation->instruction, &decoded->effects, hazards);
    const struct scoreboard *to =
        boards_equal(from, &boards->draft) ? from : boards_share(boards, &boards->draft);
    if (!has_hazard && !is_indexed) {
        struct remembered_steps *remembered = &boards->by_statement[statement];
        memmove(remembered->steps + 1, remembered->steps,
                sizeof remembered->steps - sizeof remembered->steps[0]);
        remembered->steps[0].from = from;
        remembered->steps[0].to = to;
    }
    return to;
}
