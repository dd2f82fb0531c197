#include "sim/run/unwritten/memories.h"

#include "sim/exec/number.h"

enum { WORD_BYTES = 4 };

/* Up to a word of one lane's data, and where it lies. */
struct data_piece {
    unsigned word, lane, size;
    uint64_t address;
};

struct piece_cursor {
    const struct access_event *event;
    unsigned word;
    uint64_t lanes;
};

static bool next_piece(struct piece_cursor *cursor, struct data_piece *piece)
{
    const struct access *access = cursor->event->access;
    unsigned words = access_first_word(access, 1);
    while (!cursor->lanes) {
        if (cursor->word == words * access->part_count)
            return false;
        cursor->lanes = access->parts[cursor->word++ / words].lanes[cursor->event->space];
    }
    unsigned word = cursor->word - 1, lane = __builtin_ctzll(cursor->lanes);
    cursor->lanes &= cursor->lanes - 1;
    *piece = (struct data_piece){word, lane, MIN(access->size, WORD_BYTES),
                                 access->parts[word / words].address[lane] + word % words * WORD_BYTES};
    return true;
}

static struct unwritten_row *scratch_row(struct unwritten_scratch *scratch, uint64_t address)
{
    size_t index = address / WORD_BYTES;
    if (G_UNLIKELY(index >= scratch->count)) {
        size_t count = MAX(index + 1, 2 * scratch->count);
        scratch->rows = g_renew(struct unwritten_row, scratch->rows, count);
        while (scratch->count < count)
            scratch->rows[scratch->count++] = row_never_written(UINT64_MAX);
    }
    return &scratch->rows[index];
}

void unwritten_scratch_clear(struct unwritten_scratch *scratch)
{
    for (size_t i = 0; i < scratch->count; i++)
        row_clear(&scratch->rows[i]);
    g_free(scratch->rows);
}

static const struct region *followed_region(const struct memory *memory, uint64_t address)
{
    const struct region *region = memory->has_unwritten ? memory_holding(memory, address) : NULL;
    return region && region->written ? region : NULL;
}

/* The unwritten bits of one byte. */
static uint8_t byte_at(struct unwritten_memories memories, enum space space, unsigned lane, uint64_t address)
{
    if (space == SPACE_LDS)
        return address < memories.lds->written.size ? ~memories.lds->written.bytes[address] : UINT8_MAX;
    if (space == SPACE_SCRATCH)
        return row_bits(scratch_row(memories.scratch, address), lane) >> address % WORD_BYTES * 8;
    const struct region *region = followed_region(memories.global, address);
    uint64_t offset = region ? address - region->address : 0;
    return !region || (region->written[offset / 8] >> offset % 8 & 1) ? 0 : UINT8_MAX;
}

static uint32_t piece_bits(struct unwritten_memories memories, enum space space,
                           const struct data_piece *piece)
{
    if (space == SPACE_SCRATCH && piece->size == WORD_BYTES && piece->address % WORD_BYTES == 0)
        return row_bits(scratch_row(memories.scratch, piece->address), piece->lane);
    uint32_t bits = 0;
    for (unsigned i = 0; i < piece->size; i++)
        bits |= (uint32_t)byte_at(memories, space, piece->lane, piece->address + i) << 8 * i;
    return bits;
}

static void put_scratch(struct unwritten_scratch *scratch, const struct data_piece *piece, uint32_t bits,
                        const struct unwritten_data *data)
{
    unsigned shift = piece->address % WORD_BYTES * 8;
    uint64_t field = low_bits(8 * piece->size) << shift, moved = (uint64_t)bits << shift;
    for (uint64_t address = piece->address; field; address += WORD_BYTES, field >>= 32, moved >>= 32) {
        struct unwritten_row *row = scratch_row(scratch, address);
        row_put(row, piece->lane, (row_bits(row, piece->lane) & ~field) | (moved & field));
        if (data && (uint32_t)moved)
            row->origin = data->origin;
    }
}

/* How many of the bytes are wholly written before the first that is not. */
static size_t written_run(const uint8_t *written, size_t size)
{
    size_t count = 0;
    for (uint64_t eight; count + sizeof eight <= size; count += sizeof eight) {
        memcpy(&eight, written + count, sizeof eight);
        if (eight != UINT64_MAX)
            break;
    }
    while (count < size && written[count] == UINT8_MAX)
        count++;
    return count;
}

static bool lds_may_lack(struct unwritten_lds *lds, const struct access_footprint *footprint)
{
    FOR_EACH_EXTENT(extent, footprint) {
        if (G_LIKELY(extent->end <= lds->written_below))
            continue;
        if (extent->end > lds->written.size)
            return true;
        lds->written_below +=
            written_run(lds->written.bytes + lds->written_below, lds->written.size - lds->written_below);
        if (written_run(lds->written.bytes + extent->start, extent->end - extent->start) <
            extent->end - extent->start)
            return true;
    }
    return false;
}

/* It looks at whole bytes of the map, and so a little to either side. */
static bool global_may_lack(const struct memory *memory, struct extent extent)
{
    const struct region *region = followed_region(memory, extent.start);
    if (!region)
        return false;
    uint64_t first = (extent.start - region->address) / 8;
    uint64_t count = (MIN(extent.end - region->address, region->size) + 7) / 8 - first;
    return written_run(region->written + first, count) < count;
}

