#include "sim/process/stream_order.h"

#include "sim/exec/number.h"
#include "sim/run/memory/pages.h"

enum { LINE_BYTES = 64, LINES_PER_BLOCK = 64, BLOCK_BYTES = LINE_BYTES * LINES_PER_BLOCK };
/* A moment's first entry is its time. The others count the epochs of each timeline. */
enum { TIME_ENTRY, FIRST_TIMELINE };

/* A line is put down to the first access that reached it. */
struct accessed_line {
    uint64_t bytes;
    uint32_t task, statement;
};

/* Tasks that nothing can come between: whatever follows one of them follows all. */
struct epoch {
    uint64_t number;
    struct pages lines[STREAM_ACCESS_KINDS];
    GHashTable *met_by; /* Timelines with a shared access to a place that this epoch shares. May be NULL. */
};

struct stream_timeline {
    struct stream_order *order;
    unsigned entry;
    moment *now;
    GQueue epochs; /* Those that the host has not waited for, oldest first. */
    bool is_open;  /* The last epoch takes further tasks. */
    bool is_retired;
};

struct stream_order {
    GPtrArray *timelines;
    moment *host;
};

static moment *moment_new(void)
{
    return g_array_set_size(g_array_new(FALSE, TRUE, sizeof(uint64_t)), FIRST_TIMELINE);
}

static uint64_t entry_of(const moment *point, unsigned entry)
{
    return point && entry < point->len ? g_array_index(point, uint64_t, entry) : 0;
}

static void advance(moment *point, unsigned entry, uint64_t least)
{
    g_array_set_size(point, MAX(point->len, entry + 1));
    g_array_index(point, uint64_t, entry) = MAX(entry_of(point, entry), least);
}

static void join(moment *point, const moment *other)
{
    for (unsigned entry = other ? other->len : 0; entry-- > 0;)
        advance(point, entry, entry_of(other, entry));
}

uint64_t moment_nanoseconds(const moment *point)
{
    return entry_of(point, TIME_ENTRY);
}

struct stream_order *stream_order_new(void)
{
    struct stream_order *order = g_new(struct stream_order, 1);
    *order = (struct stream_order){g_ptr_array_new(), moment_new()};
    return order;
}

/* A retired timeline is taken again if that orders nothing new, which keeps the clocks short. */
struct stream_timeline *timeline_new(struct stream_order *order, const moment *start)
{
    struct stream_timeline *timeline = NULL;
    for (unsigned i = 0; i < order->timelines->len && !timeline; i++) {
        struct stream_timeline *old = order->timelines->pdata[i];
        uint64_t awaited = MAX(entry_of(start, old->entry), entry_of(order->host, old->entry));
        if (old->is_retired && awaited == entry_of(old->now, old->entry))
            timeline = old;
    }
    if (!timeline) {
        timeline = g_new(struct stream_timeline, 1);
        *timeline = (struct stream_timeline){order, FIRST_TIMELINE + order->timelines->len, moment_new()};
        g_ptr_array_add(order->timelines, timeline);
    }
    timeline->is_retired = false;
    g_array_set_size(g_array_set_size(timeline->now, 0), FIRST_TIMELINE);
    join(timeline->now, start);
    join(timeline->now, order->host);
    return timeline;
}

void timeline_retire(struct stream_timeline *timeline)
{
    timeline->is_retired = true;
    timeline->is_open = false;
}

void timeline_begin_task(struct stream_timeline *timeline)
{
    join(timeline->now, timeline->order->host);
    if (timeline->is_open)
        return;
    struct epoch *epoch = g_new0(struct epoch, 1);
    epoch->number = entry_of(timeline->now, timeline->entry) + 1;
    advance(timeline->now, timeline->entry, epoch->number);
    g_queue_push_tail(&timeline->epochs, epoch);
    timeline->is_open = true;
}

/* The bytes of the line at `address` that lie from `start` to `end`. */
static uint64_t bytes_within(uint64_t address, uint64_t start, uint64_t end)
{
    return low_bits(MIN(end - address, LINE_BYTES)) & ~low_bits(MAX(start, address) - address);
}

/* `start` and `end` are within one block. */
static bool find_overlap(struct pages *lines, uint64_t start, uint64_t end, struct stream_conflict *conflict)
{
    const struct accessed_line *block = pages_find(lines, start / BLOCK_BYTES);
    for (uint64_t at = start - start % LINE_BYTES; block && at < end; at += LINE_BYTES) {
        const struct accessed_line *line = &block[at % BLOCK_BYTES / LINE_BYTES];
        uint64_t both = line->bytes & bytes_within(at, start, end);
        if (both) {
            conflict->earlier.task = line->task;
            conflict->earlier.statement = line->statement;
            conflict->address = at + __builtin_ctzll(both);
            return true;
        }
    }
    return false;
}

