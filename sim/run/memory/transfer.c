#include "sim/run/memory/transfer.h"

#include "base/vectorised.h"
#include "sim/exec/place.h"
#include "sim/run/memory/shapes.h"

#define FIRST_OF_EACH_OCTET UINT64_C(0x0101010101010101)

enum { MAX_LANE_BYTES = MAX_ACCESS_WORDS * 4, WAVE32_LANES = 32 };
/* The rows of a tile lie too far apart for the host to foresee that the next workgroup reads on. */
enum { NEXT_TILE = 2 * HOST_LINE_BYTES };

/* Performs one lane of one part on `bytes`. With a constant size, the copies become plain moves. */
static ALWAYS_INLINE bool transfer_lane(const struct operation *operation, struct access *access,
                                        unsigned part, unsigned lane, uint8_t *bytes, unsigned size)
{
    uint32_t (*words)[MAX_LANES] = access->data.word + part * ((size + 3) / 4);
    uint32_t old[MAX_ACCESS_WORDS] = {0}, written[MAX_ACCESS_WORDS];
    memcpy(old, bytes, size);
    if (operation->access.kind == ACCESS_STORE) {
        for (unsigned i = 0; i * 4 < size; i++)
            written[i] = words[i][lane];
    } else {
        uint64_t result = atomic_apply(operation, old[0] | (uint64_t)old[1] << 32,
                                       atomic_operands(operation, access, part, lane));
        memcpy(written, &result, sizeof result);
        for (unsigned i = 0; i * 4 < size; i++)
            words[i][lane] = old[i];
    }
    memcpy(bytes, written, size);
    return memcmp(old, written, size) != 0;
}

static ALWAYS_INLINE void load_lane(struct word_rows rows, unsigned part, unsigned lane, const uint8_t *bytes,
                                    unsigned size)
{
    uint32_t *words = rows.first + part * ((size + 3) / 4) * rows.pitch + lane;
    for (unsigned i = 0; i * 4 < size; i++) {
        uint32_t word = 0;
        memcpy(&word, bytes + i * 4, MIN(size, 4));
        words[i * rows.pitch] = word;
    }
}

/* Calls `function(..., size)` with the access's size as a constant. */
#define WITH_CONSTANT_SIZE(size, function, ...) \
    ((size) == 4    ? function(__VA_ARGS__, 4)  \
     : (size) == 16 ? function(__VA_ARGS__, 16) \
     : (size) == 8  ? function(__VA_ARGS__, 8)  \
     : (size) == 12 ? function(__VA_ARGS__, 12) \
     : (size) == 2  ? function(__VA_ARGS__, 2)  \
                    : function(__VA_ARGS__, 1))

static ALWAYS_INLINE bool lds_sized(const struct operation *operation, struct access *access, uint8_t *bytes,
                                    unsigned size)
{
    bool changed = false;
    for (unsigned part = 0; part < access->part_count; part++) {
        const uint64_t *addresses = access->parts[part].address;
        uint64_t lanes = access->parts[part].lanes[SPACE_LDS];
        if (operation->access.kind == ACCESS_LOAD && lanes == UINT32_MAX) {
#pragma GCC unroll 8
            for (unsigned lane = 0; lane < WAVE32_LANES; lane++)
                load_lane(word_rows_of(&access->data), part, lane, bytes + addresses[lane], size);
        } else if (operation->access.kind == ACCESS_LOAD) {
            FOR_EACH_LANE(lane, lanes)
                load_lane(word_rows_of(&access->data), part, lane, bytes + addresses[lane], size);
        } else {
            FOR_EACH_LANE(lane, lanes)
                changed |= transfer_lane(operation, access, part, lane, bytes + addresses[lane], size);
        }
    }
    return changed;
}

static inline bool store_octet(uint8_t *target, const uint32_t *words)
{
    uint32_t old[OCTET], differences = 0;
    memcpy(old, target, OCTET_BYTES);
    for (unsigned i = 0; i < OCTET; i++)
        differences |= old[i] ^ words[i];
    memcpy(target, words, OCTET_BYTES);
    return differences;
}

/* Histograms and counters are little else. */
static bool add_words(struct access *access, uint8_t *bytes)
{
    uint32_t *words = access->data.word[0], added = 0;
    FOR_EACH_LANE(lane, access->parts[0].lanes[SPACE_LDS]) {
        uint8_t *target = bytes + access->parts[0].address[lane];
        uint32_t old;
        memcpy(&old, target, sizeof old);
        memcpy(target, &(uint32_t){old + words[lane]}, sizeof old);
        added |= words[lane];
        words[lane] = old;
    }
    return added;
}

static bool store_octets(const struct access *access, uint8_t *bytes)
{
    bool changed = false;
    for (unsigned part = 0; part < access->part_count; part++)
        FOR_EACH_LANE(lane, access->parts[part].lanes[SPACE_LDS] & FIRST_OF_EACH_OCTET)
            changed |= store_octet(bytes + access->parts[part].address[lane], &access->data.word[part][lane]);
    return changed;
}

