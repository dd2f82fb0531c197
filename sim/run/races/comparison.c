#include "sim/run/races/comparison.h"

#include "sim/run/races/order/releases.h"

/* A piece on its way through the records of its line. */
struct line_walk {
    struct comparison *access;
    const struct line_piece *piece;
    struct shadow_line *line;
    bool is_covered;     /* It has come to the covered records. */
    line_mask unordered; /* Bytes with a write that it is not ordered after. */
    line_mask fresh;     /* Bytes whose very latest write it is sure to see. */
    bool has_stored;
    uint8_t *stored; /* Then what it stores in the line. */
};

/* One earlier record that it meets. */
struct record_pair {
    const struct record_site *site;
    struct access_record *record;
    line_mask bytes; /* That both touch. */
    enum scope needed;
    struct completion_query query;
};

static bool is_atomic_within(const struct record_site *site, enum scope scope)
{
    return (site->flags & SITE_ATOMIC) && site->scope >= scope;
}

static bool is_scalar(const struct record_site *site)
{
    return site->milestone == DONE_SCALAR;
}

static enum scope widest_scope(const struct comparison *access)
{
    return access->event->space == SPACE_LDS ? SCOPE_CU : access->comparer->device_scope;
}

static enum scope scope_between(const struct comparison *access, const struct record_site *site,
                                uint32_t wave)
{
    const struct workgroup_order *group = access->order->group;
    const struct prepared_launch *launch = access->comparer->launch;
    if (access->event->space == SPACE_LDS)
        return SCOPE_CU;
    if (wave - group->first_wave >= group->wave_count)
        return launch->cluster[0] && launch_shares_cluster(launch, wave / group->wave_count,
                                                           group->first_wave / group->wave_count)
                   ? access->comparer->past_first_cache
                   : access->comparer->device_scope;
    return is_scalar(site) || is_scalar(&access->site) ? access->comparer->past_first_cache
                                                       : access->comparer->workgroup_scope;
}

/* Whether a read is sure to see a write that is complete. */
static bool is_visible(const struct comparison *access, const struct record_pair *pair)
{
    const struct comparer *comparer = access->comparer;
    enum scope scope = access->site.scope;
    if (access->event->operation->access.is_multicast)
        scope = MAX(scope, comparer->past_first_cache);
    bool may_hit_first = scope < comparer->past_first_cache;
    if (is_scalar(&access->site))
        return !may_hit_first || order_shared_is_fresh(access->order, SHARED_SCALAR, &pair->query);
    if (scope >= pair->needed || (access->site.kind == ACCESS_ATOMIC && !may_hit_first))
        return true;
    if (pair->needed < comparer->device_scope)
        return order_gl0_is_fresh(access->order, &pair->query);
    return may_hit_first && comparer->workgroup_scope > SCOPE_CU
               ? order_both_are_fresh(access->order, &pair->query)
               : order_shared_is_fresh(access->order, SHARED_GL1, &pair->query);
}

static void explain(const struct line_walk *walk, const struct record_pair *pair,
                    struct access_conflict *conflict)
{
    const struct wave_order *order = walk->access->order;
    bool awaits_flag = order->expected && order->expected->len > 0;
    const struct mark *mark =
        conflict->kind == CONFLICT_UNWAITED
            ? clock_mark(knowledge_clock(order->group->keeper, order->known), pair->query.wave)
            : NULL;
    unsigned offset = mask_first(pair->bytes);
    conflict->earlier.lane = lane_at(pair->site->spacing, pair->record->lane, offset);
    conflict->later.lane = lane_at(walk->piece->spacing, walk->piece->lane, offset);
    conflict->address = (walk->piece->line << LINE_SHIFT) + offset;
    conflict->cycle = walk->access->event->wave->cycle;
    conflict->release = pair->query.wave == order->wave ? conflict->later.site.statement
                        : mark                          ? mark->statement
                                                        : NO_STATEMENT;
    conflict->acquire = conflict->kind != CONFLICT_UNORDERED ? order->last_acquire
                        : awaits_flag                        ? order->last_expected
                                                             : NO_STATEMENT;
    conflict->invalidate = order->last_invalidate;
    if (conflict->kind == CONFLICT_STALE) {
        conflict->gl0_is_fresh = order_gl0_is_fresh(order, &pair->query);
        conflict->gl1_is_fresh = order_shared_is_fresh(order, SHARED_GL1, &pair->query);
    }
}

