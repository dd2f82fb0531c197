#include "sim/run/shares/claims.h"

#include "base/sorted.h"
#include "sim/run/races/pieces.h"

enum { PAGE_LINES = PAGE_BYTES / LINE_BYTES, PAGE_NUMBER_BITS = 36, MAX_UPDATES = 1 << 21 };

enum claim_kind { CLAIM_READ, CLAIM_WRITE, CLAIM_UPDATE, CLAIM_KINDS };

struct page_claim {
    uint64_t key, page;
    enum claim_kind kind;
    uint32_t statement;
    const struct access_form *form;
    line_mask lines[PAGE_LINES];
};

struct owned_page {
    uint64_t page;
    line_mask lines[CLAIM_KINDS][PAGE_LINES];
};

struct lane_update {
    const struct operation *operation;
    uint64_t address;
    struct atomic_operands operands;
    unsigned size;
};

struct claim_observer {
    struct observer observer;
    struct share_claims *claims;
    const atomic_bool *is_in_vain;
};

void share_claims_clear(struct share_claims *claims)
{
    pages_clear(&claims->pages, NULL, NULL);
    g_clear_pointer(&claims->updates, g_array_unref);
}

static void entangle(struct observer *observer)
{
    ((struct claim_observer *)observer)->claims->is_entangled = observer->gpu->is_stopped = true;
}

/* A wave that may be waiting for another share would wait for ever. */
static void polling(struct observer *observer, G_GNUC_UNUSED struct gpu_wave *wave)
{
    entangle(observer);
}

static void list_updates(struct claim_observer *self, const struct access_event *event)
{
    struct share_claims *claims = self->claims;
    const struct access *access = event->access;
    if (!claims->updates)
        claims->updates = g_array_new(FALSE, FALSE, sizeof(struct lane_update));
    for (unsigned part = 0; part < access->part_count; part++)
        FOR_EACH_LANE(lane, access->parts[part].lanes[SPACE_GLOBAL]) {
            struct lane_update update = {event->operation, access->parts[part].address[lane],
                                         atomic_operands(event->operation, access, part, lane), access->size};
            g_array_append_val(claims->updates, update);
        }
    if (claims->updates->len > MAX_UPDATES)
        entangle(&self->observer);
}

static enum claim_kind kind_of(const struct access_event *event)
{
    const struct access_form *form = &event->operation->access;
    if (form->kind == ACCESS_LOAD)
        return CLAIM_READ;
    return form->kind == ACCESS_ATOMIC && !form->returns && form->scope >= SCOPE_DEV ? CLAIM_UPDATE
                                                                                     : CLAIM_WRITE;
}

static void access_issued(struct observer *observer, const struct access_event *event)
{
    struct claim_observer *self = (struct claim_observer *)observer;
    if (event->space != SPACE_GLOBAL)
        return;
    if (event->is_copy || atomic_load_explicit(self->is_in_vain, memory_order_relaxed)) {
        entangle(observer);
        return;
    }
    enum claim_kind kind = kind_of(event);
    uint64_t tag = (uint64_t)(self->claims->by_statement ? event->statement : kind) << PAGE_NUMBER_BITS;
    const struct access_footprint *footprint = event->footprint;
    struct page_claim *claim = NULL;
    for (const struct extent *extent = footprint->extents; extent < footprint->extents + footprint->count;
         extent++)
        FOR_EACH_LINE_START(at, extent->start, extent->end) {
            uint64_t page = at / PAGE_BYTES;
            if (!claim || claim->page != page)
                claim = pages_get(&self->claims->pages, tag | page, sizeof *claim);
            if (!claim->form)
                *claim =
                    (struct page_claim){tag | page, page, kind, event->statement, &event->operation->access};
            claim->lines[at % PAGE_BYTES / LINE_BYTES] |= mask_up_to(at, extent->end);
        }
    if (kind == CLAIM_UPDATE)
        list_updates(self, event);
}

void observe_claims(struct gpu *gpu, struct share_claims *claims, const atomic_bool *is_in_vain)
{
    struct claim_observer *self = gpu_add_observer(
        gpu, sizeof *self, &(struct observer_hooks){.polling = polling, .access_issued = access_issued});
    self->claims = claims;
    self->is_in_vain = is_in_vain;
}

void settled_claims_clear(struct settled_claims *settled)
{
    memory_free(settled->memory);
    pages_clear(&settled->owned, NULL, NULL);
    pages_clear(&settled->pages, NULL, NULL);
}

static bool lines_meet(const line_mask *one, const line_mask *other)
{
    line_mask common = 0;
    for (unsigned i = 0; i < PAGE_LINES; i++)
        common |= one[i] & other[i];
    return common != 0;
}

static void add_lines(line_mask *lines, const line_mask *more)
{
    for (unsigned i = 0; i < PAGE_LINES; i++)
        lines[i] |= more[i];
}