bool transfer_lds(const struct operation *operation, struct access *access, const struct flat_store *lds,
                  bool is_dense)
{
    if (is_dense && operation->access.kind == ACCESS_STORE)
        return store_octets(access, lds->bytes);
    if (operation->access.kind == ACCESS_ATOMIC && atomic_adds_words(operation))
        return add_words(access, lds->bytes);
    return WITH_CONSTANT_SIZE(access->size, lds_sized, operation, access, lds->bytes);
}

static ALWAYS_INLINE bool scratch_sized(const struct operation *operation, struct access *access,
                                        uint8_t *bytes, unsigned lanes, unsigned size)
{
    bool changed = false;
    for (unsigned part = 0; part < access->part_count; part++)
        FOR_EACH_LANE(lane, access->parts[part].lanes[SPACE_SCRATCH]) {
            uint64_t address = access->parts[part].address[lane];
            uint8_t gathered[MAX_LANE_BYTES];
            bool by_words = size % 4 == 0 && address % 4 == 0;
            for (unsigned i = 0; i < size; i += by_words ? 4 : 1)
                memcpy(gathered + i, bytes + scratch_offset(address + i, lane, lanes), by_words ? 4 : 1);
            if (operation->access.kind == ACCESS_LOAD) {
                load_lane(word_rows_of(&access->data), part, lane, gathered, size);
                continue;
            }
            changed |= transfer_lane(operation, access, part, lane, gathered, size);
            for (unsigned i = 0; i < size; i += by_words ? 4 : 1)
                memcpy(bytes + scratch_offset(address + i, lane, lanes), gathered + i, by_words ? 4 : 1);
        }
    return changed;
}

/* Every lane is at the same whole words, so each word is one row. */
VECTORISED static bool transfer_rows(enum access_kind kind, struct access *access, uint8_t *bytes,
                                     unsigned lanes)
{
    const struct access_part *part = &access->parts[0];
    uint32_t *row =
        (uint32_t *)(bytes + scratch_offset(part->address[__builtin_ctzll(access->lanes)], 0, lanes));
    uint32_t differences = 0;
    for (unsigned word = 0; word < access->size / 4; word++)
        for (unsigned first = 0; first < lanes; first += WAVE32_LANES, row += WAVE32_LANES) {
            uint32_t *data = access->data.word[word] + first, active = access->lanes >> first;
            if (kind == ACCESS_LOAD) {
                memcpy(data, row, WAVE32_LANES * sizeof *row);
                continue;
            }
            for (unsigned lane = 0; lane < WAVE32_LANES; lane++)
                differences |= (row[lane] ^ data[lane]) & (active & lane_bits[lane] ? UINT32_MAX : 0);
            merge_half(row, data, active, UINT32_MAX, 0);
        }
    return differences;
}

bool transfer_scratch(const struct operation *operation, struct access *access,
                      const struct access_footprint *footprint, const struct flat_store *scratch,
                      unsigned lanes)
{
    if (footprint_is_words_for_all(footprint, access->size) && access->part_count == 1 &&
        access->parts[0].lanes[SPACE_SCRATCH] == access->lanes && operation->access.kind != ACCESS_ATOMIC)
        return transfer_rows(operation->access.kind, access, scratch->bytes, lanes);
    return WITH_CONSTANT_SIZE(access->size, scratch_sized, operation, access, scratch->bytes, lanes);
}

/* Remembers the last line that was read, since neighbouring lanes mostly share one. */
struct line_reader {
    struct hierarchy *hierarchy;
    const struct trip *trip;
    uint64_t line_bytes, start;
    const uint8_t *bytes;
};

static ALWAYS_INLINE const uint8_t *read_line(struct line_reader *reader, uint64_t address)
{
    if (!reader->bytes || address - reader->start >= reader->line_bytes) {
        reader->start = address & -reader->line_bytes;
        reader->bytes = reader->trip ? hierarchy_load(reader->hierarchy, reader->trip, reader->start)
                                     : memory_to_read(reader->hierarchy->memory, reader->start);
    }
    return reader->bytes + (address - reader->start);
}

static ALWAYS_INLINE void read_across_lines(struct line_reader *reader, uint64_t address, uint8_t *bytes,
                                            unsigned size)
{
    for (unsigned done = 0, piece; done < size; done += piece) {
        const uint8_t *source = read_line(reader, address + done);
        piece = MIN(size - done, reader->start + reader->line_bytes - (address + done));
        memcpy(bytes + done, source, piece);
    }
}

/* An access that starts within `room` of `start` lies wholly in `bytes`. */
struct line_window {
    const uint8_t *bytes;
    uint64_t start, room;
};

/* A lane's bytes, which are put together in `gathered` if they lie in two lines. */
static ALWAYS_INLINE const uint8_t *read_lane(struct line_reader *reader, struct line_window *window,
                                              uint64_t address, uint8_t *gathered, unsigned size)
{
    if (G_LIKELY(address - window->start < window->room))
        return window->bytes + (address - window->start);
    const uint8_t *bytes = read_line(reader, address);
    if (address - reader->start + size > reader->line_bytes) {
        read_across_lines(reader, address, gathered, size);
        bytes = gathered;
    }
    *window = (struct line_window){reader->bytes, reader->start, reader->line_bytes - size + 1};
    return bytes;
}