static struct access_conflict sort_of(const struct comparison *access, const struct record_pair *pair,
                                      enum conflict_kind kind, bool stores_agree)
{
    return (struct access_conflict){kind,
                                    access->event->space,
                                    {*pair->site, pair->record->wave, pair->record->tick},
                                    {access->site, access->order->wave, access->event->tick},
                                    pair->needed,
                                    stores_agree};
}

G_GNUC_NO_INLINE static void add_conflict(const struct line_walk *walk, const struct record_pair *pair,
                                          enum conflict_kind kind, bool stores_agree)
{
    struct access_conflict sort = sort_of(walk->access, pair, kind, stores_agree);
    struct access_conflict *added = conflicts_add(walk->access->comparer->conflicts, &sort);
    if (added)
        explain(walk, pair, added);
}

static const uint8_t *recall(const struct line_walk *walk, const struct record_pair *pair,
                             uint8_t image[LINE_BYTES])
{
    const struct comparer *comparer = walk->access->comparer;
    return comparer->recall_store(comparer->context, walk->access->event, pair->record, walk->piece->line,
                                  image);
}

/* A covered store was followed by one of other bytes, so a third differs from one of the two. */
G_GNUC_NO_INLINE static bool stores_agree(struct line_walk *walk, const struct record_pair *pair)
{
    const struct access_event *event = walk->access->event;
    if (walk->is_covered || pair->site->kind != ACCESS_STORE || walk->access->site.kind != ACCESS_STORE)
        return false;
    uint8_t image[LINE_BYTES];
    const uint8_t *earlier = recall(walk, pair, image), *later = walk->stored;
    if (!walk->has_stored)
        stored_in_line(event->access, event->space, walk->piece->line, walk->stored);
    walk->has_stored = true;
    FOR_EACH_STRETCH(stretch, pair->bytes)
        if (memcmp(earlier + stretch.first, later + stretch.first, stretch.count) != 0)
            return false;
    return true;
}

G_GNUC_NO_INLINE static void note_unordered_write(struct line_walk *walk, const struct record_pair *pair)
{
    struct comparison *access = walk->access;
    if (!access->reads_unordered) {
        uint8_t image[LINE_BYTES];
        struct mask_stretch first = mask_stretch(pair->bytes);
        memcpy(&access->value_written, recall(walk, pair, image) + first.first,
               MIN(first.count, sizeof access->value_written));
    }
    access->reads_unordered = true;
}

enum relation_found { PAIR_UNRELATED, PAIR_ORDERED, PAIR_AGREES, PAIR_CONFLICTS, PAIR_RACES_WIDELY };

static void note_contention(struct line_walk *walk, const struct record_pair *pair)
{
    const struct comparison *access = walk->access;
    walk->line->is_contended |= pair->site->kind != ACCESS_STORE || access->site.kind != ACCESS_STORE;
    if (pair->site->kind == ACCESS_LOAD)
        return;
    walk->unordered |= pair->bytes;
    if (access->event->operation->access.returns)
        note_unordered_write(walk, pair);
}

G_GNUC_NO_INLINE static enum relation_found meet_unordered(struct line_walk *walk,
                                                           const struct record_pair *pair)
{
    const struct comparison *access = walk->access;
    bool was_announced =
        order_shows(access->order, &(struct completion_query){pair->query.wave, pair->query.tick, ISSUED});
    bool agree = stores_agree(walk, pair);
    add_conflict(walk, pair, was_announced ? CONFLICT_UNWAITED : CONFLICT_UNORDERED, agree);
    note_contention(walk, pair);
    if (agree)
        return PAIR_AGREES;
    return !was_announced && pair->needed == widest_scope(access) ? PAIR_RACES_WIDELY : PAIR_CONFLICTS;
}

