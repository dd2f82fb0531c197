#include "sim/exec/tensor.h"

#include "isa/tensor_fields.h"
#include "sim/exec/number.h"

enum { DIMENSIONS = 5, ROWS_PER_GROUP = 4 };

struct tile_walk {
    uint64_t field[TENSOR_FIELD_COUNT];
    bool is_load;
    GArray *runs;
    uint64_t lds;
    uint32_t since_padding; /* Bytes. */
};

struct unknown tensor_descriptor_read(const struct instruction *instruction, const struct wave *wave,
                                      uint32_t groups[TENSOR_GROUPS][TENSOR_GROUP_WORDS])
{
    memset(groups, 0, TENSOR_GROUPS * sizeof groups[0]);
    for (unsigned group = 0; group < MIN(instruction->explicit_count, TENSOR_GROUPS); group++) {
        const struct operand *operand = &instruction->operands[group];
        for (unsigned word = 0; word < operand->count; word++) {
            groups[group][word] = wave->scalar[operand->reg + word];
            if (wave->unknown && wave->unknown[operand->reg + word].lanes)
                return wave->unknown[operand->reg + word];
        }
    }
    return (struct unknown){0};
}

static uint64_t bits_at(const uint32_t *words, unsigned first, unsigned count)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < count; i++)
        value |= (uint64_t)(words[(first + i) / 32] >> (first + i) % 32 & 1) << i;
    return value;
}

/* Only a load pads, and it skips the padding's bytes. */
static void add_bytes(struct tile_walk *walk, uint64_t global, uint64_t size, bool is_outside)
{
    bool pads = walk->is_load && walk->field[TENSOR_PADS];
    uint32_t interval = pads ? 8U << walk->field[TENSOR_PAD_INTERVAL] : UINT32_MAX;
    for (uint32_t piece; size > 0; size -= piece, global += piece) {
        piece = MIN(size, interval - walk->since_padding);
        struct copy_run run = {global, MIN(walk->lds, UINT32_MAX), piece, is_outside};
        if (walk->is_load || !is_outside)
            g_array_append_val(walk->runs, run);
        walk->since_padding = pads ? (walk->since_padding + piece) % interval : 0;
        walk->lds +=
            piece + (pads && walk->since_padding == 0 ? 4 * (walk->field[TENSOR_PAD_AMOUNT] + 1) : 0);
    }
}

/* `first` is in elements from the tile's start. */
static void add_row(struct tile_walk *walk, uint64_t first, bool is_outside)
{
    const uint64_t *field = walk->field;
    unsigned shift = field[TENSOR_DATA_SIZE];
    uint64_t inside = is_outside ? 0 : MIN(field[TENSOR_TILE_0], field[TENSOR_SIDE_0]);
    add_bytes(walk, field[TENSOR_GLOBAL_ADDRESS] + (first << shift), inside << shift, false);
    add_bytes(walk, 0, (field[TENSOR_TILE_0] - inside) << shift, true);
}

static bool gather(struct tile_walk *walk, const uint32_t groups[TENSOR_GROUPS][TENSOR_GROUP_WORDS],
                   uint32_t most_bytes)
{
    unsigned bits = walk->field[TENSOR_HAS_WIDE_ROWS] ? 32 : 16, per_group = ROWS_PER_GROUP * 32 / bits;
    uint64_t rows = MIN(walk->field[TENSOR_TILE_1], 2 * per_group);
    if (rows * walk->field[TENSOR_TILE_0] << walk->field[TENSOR_DATA_SIZE] > most_bytes)
        return false;
    for (unsigned i = 0; i < rows; i++) {
        uint64_t row = bits_at(groups[2 + i / per_group], i % per_group * bits, bits);
        add_row(walk, row * walk->field[TENSOR_STRIDE_0], row >= walk->field[TENSOR_SIDE_1]);
    }
    return true;
}

/* A dimension whose tile is 0 is not in use, and nor are those above it. */
static bool walk_tiles(struct tile_walk *walk, uint32_t most_bytes)
{
    static const struct {
        enum tensor_field tile, side, stride;
    } higher[DIMENSIONS - 1] = {{TENSOR_TILE_1, TENSOR_SIDE_1, TENSOR_STRIDE_0},
                                {TENSOR_TILE_2, TENSOR_SIDE_2, TENSOR_STRIDE_1},
                                {TENSOR_TILE_3, TENSOR_SIDE_3, TENSOR_STRIDE_2},
                                {TENSOR_TILE_4, TENSOR_SIDE_4, TENSOR_STRIDE_3}};
    const uint64_t *field = walk->field;
    bool iterates = field[TENSOR_ITERATES];
    uint64_t rows = 1, iterations = iterates ? field[TENSOR_TILE_3] + 1 : 1;
    unsigned used = 0;
    for (; used < (iterates ? 2 : G_N_ELEMENTS(higher)) && field[higher[used].tile]; used++)
        rows = MIN(rows * field[higher[used].tile], UINT32_MAX);
    if (MIN(rows * iterations, UINT32_MAX) * field[TENSOR_TILE_0] << field[TENSOR_DATA_SIZE] > most_bytes)
        return false;
    for (uint64_t iteration = 0; iteration < iterations; iteration++) {
        walk->lds =
            field[TENSOR_LDS_ADDRESS] + (iteration * field[TENSOR_LDS_INCREMENT] << field[TENSOR_DATA_SIZE]);
        walk->since_padding = 0;
        for (uint64_t row = 0; row < rows; row++) {
            uint64_t first = iteration * field[TENSOR_STRIDE_2], rest = row;
            bool is_outside = false;
            for (unsigned i = 0; i < used; rest /= field[higher[i++].tile]) {
                first += rest % field[higher[i].tile] * field[higher[i].stride];
                is_outside |= rest % field[higher[i].tile] >= field[higher[i].side];
            }
            add_row(walk, first, is_outside);
        }
    }
    return true;
}

bool tensor_describe(const uint32_t groups[TENSOR_GROUPS][TENSOR_GROUP_WORDS], bool is_load,
                     uint32_t most_bytes, struct tensor_copy *copy)
{
    struct tile_walk walk = {.is_load = is_load, .runs = g_array_set_size(copy->runs, 0)};
#define X(name, group, first, bits) walk.field[TENSOR_##name] = bits_at(groups[group], first, bits);
    TENSOR_FIELD_LIST(X)
#undef X
    walk.lds = walk.field[TENSOR_LDS_ADDRESS];
    copy->arrives = walk.field[TENSOR_COUNT] && walk.field[TENSOR_ARRIVES];
    copy->barrier = walk.field[TENSOR_BARRIER] * sizeof(uint64_t);
    if (walk.field[TENSOR_COUNT] == 0 || walk.field[TENSOR_TILE_0] == 0)
        return true;
    return walk.field[TENSOR_GATHERS] ? gather(&walk, groups, most_bytes) : walk_tiles(&walk, most_bytes);
}
