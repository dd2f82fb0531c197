#include "sim/run/shares/claims.h"

#include "base/sorted.h"
#include "sim/run/races/pieces.h"

enum { PAGE_LINES = PAGE_BYTES / LINE_BYTES, PAGE_NUMBER_BITS = 36, MAX_UPDATES = 1 << 21 };

enum claim_kind { CLAIM_READ, CLAIM_WRITE, CLAIM_UPDATE, CLAIM_KINDS };

/* Some bytes of a page. A share may touch a little of each of very many. */
struct page_bytes {
    uint32_t used; /* A bit for each line that has any. */
    line_mask lines[PAGE_LINES];
};

struct page_claim {
    uint64_t key, page;
    enum claim_kind kind;
    uint32_t statement;
    const struct access_form *form;
    struct page_bytes bytes;
};

struct owned_page {
    uint64_t page;
    struct page_bytes bytes[CLAIM_KINDS];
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

static struct page_bytes *claim_page(struct share_claims *claims, const struct access_event *event,
                                     enum claim_kind kind, uint64_t page)
{
    uint64_t key = (uint64_t)(claims->by_statement ? event->statement : kind) << PAGE_NUMBER_BITS | page;
    struct page_claim *claim = pages_get(&claims->pages, key, sizeof *claim);
    if (!claim->form)
        *claim = (struct page_claim){key, page, kind, event->statement, &event->operation->access};
    return &claim->bytes;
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
    const struct access_footprint *footprint = event->footprint;
    struct page_bytes *bytes = NULL;
    uint64_t page = UINT64_MAX;
    FOR_EACH_EXTENT(extent, footprint)
        FOR_EACH_LINE_START(at, extent->start, extent->end) {
            if (at / PAGE_BYTES != page) {
                page = at / PAGE_BYTES;
                bytes = claim_page(self->claims, event, kind, page);
            }
            bytes->used |= 1U << at % PAGE_BYTES / LINE_BYTES;
            bytes->lines[at % PAGE_BYTES / LINE_BYTES] |= mask_up_to(at, extent->end);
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

static bool bytes_meet(const struct page_bytes *one, const struct page_bytes *other)
{
    FOR_EACH_BIT(line, one->used & other->used)
        if (one->lines[line] & other->lines[line])
            return true;
    return false;
}

static void add_bytes(struct page_bytes *bytes, const struct page_bytes *more)
{
    bytes->used |= more->used;
    FOR_EACH_BIT(line, more->used)
        bytes->lines[line] |= more->lines[line];
}

/* Visits each stretch of the bytes, as an extent. */
#define FOR_EACH_CLAIMED(extent, page, bytes)           \
    FOR_EACH_BIT(line, (bytes)->used)                   \
        FOR_EACH_STRETCH(stretch, (bytes)->lines[line]) \
            for (struct extent extent = extent_of(page, line, stretch); (extent).end; (extent).end = 0)

static struct extent extent_of(uint64_t page, unsigned line, struct mask_stretch stretch)
{
    uint64_t start = page * PAGE_BYTES + line * LINE_BYTES + stretch.first;
    return (struct extent){start, start + stretch.count};
}

static void copy_claimed(struct memory *to, struct memory *from, uint64_t page,
                         const struct page_bytes *bytes)
{
    const uint8_t *source = NULL;
    uint8_t *target = NULL;
    FOR_EACH_CLAIMED(extent, page, bytes) {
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
        if ((kind != claim->kind || kind == CLAIM_WRITE) && bytes_meet(&owned->bytes[kind], &claim->bytes))
            return true;
    const struct region *region = memory_nearest(settled->memory, claim->page * PAGE_BYTES);
    return claim->kind != CLAIM_READ && region->is_constant;
}

/* False if the share has both updated a byte and accessed it otherwise, which gives its updates an order. */
static bool take_over(struct settled_claims *settled, const struct page_claim *claim, bool by_statement)
{
    struct owned_page *owned = pages_get(&settled->owned, claim->page, sizeof *owned);
    owned->page = claim->page;
    add_bytes(&owned->bytes[claim->kind], &claim->bytes);
    struct page_claim *kept = by_statement ? pages_get(&settled->pages, claim->key, sizeof *kept) : NULL;
    if (kept && kept->form)
        add_bytes(&kept->bytes, &claim->bytes);
    else if (kept)
        *kept = *claim;
    return !bytes_meet(&owned->bytes[CLAIM_UPDATE], &owned->bytes[CLAIM_READ]) &&
           !bytes_meet(&owned->bytes[CLAIM_UPDATE], &owned->bytes[CLAIM_WRITE]);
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
    /* A page changes hands whole if one claim has all that was done to it. */
    bool may_pass = !claims->updates && !claims->by_statement;
    for (unsigned i = 0; i < list->len; i++) {
        const struct page_claim *claim = list->pdata[i];
        if (!take_over(settled, claim, claims->by_statement))
            return false;
        if (claim->kind == CLAIM_WRITE &&
            !(may_pass && memory_pass_page(settled->memory, memory, claim->page)))
            copy_claimed(settled->memory, memory, claim->page, &claim->bytes);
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
        add_bytes(&page->bytes[CLAIM_WRITE], &page->bytes[CLAIM_UPDATE]);
        if (memory->has_unwritten || !memory_pass_page(memory, settled->memory, page->page))
            copy_claimed(memory, settled->memory, page->page, &page->bytes[CLAIM_WRITE]);
        memory_forget_page(settled->memory, page->page);
    }
    g_autoptr(GPtrArray) list = pages_list(&settled->pages);
    g_ptr_array_sort(list, compare_keys);
    for (unsigned i = 0; i < list->len; i++) {
        const struct page_claim *claim = list->pdata[i];
        FOR_EACH_CLAIMED(extent, claim->page, &claim->bytes)
            plan->on_global_access(plan->context, claim->statement, claim->form, extent);
    }
}