/* Two sites that have raced at the widest scope can do no worse, and what racing waves know is dear to work
 * out. */
G_GNUC_NO_INLINE static bool have_raced(const struct comparison *access, const struct record_pair *pair)
{
    struct access_conflict sort = sort_of(access, pair, CONFLICT_UNORDERED, false);
    sort.needed = widest_scope(access);
    return !access->comparer->takes_long_way && conflicts_have(access->comparer->conflicts, &sort);
}

/* Tensor copies keep their order among themselves, and async ones theirs in global memory. */
static bool is_in_order_with_copy(const struct comparison *access, const struct record_site *earlier)
{
    bool are_async = earlier->milestone != DONE_TENSORS && access->site.milestone != DONE_TENSORS;
    return milestone_is_of_copies(earlier->milestone) && milestone_is_of_copies(access->site.milestone) &&
           (are_async ? access->event->space == SPACE_GLOBAL : earlier->milestone == access->site.milestone);
}

G_GNUC_NO_INLINE static enum relation_found meet_own_copy(struct line_walk *walk,
                                                          const struct record_pair *pair)
{
    const struct comparison *access = walk->access;
    if (is_in_order_with_copy(access, pair->site) || mark_answers(&access->order->own, &pair->query))
        return PAIR_ORDERED;
    if (is_atomic_within(pair->site, SCOPE_CU) && is_atomic_within(&access->site, SCOPE_CU))
        return PAIR_UNRELATED;
    /* It may have heard of its own copy through a barrier cell. */
    if (order_shows(access->order, &pair->query))
        return PAIR_ORDERED;
    bool agree = stores_agree(walk, pair);
    add_conflict(walk, pair, pair->site->kind == ACCESS_ATOMIC ? CONFLICT_UNORDERED : CONFLICT_UNWAITED,
                 agree);
    note_contention(walk, pair);
    return agree ? PAIR_AGREES : PAIR_CONFLICTS;
}

/* A wave's own accesses stay in order, except for copies, and that those through the scalar cache do not
 * follow the others. */
static enum relation_found meet_own(struct line_walk *walk, const struct record_pair *pair)
{
    const struct comparison *access = walk->access;
    if (pair->record->tick == access->event->tick)
        return PAIR_UNRELATED;
    if (!is_scalar(&access->site) &&
        (milestone_is_of_copies(access->site.milestone) || milestone_is_of_copies(pair->site->milestone)))
        return meet_own_copy(walk, pair);
    if (is_scalar(&access->site) == is_scalar(pair->site))
        return PAIR_ORDERED;
    bool is_complete = mark_answers(&access->order->own, &pair->query);
    if (is_scalar(&access->site) && !walk->is_covered && !(is_complete && is_visible(access, pair)))
        add_conflict(walk, pair, CONFLICT_STALE, false);
    return is_complete ? PAIR_ORDERED : PAIR_UNRELATED;
}

static enum relation_found meet(struct line_walk *walk, struct record_pair *pair, bool is_latest_write)
{
    const struct comparison *access = walk->access;
    const struct access_record *record = pair->record;
    const struct line_releases *releases = walk->line->releases;
    pair->needed = scope_between(access, pair->site, record->wave);
    pair->query = (struct completion_query){
        record->wave, record->tick, pair->site->milestone,
        pair->needed == SCOPE_CU && access->event->space == SPACE_GLOBAL && !access->event->is_copy &&
            !milestone_is_of_copies(pair->site->milestone),
        releases && !(pair->bytes & ~releases->read)};
    if (record->wave == access->order->wave) {
        walk->fresh |= is_latest_write && !is_scalar(&access->site) ? pair->bytes : 0;
        return meet_own(walk, pair);
    }
    if (is_atomic_within(pair->site, pair->needed) && is_atomic_within(&access->site, pair->needed))
        return PAIR_UNRELATED;
    bool is_past_barrier = mark_answers(knowledge_own_mark(access->order->phase, record->wave), &pair->query);
    if (!is_past_barrier && have_raced(access, pair)) {
        note_contention(walk, pair);
        return PAIR_RACES_WIDELY;
    }
    if (!is_past_barrier && !order_shows(access->order, &pair->query))
        return meet_unordered(walk, pair);
    if (pair->site->kind == ACCESS_LOAD || access->site.kind == ACCESS_STORE || walk->is_covered ||
        !(pair->bytes & ~walk->fresh))
        return PAIR_ORDERED;
    if (!is_visible(access, pair))
        add_conflict(walk, pair, CONFLICT_STALE, false);
    else if (is_latest_write)
        walk->fresh |= pair->bytes;
    return PAIR_ORDERED;
}

