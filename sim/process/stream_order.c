#include "sim/process/stream_order.h"

/* A moment's first entry is its time. The others count the epochs of each timeline. */
enum { TIME_ENTRY, FIRST_TIMELINE };

struct stream_timeline {
    struct stream_order *order;
    unsigned entry;
    moment *now;
    moment *met;  /* The epochs of others that it has met at a shared access. */
    bool is_open; /* Its latest epoch takes further tasks. */
    bool is_retired;
};

struct stream_order {
    GPtrArray *timelines;
    moment *host;
    struct access_history history;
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
    if (!other)
        return;
    g_array_set_size(point, MAX(point->len, other->len));
    uint64_t *ours = (uint64_t *)point->data;
    const uint64_t *theirs = (const uint64_t *)other->data;
    for (unsigned entry = 0; entry < other->len; entry++)
        ours[entry] = MAX(ours[entry], theirs[entry]);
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
        *timeline = (struct stream_timeline){order, FIRST_TIMELINE + order->timelines->len, moment_new(),
                                             moment_new()};
        g_ptr_array_add(order->timelines, timeline);
    }
    timeline->is_retired = false;
    g_array_set_size(g_array_set_size(timeline->now, 0), FIRST_TIMELINE);
    g_array_set_size(timeline->met, 0);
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
    if (!timeline->is_open)
        advance(timeline->now, timeline->entry, timeline_point_of(timeline).epoch + 1);
    timeline->is_open = true;
}

static bool has_passed(const moment *point, struct timeline_point earlier)
{
    return entry_of(point, earlier.entry) >= earlier.epoch;
}

bool host_has_waited(const struct stream_order *order, struct timeline_point point)
{
    return has_passed(order->host, point);
}

static bool is_awaited(struct timeline_point point, void *order)
{
    return host_has_waited(order, point);
}

/* Time is left alone, since the two still overlap in this run. */
static void take_as_ordered(struct stream_timeline *timeline, unsigned earlier_entry)
{
    struct stream_timeline *earlier = timeline->order->timelines->pdata[earlier_entry - FIRST_TIMELINE];
    earlier->is_open = false;
    advance(timeline->now, earlier_entry, timeline_point_of(earlier).epoch);
}

static void compare(struct stream_timeline *timeline, const struct epoch_record *earlier, struct extent bytes,
                    struct stream_access access, conflict_reporter report)
{
    struct stream_conflict conflict = {.later = access};
    if (!((earlier->first.kind | access.kind) & STREAM_WRITE) || has_passed(timeline->now, earlier->point) ||
        !record_find(earlier, bytes, &conflict.earlier, &conflict.address))
        return;
    conflict.may_be_ordered = has_passed(timeline->met, earlier->point);
    if (earlier->first.kind & access.kind & STREAM_SHARED_READ)
        advance(timeline->met, earlier->point.entry, earlier->point.epoch);
    else if (report(&conflict))
        take_as_ordered(timeline, earlier->point.entry);
}

void timeline_access(struct stream_timeline *timeline, uint64_t start, uint64_t end,
                     struct stream_access access, conflict_reporter report)
{
    g_assert(timeline->is_open);
    struct access_history *history = &timeline->order->history;
    history_sweep(history, is_awaited, timeline->order);
    for (struct extent bytes; start < end; start = bytes.end) {
        bytes = (struct extent){start, MIN(end, (start | (HISTORY_BLOCK_BYTES - 1)) + 1)};
        const struct epoch_record *earlier = history_add(history, bytes, access, timeline_point_of(timeline));
        for (; earlier; earlier = earlier->next)
            compare(timeline, earlier, bytes, access, report);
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

struct timeline_point timeline_point_of(const struct stream_timeline *timeline)
{
    return (struct timeline_point){timeline->entry, entry_of(timeline->now, timeline->entry)};
}

void host_wait(struct stream_order *order, const moment *point)
{
    join(order->host, point);
}

void host_follow(struct stream_timeline *timeline)
{
    host_wait(timeline->order, end_epoch(timeline));
}

void host_follow_all(struct stream_order *order)
{
    for (unsigned i = 0; i < order->timelines->len; i++)
        join(order->host, end_epoch(order->timelines->pdata[i]));
}

void stream_order_free(struct stream_order *order)
{
    history_clear(&order->history);
    for (unsigned i = 0; i < order->timelines->len; i++) {
        struct stream_timeline *timeline = order->timelines->pdata[i];
        g_array_unref(timeline->now);
        g_array_unref(timeline->met);
        g_free(timeline);
    }
    g_ptr_array_unref(order->timelines);
    g_array_unref(order->host);
    g_free(order);
}