/* Visits each stretch of bytes that the lines of a page have, as an extent. */
#define FOR_EACH_CLAIMED(extent, page, lines)          \
    for (unsigned line = 0; line < PAGE_LINES; line++) \
        FOR_EACH_STRETCH(stretch, (lines)[line])       \
            for (struct extent extent = extent_of(page, line, stretch); (extent).end; (extent).end = 0)

static struct extent extent_of(uint64_t page, unsigned line, struct mask_stretch stretch)
{
    uint64_t start = page * PAGE_BYTES + line * LINE_BYTES + stretch.first;
    return (struct extent){start, start + stretch.count};
}

static void copy_claimed(struct memory *to, struct memory *from, uint64_t page, const line_mask *lines)
{
    const uint8_t *source = NULL;
    uint8_t *target = NULL;
    FOR_EACH_CLAIMED(extent, page, lines) {
        if (!target) {
            target = memory_at(to, page * PAGE_BYTES);
            source = memory_to_read(from, page * PAGE_BYTES);
        }
        memcpy(target + extent.start % PAGE_BYTES, source + extent.start % PAGE_BYTES,
               extent.end - extent.start);
        if (to->has_unwritten)
            memory_mark_written(to, extent.start, extent.end);
    }
}

/* Scalar loads of constants are not announced, so any share may have read those. */
static bool is_in_the_way(struct settled_claims *settled, const struct page_claim *claim)
{
    const struct owned_page *owned = pages_find(&settled->owned, claim->page);
    for (enum claim_kind kind = CLAIM_READ; owned && kind < CLAIM_KINDS; kind++)
        if ((kind != claim->kind || kind == CLAIM_WRITE) && lines_meet(owned->lines[kind], claim->lines))
            return true;
    const struct region *region = memory_nearest(settled->memory, claim->page * PAGE_BYTES);
    return claim->kind != CLAIM_READ && region->is_constant;
}

/* False if the share has both updated a byte and accessed it otherwise, which gives its updates an order. */
static bool take_over(struct settled_claims *settled, const struct page_claim *claim, bool by_statement)
{
    struct owned_page *owned = pages_get(&settled->owned, claim->page, sizeof *owned);
    owned->page = claim->page;
    add_lines(owned->lines[claim->kind], claim->lines);
    struct page_claim *kept = by_statement ? pages_get(&settled->pages, claim->key, sizeof *kept) : NULL;
    if (kept && kept->form)
        add_lines(kept->lines, claim->lines);
    else if (kept)
        *kept = *claim;
    return !lines_meet(owned->lines[CLAIM_UPDATE], owned->lines[CLAIM_READ]) &&
           !lines_meet(owned->lines[CLAIM_UPDATE], owned->lines[CLAIM_WRITE]);
}

static void update_again(struct memory *memory, const GArray *updates)
{
    for (unsigned i = 0; updates && i < updates->len; i++) {
        const struct lane_update *update = &g_array_index(updates, struct lane_update, i);
        uint64_t value = 0;
        memory_read(memory, update->address, &value, update->size);
        value = atomic_apply(update->operation, value, update->operands);
        memory_write(memory, update->address, &value, update->size);
    }
}

bool claims_settle(struct settled_claims *settled, struct share_claims *claims, struct memory *memory)
{
    g_autoptr(GPtrArray) list = pages_list(&claims->pages);
    for (unsigned i = 0; i < list->len; i++)
        if (is_in_the_way(settled, list->pdata[i]))
            return false;
    for (unsigned i = 0; i < list->len; i++) {
        const struct page_claim *claim = list->pdata[i];
        if (!take_over(settled, claim, claims->by_statement))
            return false;
        if (claim->kind == CLAIM_WRITE)
            copy_claimed(settled->memory, memory, claim->page, claim->lines);
    }
    update_again(settled->memory, claims->updates);
    return true;
}

static int compare_keys(const void *left, const void *right)
{
    const struct page_claim *a = *(void *const *)left, *b = *(void *const *)right;
    return COMPARE(a->key, b->key);
}

void claims_commit(struct settled_claims *settled, const struct run_plan *plan, struct memory *memory)
{
    g_autoptr(GPtrArray) owned = pages_list(&settled->owned);
    for (unsigned i = 0; i < owned->len; i++) {
        struct owned_page *page = owned->pdata[i];
        add_lines(page->lines[CLAIM_WRITE], page->lines[CLAIM_UPDATE]);
        copy_claimed(memory, settled->memory, page->page, page->lines[CLAIM_WRITE]);
        memory_forget_page(settled->memory, page->page);
    }
    g_autoptr(GPtrArray) list = pages_list(&settled->pages);
    g_ptr_array_sort(list, compare_keys);
    for (unsigned i = 0; i < list->len; i++) {
        const struct page_claim *claim = list->pdata[i];
        FOR_EACH_CLAIMED(extent, claim->page, claim->lines)
            plan->on_global_access(plan->context, claim->statement, claim->form, extent);
    }
}