/* The record is kept only if something may yet conflict with it in a way that it would not with this store.
 * Returns whether the two are stores of the same bytes. */
static bool cover(struct line_walk *walk, const struct record_pair *pair)
{
    bool agree = stores_agree(walk, pair);
    struct access_record covered = *pair->record;
    covered.bytes = pair->bytes;
    if (!agree)
        shadow_add(walk->access->comparer->pool, &walk->line->covered, pair->site, &covered, NULL);
    pair->record->bytes &= ~pair->bytes;
    return agree;
}

/* Goes from the newest record back. The older ones can add no new sort of fault once one has raced at the
 * widest scope, nor for bytes on which a newer store agrees. Returns false if the list is gone. */
static bool walk_list(struct line_walk *walk, struct record_list **link, line_mask bytes)
{
    const struct comparison *access = walk->access;
    struct record_list *list = *link;
    bool covers =
        access->site.kind == ACCESS_STORE && !(access->site.flags & SITE_ATOMIC) && !walk->is_covered;
    uint32_t first_covered = list->count;
    for (uint32_t i = list->count; bytes && i-- > 0;) {
        struct record_pair pair = {&list->site, &list->records[i], list->records[i].bytes & bytes};
        if (!pair.bytes)
            continue;
        enum relation_found found = meet(walk, &pair, link == &walk->line->writes && i + 1 == list->count);
        if (found == PAIR_ORDERED && covers) {
            first_covered = i;
            list->shared &= ~pair.bytes;
            found = cover(walk, &pair) ? PAIR_AGREES : found;
        }
        if (found < PAIR_AGREES || found == PAIR_CONFLICTS || access->comparer->takes_long_way)
            continue;
        line_mask skipped = found == PAIR_AGREES ? pair.bytes : bytes;
        walk->unordered |= list->site.kind != ACCESS_LOAD && i > 0 ? skipped : 0;
        bytes &= ~skipped;
    }
    return first_covered == list->count || shadow_tidy(access->comparer->pool, link, first_covered);
}

static inline void walk_lists(struct line_walk *walk, struct record_list **link, line_mask bytes)
{
    const struct record_site *site = &walk->access->site;
    enum scope widest = widest_scope(walk->access);
    while (*link) {
        const struct record_list *list = *link;
        bool may_conflict = (list->bytes & bytes) &&
                            (list->site.kind != ACCESS_LOAD || site->kind != ACCESS_LOAD) &&
                            !(is_atomic_within(&list->site, widest) && is_atomic_within(site, widest));
        if (!may_conflict || walk_list(walk, link, list->bytes & bytes))
            link = &(*link)->next;
    }
}

void compare_piece(struct comparison *comparison, const struct line_piece *piece, struct shadow_line *line)
{
    uint8_t stored[LINE_BYTES];
    struct line_walk walk = {comparison, piece, line, .stored = stored};
    walk_lists(&walk, &line->writes, piece->bytes);
    if (comparison->site.kind != ACCESS_LOAD)
        walk_lists(&walk, &line->reads, piece->bytes);
    walk.is_covered = true;
    if (walk.unordered)
        walk_lists(&walk, &line->covered, walk.unordered);
}