static ALWAYS_INLINE bool global_load_sized(struct access *access, struct line_reader *reader, unsigned size)
{
    struct line_window window = {0};
    uint8_t gathered[MAX_LANE_BYTES];
    for (unsigned part = 0; part < access->part_count; part++)
        FOR_EACH_LANE(lane, access->parts[part].lanes[SPACE_GLOBAL])
            load_lane(word_rows_of(&access->data), part, lane,
                      read_lane(reader, &window, access->parts[part].address[lane], gathered, size), size);
    return false;
}

static ALWAYS_INLINE bool load_run(const struct lane_run *run, uint64_t address, struct word_rows rows,
                                   struct line_reader *reader, unsigned size)
{
    struct line_window window = {0};
    uint8_t gathered[MAX_LANE_BYTES];
    int64_t stride = run->stride;
    for (unsigned lane = run->lane, end = lane + run->count, part = run->part; lane < end;
         lane++, address += stride)
        load_lane(rows, part, lane, read_lane(reader, &window, address, gathered, size), size);
    return false;
}

static inline struct line_reader line_reader_new(struct hierarchy *hierarchy, const struct trip *trip)
{
    return (struct line_reader){hierarchy, trip,
                                trip ? hierarchy_line_bytes(hierarchy, trip->form) : PAGE_BYTES};
}

void transfer_bytes(uint64_t address, void *bytes, unsigned size, struct hierarchy *hierarchy,
                    const struct trip *trip)
{
    struct line_reader reader = line_reader_new(hierarchy, trip);
    read_across_lines(&reader, address, bytes, size);
}

static ALWAYS_INLINE void load_runs(const struct lane_pattern *pattern, uint64_t base, struct word_rows rows,
                                    struct hierarchy *hierarchy, const struct trip *trip)
{
    struct line_reader reader = line_reader_new(hierarchy, trip);
    for (const struct lane_run *run = pattern->runs; run < pattern->runs + pattern->count; run++) {
        if (pattern->size == 4 && run->stride == 4)
            read_across_lines(&reader, base + run->offset,
                              (uint8_t *)(rows.first + run->part * rows.pitch + run->lane), 4 * run->count);
        else
            WITH_CONSTANT_SIZE(pattern->size, load_run, run, base + run->offset, rows, &reader);
        if (!trip)
            host_prefetch_at(reader.bytes, base + run->offset - reader.start + NEXT_TILE);
    }
}

void transfer_pattern(const struct lane_pattern *pattern, uint64_t base, struct word_rows rows,
                      struct hierarchy *hierarchy, const struct trip *trip)
{
    if (trip)
        load_runs(pattern, base, rows, hierarchy, trip);
    else
        load_runs(pattern, base, rows, hierarchy, NULL);
}

static ALWAYS_INLINE bool global_write_sized(const struct operation *operation, struct access *access,
                                             struct memory *memory, unsigned size)
{
    bool changed = false;
    for (unsigned part = 0; part < access->part_count; part++)
        FOR_EACH_LANE(lane, access->parts[part].lanes[SPACE_GLOBAL]) {
            uint64_t address = access->parts[part].address[lane];
            uint8_t gathered[MAX_LANE_BYTES];
            bool straddles = address % PAGE_BYTES + size > PAGE_BYTES;
            if (straddles)
                memory_read(memory, address, gathered, size);
            changed |= transfer_lane(operation, access, part, lane,
                                     straddles ? gathered : memory_at(memory, address), size);
            if (straddles)
                memory_write(memory, address, gathered, size);
        }
    return changed;
}

static bool store_global_octets(const struct access *access, struct memory *memory)
{
    bool changed = false;
    for (unsigned part = 0; part < access->part_count; part++)
        FOR_EACH_LANE(lane, access->parts[part].lanes[SPACE_GLOBAL] & FIRST_OF_EACH_OCTET) {
            uint64_t address = access->parts[part].address[lane];
            uint8_t gathered[OCTET_BYTES];
            bool straddles = address % PAGE_BYTES + OCTET_BYTES > PAGE_BYTES;
            if (straddles)
                memory_read(memory, address, gathered, OCTET_BYTES);
            changed |= store_octet(straddles ? gathered : memory_at(memory, address),
                                   &access->data.word[part][lane]);
            if (straddles)
                memory_write(memory, address, gathered, OCTET_BYTES);
        }
    return changed;
}

bool transfer_global(const struct operation *operation, struct access *access, struct hierarchy *hierarchy,
                     const struct trip *trip, bool is_dense)
{
    if (is_dense && operation->access.kind == ACCESS_STORE)
        return store_global_octets(access, hierarchy->memory);
    if (operation->access.kind != ACCESS_LOAD)
        return WITH_CONSTANT_SIZE(access->size, global_write_sized, operation, access, hierarchy->memory);
    struct line_reader reader = line_reader_new(hierarchy, trip);
    return WITH_CONSTANT_SIZE(access->size, global_load_sized, access, &reader);
}
