#include "sim/process/access_history.h"

#include "base/bits.h"
#include "sim/exec/number.h"

enum { LINE_BYTES = 64, LINES_PER_BLOCK = HISTORY_BLOCK_BYTES / LINE_BYTES, FEWEST_TO_SWEEP = 1024 };

struct accessed_line {
    uint64_t bytes;
    uint32_t task, statement;
};

struct history_block {
    uint64_t number;
    struct epoch_record *first;
};

static uint64_t bits_between(uint64_t first, uint64_t end)
{
    return low_bits(end) & ~low_bits(first);
}

static uint64_t block_start(struct extent bytes)
{
    return bytes.start - bytes.start % HISTORY_BLOCK_BYTES;
}

/* The lines that the bytes reach into, or else those that they fill. */
static uint64_t lines_of(struct extent bytes, bool must_fill)
{
    uint64_t start = bytes.start - block_start(bytes), end = bytes.end - block_start(bytes);
    return bits_between((start + (must_fill ? LINE_BYTES - 1 : 0)) / LINE_BYTES,
                        (end + (must_fill ? 0 : LINE_BYTES - 1)) / LINE_BYTES);
}

static uint64_t bytes_in_line(struct extent bytes, uint64_t line)
{
    uint64_t address = block_start(bytes) + line * LINE_BYTES;
    return bits_between(MAX(bytes.start, address) - address, MIN(bytes.end - address, LINE_BYTES));
}

bool record_find(const struct epoch_record *record, struct extent bytes, struct stream_access *access,
                 uint64_t *address)
{
    FOR_EACH_BIT(line, lines_of(bytes, false) & (record->filled | record->listed)) {
        const struct accessed_line *listed = record->filled >> line & 1 ? NULL : &record->lines[line];
        uint64_t both = bytes_in_line(bytes, line) & (listed ? listed->bytes : UINT64_MAX);
        if (!both)
            continue;
        *access = listed ? (struct stream_access){record->first.kind, listed->task, listed->statement}
                         : record->first;
        *address = block_start(bytes) + line * LINE_BYTES + __builtin_ctzll(both);
        return true;
    }
    return false;
}

static void add_bytes(struct epoch_record *record, struct extent bytes, struct stream_access access)
{
    if (access.task == record->first.task && access.statement == record->first.statement)
        record->filled |= lines_of(bytes, true);
    uint64_t rest = lines_of(bytes, false) & ~record->filled;
    if (rest && !record->lines)
        record->lines = g_new(struct accessed_line, LINES_PER_BLOCK);
    FOR_EACH_BIT(line, rest) {
        if (!(record->listed >> line & 1))
            record->lines[line] = (struct accessed_line){0, access.task, access.statement};
        record->lines[line].bytes |= bytes_in_line(bytes, line);
    }
    record->listed |= rest;
}

/* A filled line stays unless all of it goes. Returns whether nothing is left. */
static bool remove_bytes(struct epoch_record *record, struct extent bytes)
{
    record->filled &= ~lines_of(bytes, true);
    FOR_EACH_BIT(line, lines_of(bytes, false) & record->listed) {
        record->lines[line].bytes &= ~bytes_in_line(bytes, line);
        record->listed &= ~((uint64_t)!record->lines[line].bytes << line);
    }
    return !(record->filled | record->listed);
}

static void unlink_record(struct access_history *history, struct epoch_record **link)
{
    struct epoch_record *record = *link;
    *link = record->next;
    g_free(record->lines);
    g_free(record);
    history->count--;
}

const struct epoch_record *history_add(struct access_history *history, struct extent bytes,
                                       struct stream_access access, struct timeline_point point)
{
    struct history_block *block =
        pages_get(&history->blocks, bytes.start / HISTORY_BLOCK_BYTES, sizeof *block);
    block->number = bytes.start / HISTORY_BLOCK_BYTES;
    struct epoch_record *own = NULL, **link = &block->first;
    while (*link) {
        bool is_alike = (*link)->point.entry == point.entry && (*link)->first.kind == access.kind;
        own = is_alike && (*link)->point.epoch == point.epoch ? *link : own;
        if (is_alike && *link != own && remove_bytes(*link, bytes))
            unlink_record(history, link);
        else
            link = &(*link)->next;
    }
    if (!own) {
        own = *link = g_new(struct epoch_record, 1);
        *own = (struct epoch_record){.point = point, access};
        history->count++;
    }
    add_bytes(own, bytes, access);
    return block->first;
}

void history_sweep(struct access_history *history,
                   bool (*is_over)(struct timeline_point point, void *context), void *context)
{
    if (history->count < history->count_to_sweep)
        return;
    g_autoptr(GPtrArray) blocks = pages_list(&history->blocks);
    for (unsigned i = 0; i < blocks->len; i++) {
        struct history_block *block = blocks->pdata[i];
        for (struct epoch_record **link = &block->first; *link;)
            if (is_over((*link)->point, context))
                unlink_record(history, link);
            else
                link = &(*link)->next;
        if (!block->first)
            pages_remove(&history->blocks, block->number);
    }
    history->count_to_sweep = 2 * history->count + FEWEST_TO_SWEEP;
}

static void block_clear(void *page, void *history)
{
    for (struct history_block *block = page; block->first;)
        unlink_record(history, &block->first);
}

void history_clear(struct access_history *history)
{
    pages_clear(&history->blocks, block_clear, history);
}