static bool is_by_rows(const struct access_event *event)
{
    return footprint_is_words_for_all(event->footprint, event->size);
}

struct unwritten_row *memories_rows(struct unwritten_memories memories, const struct access_event *event)
{
    if (event->space != SPACE_SCRATCH || !is_by_rows(event))
        return NULL;
    scratch_row(memories.scratch, event->footprint->extents[0].end - 1);
    return scratch_row(memories.scratch, event->footprint->extents[0].start);
}

bool memories_may_lack(struct unwritten_memories memories, const struct access_event *event)
{
    const struct extent *extents = event->footprint->extents;
    if (event->space == SPACE_LDS)
        return lds_may_lack(memories.lds, event->footprint);
    bool may = event->space == SPACE_SCRATCH && !is_by_rows(event);
    if (event->space == SPACE_GLOBAL)
        for (unsigned i = 0; i < event->footprint->count; i++)
            may |= global_may_lack(memories.global, extents[i]);
    else
        for (uint64_t address = extents[0].start; !may && address < extents[0].end; address += WORD_BYTES)
            may =
                scratch_row(memories.scratch, address)->lanes & event->access->parts[0].lanes[SPACE_SCRATCH];
    return may;
}

bool memories_read(struct unwritten_memories memories, const struct access_event *event,
                   struct unwritten_data *data)
{
    bool lacks = false;
    struct data_piece piece;
    for (struct piece_cursor cursor = {event}; next_piece(&cursor, &piece);) {
        uint32_t bits = piece_bits(memories, event->space, &piece);
        if (bits && !lacks) {
            *data = (struct unwritten_data){
                .origin = {event->statement, event->space, piece.address + __builtin_ctz(bits) / 8}};
            const struct unwritten_row *row =
                event->space == SPACE_SCRATCH ? scratch_row(memories.scratch, data->origin.address) : NULL;
            if (row && row->origin.statement != NO_STATEMENT)
                data->origin = row->origin;
            lacks = true;
        }
        if (bits)
            data->bits.word[piece.word][piece.lane] = bits;
    }
    return lacks;
}

/* What is unwritten after an atomic. Arithmetic spreads it over the word. */
static uint32_t after_atomic(enum stem operation, uint32_t before, uint32_t operand, uint32_t operand_bits)
{
    switch (operation) {
    case STEM_SWAP:
        return operand_bits;
    case STEM_AND:
        return (before & operand) | operand_bits;
    case STEM_OR:
        return (before & ~operand) | operand_bits;
    case STEM_XOR:
        return before | operand_bits;
    default:
        return before || operand_bits ? UINT32_MAX : 0;
    }
}

static void write_pieces(struct unwritten_memories memories, const struct access_event *event,
                         const struct unwritten_data *data)
{
    const struct operation *operation = event->operation;
    struct data_piece piece;
    for (struct piece_cursor cursor = {event}; next_piece(&cursor, &piece);) {
        uint32_t bits = data ? data->bits.word[piece.word][piece.lane] : 0;
        if (operation->access.kind == ACCESS_ATOMIC)
            bits = after_atomic(operation->instruction->opcode->operation,
                                piece_bits(memories, event->space, &piece),
                                event->access->data.word[piece.word][piece.lane], bits);
        if (event->space == SPACE_SCRATCH) {
            put_scratch(memories.scratch, &piece, bits, data);
            continue;
        }
        for (unsigned i = 0; i < piece.size; i++)
            memories.lds->written.bytes[piece.address + i] = ~bits >> 8 * i;
        if (bits)
            memories.lds->written_below = MIN(memories.lds->written_below, piece.address);
    }
}

/* What reaches global memory has been reported, so all of it counts as written. */
static void write_global(const struct memory *memory, const struct access_event *event)
{
    for (unsigned i = 0; i < event->footprint->count; i++)
        memory_mark_written(memory, event->footprint->extents[i].start, event->footprint->extents[i].end);
}

static void write_lds(struct unwritten_memories memories, const struct access_event *event,
                      const struct unwritten_data *data)
{
    struct unwritten_lds *lds = memories.lds;
    const struct access_footprint *footprint = event->footprint;
    bool is_atomic = event->operation->access.kind == ACCESS_ATOMIC;
    uint64_t end = footprint_end(footprint);
    if (!data && (end <= lds->written_below || (is_atomic && !lds_may_lack(lds, footprint))))
        return;
    flat_store_reach(&lds->written, end);
    if (data || is_atomic)
        write_pieces(memories, event, data);
    else
        for (unsigned i = 0; i < footprint->count; i++)
            memset(lds->written.bytes + footprint->extents[i].start, UINT8_MAX,
                   footprint->extents[i].end - footprint->extents[i].start);
}

void memories_write(struct unwritten_memories memories, const struct access_event *event,
                    const struct unwritten_data *data)
{
    const struct extent *first = event->footprint->extents;
    if (event->space == SPACE_GLOBAL)
        write_global(memories.global, event);
    else if (event->space == SPACE_LDS)
        write_lds(memories, event, data);
    else if (data || event->operation->access.kind == ACCESS_ATOMIC || !is_by_rows(event))
        write_pieces(memories, event, data);
    else
        for (uint64_t address = first->start; address < first->end; address += WORD_BYTES)
            row_define(scratch_row(memories.scratch, address), event->access->parts[0].lanes[SPACE_SCRATCH],
                       UINT32_MAX);
}