static void compare(struct stream_timeline *timeline, struct epoch *epoch, uint64_t start, uint64_t end,
                    struct stream_access access, conflict_reporter report)
{
    for (enum stream_access_kind kind = 0; kind < STREAM_ACCESS_KINDS; kind++) {
        bool either_writes = (kind | access.kind) & STREAM_WRITE;
        struct stream_conflict conflict = {{kind}, access};
        if (!either_writes || !find_overlap(&epoch->lines[kind], start, end, &conflict))
            continue;
        if (kind & access.kind & STREAM_SHARED_READ) {
            epoch->met_by = epoch->met_by ? epoch->met_by : g_hash_table_new(NULL, NULL);
            g_hash_table_add(epoch->met_by, timeline);
        } else {
            conflict.may_be_ordered = epoch->met_by && g_hash_table_contains(epoch->met_by, timeline);
            report(&conflict);
        }
    }
}

static void access_block(struct stream_timeline *timeline, uint64_t start, uint64_t end,
                         struct stream_access access, conflict_reporter report)
{
    const GPtrArray *timelines = timeline->order->timelines;
    for (unsigned i = 0; i < timelines->len; i++) {
        const struct stream_timeline *other = timelines->pdata[i];
        uint64_t known = entry_of(timeline->now, other->entry);
        for (GList *link = other->epochs.tail; link && ((struct epoch *)link->data)->number > known;
             link = link->prev)
            compare(timeline, link->data, start, end, access, report);
    }
    struct epoch *epoch = timeline->epochs.tail->data;
    struct accessed_line *block =
        pages_get(&epoch->lines[access.kind], start / BLOCK_BYTES, LINES_PER_BLOCK * sizeof *block);
    for (uint64_t at = start - start % LINE_BYTES; at < end; at += LINE_BYTES) {
        struct accessed_line *line = &block[at % BLOCK_BYTES / LINE_BYTES];
        if (!line->bytes)
            *line = (struct accessed_line){0, access.task, access.statement};
        line->bytes |= bytes_within(at, start, end);
    }
}

void timeline_access(struct stream_timeline *timeline, uint64_t start, uint64_t end,
                     struct stream_access access, conflict_reporter report)
{
    g_assert(timeline->is_open);
    for (uint64_t stop; start < end; start = stop) {
        stop = MIN(end, start - start % BLOCK_BYTES + BLOCK_BYTES);
        access_block(timeline, start, stop, access, report);
    }
}

uint64_t timeline_nanoseconds(const struct stream_timeline *timeline)
{
    return moment_nanoseconds(timeline->now);
}

void timeline_spend(struct stream_timeline *timeline, uint64_t nanoseconds)
{
    advance(timeline->now, TIME_ENTRY, moment_nanoseconds(timeline->now) + nanoseconds);
}

static const moment *end_epoch(struct stream_timeline *timeline)
{
    timeline->is_open = false;
    join(timeline->now, timeline->order->host);
    return timeline->now;
}

moment *timeline_now(struct stream_timeline *timeline)
{
    moment *point = moment_new();
    join(point, end_epoch(timeline));
    return point;
}

void timeline_wait(struct stream_timeline *timeline, const moment *point)
{
    join(timeline->now, point);
}

void timeline_follow(struct stream_timeline *timeline, struct stream_timeline *earlier)
{
    if (earlier != timeline)
        join(timeline->now, end_epoch(earlier));
}

static void epoch_free(struct epoch *epoch)
{
    for (unsigned kind = 0; kind < STREAM_ACCESS_KINDS; kind++)
        pages_clear(&epoch->lines[kind], NULL, NULL);
    g_clear_pointer(&epoch->met_by, g_hash_table_unref);
    g_free(epoch);
}

struct timeline_point timeline_point_of(const struct stream_timeline *timeline)
{
    return (struct timeline_point){timeline->entry, entry_of(timeline->now, timeline->entry)};
}

bool host_has_waited(const struct stream_order *order, struct timeline_point point)
{
    return entry_of(order->host, point.entry) >= point.epoch;
}

void host_wait(struct stream_order *order, const moment *point)
{
    join(order->host, point);
    for (unsigned i = 0; i < order->timelines->len; i++) {
        struct stream_timeline *timeline = order->timelines->pdata[i];
        uint64_t awaited = entry_of(order->host, timeline->entry);
        while (timeline->epochs.head && ((struct epoch *)timeline->epochs.head->data)->number <= awaited)
            epoch_free(g_queue_pop_head(&timeline->epochs));
    }
}

void host_follow(struct stream_timeline *timeline)
{
    host_wait(timeline->order, end_epoch(timeline));
}

void host_follow_all(struct stream_order *order)
{
    for (unsigned i = 0; i < order->timelines->len; i++)
        join(order->host, end_epoch(order->timelines->pdata[i]));
    host_wait(order, NULL);
}

void stream_order_free(struct stream_order *order)
{
    host_follow_all(order);
    for (unsigned i = 0; i < order->timelines->len; i++) {
        g_array_unref(((struct stream_timeline *)order->timelines->pdata[i])->now);
        g_free(order->timelines->pdata[i]);
    }
    g_ptr_array_unref(order->timelines);
    g_array_unref(order->host);
    g_free(order);
}
